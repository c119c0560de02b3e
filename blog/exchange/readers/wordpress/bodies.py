"""A WordPress post's stored text, turned into the HTML that WordPress would have shown."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from blog.exchange.readers import snippets
from blog.exchange.readers.code import Code
from blog.exchange.readers.fields import json_in, plain
from blog.exchange.readers.wordpress import blocks
from blog.exchange.readers.wordpress.paragraphs import add_paragraphs
from blog.exchange.report import Report
from blog.markup.lexers import lexer_for

_LANGUAGES = "bash|cpp|csharp|css|html|java|javascript|js|perl|php|python|ruby|shell|sql|xml"
_CODE_SHORTCODE = re.compile(
    rf"(?:<pre\b[^<>]*>\s*)?(?<!\[)\[(?P<name>code|sourcecode|source|cc[ie]{{0,2}}(?:_\w+)?"
    rf"|{_LANGUAGES})"
    r"(?P<arguments>\s[^\[\]]*)?\](?P<code>(?:(?!\[(?P=name)[\s\]]).)*?)\[/(?P=name)\]"
    r"(?:\s*</pre>)?",
    re.DOTALL | re.IGNORECASE,
)
# WP-Syntax, CodeColorer and SyntaxHighlighter. The first two take code as it is typed.
_CODE_ELEMENT = re.compile(
    r"<(?P<tag>pre|code)(?P<arguments>\s[^<>]*?\b(?:lang=|brush:|lang:)[^<>]*)>"
    r"(?P<code>(?:[^<]++|<(?!/?(?P=tag)\b))*+)</(?P=tag)>",
    re.IGNORECASE,
)
_NAMED_IN_CLASS = re.compile(r"\b(?:brush|lang):\s*([\w+#-]+)")
_SHORTCODE = re.compile(
    r"\[(?:(?P<escaped>\[[a-z][^\[\]]*\])\]|(?P<name>[a-z][\w-]*)(?P<arguments>[\s=][^\[\]]*)?\]"
    r"(?:(?P<content>(?:[^\[]++|\[(?!/?(?P=name)[\s\]])){0,200}+)\[/(?P=name)\])?)",
    re.IGNORECASE,
)
_URL_LINE = re.compile(r"(\n|<p>)[ \t]*(https?://[^\s<>\"]++)[ \t]*(?=\n|</p>|\Z)")
_HREF = re.compile(r'(?<=href=")[^"]+')
_GALLERY_LIST = re.compile(
    r'<ul class="(?:blocks-gallery-grid|(wp-block-gallery))[^<>]*>(.*?)</ul>', re.S
)
_BACKGROUND = re.compile(
    r"<div [^<>]*wp-block-(?:cover|group)[^<>]*background-image:\s*url\(([^()<>]+)\)[^<>]*>"
)
_BUTTON = re.compile(r'<div( class="wp-block-button[ "][^<>]*>.*?</)div>', re.DOTALL)
_NEXT_PAGE = re.compile(r"<!--\s*nextpage\s*-->")
_CAPTIONED = re.compile(r"\s*((?:<a\b[^<>]*>\s*)?<img\b[^<>]*>(?:\s*</a>)?)(.*)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Attachment:
    url: str
    parent: str
    alt: str
    caption: str


@dataclass(slots=True)
class Library:
    """What a post can refer to by id, wherever in the export that is."""

    attachments: dict[str, Attachment] = field(default_factory=dict)
    patterns: dict[str, str] = field(default_factory=dict)
    pages: dict[str, str] = field(default_factory=dict)
    """Each attachment had a page of its own. A link to that now leads to its file."""


@dataclass(frozen=True, slots=True)
class Converter:
    """Converts the text of the post `post_id`, which the report calls `label`."""

    library: Library
    report: Report
    post_id: str
    label: str
    footnotes: str = ""

    def unfold(self, text: str) -> str:
        """All the text that WordPress worked from, with its code set apart from its markup."""
        text = blocks.with_patterns(text, self.library.patterns)
        if (shown := blocks.without_hidden(text)) != text:
            self.report.skipped("Hidden blocks, which readers never saw", self.label)
        if "[/" in shown:
            shown = _CODE_SHORTCODE.sub(partial(_code, Code(shown, "html")), shown)
        return _CODE_ELEMENT.sub(_code_element, shown)

    def convert(self, text: str) -> str:
        """Unfolded text as HTML."""
        has_blocks = "<!-- wp:" in text
        if has_blocks:
            text = _plainer(blocks.COMMENT.sub(self._block, text))
        if self.library.pages:
            text = _HREF.sub(
                lambda found: self.library.pages.get(found[0].rstrip("/"), found[0]), text
            )
        text, pages = _NEXT_PAGE.subn("\n\n<hr>\n\n", text)
        if pages:
            self.report.changed("A post of several pages is now one page", self.label)
        text = Code("\n" + self._shortcodes(text), "html").sub_outside(_URL_LINE, _url_line)
        return text.strip() if has_blocks else add_paragraphs(text)

    def _block(self, found: re.Match[str]) -> str:
        """The HTML for a block comment. WordPress drew self-closing blocks on each request."""
        name = found["name"]
        if not found["empty"]:
            return ""
        if name == "footnotes":
            return self._footnotes()
        values = json_in(found["settings"], dict)
        if name in ("embed", "social-link", "navigation-link") and values.get("url"):
            return f"<p>{snippets.embed(str(values['url']))}</p>"
        self.report.once(
            "skipped", "Blocks that only WordPress can draw", f"{name} in {self.label}"
        )
        return ""

    def _footnotes(self) -> str:
        notes = "".join(
            f'<li id="{html.escape(str(note.get("id")))}">{note.get("content", "")}</li>'
            for note in json_in(self.footnotes, list)
            if isinstance(note, dict)
        )
        return f'<section class="footnotes"><ol>{notes}</ol></section>'

    def _shortcodes(self, text: str) -> str:
        return Code(text, "html").sub_outside(_SHORTCODE, self._shortcode)

    def _shortcode(self, found: re.Match[str]) -> str:
        if not found["name"]:
            return found["escaped"]
        name, content = found["name"].lower(), found["content"]
        raw = (found["arguments"] or "").removeprefix("=")
        arguments = snippets.arguments(html.unescape(raw))
        convert = self._gallery if name in ("gallery", "slideshow") else _SHORTCODES.get(name)
        if convert and (converted := convert(arguments, content or "")):
            return converted
        # Anything else in square brackets is prose, unless it has arguments or a closing tag.
        if convert or content is not None or "=" in raw:
            self.report.changed(
                "Unknown shortcodes were left as typed", f"[{name}] in {self.label}"
            )
        if not content:
            return found[0]
        start, end = (position - found.start() for position in found.span("content"))
        return found[0][:start] + self._shortcodes(content) + found[0][end:]

    def _gallery(self, arguments: dict[str, str], content: str) -> str:
        attachments = self.library.attachments
        if listed := arguments.get("ids") or arguments.get("include"):
            chosen = [attachments[key] for key in re.findall(r"\d+", listed) if key in attachments]
        else:
            parent = arguments.get("id", self.post_id)
            chosen = [each for each in attachments.values() if each.parent == parent]
        figures = "".join(
            snippets.figure(snippets.image(each.url, plain(each.alt)), each.caption)
            for each in chosen
        )
        return figures and snippets.figure(figures, css_class="gallery")


def _plainer(text: str) -> str:
    """Rewrites the blocks that would fall apart without WordPress's own styles."""

    def gallery(found: re.Match[str]) -> str:
        figures = re.sub(r"</?li\b[^<>]*>", "", found[2])
        return snippets.figure(figures, css_class="gallery") if found[1] else figures

    def background(found: re.Match[str]) -> str:
        return found[0] + snippets.image(html.unescape(found[1]).strip("\"' "))

    return _BUTTON.sub(r"<p\1p>", _BACKGROUND.sub(background, _GALLERY_LIST.sub(gallery, text)))


