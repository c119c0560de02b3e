"""The two results of `blog cluster`, each as text, as JSON and as a chart."""

from collections.abc import Sequence
from difflib import get_close_matches
from math import sqrt
from statistics import fmean

from blog.analysis.clustering import kmeans
from blog.analysis.clustering import table as tables
from blog.analysis.maps import colours, hierarchy, layout
from blog.analysis.maps.tree import Tree
from blog.analysis.naming import summary
from blog.cli.terminal import show, show_json
from blog.content.text import counted, name_key
from blog.errors import Invalid
from blog.exchange.word_table import WordTable
from blog.markup.characters import printable
from blog.web.charts import dendrogram, files
from blog.web.charts.map import Dot, Region

DIGITS = 6


class Hierarchy:
    """With `k`, the tree is also cut into that many clusters."""

    def __init__(self, table: WordTable, metric: tables.Metric, k: int | None) -> None:
        self.tree = Tree(table.names, hierarchy.merges(tables.rows(table.counts, metric)))
        self.clusters = self.tree.cut(k) if k else []
        self.title = f"Hierarchy by {metric} distance"

    def show(self, as_json: bool) -> None:
        tree = self.tree
        if as_json:
            merges = [
                {"distance": round(merge.distance, DIGITS), "members": tree.members(node)}
                for node, merge in enumerate(tree.merges, len(tree.leaves))
            ]
            clusters = [{"members": tree.members(node)} for node in self.clusters]
            show_json({"merges": merges} | ({"clusters": clusters} if clusters else {}))
            return
        for top in self.clusters or [tree.root]:
            waiting = [(top, "", "")]
            while waiting:
                node, lead, indent = waiting.pop()
                if node < len(tree.leaves):
                    show(lead + tree.leaves[node])
                else:
                    left, right, distance = tree.merges[node - len(tree.leaves)]
                    show(f"{lead}{distance:.{DIGITS}f}")
                    waiting += (
                        (left, indent + "└ ", indent + "  "),
                        (right, indent + "├ ", indent + "│ "),
                    )

    def svg(self) -> str:
        centres = {node: (0.0, fmean(self.tree.under(node))) for node in self.clusters}
        tints = colours.assign(centres, {})
        colour_of = {leaf: tints[node] for node in tints for leaf in self.tree.under(node)}
        leaves = [
            dendrogram.Leaf(printable(name), colour=colour_of.get(leaf, 0))
            for leaf, name in enumerate(self.tree.leaves)
        ]
        return files.of_tree(self.tree.replaced(leaves), self.title)


class Groups:
    """The clusters of k-means, the largest first, each with its most typical rows first."""

    def __init__(
        self,
        table: WordTable,
        metric: tables.Metric,
        k: int | None,
        init: tables.Start,
        runs: int | None,
        seed: int,
        starts: Sequence[str],
    ) -> None:
        first = list(dict.fromkeys(_row(table, name) for name in starts))
        if k and k < len(first):
            raise Invalid(f"--from names {len(first)} rows, too many for --k {k}.")
        k = k or len(first) or min(max(round(sqrt(len(table.names)) / 2), 2), len(table.names))
        self.run = tables.best_run(table.counts, metric, k, init, runs or kmeans.RUNS, seed, first)
        reading = summary.Summary(self.run.partition, table.words)
        clusters = [(reading.key_words(n), reading.members(n).tolist()) for n in range(k)]
        self.clusters = sorted(clusters, key=lambda cluster: -len(cluster[1]))
        self.names, self.title = table.names, f"{k} clusters by {metric} distance"

    def show(self, as_json: bool) -> None:
        clusters = [(words, [self.names[row] for row in rows]) for words, rows in self.clusters]
        steps = [round(value, DIGITS) for value in self.run.heterogeneity]
        if as_json:
            found = [{"key_words": words, "members": members} for words, members in clusters]
            show_json({"clusters": found, "heterogeneity": steps[-1], "iterations": steps})
            return
        for words, members in clusters:
            show(f"{counted(len(members), 'row')}: {', '.join(words)}")
            show("".join(f"  {name}\n" for name in members))
        show(f"Heterogeneity {steps[-1]:.3f} after {counted(len(steps), 'iteration')}")

    def svg(self) -> str:
        places = layout.lay_out(self.run.partition.rows, self.run.partition.labels)
        centres = {n: tuple(places[rows].mean(axis=0)) for n, (_, rows) in enumerate(self.clusters)}
        tints = colours.assign(centres, {})
        dots = [
            Dot(x, y, printable(name))
            for (x, y), name in zip(places.tolist(), self.names, strict=True)
        ]
        drawn = [
            Region(printable(", ".join(words[:2])), None, tints[n], [dots[row] for row in rows])
            for n, (words, rows) in enumerate(self.clusters)
        ]
        return files.of_regions(drawn, self.title)


def _row(table: WordTable, given: str) -> int:
    """The row with this name, in any capitals, or else with this number, counted from 1."""
    for names, wanted in (table.names, given), (map(name_key, table.names), name_key(given)):
        if found := [row for row, name in enumerate(names) if name == wanted]:
            if len(found) > 1:
                numbers = " or ".join(str(row + 1) for row in found)
                raise Invalid(f"Several rows are called “{given}”. Give the number: {numbers}.")
            return found[0]
    if given.isdecimal() and 1 <= int(given) <= len(table.names):
        return int(given) - 1
    close = "".join(f" Is it “{name}”?" for name in get_close_matches(given, table.names, 1))
    raise Invalid(f"The table has no row called “{given}”.{close}")
