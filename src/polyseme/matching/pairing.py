"""Which pairs of two lists are worth comparing."""

from collections.abc import Iterator

import numpy as np

from polyseme.arrays import Ragged
from polyseme.batching import packed
from polyseme.matching.relations import Reading
from polyseme.progress import progress

_PAIRS_A_BATCH = 20_000


def candidate_pairs(
    reading: Reading, lefts: list[str], rights: list[str], *, with_disjoint: bool
) -> Iterator[np.ndarray]:
    """A row of places in `lefts` above one in `rights`, for a few left words at a time."""
    sharing, words = None, np.array(rights, object)
    if not with_disjoint and len(lefts) > 1 and len(lefts) * len(rights) > _PAIRS_A_BATCH:
        matrix = reading.sharing(lefts, rights).tocsr().sorted_indices()
        sharing = Ragged.of_matrix(matrix)

    def row(number: int) -> np.ndarray:
        if sharing is None:
            others = np.arange(len(rights))
        elif reading.knows(lefts[number]):
            others = sharing.row(number)
        else:  # A word that the lexicon lacks matches only itself.
            others = np.flatnonzero(words == lefts[number])
        return np.array([np.full(len(others), number), others])

    rows = map(row, progress("Matching", range(len(lefts)), unit=" terms"))
    batches = map(np.hstack, packed(rows, lambda pairs: pairs.shape[1], _PAIRS_A_BATCH))
    return filter(np.size, batches)
