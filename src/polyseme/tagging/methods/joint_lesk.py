"""Lesk's original method (1986): the senses of a sentence whose definitions overlap the most.

A combination scores the terms shared by each pair of its definitions. Combinations are too many to
list, so a beam search keeps the best as it goes from left to right. It is exact for a sentence with
no more than `BEAM` combinations, none of whose words lie more than `REACH` apart.
"""

from itertools import pairwise

import numpy as np

from polyseme.lexicon import Lexicon
from polyseme.tagging.candidates import Candidates
from polyseme.tagging.glosses import gloss_terms

BEAM = 256
REACH = 30
"""A longer sentence is decided this many tagged words at a time."""


class JointLesk:
    """Ties go to the earlier sense. Confidence falls as another sense would do nearly as well."""

    def __init__(self, lexicon: Lexicon) -> None:
        terms = gloss_terms(lexicon)
        self._definitions = terms.definitions
        self._rows = terms.rows[lexicon.tables.sense_synsets]
        self._words = lexicon.tables.sense_words

    def __call__(self, found: Candidates) -> np.ndarray:
        scores = np.zeros(len(found.senses))
        sentences = found.doc.opens_sentence.cumsum()[found.firsts]
        openings = np.flatnonzero(np.diff(sentences, prepend=-1, append=-1)).tolist()
        for opening, closing in pairwise(openings):
            for first in range(opening, closing, REACH):
                bounds = found.bounds[first : min(first + REACH, closing) + 1]
                places = slice(bounds[0], bounds[-1])
                scores[places] = _scores(self._overlaps(found.senses[places]), bounds - bounds[0])
        return found.softmax(scores)

    def _overlaps(self, senses: np.ndarray) -> np.ndarray:
        """For each pair of senses. A word that recurs would agree with itself, and is left out."""
        rows, words = self._rows[senses], self._words[senses]
        terms, is_defined = self._definitions[rows.clip(0)], rows >= 0
        return (terms @ terms.T).toarray() * (
            (words[:, None] != words) & is_defined[:, None] & is_defined
        )


def best_combination(overlaps: np.ndarray, bounds: np.ndarray, beam: int = BEAM) -> np.ndarray:
    """One candidate for each word, where word `i` has those from `bounds[i]` to `bounds[i + 1]`."""
    chosen, totals = np.empty((1, 0), np.int64), np.zeros(1, overlaps.dtype)
    for start, end in pairwise(bounds.tolist()):
        extended = (totals[:, None] + overlaps[:, start:end][chosen].sum(1)).ravel()
        kept = np.sort(np.argsort(-extended, kind="stable")[:beam])
        before, sense = np.divmod(kept, end - start)
        chosen, totals = np.c_[chosen[before], start + sense], extended[kept]
    return chosen[totals.argmax()]


def _scores(overlaps: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """What each candidate shares with the senses chosen for the other words."""
    chosen = best_combination(overlaps, bounds)
    owners = np.repeat(np.arange(len(chosen)), np.diff(bounds))
    shared = (overlaps[:, chosen] * (owners[:, None] != np.arange(len(chosen)))).sum(1)
    scores = np.minimum(shared, shared[chosen][owners])  # The beam may have lost a better one.
    scores[chosen] += 0.5
    return scores
