"""Reading a table of word counts: a row for each text, and a column for each word."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from blog.errors import Invalid, TooLarge
from blog.exchange.decoding import read_text
from blog.exchange.report import Report

MAX_BYTES = 64 << 20
# The hierarchy and the map keep several numbers for each pair of rows.
MAX_ROWS = 3000
DELIMITERS = "\t,;|"
SAMPLE_LINES = 30

_PLAIN = re.compile(r"\+?(\d{1,15}([.,]\d*)?|[.,]\d+)([eE][-+]?\d)?", re.A)
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' \xa0\u202f]\d{3})+", re.A)
_SUM = re.compile(r"(grand |sub)?(total|sum)s?:?", re.I)

Line = tuple[int, list[str]]  # its number in the file, and its cells


class WordTable(NamedTuple):
    names: list[str]
    words: list[str]
    counts: list[list[float]]
    skipped: list[int]  # the numbers of the lines that are titles, notes or totals


def read(path: Path) -> WordTable:
    """Cells may be parted by tabs, commas, semicolons or bars. An empty one counts as 0."""
    if path.stat().st_size > MAX_BYTES:
        raise TooLarge(f"{path.name} is larger than {MAX_BYTES >> 20} MiB.")
    text = read_text(path, Report(), path.name)
    try:
        return _table(_lines(text))
    except (Invalid, csv.Error) as error:
        raise Invalid(f"{path.name}: {error}") from None


def _lines(text: str) -> list[Line]:
    """Those that are not blank, split by the delimiter that finds the most numbers."""

    def split(source: Iterable[str], delimiter: str) -> list[Line]:
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
        found = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        return [(number, cells) for number, cells in found if any(cells)]

    def numbers(delimiter: str) -> int:
        return sum(
            cell[:1].isdigit() for _, cells in split(sample, delimiter) for cell in cells[1:]
        )

    sample = text.lstrip().split("\n", SAMPLE_LINES)[:SAMPLE_LINES]
    return split(io.StringIO(text), max(DELIMITERS, key=numbers))


def _table(lines: list[Line]) -> WordTable:
    filled = [sum(map(bool, cells)) for _, cells in lines]
    widest = max(filled, default=0)
    top = next((n for n, cells in enumerate(filled) if cells >= max(2, widest - 1)), None)
    if top is None:
        raise Invalid("This is no table. It needs a line of words, then a name and counts a line.")
    start, header = lines[top]
    body = [
        (number, cells)
        for number, cells in lines[top + 1 :]
        if sum(map(bool, cells)) > 1 and cells != header
    ]
    if not body:
        raise Invalid("There are no counts under the line of words.")
    if len(body) > MAX_ROWS:
        raise Invalid(f"There are {len(body):,} rows; the limit is {MAX_ROWS:,}.")
    if all(len(cells) == len(header) + 1 and cells[-1] for _, cells in body):
        header = ["", *header]  # as R writes it, with no heading over the names
    first = min(next(n for n, cell in enumerate(cells) if cell) for _, cells in body)
    last = max(n for n, cell in enumerate(header) if cell)
    words = header[first + 1 : last + 1]
    if all(map(_PLAIN.fullmatch, words)):
        raise Invalid(f"Line {start} should name the words, one for each column of counts.")
    for number, cells in body:
        if len(cells) <= last or any(cells[last + 1 :]):
            raise Invalid(f"Line {number} does not have a count for each of {len(words)} words.")
    names = [cells[first] for _, cells in body]
    counts = _counts([(number, cells[first + 1 : last + 1]) for number, cells in body], words)
    # A spreadsheet's totals are no text and no word.
    if _SUM.fullmatch(names[-1]) and counts[-1] == [sum(c) for c in zip(*counts[:-1], strict=True)]:
        names, counts, body = names[:-1], counts[:-1], body[:-1]
    if _SUM.fullmatch(words[-1]) and all(row[-1] == sum(row[:-1]) for row in counts):
        words, counts = words[:-1], [row[:-1] for row in counts]
    used = {start, *(number for number, _ in body)}
    return WordTable(names, words, counts, [number for number, _ in lines if number not in used])


def _counts(body: list[Line], words: list[str]) -> list[list[float]]:
    """1,234 and 1.234 are whole numbers, unless other cells show that the table has fractions."""
    written = {cell for _, cells in body for cell in cells}
    grouped = set(filter(_GROUPED.fullmatch, written))
    plain = set(filter(_PLAIN.fullmatch, written))
    points = {mark for cell in plain - grouped for mark in ".," if mark in cell}
    values = {"": 0.0} | {cell: float(cell.replace(",", ".")) for cell in plain}
    values |= {c: float(re.sub(r"\D", "", c)) for c in grouped if points.isdisjoint(c)}
    for number, cells in body if written - values.keys() else ():
        for word, cell in zip(words, cells, strict=True):
            if cell not in values:
                raise Invalid(f"Line {number} has “{cell[:40]}” for “{word}”, which is no count.")
    return [[values[cell] for cell in cells] for _, cells in body]
