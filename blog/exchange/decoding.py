"""Bytes to text, for every reader."""

from pathlib import Path
from typing import Any, TextIO

import chardet
from w3lib.encoding import html_encoding

from blog.errors import Invalid
from blog.exchange.report import Report

MARKUP = (".html", ".htm", ".xhtml", ".xml")


def open_text(
    path: Path, report: Report | None = None, *, newline: str | None = None, markup: bool = False
) -> TextIO:
    """The file as a stream of text with `\\n` line ends. Pass what is read through `mend`.

    XML and HTML are read as a browser reads them. Other text declares nothing, so it is guessed.
    """
    data = path.read_bytes()
    if markup or path.suffix.lower() in MARKUP:
        encoding = html_encoding(None, data)
    else:
        encoding = guess(data, encoding_era=chardet.EncodingEra.MODERN_WEB)
    try:
        file = path.open(encoding=encoding, errors="replace", newline=newline)
    except LookupError:
        raise Invalid(
            f"{path.name}: This is not text in a known encoding. Save it as UTF-8."
        ) from None
    if report and not encoding.startswith("utf") and not data.isascii():
        report.changed(f"Not valid UTF-8, so read as {encoding}; check the letters", path.name)
    if file.read(1) != "\ufeff":
        file.seek(0)
    return file


def read_text(path: Path, report: Report, name: str) -> str:
    with open_text(path, report) as file:
        return mend(file.read(), report, name)


def guess(data: bytes, **among: Any) -> str:
    """The name of the likeliest encoding, or "binary"."""
    found = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True, **among)
    return (found["encoding"] or "binary").lower()


def mend(text: str, report: Report, where: str) -> str:
    """Drop NULs, and report them and unreadable characters instead of failing the import."""
    if "\0" in text:
        report.changed("Stray NUL bytes were removed", where)
    if "\ufffd" in text:
        report.changed(
            "Bytes that are not in the file's stated encoding are shown as \ufffd", where
        )
    return text.replace("\0", "")
