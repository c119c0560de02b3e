"""Places on a map for posts: alike posts near each other, and each category a region.

Places are (posts, 2) float32 in the unit square. Memory grows with the square of the posts, so a
large blog maps a sample.
"""

import numpy as np
from numpy.random import Generator

from blog.analysis.clustering.partition import NOWHERE, TINY, dense
from blog.analysis.clustering.svd import reduced
from blog.analysis.maps import colours
from blog.analysis.sparse import Floats, Indices, Vectors

NEIGHBOURS = 10
# A post is drawn to its neighbours in its category, to its category as a whole, and to its
# neighbours anywhere, which brings kindred regions together.
OWN_NEIGHBOURS, OWN_CATEGORY, ANY_NEIGHBOURS = 0.5, 0.25, 0.25
# t-SNE's usual schedule, shortened: pull harder at first, so that regions form before details do.
GATHERING_STEPS, GATHERING_PULL = 70, 4
STEPS = 130
# About the spread that a layout ends with. From a smaller one, earlier places would be forgotten.
SETTLED_SPREAD = 4
MOMENTUM = 0.75
EVENING_STEPS = 40
# Each region then shrinks to this share of its width, which opens the borders.
REGION_WIDTH = 0.8
# The room that a post wants from its own kind, from others and from the edge, in spacings.
ROOM, BORDER, MARGIN = 0.72, 1.7, 0.85
ELBOW_STEPS = 40
GOLDEN_ANGLE = 2.399963


def lay_out(vectors: Vectors, labels: Indices, start: Floats | None = None) -> Floats:
    """Places for the unit `vectors`. Given earlier ones as `start`, regions stay put."""
    rng = np.random.default_rng(0)
    if len(labels) < 3:
        return np.array([[0.35, 0.5], [0.65, 0.5]], np.float32)[: len(labels)]
    attractions = _attractions(vectors, labels)
    if start is None:
        # The first direction of an SVD only says what all posts share.
        places = _scaled(reduced(vectors, 3, rng)[:, 1:], 1, rng)
        places = _descended(GATHERING_PULL * attractions, places, GATHERING_STEPS)
    else:
        places = _scaled(start, SETTLED_SPREAD, rng)
    places = _evened(_descended(attractions, places, STEPS), rng)
    for label in np.unique(labels[labels != NOWHERE]):
        centre = places[labels == label].mean(axis=0)
        places[labels == label] = centre + REGION_WIDTH * (places[labels == label] - centre)
    places = _elbowed(places, labels)
    low, span = places.min(axis=0), np.maximum(np.ptp(places, axis=0), TINY)
    margin = MARGIN * colours.spacing(len(places))
    return np.asarray(margin + (1 - 2 * margin) * (places - low) / span, np.float32)


def extend(vectors: Vectors, labels: Indices, places: Floats) -> Floats:
    """Fills in the places that are NaN, each beside its most alike post. No other post moves."""
    places, missing = places.copy(), np.flatnonzero(np.isnan(places[:, 0]))
    spacing = colours.spacing(len(places))
    turns = np.arange(1, 97)
    spiral = np.exp(1j * GOLDEN_ANGLE * turns) * np.sqrt(turns / len(turns)) * 2.5 * spacing
    offsets = np.column_stack([spiral.real, spiral.imag]).astype(np.float32)
    for post, cosines in zip(missing, dense(vectors[missing] @ vectors.T), strict=True):
        placed = np.flatnonzero(~np.isnan(places[:, 0]))
        own = labels[placed] == labels[post]
        anchor = placed[(cosines[placed] + own).argmax()]
        spots = np.clip(places[anchor] + offsets, MARGIN * spacing, 1 - MARGIN * spacing)
        room = np.sqrt(_squared(spots, places[placed])) / np.where(own, ROOM, BORDER)
        places[post] = spots[np.minimum(room.min(axis=1), spacing).argmax()]
    return places


