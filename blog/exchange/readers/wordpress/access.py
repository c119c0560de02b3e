"""Whether a membership plugin kept readers from a post, or from a part of it.

There are hundreds of these plugins, and they name things alike. So a custom field, a shortcode or
a block is judged by the words in its name and by its value, and not looked up in a list.
"""

import html
import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache

from blog.exchange.readers import snippets
from blog.exchange.readers.code import Code
from blog.exchange.readers.fields import json_in
from blog.exchange.readers.wordpress import blocks, serialized

# Each of these is matched against a name's words, in lower case with a space between.
_GATE = re.compile(
    r"\brestrict|paywall|pay ?(?:per|to|2) ?(?:view|post|read)|\bprotect(?:ed)? content"
    r"|content (?:protect|control)|\bunlock|(?:member|subscriber|patron|supporter|user)s? ?only"
    r"|(?:social|email|signin|content) ?locker|\block content"
)
_LOGIN = re.compile(
    r"logged ?(?:in|out)|requires? login|login (?:required|only)|\bmembership|\bpassword\b"
    r"|\bcapabilit|eyes ?only|user (?:level|group)"
    r"|registered user"
    # The plugins whose names say too little.
    r"|patreon level|wpmem (?:block|products)|s2member (?:ccaps|level)|\bs2 ?if|memberful acl"
    r"|mepr (?:active|show|hide)|groups read|\bppwp\b|passster|erphp|\bmemb (?:has|is)"
    r"|^ca level$|wlm ismember|ihc mb who|pmpro (?:required|member)|^wpf$"
)
_ACCESS = re.compile(
    r"\b(?:access|accessible|visibility|visible|members?|nonmember|subscribers?|subscriptions?"
    r"|patrons?|premium|paid|private|protect|protected|protection|locked|gated?|roles?"
    r"|permissions?|tiers?|vip)\b"
)
_CONDITION = re.compile(
    r"\b(?:only|is|has|if|by|who|requires?|required|levels?|content|allowed|min|minimum|users?"
    r"|control|plans?|read|view)\b"
)
# What is shown in place of the text, other parts of the page, and other senses of the words.
_BESIDE_THE_POINT = re.compile(
    r"\b(?:messages?|msg|redirect|action|excerpt|teaser|text|title|label|name|template|url|token"
    r"|sidebar|header|footer|menu|nav|banner|image|thumbnail|comments?|\w*copy|seo|sitemap|robots"
    r"|schema|force|error|queries|last|count|date|time|form|button|checkout|account|team|staff"
    r"|diet|dietary|age|color|size|style|feed|link|video)\b"
)
_FOR_STRANGERS = re.compile(r"\b(?:is public|(?:public|guests?) (?:access|visible|view))\b")
# Words that mean little on a custom field, but say who or when on a shortcode around some text.
_FOR_SOME = re.compile(
    r"^(?:(?:\w+ )?(?:hide|hidden|secret)(?: content)?|hidepost|dap|reply|login to (?:view|read))$"
    r"|\b(?:(?:is|if) (?:user|admin)|user (?:is|has|can)|(?:show|hide|display) (?:if|to|for|after)"
    r"|enrolled|(?:has|if) (?:purchased|bought)|sell this|expires?|patreon|am4show)\b"
    r"|^(?:not )?level |\bstudent$"
)

# Shortcodes that describe a person or a thing, whose role, price or level keeps nobody out.
_DESCRIBES = re.compile(
    r"team|staff|person|profile|author|testimonial|pric|product|item|menu|table|column|plan|offer"
    r"|button|head|title|\bh\d?\b|toc|list|skill|progress|bar|rating|recipe|alert|not(?:e|ice)|map"
)

