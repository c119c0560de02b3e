"""Reading a table of word counts: a row for each text, and a column for each word."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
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

_PLAIN = re.compile(r"\+?(\d{1,15}([.,]\d*)?|[.,]\d+)([eE](-\d\d?|\+?0?\d))?", re.A)
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.' \xa0\u202f]\d{3})+", re.A)
_SUM = re.compile(r"(grand |sub)?(total|sum)s?:?", re.I)

Line = tuple[int, list[str]]  # its number in the file, and its cells


class WordTable(NamedTuple):
    names: list[str]
    words: list[str]
    counts: list[list[float]]
    left_out: list[str]  # the lines and columns that are titles, remarks or totals


def read(path: Path) -> WordTable:
    """Read a table parted by tabs, commas, semicolons or bars. An empty cell counts as 0."""
    if path.stat().st_size > MAX_BYTES:
        raise TooLarge(f"{path.name} is larger than {MAX_BYTES >> 20} MiB.")
    text = unicodedata.normalize("NFC", read_text(path, Report(), path.name))
    try:
        return _table(_lines(text))
    except (Invalid, csv.Error) as error:
        raise Invalid(f"{path.name}: {error}") from None


def _lines(text: str) -> list[Line]:
    """The lines that are not blank, split by the delimiter that finds the most numbers."""

    def split(source: Iterable[str], delimiter: str) -> list[Line]:
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
        found = [(reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader]
        return [(number, cells) for number, cells in found if any(cells)]

    def numbers(delimiter: str) -> int:
        return sum(
            cell[:1].isdigit() for _, cells in split(sample, delimiter) for cell in cells[1:]
        )

    sample = text.lstrip().split("\n", SAMPLE_LINES)[:SAMPLE_LINES]
    return split(io.StringIO(text), max(DELIMITERS, key=numbers))


def _table(lines: list[Line]) -> WordTable:
    (start, header), body = _grid(lines)
    columns = list(zip(*(cells for _, cells in body), strict=True))
    texts = [n for n, cells in enumerate(columns) if _is_text(cells)]
    # Names that are numbers, such as years, are taken from the first column.
    named = next(iter(texts), next(n for n, cells in enumerate(columns) if header[n] or any(cells)))
    counted = [n for n, word in enumerate(header) if word and n != named and n not in texts]
    names, words = list(columns[named]), [header[n] for n in counted]
    if all(map(_is_count, words)):
        raise Invalid(f"Line {start} should name the words, one for each column of counts.")
    if not all(names):
        raise Invalid(f"Line {body[names.index('')][0]} has no name in column {named + 1}.")
    counts = _counts([(number, [cells[n] for n in counted]) for number, cells in body], words)
    # “Total” may be a word like any other, so that column goes only if it adds up.
    if _SUM.fullmatch(words[-1]) and all(row[-1] == sum(row[:-1]) for row in counts):
        words, counted, counts = words[:-1], counted[:-1], [row[:-1] for row in counts]
    kept_lines, kept_columns = {start, *(number for number, _ in body)}, {named, *counted}
    left_out = [f"line {number}" for number, _ in lines if number not in kept_lines]
    left_out += [
        f"column {n + 1}" for n, c in enumerate(columns) if any(c) and n not in kept_columns
    ]
    if not texts:
        left_out.append(f"column {named + 1}, taken for the names")
    return WordTable(names, words, counts, left_out)


def _grid(lines: list[Line]) -> tuple[Line, list[Line]]:
    """The heading and the rows under it, all of one length, without titles and notes."""
    filled = [sum(map(bool, cells)) for _, cells in lines]
    enough = max(max(filled, default=0) - 1, 2)
    top = next((n for n, cells in enumerate(filled) if cells >= enough), None)
    if top is None:
        raise Invalid("This is no table. It needs a line of words, then a name and counts a line.")
    start, header = lines[top]
    body = [line for line in lines[top + 1 :] if sum(map(bool, line[1])) > 1 and line[1] != header]
    body = [line for line in body if not _SUM.fullmatch(next(filter(None, line[1])))]
    if not body:
        raise Invalid("There are no counts under the line of words.")
    if len(body) > MAX_ROWS:
        raise Invalid(f"There are {len(body):,} rows; the limit is {MAX_ROWS:,}.")
    if all(len(cells) == len(header) + 1 and cells[-1] for _, cells in body):
        header = ["", *header]  # as R writes it, with no heading over the names
    width = max(n for n, cell in enumerate(header, 1) if cell)
    for number, cells in body:
        if len(cells) < width or any(cells[width:]):
            raise Invalid(f"Line {number} has {len(cells)} cells, and line {start} has {width}.")
    return (start, header[:width]), [(number, cells[:width]) for number, cells in body]


def _is_text(cells: Sequence[str]) -> bool:
    """Whether most filled cells are not numbers. Some may be: a text can be called 1984."""
    written = Counter(filter(None, cells))
    return 2 * sum(times for cell, times in written.items() if _is_count(cell)) < written.total()


def _is_count(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell) or _GROUPED.fullmatch(cell))


def _counts(body: list[Line], words: list[str]) -> list[list[float]]:
    """Parse the cells. 1,234 and 1.234 are whole numbers, unless other cells have fractions."""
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
