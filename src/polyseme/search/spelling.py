"""Correcting a query's misspelt words from the words of an index."""

from collections import Counter, defaultdict
from functools import cached_property

from polyseme.documents.store import ParagraphStore

SHORTEST = 4
_LONG_WORD, _LONGEST = 8, 40
"""From the first length on, a word may have two mistakes."""


class Speller:
    def __init__(self, store: ParagraphStore) -> None:
        self._store = store

    def __call__(self, word: str) -> str | None:
        """The nearest word to a normal form, and of equally near ones the commonest."""
        from rapidfuzz import distance, process

        most = 1 + (len(word) >= _LONG_WORD)
        near = [
            (edits, -words[other], other)
            for length in range(len(word) - most, len(word) + most + 1)
            if (words := self._words.get(length))
            for other, edits, _ in process.extract(
                word, words.keys(), scorer=distance.OSA.distance, score_cutoff=most, limit=None
            )
        ]
        return min(near)[2] if near and min(near)[0] else None

    @cached_property
    def _words(self) -> dict[int, Counter[str]]:
        """By their length, each with its number of paragraphs."""
        words = defaultdict[int, Counter[str]](Counter)
        for written, count in self._store.terms("words").items():
            word = written.partition("'")[0]
            if SHORTEST <= len(word) <= _LONGEST and word.isalpha():
                words[len(word)][word] += count
        return words
