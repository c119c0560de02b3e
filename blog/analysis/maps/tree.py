"""A hierarchy as a list of merges. It needs no numpy, so the web process can read one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

Leaf = TypeVar("Leaf")
Other = TypeVar("Other")


class Merge(NamedTuple):
    """`left` is the larger. A later merge may be nearer than an earlier one."""

    left: int
    right: int
    distance: float


@dataclass(frozen=True)
class Tree(Generic[Leaf]):
    """Nodes are numbered leaves first, then merges in the order they were made."""

    leaves: Sequence[Leaf]
    merges: Sequence[Merge]

    @property
    def root(self) -> int:
        return len(self.leaves) + len(self.merges) - 1

    def under(self, node: int) -> list[int]:
        """The numbers of the leaves under a node, from left to right."""
        found, waiting = [], [node] if self.leaves else []
        while waiting:
            if (node := waiting.pop()) < len(self.leaves):
                found.append(node)
            else:
                merge = self.merges[node - len(self.leaves)]
                waiting += merge.right, merge.left
        return found

    def members(self, node: int) -> list[Leaf]:
        return [self.leaves[leaf] for leaf in self.under(node)]

    def cut(self, k: int) -> list[int]:
        """The nodes that stood unmerged when only `k` were left."""
        made = self.merges[: max(len(self.leaves) - k, 0)]
        merged = {child for merge in made for child in (merge.left, merge.right)}
        return [node for node in range(len(self.leaves) + len(made)) if node not in merged]

    def replaced(self, others: Sequence[Other | None]) -> "Tree[Other]":
        """The same tree with another leaf in each place. Where that is None, the leaf is pruned."""
        leaves = [leaf for leaf in others if leaf is not None]
        numbers = iter(range(len(leaves)))
        renumbered = [None if leaf is None else next(numbers) for leaf in others]
        merges: list[Merge] = []
        for merge in self.merges:
            left, right = renumbered[merge.left], renumbered[merge.right]
            if left is None or right is None:
                renumbered.append(right if left is None else left)
            else:
                renumbered.append(len(leaves) + len(merges))
                merges.append(Merge(left, right, merge.distance))
        return Tree(leaves, merges)
