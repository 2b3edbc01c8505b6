"""Spherical k-means."""

import numpy as np

from polyseme.vectors import SCALE

_ROWS_A_BLOCK = 2048


def fit_centres(points: np.ndarray, count: int, rounds: int) -> np.ndarray:
    """Directions of the length `SCALE`, for points of about one length.

    They are whole numbers. If the points are too, no product is rounded, and every machine finds
    the same centres.
    """
    from scipy.sparse import csr_array

    points = np.asarray(points, np.float32)
    centres = points[np.arange(count) * len(points) // count]
    for _ in range(rounds):
        places = nearest_centres(points, centres), np.arange(len(points))
        sums = csr_array((np.ones(len(points)), places), (count, len(points))) @ points
        lengths = np.sqrt((sums * sums).sum(axis=1, keepdims=True))
        centres = np.rint(sums * SCALE / lengths.clip(1e-12)).astype(np.float32)
    return centres


def nearest_centres(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The row of `centres` that each point is nearest to."""
    blocks = np.array_split(points, len(points) // _ROWS_A_BLOCK + 1)
    return np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])
