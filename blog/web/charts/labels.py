"""Fitting names on a map so that they cover nothing, without a browser to measure them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, filterfalse, product
from math import ceil, hypot
from statistics import median
from typing import NamedTuple
from unicodedata import east_asian_width

# In ems. A little more than a bold sans-serif needs, since the reader's font is not known.
NARROW_LETTER, WIDE_LETTER, LINE_HEIGHT = 0.62, 1.02, 1.15
LONGEST_LINE, ONE_LINE = 13.0, 7.5
WIDEST_WORD = 1.2  # a word of broad letters, such as "Management", against that estimate
PADDING_PIXELS = 2
CELL_PIXELS = 6
# A name would rather move this many pixels than cover one dot. A dot of its own region counts for
# as much up to FEW_DOTS of them, and for ever less beyond, so a large region is named centrally.
DOT_PIXELS, FEW_DOTS = 16, 8
# Dots this near a name are hidden by its halo.
HALO_PIXELS = 4
# The places tried for a name, in lines of text from the middle of its region.
_STEPS = sorted(((x, y * 0.6) for x in range(-4, 5) for y in range(-5, 6)), key=lambda s: hypot(*s))
# A dot that makes way for a name tries these steps, on a grid this fine, the shortest first.
GRID_PIXELS = 3
_ASIDE = sorted(((x, y) for x in range(-9, 10) for y in range(-9, 10)), key=lambda s: hypot(*s))

Spot = tuple[float, float]  # each from 0 to 1


class Frame(NamedTuple):
    """The smallest size at which the stylesheet shows a set of names. Larger only adds room."""

    name: str
    width: int
    height: int
    font: float


class Label(NamedTuple):
    x: float  # of its middle, in per cent
    y: float
    lines: list[str]


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "_Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def cells(self) -> Iterator[tuple[int, int]]:
        left, top = (round((edge - HALO_PIXELS) / CELL_PIXELS) for edge in self[:2])
        right, bottom = (round((edge + HALO_PIXELS) / CELL_PIXELS) for edge in self[2:])
        return ((x, y) for x in range(left, right) for y in range(top, bottom))


def width(text: str) -> float:
    """The text's estimated width in ems."""
    return sum(WIDE_LETTER if east_asian_width(c) in "WF" else NARROW_LETTER for c in text)


def shortened(text: str, ems: float) -> str:
    if width(text) <= ems:
        return text
    kept = text[: int(ems / NARROW_LETTER)]
    while width(kept) > ems - 1:
        kept = kept[:-1]
    return kept.rstrip() + "…"


def place(regions: Sequence[tuple[str, Sequence[Spot]]], frame: Frame) -> list[Label | None]:
    """A label for each (name, dots), or None where no room is left. Earlier ones choose first."""
    dots = [Counter(_cell(spot, frame) for spot in spots) for _, spots in regions]
    everyone = Counter(_cell(spot, frame) for _, spots in regions for spot in spots)
    taken: list[_Box] = []
    labels: list[Label | None] = []
    for (name, spots), own in zip(regions, dots, strict=True):
        lines, best, lowest = _wrapped(name), None, float("inf")
        ours_count = min(FEW_DOTS / len(spots), 1) ** 1.6
        for away, box in _boxes(lines, spots, frame):
            if away >= lowest:
                break
            if not any(map(box.meets, taken)):
                covered = [(own[c], everyone[c] - own[c]) for c in box.cells() if c in everyone]
                cost = away + DOT_PIXELS * sum(
                    ours_count * ours + others for ours, others in covered
                )
                if cost < lowest:
                    best, lowest = box, cost
        if best:
            taken.append(best)
        labels.append(best and _label(best, lines, frame))
    return labels


def make_way(
    spots: Sequence[Spot], labels: Sequence[Label], frame: Frame, radius: float
) -> dict[Spot, Spot]:
    """Where each dot that is under a label goes: to a free place, or else to the label's edge.

    `radius` is a dot's, in pixels.
    """
    columns, rows = frame.width / GRID_PIXELS, frame.height / GRID_PIXELS
    covered: set[tuple[int, int]] = set()
    for label in labels:
        half_width, half_height = _reach(label.lines, frame)
        reach_x, reach_y = half_width * WIDEST_WORD + radius, half_height + radius + 1
        across = _span(label.x / 100 * columns, reach_x / GRID_PIXELS)
        covered.update(product(across, _span(label.y / 100 * rows, reach_y / GRID_PIXELS)))
    at = {spot: (round(spot[0] * columns), round(spot[1] * rows)) for spot in spots}
    around = [step for step in _ASIDE if hypot(*step) * GRID_PIXELS <= 2 * radius + 1]
    taken = {(x + a, y + b) for x, y in at.values() if (x, y) not in covered for a, b in around}

    def clear(x: int, y: int) -> Iterator[tuple[int, int]]:
        near = ((x + a, y + b) for a, b in _ASIDE)
        return (p for p in near if p not in covered and 0 < p[0] < columns and 0 < p[1] < rows)

    moved = {}
    for spot, (x, y) in at.items():
        if (x, y) in covered:
            x, y = next(chain(filterfalse(taken.__contains__, clear(x, y)), clear(x, y)), (x, y))
            taken.update((x + a, y + b) for a, b in around)
            moved[spot] = x / columns, y / rows
    return moved


def _span(middle: float, reach: float) -> range:
    return range(ceil(middle - reach), ceil(middle + reach))


def _reach(lines: list[str], frame: Frame) -> tuple[float, float]:
    """Half a label's width and height, in pixels."""
    across, down = max(map(width, lines)), LINE_HEIGHT * len(lines)
    return frame.font * across / 2 + PADDING_PIXELS, frame.font * down / 2 + PADDING_PIXELS


def _wrapped(name: str) -> list[str]:
    """The name on one line, or on the two of most equal length."""
    words = name.split()
    ways = [[" ".join(words[:n]), " ".join(words[n:])] for n in range(len(words) - 1, 0, -1)]
    ways = [way for way in ways if not way[1].startswith("&")]
    fits = width(name) <= ONE_LINE or not ways
    lines = [name] if fits else min(ways, key=lambda way: max(map(width, way)))
    return [shortened(line, LONGEST_LINE) for line in lines]


def _boxes(lines: list[str], spots: Sequence[Spot], frame: Frame) -> Iterator[tuple[float, _Box]]:
    """Where the lines could stand inside the frame, nearest the region's middle first."""
    line = frame.font * LINE_HEIGHT
    reach_x, reach_y = _reach(lines, frame)
    middle_x = median(x for x, _ in spots) * frame.width
    middle_y = median(y for _, y in spots) * frame.height
    for right, down in _STEPS:
        x = min(max(middle_x + right * line, reach_x), frame.width - reach_x)
        y = min(max(middle_y + down * line, reach_y), frame.height - reach_y)
        yield hypot(right, down) * line, _Box(x - reach_x, y - reach_y, x + reach_x, y + reach_y)


def _cell(spot: Spot, frame: Frame) -> tuple[int, int]:
    return int(spot[0] * frame.width / CELL_PIXELS), int(spot[1] * frame.height / CELL_PIXELS)


def _label(box: _Box, lines: list[str], frame: Frame) -> Label:
    x, y = (box.left + box.right) / frame.width, (box.top + box.bottom) / frame.height
    return Label(round(50 * x, 1), round(50 * y, 1), lines)
