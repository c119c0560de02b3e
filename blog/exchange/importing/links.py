"""Points a post's links and images at their new places, and touches nothing else in its source."""

import html
import re
from collections.abc import Callable
from functools import partial

from blog.exchange.importing.addresses import Addresses
from blog.exchange.importing.attachments import Attachments, is_file, is_hosted
from blog.exchange.importing.plan import Slot
from blog.exchange.readers.code import Code
from blog.exchange.record import Entry, Source
from blog.exchange.urls import join, split

_INLINE = re.compile(r"(\]\(\s*<?)((?<=<)[^<>\n]+|(?:[^\s()]++|\([^\s()]*+\))++)")
_DEFINITION = re.compile(r"(\]:[ \t]*<?)([^\s<>]++)(?=>?[ \t]*(?:[\"'(].*)?$)", re.MULTILINE)
_TAG = re.compile(
    r"""<(?:a|img|audio|video|source|track)\s(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>""", re.IGNORECASE
)
_ATTRIBUTE = re.compile(r"""(\s(href|src|poster)\s*=\s*)(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.I)
_SIZES = re.compile(r"""\s(?:srcset|sizes)\s*=\s*(?:"[^"]*"|'[^']*')""", re.IGNORECASE)
# How Pelican and Zola mark a path as one inside the site's folder.
_SITE_MARK = re.compile(r"^(?:[{|](?:filename|static|attach)[}|]|@(?=/))")
_HOST = re.compile(r"(?:https?:)?//([^/?#]+)", re.IGNORECASE)

# From an address, whether it is shown rather than linked to, and its place in the text.
Move = Callable[[str, bool, int], str]


class Relinker:
    def __init__(self, addresses: Addresses, attachments: Attachments, source: Source) -> None:
        self._addresses, self._attachments, self._source = addresses, attachments, source
        self._missing: list[str] = []

    def relink(self, entry: Entry, slot: Slot, *, files_only: bool = False) -> list[str]:
        """Returns the addresses of the images and files that are not in the library.

        With `files_only`, as for a text that is already here, they alone move, and only into it.
        """
        self._missing = []
        markdown = [(_INLINE, _in_markdown), (_DEFINITION, _in_markdown)]
        passes = {"markdown": [*markdown, (_TAG, _in_tag)], "html": [(_TAG, _in_tag)], "text": []}
        code = Code(entry.body, entry.format)

        def move(address: str, is_embedded: bool, position: int) -> str:
            if not (is_embedded or self._may_move(address)) or code.span_at(position):
                return address
            return self._moved(address, slot, is_embedded, files_only)

        for pattern, replace in passes[entry.format]:
            if (body := pattern.sub(partial(replace, move), entry.body)) != entry.body:
                entry.body, code = body, Code(body, entry.format)
        if entry.cover:
            cover = self._moved(entry.cover, slot, True, files_only)
            entry.cover = join("https:" if cover.startswith("//") else "/", cover)
        return self._missing

    def _may_move(self, link: str) -> bool:
        """A quick check that rules out links to other sites, which are most links."""
        if host := _HOST.match(link):
            return self._addresses.is_old_host(host[1]) or is_hosted(host[1])
        return self._addresses.has_old_pages or is_file(link) or link.startswith("data:")

    def _moved(self, address: str, slot: Slot, is_embedded: bool, files_only: bool) -> str:
        if address[:5].lower() == "data:":
            return self._attachments.from_data(address, slot) or address
        is_media = is_embedded or is_file(address)
        if files_only and (not is_media or self._attachments.has(address)):
            return address
        address = _SITE_MARK.sub("", address)
        url = split(address)
        if url.scheme not in ("", "http", "https") or not (url.netloc or url.path or url.query):
            return address
        if "{{" in address or "{%" in address:  # a template's, and no address yet
            return address
        fragment = f"#{url.fragment}" if url.fragment else ""
        if not is_embedded and (path := self._addresses.resolve(url, slot)):
            return path + fragment
        is_own = not url.netloc or self._addresses.is_old_site(url)
        online = self._online(address, slot)
        if stored := self._attachments.bring(url, online, slot, is_embedded, is_own):
            return stored + fragment
        if is_media:
            self._missing.append(address)
        if stored is None:
            self._note(address, online, slot, is_media, is_own or is_hosted(url.netloc))
        return online if online and not (files_only or url.netloc) else address

    def _note(self, address: str, online: str, slot: Slot, is_media: bool, is_own: bool) -> None:
        report = self._source.report
        if is_media and online:
            host = "the old site" if is_own else "other sites"
            caveat = "; over HTTPS only if that host offers it" * online.startswith("http:")
            report.once("media", f"Still loaded from {host}{caveat}", online)
        elif is_media:
            report.once("media", "Not among the imported files", address, slot.label)
        elif is_own:
            report.once("links", "They lead to a page that did not come along", address, slot.label)

    def _online(self, address: str, slot: Slot) -> str:
        """The full address on the web, if the old site's is known."""
        if split(address).netloc:
            return join("https:", address)
        site = split(self._source.url)
        if not site.netloc:
            return ""
        # Templates put the site's prefix before a path, and those have been taken out.
        if address.startswith("/") and not address.startswith(site.path):
            return self._source.url.rstrip("/") + address
        page = split(slot.old_urls[0]).path if slot.old_urls else ""
        return join(join(self._source.url, page), address)


def _in_markdown(move: Move, found: re.Match[str]) -> str:
    opening = found.string.rfind("[", 0, found.start())
    label = found.string[opening + 1 : found.start()]
    if found.re is _DEFINITION and label.startswith("^"):
        return found[0]  # a footnote
    is_image = found.string[opening - 1 : opening] == "!" and "]" not in label
    return found[1] + move(found[2], is_image, found.start())


def _in_tag(move: Move, found: re.Match[str]) -> str:
    def in_attribute(attribute: re.Match[str]) -> str:
        old = html.unescape(attribute[3] or attribute[4] or attribute[5] or "").strip()
        new = move(old, attribute[2].lower() != "href", found.start())
        return attribute[0] if new == old else f'{attribute[1]}"{html.escape(new)}"'

    tag = _ATTRIBUTE.sub(in_attribute, found[0])
    # An image that has moved would still be loaded from the old site's other sizes.
    return tag if tag == found[0] else _SIZES.sub("", tag)
