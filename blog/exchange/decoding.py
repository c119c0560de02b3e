"""Bytes to text, for every reader."""

import re
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from blog.errors import Invalid
from blog.exchange.report import Report

ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251", "gb18030"]
# Any bytes are valid Windows-1252. With more nonsense than this, they are in another script.
GARBLED = 0.3
BLOCK = 1 << 20

# Files are streamed, so the library is shown UTF-16's mark or the first words that are not ASCII.
_SAMPLE = re.compile(rb'\A(?:\xff\xfe|\xfe\xff)|[\s -~]{0,40}+[\x80-\xff][^\r\n]{0,200}[^\s"<]*')


def open_text(path: Path, declared: str | None = None, newline: str | None = None) -> TextIO:
    """The file as text with `\\n` line ends. Pass what is read through `mend`."""
    allowed = [*ENCODINGS, declared] if declared else ENCODINGS
    found = from_bytes(
        _sample(path), cp_isolation=allowed, threshold=100, preemptive_behaviour=False
    )
    nonsense = {name: match.chaos for match in found for name in match.could_be_from_charset}
    # The library's own first choice is wrong for some clean UTF-8, and for a few Western accents.
    western = "cp1252" if nonsense.get("cp1252", 1) <= GARBLED else None
    choices = ("utf_8", "utf_16", declared, western, *nonsense)
    name = next((name for name in choices if name in nonsense), None)
    if name is None:
        raise Invalid(f"{path.name}: This is not text in a known encoding. Save it as UTF-8.")
    return path.open(encoding=name.replace("utf_8", "utf_8_sig"), errors="replace", newline=newline)


def read_text(path: Path, report: Report, name: str) -> str:
    with open_text(path) as file:
        return mend(file.read(), report, name)


def mend(text: str, report: Report, where: str) -> str:
    """Drop NULs, and report them and unreadable characters instead of failing the import."""
    if "\0" in text:
        report.changed("Stray NUL bytes were removed", where)
    if "\ufffd" in text:
        report.changed("Characters that cannot be read are shown as \ufffd", where)
    return text.replace("\0", "")


def _sample(path: Path) -> bytes:
    with path.open("rb") as file:
        while block := file.read(BLOCK) + file.readline():
            if not block.isascii() and (found := _SAMPLE.search(block)):
                return found[0]
    return b""
