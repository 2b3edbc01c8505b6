"""How alike each two paragraphs are.

A paragraph is short, so two of one sense often share nothing. Each is therefore blended with its
nearest neighbours first, and then it is enough that those have something in common.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.arrays import Ragged
from polyseme.induction.points import Points
from polyseme.kernels import kernel

_NEIGHBOURS, _NEAREST = 10, 3


class Blend(NamedTuple):
    weight: float
    power: float
    """A neighbour counts for `weight` times this power of its cosine."""
    shared_words: float
    """What the words that two paragraphs themselves share add, when frames are merged."""
    background: float
    """The part of the mean likeness of all paragraphs that is then taken off."""


class Likeness(NamedTuple):
    cosines: np.ndarray
    blended: np.ndarray
    """The cosines of the blended paragraphs."""
    links: np.ndarray
    """The same, as frames are merged by."""
    closeness: float
    """What paragraphs share in words with their three nearest, in the third that share most.

    It sets the scale for all links. Stray paragraphs, which are like no other, do not lower it.
    """


def compare(points: Points, blend: Blend) -> Likeness:
    count, terms, holders = points.height, points.sparse, points.sparse.tocsc()
    shared = _products(
        Ragged.of_matrix(terms),
        terms.data,
        Ragged.of_matrix(holders),
        holders.data,
    )
    cosines = points.dense @ points.dense.T + shared
    np.fill_diagonal(cosines, 1)
    neighbours, nearness = _nearest(cosines, _NEIGHBOURS)
    rows = np.repeat(np.arange(count), _NEIGHBOURS + 1)
    weights = np.c_[np.ones(count, np.float32), blend.weight * nearness**blend.power]
    blends = csr_array((weights.ravel(), (rows, np.c_[:count, neighbours].ravel())), (count, count))
    blended = blends @ (blends @ cosines).T
    scales = blended.diagonal() ** -0.5
    blended *= scales
    blended *= scales[:, None]
    closest = np.sort(_nearest(shared, _NEAREST)[1].mean(1))[-count // 3 :]
    usual = (blended.sum() - count) / max(count * (count - 1), 1)
    links = blended + blend.shared_words * shared - blend.background * usual
    return Likeness(cosines, blended, links, max(float(closest.mean()), 0.01))


@kernel
def _products(
    terms: Ragged, term_weights: np.ndarray, holders: Ragged, holder_weights: np.ndarray
) -> np.ndarray:
    """A sparse matrix times its transpose. SciPy would build the dense result as a sparse one."""
    count = len(terms.starts) - 1
    products = np.zeros((count, count), np.float32)
    for row in range(count):
        for place in range(terms.starts[row], terms.starts[row + 1]):
            term, weight = terms.values[place], term_weights[place]
            for other in range(holders.starts[term], holders.starts[term + 1]):
                products[row, holders.values[other]] += weight * holder_weights[other]
    return products


@kernel
def _nearest(cosines: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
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
