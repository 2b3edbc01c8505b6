"""What English contexts are about, as vectors that can be compared with a synset's."""

from functools import cache

import numpy as np

from polyseme.encoders.word_vectors import word_vectors
from polyseme.vectors import unit

_COMMON_WORDS = 5000


def specific(vectors: np.ndarray) -> np.ndarray:
    """Unit rows, without the direction that all English text shares."""
    if not vectors.shape[1]:
        return vectors
    return unit(vectors - np.outer(vectors @ _general_direction(), _general_direction()))


def focus(meanings: np.ndarray) -> float:
    """The length of what unit rows have in common, less what chance gives a few of them."""
    total, count = meanings.sum(0), len(meanings)
    shared = (total @ total - np.square(meanings).sum()) / max(count * (count - 1), 1)
    return float(max(shared, 0) ** 0.5)


@cache
def _general_direction() -> np.ndarray:
    """The sum of the commonest words, each as often as Zipf's law has it."""
    tables = word_vectors()
    weights = tables.weights[:_COMMON_WORDS] / np.arange(10, _COMMON_WORDS + 10, dtype=np.float32)
    return unit(weights @ tables.vectors[:_COMMON_WORDS])
