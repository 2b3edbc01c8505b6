"""How well a word fits what a passage is about."""

import numpy as np

from polyseme.dense import dots
from polyseme.spaces.profiles import Profiles
from polyseme.spaces.profiles.contexts import Contexts, around
from polyseme.spaces.profiles.counts import NONE, Counts
from polyseme.vectors import unit

_REPETITION_REACH = 300
"""In tokens on each side."""


class Topics:
    def __init__(self, profiles: Profiles) -> None:
        pairs = profiles.table("pairs", len(profiles.words))
        self._profiles, self._pairs = profiles, Counts.of_matrix(pairs)
        self._sums = pairs.sum(axis=0) + pairs.sum(axis=1)
        self._rates = profiles.store.array("word_counts") / profiles.store.meta["words"]

    def fits(self, contexts: Contexts, tokens: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Two rows of evidence for each word in the place of its token, or 0 for `NONE`.

        They are its cosine with the words around, and the sum of its PMI with each of them.
        """
        fits, known = np.zeros((2, len(words))), np.flatnonzero(words != NONE)
        tokens, words = tokens[known], words[known].astype(np.int32)
        distinct, order = np.unique(tokens, return_inverse=True)
        near = around(contexts.token_windows(distinct, self._profiles.window), contexts.words)
        if len(near.values):
            vectors = self._profiles.vectors
            topics = unit(near.matrix(len(vectors), np.float32) @ vectors)
            fits[0, known] = dots(vectors, words, topics, order.astype(np.int32))
            near = near.take(order)
            lifts = self._log_lifts(words[near.owners()], near.values.astype(np.int32))
            fits[1, known] = np.bincount(near.owners(), lifts, len(words))
        return fits

    def _log_lifts(self, words: np.ndarray, others: np.ndarray) -> np.ndarray:
        together = self._pairs.at(words, others) + self._pairs.at(others, words)
        expected = self._sums[words] * self._sums[others] / max(self._sums.sum(), 1)
        return np.log((together + 0.5) / (expected + 0.5))

    def repetition(
        self,
        contexts: Contexts,
        passages: np.ndarray,
        tokens: np.ndarray,
        words: np.ndarray | None = None,
    ) -> np.ndarray:
        """How much more often than expected each word, or each token's own, recurs near the token.

        Writers use their words again, and seldom make the same slip twice.
        """
        own = contexts.token_words.astype(np.int64)
        own = np.where(own == NONE, NONE + 1 + contexts.doc.spellings.ids, own)
        keys = own[tokens] if words is None else words.astype(np.int64)
        uses = np.sort(own << 32 | np.arange(len(own)))
        first = np.maximum(tokens - _REPETITION_REACH, passages.searchsorted(passages[tokens]))
        last = passages.searchsorted(passages[tokens], "right")
        last = np.minimum(tokens + _REPETITION_REACH, last)
        seen = np.searchsorted(uses, keys << 32 | last) - np.searchsorted(uses, keys << 32 | first)
        seen -= own[tokens] == keys
        rates = self._rates[np.where(keys < NONE, keys, 0)] * (keys < NONE)
        return np.log((seen + 0.1) / (rates * (last - first) + 0.1))
