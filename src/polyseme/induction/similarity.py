"""Contexts as vectors, and their similarity to each other and to clusters.

A paragraph is short, so two of one sense often share nothing. Each is therefore smoothed with its
nearest neighbours first, and then it is enough that those have something in common.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.arrays import Ragged
from polyseme.kernels import kernel
from polyseme.kernels.signatures import Float32Rows, Float32s, RaggedInt32s

_NEIGHBOURS, _NEAREST = 10, 3
_SPREAD = 0.55
"""At 0.5 a paragraph's fit to a group is a cosine. A little more favours the broad groups."""


class ContextVectors(NamedTuple):
    """Rows of about unit length: `dense` for what the words mean, `sparse` for which they are.

    Without word vectors, `dense` has no columns. The words that only one paragraph has are left out
    of `sparse`, so its rows may be shorter.
    """

    dense: np.ndarray
    sparse: csr_array

    @property
    def height(self) -> int:
        return len(self.dense)

    def products(self, weights: np.ndarray) -> np.ndarray:
        """Each vector's dot product with a weighted sum of all."""
        return self.dense @ (weights @ self.dense) + self.sparse @ (weights @ self.sparse)


class Centroids:
    """The sums of the vectors with each label."""

    def __init__(self, vectors: ContextVectors, labels: np.ndarray) -> None:
        self.vectors, self.labels, self.sizes = vectors, labels, np.bincount(labels)
        members = membership(labels)
        self._dense, self._sparse = members @ vectors.dense, (members @ vectors.sparse).toarray()
        self._own = _squares(vectors.dense) + (vectors.sparse * vectors.sparse).sum(1)
        self._lengths = _squares(self._dense) + _squares(self._sparse) + members @ (1 - self._own)

    def fits(self, others: ContextVectors | None = None) -> np.ndarray:
        """How well each vector fits each group. A member is compared with the rest of its own."""
        vectors = self.vectors if others is None else others
        dots = vectors.dense @ self._dense.T + vectors.sparse @ self._sparse.T
        fits = _fit(dots, self._lengths, self.sizes)
        if others is None:
            cells = np.arange(vectors.height), self.labels
            dot = dots[cells] - self._own
            rest = self._lengths[self.labels] - 2 * dot - 1
            fits[cells] = _fit(dot, rest, np.maximum(self.sizes[self.labels] - 1, 1))
        return fits


class Smoothing(NamedTuple):
    weight: float
    power: float
    """A neighbour counts for `weight` times this power of its cosine."""
    shared_words: float
    """What the words that two paragraphs themselves share add, when frames are merged."""
    background: float
    """The part of the mean similarity of all paragraphs that is then taken off."""


class Similarities(NamedTuple):
    cosines: np.ndarray
    smoothed: np.ndarray
    """The cosines of the smoothed paragraphs."""
    links: np.ndarray
    """The same, as frames are merged by."""
    closeness: float
    """What paragraphs share in words with their three nearest, in the third that share most.

    It sets the scale for all links. Stray paragraphs, which are like no other, do not lower it.
    """


def membership(labels: np.ndarray) -> csr_array:
    """Which group has which vector."""
    return csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))


def renumbered(labels: np.ndarray) -> np.ndarray:
    """The same groups, numbered from 0 without gaps."""
    return np.unique(labels, return_inverse=True)[1]


def compare(vectors: ContextVectors, smoothing: Smoothing) -> Similarities:
    count, terms, postings = vectors.height, vectors.sparse, vectors.sparse.tocsc()
    shared = _products(
        Ragged.of_matrix(terms),
        terms.data,
        Ragged.of_matrix(postings),
        postings.data,
    )
    cosines = vectors.dense @ vectors.dense.T + shared
    np.fill_diagonal(cosines, 1)
    neighbours, nearest = _nearest(cosines, _NEIGHBOURS)
    rows = np.repeat(np.arange(count), _NEIGHBOURS + 1)
    weights = np.c_[np.ones(count, np.float32), smoothing.weight * nearest**smoothing.power]
    smoother = csr_array(
        (weights.ravel(), (rows, np.c_[:count, neighbours].ravel())), (count, count)
    )
    smoothed = smoother @ (smoother @ cosines).T
    scales = smoothed.diagonal() ** -0.5
    smoothed *= scales
    smoothed *= scales[:, None]
    closest = np.sort(_nearest(shared, _NEAREST)[1].mean(1))[-count // 3 :]
    usual = (smoothed.sum() - count) / max(count * (count - 1), 1)
    links = smoothed + smoothing.shared_words * shared - smoothing.background * usual
    return Similarities(cosines, smoothed, links, max(float(closest.mean()), 0.01))


@kernel
def _products(
    terms: RaggedInt32s, term_weights: Float32s, postings: RaggedInt32s, posting_weights: Float32s
) -> np.ndarray:
    """A sparse matrix times its transpose. SciPy would build the dense result as a sparse one."""
    count = len(terms.starts) - 1
    products = np.zeros((count, count), np.float32)
    for row in range(count):
        for place in range(terms.starts[row], terms.starts[row + 1]):
            term, weight = terms.values[place], term_weights[place]
            for other in range(postings.starts[term], postings.starts[term + 1]):
                products[row, postings.values[other]] += weight * posting_weights[other]
    return products


@kernel
def _nearest(cosines: Float32Rows, top: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's nearest others with a positive cosine, best first, and those cosines or 0."""
    count = len(cosines)
    others, best = np.zeros((count, top), np.int64), np.zeros((count, top), np.float32)
    for row in range(count):
        for other in range(count):
            cosine, place = cosines[row, other], top - 1
            if cosine > best[row, place] and other != row:
                while place and cosine > best[row, place - 1]:
                    others[row, place] = others[row, place - 1]
                    best[row, place] = best[row, place - 1]
                    place -= 1
                others[row, place], best[row, place] = other, cosine
    return others, best


def _fit(dots: np.ndarray, lengths: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return dots / (sizes * np.maximum(lengths / sizes**2, 1e-4) ** _SPREAD).astype(np.float32)


def _squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows)