_NO = ("0", "false", "no", "off")
_OPEN = re.compile(
    r"|0|-1|false|no|off|none|null|all|every(?:one|body)|anyone|public|default|inherit|open"
    r"|free|disabled?|unrestricted|unlocked|visible|show|logged.?out|field_\w+|(?:\S+\s+){3}.*",
    re.DOTALL,
)
_AUDIENCE = re.compile(
    r"(?:paid.|only.|free.|all.|user.|is.)*(?:members?|subscribers?|patrons?|users|paid|premium"
    r"|private|logged.?in|registered|user.role|administrator|restricted|protected|deny|denied)"
    r"(?:.only|.users)?"
)
_MEMBERS_LABEL = re.compile(r"(?:members?|subscribers?|patrons?)[ -]only", re.IGNORECASE)

_SHORTCODE = re.compile(r"\[(?<!\[\[)([a-zA-Z][\w-]*)([\s=][^\[\]]*)?\]")
_DIVIDER = re.compile(r"<!--\s*(paywall|members-only|private)\s*-->")
# The Block Visibility plugin's conditions, other than a screen's size and a reader's role.
_ON_CONDITION = re.compile(
    r'"controls":.*"(?:dateTime|cookie|queryString|referralSource|wpFusion|woocommerce|edd)":'
)
# Reading a page builder's whole layout is slow, so it is read only if it has one of these.
_WORTH_READING = re.compile(
    r"access|visib|member|subscri|patron|premium|paid|private|protect|lock|gate|role|permission"
    r"|tier|restrict|pay|log(?:ged|in)|password|capabilit|only"
)
_APART = {"wc_memberships": "WooCommerce Memberships", "pmpro": "Paid Memberships Pro"}


class _Sign(Enum):
    """How much a name says about who may read."""

    NONE = auto()
    FAINT = auto()  # "role", as in a cast list too
    CLEAR = auto()  # "required role"
    INVERTED = auto()  # "is public"


def in_fields(fields: Iterable[tuple[str, str]]) -> str:
    """The name of the custom field that restricts a post or a category, if one does."""
    for key, value in fields:
        words = _words(key)
        # A name with an underscore first is a plugin's, but themes have many for "visibility".
        is_plugins = key.startswith("_") and "visib" not in words
        if value[:2] in ("a:", "O:", '{"', '["', "[{"):
            is_read = _sign(key) is not _Sign.NONE or _WORTH_READING.search(value.lower())
            if is_read and _closes(key, serialized.load(value), is_plugins):
                return key
        elif _is_count(key, value):
            continue
        elif _closes(key, value, is_plugins or _is_bare_gate(words)):
            return key
    return ""


def keeps_rules_apart(fields: Iterable[tuple[str, str]]) -> str:
    """A plugin that has left its mark here, but lists the posts it restricts in its own tables."""
    return next((name for key, _ in fields for mark, name in _APART.items() if mark in key), "")


def in_label(taxonomy: str, name: str) -> str:
    """The name of the category or other label, if it says that its posts are restricted."""
    return name if _MEMBERS_LABEL.fullmatch(name) or in_fields([(taxonomy, name)]) else ""


def in_text(text: str) -> str:
    """The shortcode or block that restricts a part of a post, if one does."""
    code = Code(text, "html")
    return next((name for name, place in _gates(text) if not code.span_at(place)), "")


def _is_count(key: str, value: str) -> bool:
    is_of_people = key.endswith(("subscribers", "members", "patrons")) and _sign(key) is _Sign.FAINT
    return is_of_people and value.isdecimal() and value != "1"


def _is_bare_gate(words: str) -> bool:
    """A field called just "premium" or "access". One called "role" is mostly a person's job."""
    return bool(_ACCESS.fullmatch(words)) and not words.startswith("role")


def _gates(text: str) -> Iterator[tuple[str, int]]:
    closed = {name.lower() for name in re.findall(r"\[/([\w-]+)\]", text)}
    for found in _SHORTCODE.finditer(text):
        if _is_gate(found, found[1].lower() in closed):
            yield f"[{found[1]}]", found.start()
    for found in _DIVIDER.finditer(text):
        yield found[1], found.start()
    for found in blocks.COMMENT.finditer(text):
        if _is_closed_block(found["name"], found["settings"] or "", bool(found["empty"])):
            yield found["name"], found.start()


