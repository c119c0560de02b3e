"""Where a post goes: to the seeds it is unusually near, else to the nearest centroid, else nowhere.

A publish, a review, a pin, a fresh fit and the editor's suggestion all file posts here.
"""

import numpy as np

from blog.analysis.clustering.partition import NOWHERE, TINY, Partition
from blog.analysis.clustering.pins import Pins
from blog.analysis.sparse import Indices, Mask

# A filed post moves only for a cosine this much higher, or near ties would flip back and forth.
MARGIN = 0.1
# Nearly every move is made in the first two or three rounds.
ROUNDS = 5
# Seeds leave a category at least this share of its posts, even if it is the same subject.
KEPT_SHARE = 0.5


def file(partition: Partition, pins: Pins, posts: Mask) -> Partition:
    """Files the free ones among `posts`, and moves no other."""
    targets = pins.drawn_to
    drawn = posts & (targets != NOWHERE)
    if drawn.any():
        partition = partition.moved(np.flatnonzero(drawn), targets[drawn])
    return settle(partition, pins, posts & ~drawn, rounds=1)


def settle(
    partition: Partition,
    pins: Pins,
    posts: Mask,
    margin: float = MARGIN,
    rounds: int = ROUNDS,
    leave_strays: bool = True,
) -> Partition:
    """Moves the free ones among `posts` to a clearly nearer centroid, or out if none is near."""
    rows = np.flatnonzero(posts & pins.free)
    if not (rows.size and partition.k):
        return partition
    each, barred = np.arange(len(rows)), pins.barred[rows]
    for _ in range(rounds):
        # The last column is NOWHERE's, which every post is as near as the least fit allows.
        cosines = np.pad(partition.cosines(rows), ((0, 0), (0, 1)))
        cosines[:, NOWHERE] = partition.least_fit() * leave_strays
        own = cosines[each, partition.labels[rows]]
        cosines[:, : barred.shape[1]][barred] = 0
        moving = cosines.max(axis=1) > own * (1 + margin) + TINY
        if not moving.any():
            break
        best = cosines[moving].argmax(axis=1)
        partition = partition.moved(rows[moving], np.where(best < partition.k, best, NOWHERE))
    return partition


def dissolve(partition: Partition, pins: Pins, cluster: int) -> Partition:
    """Empties a cluster of the engine's into the nearest others, however far they are."""
    members = partition.labels == cluster
    emptied = partition.moved(np.flatnonzero(members), NOWHERE)
    return settle(emptied, pins, members, 0, rounds=1, leave_strays=False)


def redraw(partition: Partition, pins: Pins, homes: Indices, categories: list[int]) -> Partition:
    """Sends the followers of `categories` home, and lets their seeds draw posts afresh.

    `homes` is (posts,): for a follower, where it came from; for any other post, its label.
    """
    labels, targets = partition.labels.copy(), pins.drawn_to
    returning = pins.free & np.isin(labels, categories) & (homes != labels)
    labels[returning] = homes[returning]
    drawn = (targets != NOWHERE) & (targets != labels) & (returning | np.isin(targets, categories))
    for home in np.unique(labels[drawn & (labels != NOWHERE)]):
        leaving = np.flatnonzero(drawn & (labels == home))
        spare = np.sum(labels == home) - int(np.ceil(KEPT_SHARE * np.sum(homes == home)))
        nearest_first = np.argsort(-pins.nearness[leaving, targets[leaving]], kind="stable")
        drawn[leaving[nearest_first[max(spare, 0) :]]] = False
    labels[drawn] = targets[drawn]
    moving = np.flatnonzero(labels != partition.labels)
    return partition.moved(moving, labels[moving])


def twins(pins: Pins, homes: Indices) -> dict[int, int]:
    """For a category with seeds, the other one that looks like the same subject, if any does.

    That is one from which the seeds would draw as many posts as they may, or nearly.
    """
    sizes, found = np.bincount(homes[pins.free] + 1, minlength=pins.own + 1), {}
    for category, nearness in enumerate(pins.nearness.T):
        near = np.bincount(homes[pins.free & (nearness > 0)] + 1, minlength=len(sizes))
        near[[NOWHERE + 1, category + 1]] = 0
        if near.any() and near.max() >= (1 - KEPT_SHARE) * sizes[near.argmax()] - 1:
            found[category] = int(near.argmax()) - 1
    return found
