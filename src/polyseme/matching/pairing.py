"""Which pairs of two lists are worth comparing."""

from collections.abc import Iterator

import numpy as np

from polyseme.arrays import Ragged
from polyseme.matching.relations import Reading
from polyseme.progress import progress

_PAIRS_A_BATCH = 20_000


def candidate_pairs(
    reading: Reading, lefts: list[str], rights: list[str], *, with_disjoint: bool
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Places in `lefts` and in `rights`, for a few left words at a time."""
    sharing, words = None, np.array(rights, object)
    if not with_disjoint and len(lefts) > 1 and len(lefts) * len(rights) > _PAIRS_A_BATCH:
        matrix = reading.sharing(lefts, rights).tocsr().sorted_indices()
        sharing = Ragged(matrix.indptr, matrix.indices)
    batch, size = list[tuple[np.ndarray, np.ndarray]](), 0
    for number, word in enumerate(progress("Matching", lefts, unit=" terms")):
        if sharing is None:
            others = np.arange(len(rights))
        else:  # A word that the lexicon lacks matches only itself.
            others = sharing.row(number) if reading.knows(word) else np.flatnonzero(words == word)
        batch.append((np.full(len(others), number), others))
        size += len(others)
        if size > _PAIRS_A_BATCH or (size and number + 1 == len(lefts)):
            left, right = map(np.concatenate, zip(*batch, strict=True))
            yield left, right
            batch, size = [], 0
