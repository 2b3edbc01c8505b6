"""Gloss overlap: Lesk's idea, with rare words counting for more and lengths evened out."""

from functools import cached_property
from typing import Any

import numpy as np

from polyseme.kernels import kernel
from polyseme.lexicon import Lexicon
from polyseme.measures.glosses import extended_glosses, own_glosses
from polyseme.measures.joins import join_block, join_pair, join_pairs
from polyseme.measures.measure import SenseMeasure
from polyseme.measures.terms import Terms


class GlossOverlap(SenseMeasure):
    """The cosine of two extended glosses."""

    name = "gloss"

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._glosses, self._words = extended_glosses(lexicon), own_glosses(lexicon).words
        starts, words = (
            self._glosses.indptr.astype(np.int32),
            self._glosses.indices.astype(np.int32),
        )
        # Typed as a stored table is, so that the kernels are compiled once.
        starts.flags.writeable = words.flags.writeable = False
        self._table = (starts, words, self._glosses.data, True)

    def pair(self, a: int, b: int) -> float:
        return 1.0 if a == b else min(join_pair(*self._table, a, b), 1.0)

    def sense_pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.where(left == right, 1.0, np.minimum(join_pairs(*self._table, left, right), 1.0))

    def sense_block(self, many: np.ndarray, few: np.ndarray) -> np.ndarray:
        scores = join_block(*self._table, len(self._words), many, few)
        scores[many[:, None] == few] = 1
        return np.minimum(scores, 1, out=scores)

    def screen(self, term: Terms) -> np.ndarray:
        users = self._by_word.indptr, self._by_word.indices, self._by_word.data
        return _best_overlaps(*self._table[:3], *users, term.senses.values)

    def evidence(self, a: int, b: int) -> dict[str, Any]:
        shared = self._glosses[[a]] * self._glosses[[b]]
        words = shared.indices[np.argsort(-shared.data)].tolist()
        return {"shared_words": [self._words[word] for word in words]}

    @cached_property
    def _by_word(self) -> Any:
        return self._glosses.tocsc()


@kernel
def _best_overlaps(
    starts: np.ndarray,
    words: np.ndarray,
    weights: np.ndarray,
    word_starts: np.ndarray,
    word_synsets: np.ndarray,
    word_weights: np.ndarray,
    senses: np.ndarray,
) -> np.ndarray:
    """For every synset, its greatest overlap with one of the senses."""
    best, overlaps = np.zeros(len(starts) - 1, np.float32), np.zeros(len(starts) - 1, np.float32)
    for sense in senses:
        for place in range(starts[sense], starts[sense + 1]):
            for use in range(word_starts[words[place]], word_starts[words[place] + 1]):
                overlaps[word_synsets[use]] += weights[place] * word_weights[use]
        overlaps[sense] = 1
        for synset in range(len(best)):
            best[synset] = overlaps[synset] if overlaps[synset] > best[synset] else best[synset]
            overlaps[synset] = 0
    return best
