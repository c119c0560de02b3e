"""The spacing and colours of a map's regions. It needs no numpy, so pages can use it."""

from collections import Counter
from collections.abc import Mapping
from math import dist, sqrt

# About as many hues as the eye tells apart in small dots, each in three tones, as in
# static/tints.css.
HUES, TONES = 10, 3
# Regions nearer than this count as touching.
TOUCHING = 0.05


def spacing(posts: int) -> float:
    """Between the dots of a map of width 1. A handful of posts are not spread over all of it."""
    return 0.85 / sqrt(posts + 20)


def assign(centres: Mapping[int, tuple[float, float]], given: Mapping[int, int]) -> dict[int, int]:
    """A colour for each region, as unlike its neighbours' as can be. Those `given` are kept."""
    chosen = {region: given[region] for region in centres if region in given}
    for region in (region for region in centres if region not in given):
        uses = Counter(chosen.values())
        spare = min(uses[colour] for colour in range(HUES * TONES))
        free = [colour for colour in range(HUES * TONES) if uses[colour] == spare]
        nearness = [
            (colour, max(dist(centres[region], centres[other]), TOUCHING) ** -2)
            for other, colour in chosen.items()
        ]
        chosen[region] = min(free, key=lambda colour: (colour // HUES, _clash(colour, nearness)))
    return chosen


def _clash(colour: int, nearness: list[tuple[int, float]]) -> float:
    """Like hues clash the more, the nearer their regions lie. The hues go round a circle."""
    return sum(
        near / (1 + min((colour - other) % HUES, (other - colour) % HUES)) ** 2
        for other, near in nearness
    )
