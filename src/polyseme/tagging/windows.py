"""Context windows: the content words around each ambiguous word, weighted by their distance.

The untrained methods compare them with glosses, and naive Bayes counts them.
"""

from functools import lru_cache, partial
from typing import NamedTuple
from zlib import crc32

import numpy as np

from polyseme.arrays import Ragged
from polyseme.dense import dots
from polyseme.encoders import Encoder
from polyseme.kernels import kernel
from polyseme.kernels.signatures import Float32Rows, Int32Rows, Int32s, Int64s
from polyseme.lexicon import Lexicon
from polyseme.tagging.candidates import Candidates
from polyseme.text.languages import Language
from polyseme.vectors import SCALE, unit

# Models hold counts that were weighted so: these three are part of their format.
_REACH = 40
"""Content words to each side."""
_HALF_DISTANCE = 3
"""A word this many content words away counts half."""
_OTHER_SENTENCE = 0.2


class Windows(NamedTuple):
    words: list[str]
    """The distinct tokens of a batch, as they are written."""
    stems: np.ndarray
    """The CRC-32 of each one's stem, or -1 if it is no content word."""
    tokens: np.ndarray
    """Each token's place in `words`."""
    targets: np.ndarray
    """Places among the candidates' words."""
    neighbours: np.ndarray
    """A row for each target, of places in `words`."""
    weights: np.ndarray
    """Of each neighbour. It is zero beyond the text, and where the target's own word recurs."""

    def vectors(self, encoder: Encoder) -> np.ndarray:
        """A unit row for each target."""
        return unit(_weighted_sums(self.neighbours, self.weights, encoder.lexemes(self.words)))

    def cosines(self, found: Candidates, lexicon: Lexicon, encoder: Encoder) -> np.ndarray:
        """That of each candidate's gloss and its word's window, or 0 if the word is no target."""
        places = Ragged(found.bounds, np.arange(len(found.senses))).take(self.targets)
        synsets = lexicon.tables.sense_synsets[found.senses[places.values]]
        glosses, rows = encoder.glosses(lexicon, synsets), np.arange(len(synsets), dtype=np.int32)
        cosines = np.zeros(len(found.senses), np.float32)
        cosines[places.values] = dots(glosses, rows, self.vectors(encoder), places.owners())
        return cosines / SCALE


def context_windows(
    found: Candidates, language: Language, targets: np.ndarray | None = None
) -> Windows:
    """Those of the `targets`, which by default are the words that have several senses."""
    doc = found.doc
    tokens, words = doc.spellings
    stems = np.fromiter(map(partial(_stem, language), words), np.int64, len(words))
    targets = np.flatnonzero(np.diff(found.bounds) > 1) if targets is None else targets
    neighbours, weights = _neighbours(
        tokens,
        stems,
        doc.owners,
        doc.opens_sentence.cumsum(),
        found.firsts[targets].astype(np.int32),
        found.lasts[targets].astype(np.int32),
    )
    return Windows(words, stems, tokens, targets.astype(np.int32), neighbours, weights)


@lru_cache(1 << 18)
def _stem(language: Language, word: str) -> int:
    lexeme = language.lexeme(word)
    return crc32(lexeme.terms[0].encode()) if lexeme.terms and lexeme.normal[:1].isalpha() else -1


@kernel
def _neighbours(
    tokens: Int32s,
    stems: Int64s,
    texts: Int32s,
    sentences: Int64s,
    firsts: Int32s,
    lasts: Int32s,
) -> tuple[np.ndarray, np.ndarray]:
    neighbours = np.zeros((len(firsts), 2 * _REACH), np.int32)
    weights = np.zeros((len(firsts), 2 * _REACH), np.float32)
    for target, first in enumerate(firsts):
        own = stems[tokens[lasts[target]]]
        for side, edge in enumerate((first, lasts[target])):
            step = 0
            for token in range(edge + 1, len(tokens), 1) if side else range(edge - 1, -1, -1):
                if step == _REACH or texts[token] != texts[first]:
                    break
                stem = stems[tokens[token]]
                if stem >= 0:
                    share = 1.0 if sentences[token] == sentences[first] else _OTHER_SENTENCE
                    decay = _HALF_DISTANCE / (_HALF_DISTANCE + step)
                    neighbours[target, side * _REACH + step] = tokens[token]
                    weights[target, side * _REACH + step] = share * decay * (stem != own)
                    step += 1
    return neighbours, weights


@kernel
def _weighted_sums(neighbours: Int32Rows, weights: Float32Rows, words: Float32Rows) -> np.ndarray:
    sums = np.zeros((len(neighbours), words.shape[1]), np.float32)
    for target in range(len(sums)):
        for place in range(neighbours.shape[1]):
            weight, word = weights[target, place], neighbours[target, place]
            if weight:
                for axis in range(sums.shape[1]):
                    sums[target, axis] += weight * words[word, axis]
    return sums
