"""How strongly words go with categories, from how often they occur together."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from polyseme.kernels import inner, kernel
from polyseme.parallel import ordered_map
from polyseme.progress import progress

STEPS = 16
"""A table of evidence holds natural logarithms as int8, in so many steps to 1."""

_FLATTENING = 0.75
"""PMI overrates rare words unless their counts are raised to this power (Levy et al., 2015)."""
_PRIOR_COUNT = np.float32(1)
_ROWS_A_BLOCK = 256


def positive_pmi(counts: csr_array, *, words_are_rows: bool) -> csr_array:
    """Pointwise mutual information of profiled things and context words, where it is above 0."""
    sums = [counts.sum(axis=1), counts.sum(axis=0)]
    words = sums[not words_are_rows] ** _FLATTENING
    sums[not words_are_rows] = words / max(words.sum(), 1)
    strengths = counts.data / np.repeat(sums[0], np.diff(counts.indptr))
    strengths /= sums[1][counts.indices]
    np.log(np.maximum(strengths, 1, out=strengths), out=strengths)
    matrix = csr_array((strengths, counts.indices.copy(), counts.indptr.copy()), counts.shape)
    matrix.eliminate_zeros()
    return matrix


def concept_evidence(counts: csr_array) -> np.ndarray:
    """The evidence that each word (row) gives for each category (column) of these counts."""
    return _evidence(lambda cut: counts[cut].toarray(), counts.sum(axis=1), counts.sum(axis=0), 1)


def base_evidence(pairs: csr_array, credits: csr_array, jobs: int | None) -> np.ndarray:
    """The same from pairs of words, in either order. Each word `credits` all its categories."""
    sides, credited = [arrays_of(pairs), arrays_of(pairs.T.tocsr())], arrays_of(credits)

    def counts(cut: slice) -> np.ndarray:
        block = np.zeros((cut.stop - cut.start, credits.shape[1]), np.float32)
        for starts, words, values in sides:
            _credit((starts[cut.start :], words, values), credited, block)
        return block

    weights = credits.sum(axis=1)
    columns = (pairs.sum(axis=0) + pairs.sum(axis=1)) @ credits
    return _evidence(counts, pairs @ weights + weights @ pairs, columns, jobs)


def _evidence(
    counts: Callable[[slice], np.ndarray], rows: np.ndarray, columns: np.ndarray, jobs: int | None
) -> np.ndarray:
    """log P(word | category) / P(word), drawn towards 0 where counts are few."""
    shares = columns / max(columns.sum(), 1)
    table = np.empty((len(rows), len(columns)), np.int8)

    def fill(start: int) -> None:
        cut = slice(start, min(start + _ROWS_A_BLOCK, len(rows)))
        block = counts(cut)
        block += _PRIOR_COUNT
        block /= rows[cut, None] * shares + _PRIOR_COUNT
        np.log(block, out=block)
        block *= STEPS
        table[cut] = np.rint(block, out=block).clip(-127, 127, out=block)

    list(ordered_map(fill, progress("Weighing", range(0, len(rows), _ROWS_A_BLOCK)), jobs))
    return table


Rows = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A sparse matrix for a kernel: where each row starts, the columns, and the values."""


def arrays_of(matrix: csr_array) -> Rows:
    """Always of the same types, so that a kernel is compiled once."""
    starts, columns = (np.require(a, np.int32, "W") for a in (matrix.indptr, matrix.indices))
    return starts, columns, np.require(matrix.data, np.float32, "W")


@inner
def summed(evidence: np.ndarray, words: np.ndarray, start: int, end: int, category: int) -> int:
    """The evidence of `words[start:end]` for a category."""
    total = 0
    for place in range(start, end):
        total += evidence[words[np.uint64(place)], np.uint64(category)]
    return total


@kernel
def _credit(pairs: Rows, shares: Rows, out: np.ndarray) -> None:
    (starts, words, counts), (share_starts, categories, weights) = pairs, shares
    for row in range(len(out)):
        for cell in range(starts[row], starts[row + 1]):
            word, count = words[cell], counts[cell]
            for place in range(share_starts[word], share_starts[word + 1]):
                out[row, np.uint64(categories[place])] += count * weights[place]
