"""A tree as shapes: a row for each leaf, and to their left the branches that join them."""

from typing import NamedTuple

from blog.analysis.maps.tree import Tree
from blog.web.charts.labels import shortened, width

# These go with the macro and with static/charts.css.
ROW_PIXELS, BRANCH_PIXELS, FONT_PIXELS = 24, 275, 13.5
LONGEST_NAME = 47  # ems
# Branches lie between 0, the root, and 100, the leaves. The nearest pair still gets a stem.
STEM = 14
# A merge that is nearer than one it contains is drawn this much further out, so no line turns back.
INVERSION_STEP = 1.5


class Leaf(NamedTuple):
    name: str
    path: str | None = None
    colour: int | None = None
    note: str = ""


class Row(NamedTuple):
    y: float
    text: str
    leaf: Leaf


class Branch(NamedTuple):
    """An upright at `x`, with an arm to each child."""

    x: float
    top: tuple[float, float]
    bottom: tuple[float, float]

    @property
    def line(self) -> str:
        (top_x, top_y), (bottom_x, bottom_y) = self.top, self.bottom
        return f"M{top_x:.1f} {top_y:.1f}H{self.x:.1f}V{bottom_y:.1f}H{bottom_x:.1f}"


class Chart(NamedTuple):
    width: int
    height: int
    rows: list[Row]
    branches: list[Branch]


def chart(tree: Tree[Leaf]) -> Chart:
    order = tree.under(tree.root)
    rows = [
        Row((n + 0.5) * ROW_PIXELS, shortened(tree.leaves[i].name, LONGEST_NAME), tree.leaves[i])
        for n, i in enumerate(order)
    ]
    ys = [row.y for _, row in sorted(zip(order, rows, strict=True), key=lambda pair: pair[0])]
    xs = _positions(tree)
    branches = []
    for node, (left, right, _) in enumerate(tree.merges, len(order)):
        ys.append((ys[left] + ys[right]) / 2)
        branches.append(Branch(xs[node], (xs[left], ys[left]), (xs[right], ys[right])))
    longest = max((width(f"{row.text} {row.leaf.note}") for row in rows), default=0)
    return Chart(
        round(BRANCH_PIXELS + FONT_PIXELS * longest), len(rows) * ROW_PIXELS, rows, branches
    )


def _positions(tree: Tree[Leaf]) -> list[float]:
    """Each node's x. Texts are all far apart, so the scale starts at the nearest merge."""
    distances = [merge.distance for merge in tree.merges] or [0]
    nearest, span = min(distances), (max(distances) - min(distances)) or 1
    heights = [0.0] * len(tree.leaves)
    for left, right, distance in tree.merges:
        height, below = STEM + 100 * (distance - nearest) / span, max(heights[left], heights[right])
        heights.append(height if height >= below else below + INVERSION_STEP)
    tallest = max(heights, default=0) or 1
    return [100 - 99 * height / tallest for height in heights]
