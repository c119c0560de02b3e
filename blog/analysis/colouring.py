"""Colours for the regions of a map, as numbers that the stylesheet gives a hue and a tone."""

from collections import Counter
from collections.abc import Mapping
from math import dist

# About as many hues as the eye tells apart in small dots, each in three tones.
HUES, TONES = 10, 3
# Regions nearer than this count as touching.
TOUCHING = 0.05


def choose(centres: Mapping[int, tuple[float, float]], given: Mapping[int, int]) -> dict[int, int]:
    """A colour for each region, as unlike its neighbours' as can be. Those `given` are kept."""
    colours = {region: given[region] for region in centres if region in given}
    for region in (region for region in centres if region not in given):
        uses = Counter(colours.values())
        spare = min(uses[colour] for colour in range(HUES * TONES))
        free = [colour for colour in range(HUES * TONES) if uses[colour] == spare]
        nearness = [
            (colour, max(dist(centres[region], centres[other]), TOUCHING) ** -2)
            for other, colour in colours.items()
        ]
        colours[region] = min(free, key=lambda colour: (colour // HUES, _clash(colour, nearness)))
    return colours


def _clash(colour: int, nearness: list[tuple[int, float]]) -> float:
    """Like hues clash the more, the nearer their regions lie. The hues go round a circle."""
    return sum(
        near / (1 + min((colour - other) % HUES, (other - colour) % HUES)) ** 2
        for other, near in nearness
    )