def _is_gate(shortcode: re.Match[str], encloses: bool) -> bool:
    name, arguments = shortcode[1], shortcode[2] or ""
    if encloses:
        return (
            _sign(name) is not _Sign.NONE
            or bool(_GATE.search(_words(name)) or _FOR_SOME.search(_words(name)))
            or _has_terms(name, snippets.arguments(html.unescape(arguments)))
        )
    # One that cuts off the rest has a line to itself. After a link, “[paywall]” is only a remark.
    text, (start, end) = shortcode.string, shortcode.span()
    alone = text[start - 1 : start] in ("", "\n") and text[end : end + 1] in ("", "\n")
    alone = alone or (text.endswith("<p>", 0, start) and text.startswith("</p>", end))
    return (alone or "=" in arguments) and _cuts_off(name)


def _has_terms(name: str, arguments: dict[str, str]) -> bool:
    """Whether a shortcode says who may read the text inside it, or at what price."""
    if _DESCRIBES.search(_words(name)) or "name" in arguments:
        is_job = arguments.get("role", "").lower() in ("member", "patron", "administrator")
        return _closes("", arguments | {"role": ""} if is_job else arguments)
    terms = (arguments.get(key, "").lower() for key in ("price", "level", "levels"))
    return _closes("", arguments) or not all(map(_OPEN.fullmatch, terms))


@lru_cache(maxsize=256)  # most blocks have the same few settings
def _is_closed_block(name: str, settings: str, is_empty: bool) -> bool:
    if _cuts_off(name) if is_empty else _sign(name) is _Sign.CLEAR:
        return True
    if not _WORTH_READING.search(settings.lower()):
        return False
    values = json_in(settings, dict)
    if isinstance(kit := values.pop("editorskit", None), dict) and kit.get("loggedout") is False:
        return True  # EditorsKit lists who does see the block
    return bool(_ON_CONDITION.search(settings)) or _closes("", values)


def _cuts_off(name: str) -> bool:
    return _sign(name) is _Sign.CLEAR and bool(_GATE.search(_words(name)))


def _closes(name: str, value: object, is_meant: bool = False, depth: int = 0) -> bool:
    """Whether a setting keeps anyone out. `is_meant`: even a faint name is about access."""
    sign = _sign(name)
    is_meant = sign is _Sign.CLEAR or (is_meant and sign is _Sign.FAINT)
    if isinstance(value, list):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        if depth > serialized.MAX_DEPTH or str(value.get("enabled")).lower() in _NO:
            return False
        # A list of levels or roles under such a name is itself about access, whatever its keys.
        return any(
            _closes(name, inner, True, depth + 1)
            if is_meant and not _BESIDE_THE_POINT.search(_words(str(key)))
            else _closes(str(key), inner, False, depth + 1)
            for key, inner in value.items()
        )
    text = str(value).strip().lower()
    if sign is _Sign.INVERTED:
        return text in _NO
    if is_meant:
        return not _OPEN.fullmatch(text)
    names_readers = sign is _Sign.FAINT or "logged" in text or "audience" in _words(name)
    return names_readers and bool(_AUDIENCE.fullmatch(text))


@lru_cache(maxsize=4096)
def _sign(name: str) -> _Sign:
    words = _words(name)
    if _BESIDE_THE_POINT.search(words):
        return _Sign.NONE
    if _FOR_STRANGERS.search(words):
        return _Sign.INVERTED
    if _GATE.search(words) or _LOGIN.search(words):
        return _Sign.CLEAR
    if not (found := _ACCESS.findall(words)):
        return _Sign.NONE
    is_qualified = _CONDITION.search(words) or ("access" in found and len(found) > 1)
    is_about_looks = all(word.startswith("visib") for word in found)
    return _Sign.CLEAR if is_qualified and not is_about_looks else _Sign.FAINT


@lru_cache(maxsize=4096)
def _words(name: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", re.sub("(?<=[a-z0-9])(?=[A-Z])", " ", name).lower()))
