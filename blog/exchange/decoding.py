"""Bytes to text, for every reader."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from blog.errors import Invalid
from blog.exchange.report import Report

UNICODE = ("utf_8", "utf_16")
# In order of likelihood, which settles a tie: a few accents are valid in all three.
LEGACY = ("cp1252", "cp1251", "gb18030")
# The share of nonsense above which a legacy reading yields to a later one that makes sense.
GARBLED = 0.3
BLOCK = 1 << 20

_NOT_ASCII = re.compile(rb"[\x80-\xff][^\r\n]*")
_UNDECODED = re.compile("[\udc80-\udcff]")


def encoding_of(sample: bytes, declared: str | None = None) -> str:
    """`declared` is what the file says of itself, which may be from before it was last saved."""
    order = [*UNICODE, *([declared] if declared else []), *LEGACY]
    matches = from_bytes(sample, cp_isolation=order, threshold=100, preemptive_behaviour=False)
    readings = [
        (name in LEGACY and name != declared and match.chaos > GARBLED, order.index(name))
        for match in matches
        for name in match.could_be_from_charset
        if name in order
    ]
    if not readings:
        raise Invalid("This is not text in a known encoding. Save it as UTF-8.")
    name = order[min(readings)[1]]
    return "utf_8_sig" if name == "utf_8" else name


def open_text(path: Path, declared: str | None = None, newline: str | None = None) -> TextIO:
    """The file as text with `\\n` line ends. Pass what is read through `mend`."""
    try:
        encoding = encoding_of(_sample(path), declared)
    except Invalid as error:
        raise Invalid(f"{path.name}: {error}") from None
    errors = "replace" if encoding == "utf_16" else "surrogateescape"
    return path.open(encoding=encoding, errors=errors, newline=newline)


def read_text(path: Path, report: Report, name: str) -> str:
    with open_text(path) as file:
        return mend(file.read(), report, name)


def mend(text: str, report: Report, where: str) -> str:
    """One stray byte should not cost the author a whole export."""
    if "\0" in text:
        report.changed("Stray NUL bytes were removed", where)
        text = text.replace("\0", "")
    if not text.isascii() and _UNDECODED.search(text):
        report.changed("Bytes that do not fit the file's encoding were replaced by �", where)
        text = _UNDECODED.sub("\ufffd", text)
    return text


def _sample(path: Path) -> bytes:
    """The first line that is more than ASCII: no other says anything about the encoding."""
    for block in _blocks(path):
        if block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return block[:2]
        if not block.isascii() and (found := _NOT_ASCII.search(block)):
            return block[block.rfind(b"\n", 0, found.start()) + 1 : found.end()]
    return b""


def _blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while block := file.read(BLOCK):
            yield block + file.readline()
