"""The addresses in a sitemap: XML, an index of others, or text, each gzipped or not.

What a sitemap leaves out is not published, so one that cannot be read whole is refused.
"""

import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from blog.errors import Invalid, TooLarge
from blog.exchange.decoding import open_text
from blog.exchange.urls import split

MAX_BYTES = 50 << 20  # the protocol's own limit, unpacked

_ROOT = re.compile(r"<!--.*?-->|<(?:\w+:)?(urlset|sitemapindex)[\s/>]", re.DOTALL)
_ADDRESS = re.compile(r"https?://\S|/", re.IGNORECASE)


def read(paths: Sequence[Path], scratch: Path) -> list[str]:
    """Every address, once. An index's parts are looked for beside it, and never fetched."""
    given = [path.resolve() for path in paths]
    files, addresses, missing = list(dict.fromkeys(given)), [], []
    unnamed = set(given)  # neither an index nor a part that one names
    named: dict[str, Path] = {}
    for file in files:
        is_index, found = _parse(file, scratch)
        if not is_index:
            addresses += found
            continue
        unnamed.discard(file)
        for url in found:
            free = (part for part in _places(url, file) if part not in (file, *named.values()))
            if part := named.get(url) or next(free, None):
                named[url] = part
                unnamed.discard(part)
                files += [part] * (part not in files)
            else:
                missing.append((file.name, url))
    if len(missing) > len(unnamed):  # a browser may have saved the parts under other names
        raise Invalid(
            f"{missing[0][0]} is an index of other sitemaps, and {len(missing):,} of them "
            f"did not come with it: {', '.join(url for _, url in missing[:5])}. "
            "Save them beside it, or give those that list posts and pages instead of it."
        )
    if paths and not addresses:
        raise Invalid(f"{paths[0].name}: This sitemap lists no address.")
    return list(dict.fromkeys(addresses))


def _places(url: str, index: Path) -> Iterator[Path]:
    """The files below the index's folder whose path ends like `url`, the longest first."""
    address = split(url)
    parts = [part for part in unquote(address.path).split("/") if part.strip(".")]
    for start in range(len(parts)):
        path = "/".join(parts[start:]) + (f"?{address.query}" if address.query else "")
        for name in (path, path.removesuffix(".gz"), f"{path}.gz"):
            if "\0" not in name and ".." not in name and (index.parent / name).is_file():
                yield index.parent / name


def _parse(file: Path, scratch: Path) -> tuple[bool, list[str]]:
    """Whether it is an index, and its addresses."""
    text = _text(file, scratch)
    if root := next((found for found in _ROOT.finditer(text) if found[1]), None):
        return root[1] == "sitemapindex", _locations(text, root.start(), file.name)
    lines = [line.strip() for line in text.split("\n")]
    for number, line in enumerate(lines, 1):
        if line and not _ADDRESS.match(line):
            raise Invalid(
                f"{file.name}, line {number}: This is not a sitemap. Give the XML itself, "
                "not a browser's view of it, or text with one address a line."
            )
    return False, list(filter(None, lines))


def _locations(text: str, start: int, name: str) -> list[str]:
    # Only the prolog's lines are kept: it may define entities, or be a server's warning.
    xml = "\n" * text.count("\n", 0, start) + re.sub(r"&(?!#?\w+;)", "&amp;", text[start:])
    try:
        root = etree.fromstring(xml.rstrip("\0\x1a \n").encode())
    except etree.XMLSyntaxError as error:
        raise Invalid(
            f"{name}, line {error.lineno}: The sitemap is broken or cut short. Save it again."
        ) from None
    # An image's or a video's <loc> lies deeper.
    return list(filter(None, ((loc.text or "").strip() for loc in root.iterfind("*/{*}loc"))))


def _text(file: Path, scratch: Path) -> str:
    with file.open("rb") as raw:
        is_packed = raw.read(2) == b"\x1f\x8b"  # a browser unpacks it, and keeps the name
    try:
        with gzip.open(file) if is_packed else file.open("rb") as opened:
            data = opened.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Invalid(f"{file.name}: The file is damaged or cut short.") from None
    if len(data) > MAX_BYTES:
        raise TooLarge(f"{file.name}: A sitemap may hold {MAX_BYTES >> 20} MB at most.")
    (scratch / "sitemap").mkdir(exist_ok=True)
    plain = scratch / "sitemap" / file.name.removesuffix(".gz")
    plain.write_bytes(data)
    with open_text(plain) as text:
        return text.read()
