import pytest

from blog.analysis.maps.tree import Merge, Tree
from blog.web.charts import dendrogram, labels, plots
from blog.web.charts.map import FRAMES


def test_no_branch_turns_back_at_an_inversion():
    leaves = [dendrogram.Leaf(name) for name in "abcd"]
    tree = Tree(leaves, [Merge(0, 2, 0.8), Merge(4, 3, 0.5), Merge(5, 1, 0.6)])
    chart = dendrogram.chart(tree)
    assert [row.text for row in chart.rows] == list("acdb")
    assert all(0 <= b.x < min(b.top[0], b.bottom[0]) <= 100 for b in chart.branches)


def test_a_name_with_no_room_is_left_out():
    placed = labels.place([("A long name indeed", [(0.5, 0.5)])] * 30, FRAMES[0])
    assert placed[0]
    assert placed[-1] is None


def test_long_names_wrap_and_wide_characters_count_double():
    two, chinese = labels.place(
        [("Bread & Butter", [(0.2, 0.2)]), ("字" * 40, [(1, 1)])], FRAMES[0]
    )
    assert two.lines == ["Bread &", "Butter"]
    assert chinese.lines == ["字" * 11 + "…"]


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        ([443, 459], ["440", "445", "450", "455", "460"]),
        ([0.11, 0.29], ["0.10", "0.15", "0.20", "0.25", "0.30"]),
        ([7, 7], ["7", "8"]),
    ],
)
def test_an_axis_runs_between_round_numbers(values, ticks):
    assert [tick.text for tick in plots.Scale.around(values).ticks] == ticks


def test_a_box_holds_the_middle_half_of_the_runs():
    (box,) = plots.boxes({"random": [100, 0, 20, 40, 80]}).boxes
    assert (box.first_quartile, box.median, box.third_quartile) == (20, 40, 80)
