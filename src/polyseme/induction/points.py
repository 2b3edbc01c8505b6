"""Paragraphs as points: a part for what their words mean, and a part for which words they are."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

_SPREAD = 0.55
"""At 0.5 a paragraph's fit to a group is a cosine. A little more favours the broad groups."""


class Points(NamedTuple):
    """Rows of about unit length. Outside English, `dense` has no columns.

    The words that only one paragraph has are left out of `sparse`, so its rows may be shorter.
    """

    dense: np.ndarray
    sparse: csr_array

    @property
    def height(self) -> int:
        return len(self.dense)

    def products(self, weights: np.ndarray) -> np.ndarray:
        """Each point's dot product with a weighted sum of all."""
        return self.dense @ (weights @ self.dense) + self.sparse @ (weights @ self.sparse)


class Groups:
    """The sums of the points with each label."""

    def __init__(self, points: Points, labels: np.ndarray) -> None:
        self.points, self.labels, self.sizes = points, labels, np.bincount(labels)
        members = membership(labels)
        self._dense, self._sparse = members @ points.dense, (members @ points.sparse).toarray()
        self._own = _squares(points.dense) + (points.sparse * points.sparse).sum(1)
        self._lengths = _squares(self._dense) + _squares(self._sparse) + members @ (1 - self._own)

    def fits(self, others: Points | None = None) -> np.ndarray:
        """How well each point fits each group. A member is compared with the rest of its own."""
        points = self.points if others is None else others
        dots = points.dense @ self._dense.T + points.sparse @ self._sparse.T
        fits = _fit(dots, self._lengths, self.sizes)
        if others is None:
            cells = np.arange(points.height), self.labels
            dot = dots[cells] - self._own
            rest = self._lengths[self.labels] - 2 * dot - 1
            fits[cells] = _fit(dot, rest, np.maximum(self.sizes[self.labels] - 1, 1))
        return fits


def membership(labels: np.ndarray) -> csr_array:
    """Which group has which point."""
    return csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))


def renumbered(labels: np.ndarray) -> np.ndarray:
    """The same groups, numbered from 0 without gaps."""
    return np.unique(labels, return_inverse=True)[1]


def _fit(dots: np.ndarray, lengths: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return dots / (sizes * np.maximum(lengths / sizes**2, 1e-4) ** _SPREAD).astype(np.float32)


def _squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows)