def _code(marked: Code, found: re.Match[str]) -> str:
    """Convert a code shortcode, unless it is shown as an example inside other code."""
    if (span := marked.span_at(found.start())) and span != found.span():
        return found[0]
    arguments, name = snippets.arguments(found["arguments"] or ""), found["name"].lower()
    named = name if re.fullmatch(_LANGUAGES, name) else name.partition("_")[2]
    if name.startswith("cci"):  # CodeColorer's inline code
        return _inline(found["code"])
    return _as_typed(found["code"], arguments.get("language") or arguments.get("lang") or named)


def _code_element(found: re.Match[str]) -> str:
    arguments, code = snippets.arguments(found["arguments"]), found["code"]
    named = _NAMED_IN_CLASS.search(arguments.get("class", ""))
    language = named[1] if named else arguments.get("lang", "")
    is_prose = re.fullmatch(r"|[a-z]{2}(-\w+)?", language) and not lexer_for(language)
    if is_prose or arguments.get("inline") == "true":
        return found[0]
    if code.lstrip().startswith("<code") or arguments.get("escaped") == "true":
        return f'<pre class="language-{html.escape(language)}">{code}</pre>'
    if found["tag"].lower() == "code" and "\n" not in code:
        return _inline(code)
    return _as_typed(re.sub(r"<br\s*/?>\n?", "\n", code) if named else code, language)


def _inline(code: str) -> str:
    return f"<code>{html.escape(html.unescape(code), quote=False)}</code>"


def _as_typed(code: str, language: str) -> str:
    """The visual editor stores code escaped, and the text editor as typed."""
    code = code.strip("\n")
    return snippets.code_block(code if "<" in code else html.unescape(code), language)


def _url_line(found: re.Match[str]) -> str:
    return found[1] + snippets.embed(html.unescape(found[2]))


def _caption(arguments: dict[str, str], content: str) -> str:
    parts = _CAPTIONED.match(content)
    picture, caption = parts.groups() if parts else (content, "")
    caption = caption.strip() or arguments.get("caption", "")
    return content and snippets.figure(picture, caption, arguments.get("align", ""))


def _address(arguments: dict[str, str], content: str) -> str:
    values = (content.strip(), *arguments.values())
    return next((value for value in values if value.startswith(("http:", "https:", "/"))), "")


def _embed(arguments: dict[str, str], content: str) -> str:
    address = _address(arguments, html.unescape(content))
    return address and snippets.embed(address)


def _player(tag: str) -> Callable[[dict[str, str], str], str]:
    def convert(arguments: dict[str, str], content: str) -> str:
        address = _address({key: arguments[key] for key in arguments if key != "poster"}, content)
        return address and snippets.player(tag, address)

    return convert


def _videopress(arguments: dict[str, str], content: str) -> str:
    return snippets.link(f"https://videopress.com/v/{arguments['0']}") if "0" in arguments else ""


_SHORTCODES: dict[str, Callable[[dict[str, str], str], str]] = {
    "caption": _caption,
    "wp_caption": _caption,
    "audio": _player("audio"),
    "video": _player("video"),
    "wpvideo": _videopress,
    "videopress": _videopress,
    **dict.fromkeys(("embed", "youtube", "vimeo", "tweet", "gist", "soundcloud"), _embed),
}