def _attractions(vectors: Vectors, labels: Indices) -> Floats:
    """(posts, posts) symmetric, and summing to 1."""
    cosines = np.array(dense(vectors @ vectors.T), np.float32)
    together = (labels[:, None] == labels) & (labels != NOWHERE)
    np.fill_diagonal(cosines, 0)
    np.fill_diagonal(together, False)
    pulls = (
        OWN_NEIGHBOURS * _shares(_strongest(cosines * together))
        + OWN_CATEGORY * _shares(together.astype(np.float32))
        + ANY_NEIGHBOURS * _shares(_strongest(cosines))
    )
    return (pulls + pulls.T) / max(2 * pulls.sum(), TINY)


def _strongest(cosines: Floats) -> Floats:
    """Each row's few highest cosines, squared to favour the nearest."""
    kept = min(NEIGHBOURS, len(cosines) - 1)
    bar = np.partition(cosines, -kept, axis=1)[:, -kept, None]
    return np.square(cosines * (cosines >= np.maximum(bar, 0)))


def _shares(weights: Floats) -> Floats:
    return weights / np.maximum(weights.sum(axis=1, keepdims=True), TINY)


def _scaled(places: Floats, spread: float, rng: Generator) -> Floats:
    """Centred, and shaken a little so that identical posts can part."""
    centred = (places - places.mean(axis=0)) / (places.std(axis=0) + TINY)
    return spread * centred + 0.01 * rng.standard_normal(places.shape, np.float32)


def _descended(attractions: Floats, places: Floats, steps: int) -> Floats:
    """Gradient descent on t-SNE's cost (van der Maaten and Hinton)."""
    rate, velocity = len(places) / GATHERING_PULL, np.zeros_like(places)
    for _ in range(steps):
        nearness = _squared(places, places)
        nearness += 1
        np.reciprocal(nearness, nearness)
        np.fill_diagonal(nearness, 0)
        forces = nearness * (-1 / nearness.sum())
        forces += attractions
        forces *= nearness
        pulls = forces @ places - forces.sum(axis=1)[:, None] * places
        velocity = MOMENTUM * velocity + rate * pulls
        places = places + velocity
    return places


def _evened(places: Floats, rng: Generator) -> Floats:
    """Spread evenly over a rounded square, by matching ranks along one direction after another."""
    spots = rng.uniform(-0.5, 0.5, (8 * len(places), 2))
    spots = spots[(np.abs(2 * spots) ** 3).sum(axis=1) < 1]
    ranks = ((np.arange(len(places)) + 0.5) / len(places) * len(spots)).astype(int)
    places = (places - places.mean(axis=0)) / (4 * places.std() + TINY)
    for step in range(EVENING_STEPS):
        direction = np.array([np.cos(GOLDEN_ANGLE * step), np.sin(GOLDEN_ANGLE * step)])
        along = places @ direction
        order = along.argsort(kind="stable")
        places[order] += (
            0.5 * (np.sort(spots @ direction)[ranks] - along[order])[:, None] * direction
        )
    return places


def _elbowed(places: Floats, labels: Indices) -> Floats:
    """Pushes apart posts that crowd each other, and further across a border."""
    spacing = colours.spacing(len(places))
    close = np.triu(_squared(places, places) < (2 * BORDER * spacing) ** 2, 1)
    first, second = np.nonzero(close)
    wanted = spacing * np.where(labels[first] == labels[second], ROOM, BORDER)
    for _ in range(ELBOW_STEPS):
        apart = places[first] - places[second]
        lengths = np.hypot(*apart.T) + TINY
        pushes = apart * (0.25 * np.maximum(wanted / lengths - 1, 0))[:, None]
        for axis, push in enumerate(pushes.T):
            places[:, axis] += np.bincount(first, push, len(places))
            places[:, axis] -= np.bincount(second, push, len(places))
    return places


def _squared(some: Floats, others: Floats) -> Floats:
    """(some, others) squared distances."""
    found = some @ (-2 * others.T)
    found += np.square(some).sum(axis=1)[:, None]
    found += np.square(others).sum(axis=1)
    return np.maximum(found, 0, out=found)
