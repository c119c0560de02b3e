"""What HTML a post may contain. nh3 enforces it; everything before that call only saves content."""

import re

import nh3

from blog.markup.characters import printable
from blog.markup.maths import STYLE_CLASSES
from blog.markup.styles import without_styles
from blog.markup.tags import names

_MATHML = names(
    "math annotation menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom "
    "mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder "
    "munderover semantics"
)
_MATHML_ATTRIBUTES = names(
    "accent accentunder columnspan depth display displaystyle encoding fence form height largeop "
    "linethickness lspace mathcolor mathvariant maxsize minsize movablelimits notation rowspan "
    "rspace scriptlevel separator stretchy symmetric voffset width"
)
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
# None of these holds raw text, as script or iframe would: `tags` depends on that.
_HTML = names(
    "a abbr address article aside audio b bdi bdo blockquote br caption center cite code col "
    "colgroup dd del details dfn div dl dt em figcaption figure footer header hr i img input ins "
    "kbd li mark ol p picture pre q rp rt ruby s samp section small source span strike strong sub "
    "summary sup table tbody td tfoot th thead time tr track tt u ul var video wbr"
)
TAGS = _HTML | _HEADINGS | _MATHML
_REMOVED_WITH_CONTENT = {"script", "style", "svg", "template", "iframe", "select", "title"}
_ATTRIBUTES = {
    "*": {"id", "class", "title", "lang", "dir"},
    "a": {"href", "name", "rel", "aria-label", "download", "height"},
    "img": {"src", "srcset", "sizes", "alt", "width", "height", "align"},
    "audio": {"src", "loop"},
    "video": {"src", "poster", "width", "height", "loop", "muted", "playsinline"},
    "source": {"src", "srcset", "sizes", "type", "media"},
    "track": {"src", "kind", "srclang", "label", "default"},
    "input": {"type", "checked"},
    "details": {"open"},
    "ol": {"start", "reversed", "type"},
    "li": {"value"},
    "td": {"colspan", "rowspan", "align"},
    "th": {"colspan", "rowspan", "align", "scope"},
    "col": {"span"},
    "colgroup": {"span"},
    "time": {"datetime"},
    **{tag: {"align"} for tag in (*_HEADINGS, "p", "div")},
    **dict.fromkeys(_MATHML, _MATHML_ATTRIBUTES),
}
_SCHEMES = names("http https mailto tel sms ftp geo magnet xmpp irc ircs gemini data")
_ADDRESS_ATTRIBUTES = {"href", "src", "poster"}
_DATA_SCHEME = re.compile(r"[\x00- ]*" + r"\s*".join("data:"), re.IGNORECASE)
_EMBEDDED_BITMAP = re.compile(r"data:image/(?:png|jpe?g|gif|webp|avif);base64,", re.IGNORECASE)
_RELATIONS = {"nofollow", "ugc", "sponsored", "me", "license", "noreferrer"}

# Any other class could borrow the look of the page around the post.
_CLASS = re.compile(
    r"align(?:left|right|center|wide|full)|has-text-align-(?:left|right|center)"
    r"|wp-caption(?:-text)?|gallery(?:-item)?|wp-block-(?:gallery|columns?|pullquote)"
    r"|kg-width-(?:wide|full)|kg-(?:gallery|bookmark|callout)-[a-z]+"
    r"|footnotes|footnote-(?:ref|backref)|contains-task-list|task-list-item"
    r"|markdown-alert(?:-[a-z]+)?|lang(?:uage)?-[\w+#.-]+|menclose-[a-z]+|embed|more|"
    + "|".join(STYLE_CLASSES.values())
)

_START_TAG = re.compile(r"<([a-zA-Z][\w:-]*)")
_END_TAG = re.compile(r"</([a-zA-Z][\w:-]*)")
_OPEN_TAG = re.compile(r"<([a-zA-Z][\w:-]*)(?=[\s>,])(?![^<>]*/>)")
_VOID = {"area", "base", "embed", "link", "meta", "param", "option"}
# Left open, one of these takes the rest of the post with it.
_SWALLOWING = _REMOVED_WITH_CONTENT | {"textarea", "xmp", "plaintext", "noscript", "noembed"}
_WORTH_REPORTING = {"script", "style", "svg", "iframe", "object", "embed", "form", "canvas"}


def sanitise(html: str, hidden: list[str], *, typed_by_hand: bool) -> str:
    """Keep only what is allowed, and name in `hidden` what a reader would have seen or used.

    A tag that is neither allowed nor ever closed was meant as text when it was typed by hand, as
    in "a List<String>" or "add a <script> tag", and is shown.
    """
    if unknown := {name.lower() for name in set(_START_TAG.findall(html))} - TAGS:
        unclosed = unknown - _VOID - {name.lower() for name in _END_TAG.findall(html)}
        shown = unclosed if typed_by_hand else unclosed & _SWALLOWING
        if shown:
            html = _OPEN_TAG.sub(
                lambda tag: f"&lt;{tag[1]}" if tag[1].lower() in shown else tag[0], html
            )
        hidden.extend(sorted(unknown & _WORTH_REPORTING - shown))
    safe = _CLEANER.clean(without_styles(html, hidden))
    return printable(safe) if "&#" in html else safe  # "&#1;" is a control character by now


def _filter(tag: str, attribute: str, value: str) -> str | None:
    if attribute in _ADDRESS_ATTRIBUTES:
        # Control characters go later, and must not leave "java&#1;script:" whole when they do.
        if not value.isprintable() and printable(value) != value:
            return None
        if _DATA_SCHEME.match(value) and not (tag == "img" and _EMBEDDED_BITMAP.match(value)):
            return None
        return value.strip()
    if attribute == "class":
        return " ".join(filter(_CLASS.fullmatch, value.split())) or None
    if attribute == "rel":
        return " ".join(word for word in value.lower().split() if word in _RELATIONS) or None
    return value


_CLEANER = nh3.Cleaner(
    tags=TAGS,
    clean_content_tags=_REMOVED_WITH_CONTENT,
    attributes=_ATTRIBUTES,
    attribute_filter=_filter,
    link_rel=None,
    url_schemes=_SCHEMES,
    set_tag_attribute_values={
        "audio": {"controls": ""},
        "video": {"controls": ""},
        "img": {"loading": "lazy"},
    },
)
