"""The few directions along which posts differ most: a truncated SVD."""

import numpy as np
from numpy.random import Generator

from blog.analysis.sparse import Floats, Vectors

# Halko, Martinsson and Tropp's randomised method. Text has a flat spectrum, which takes a few
# passes and some spare directions to resolve.
PASSES = 6
SPARE_DIMENSIONS = 16


def reduced(rows: Vectors, dimensions: int, rng: Generator) -> Floats:
    """(posts, up to `dimensions`) coordinates, the strongest direction first."""
    posts = rows.shape[0]
    image = rng.standard_normal((posts, min(posts, dimensions + SPARE_DIMENSIONS)), np.float32)
    for _ in range(PASSES):
        basis = np.linalg.qr(image)[0]
        image = rows @ (rows.T @ basis)
    strengths, directions = np.linalg.eigh(basis.T @ image)
    coordinates = basis @ directions * np.sqrt(np.maximum(strengths, 0))
    return np.ascontiguousarray(coordinates[:, ::-1][:, :dimensions], np.float32)
