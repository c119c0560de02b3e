"""Points a post's links and images at their new places, and touches nothing else in its source."""

import html
import re
from urllib.parse import urljoin

from blog.exchange.addresses import Addresses, split
from blog.exchange.attachments import Attachments
from blog.exchange.code import Code
from blog.exchange.plan import Slot
from blog.exchange.record import Entry, Source

_INLINE = re.compile(r"(\]\(\s*<?)((?<=<)[^<>\n]+|(?:[^\s()]++|\([^\s()]*+\))++)")
_DEFINITION = re.compile(r"(\]:[ \t]*<?)([^\s<>]++)(?=>?[ \t]*(?:[\"'(].*)?$)", re.MULTILINE)
_TAG = re.compile(
    r"""<(?:a|img|audio|video|source|track)\s(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>""", re.I
)
_ATTRIBUTE = re.compile(r"""(\s(href|src|poster)\s*=\s*)(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.I)
_SIZES = re.compile(r"""\s(?:srcset|sizes)\s*=\s*(?:"[^"]*"|'[^']*')""", re.IGNORECASE)
# How Pelican and Zola mark a path as one inside the site's folder.
_SITE_MARK = re.compile(r"^(?:[{|](?:filename|static|attach)[}|]|@(?=/))")


class Relinker:
    def __init__(self, addresses: Addresses, attachments: Attachments, source: Source) -> None:
        self._addresses, self._attachments, self._source = addresses, attachments, source

    def relink(self, entry: Entry, slot: Slot) -> None:
        def in_markdown(found: re.Match[str]) -> str:
            opening = found.string.rfind("[", 0, found.start())
            label = found.string[opening + 1 : found.start()]
            if found.re is _DEFINITION and label.startswith("^"):
                return found[0]  # a footnote
            is_image = found.string[opening - 1 : opening] == "!" and "]" not in label
            return found[1] + self._moved(found[2], slot, is_image)

        def in_attribute(found: re.Match[str]) -> str:
            old = html.unescape(found[3] or found[4] or found[5] or "").strip()
            new = self._moved(old, slot, found[2].lower() != "href")
            return found[0] if new == old else f'{found[1]}"{html.escape(new)}"'

        def in_tag(found: re.Match[str]) -> str:
            tag = _ATTRIBUTE.sub(in_attribute, found[0])
            return tag if tag == found[0] else _SIZES.sub("", tag)

        if entry.format == "markdown":
            for pattern in (_INLINE, _DEFINITION):
                entry.body = Code(entry.body, entry.format).sub_outside(pattern, in_markdown)
        if entry.format != "text":
            entry.body = Code(entry.body, entry.format).sub_outside(_TAG, in_tag)
        if entry.cover:
            cover = self._moved(entry.cover, slot, True)
            entry.cover = "https:" + cover if cover.startswith("//") else cover
            entry.cover = entry.cover if ":" in cover or cover[0] == "/" else "/" + cover

    def _moved(self, address: str, slot: Slot, is_embedded: bool) -> str:
        if address[:5].lower() == "data:":
            return self._attachments.from_data(address, slot) or address
        address = _SITE_MARK.sub("", address)
        url, report = split(address), self._source.report
        if url.scheme not in ("", "http", "https") or not (url.netloc or url.path or url.query):
            return address
        if not is_embedded and (path := self._addresses.resolve(url, slot)):
            return path + (f"#{url.fragment}" if url.fragment else "")
        is_own = not url.netloc or self._addresses.is_old_site(url)
        online = self._online(address, slot)
        if stored := self._attachments.bring(url, online, slot, is_embedded, is_own):
            return stored + (f"#{url.fragment}" if url.fragment else "")
        if is_embedded and online:
            where = "the old site" if is_own or self._attachments.is_hosted(url) else "other sites"
            report.note("media", f"Still loaded from {where}", online)
        elif is_embedded:
            report.note(
                "media", "Not found; give their folder with --media", f"{address} in {slot.label}"
            )
        elif is_own:
            report.note(
                "links", "They lead to a page that did not come along", f"{address} in {slot.label}"
            )
        return online if online and not url.netloc else address

    def _online(self, address: str, slot: Slot) -> str:
        """The full address on the web, if the old site's is known."""
        if split(address).netloc:
            return urljoin("https:", address)
        site = self._source.url
        if not split(site).netloc:
            return ""
        page = slot.old_urls[0] if slot.old_urls else ""
        if address.startswith("/") and not address.startswith(split(site).path):
            return site.rstrip("/") + address
        return urljoin(urljoin(site, page), address)
