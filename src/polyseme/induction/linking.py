"""Linking a group of contexts to the nearest of the word's synsets, or finding that it is new."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polyseme.encoders import get_encoder
from polyseme.induction.meanings import focus, specific
from polyseme.lexicon import Lexicon, Synset
from polyseme.lexicon.headwords import Headwords
from polyseme.vectors import row_sums, unit

_LEAST_SIMILARITY = 0.26
_LEAST_FOCUS = 0.35
"""Contexts that have no subject in common, such as those of "become", resemble no gloss."""
_PRIOR = 0.015
_ABSTRACT = re.compile(
    r"(verb|adj|adv)\.|noun\.(?!animal|artifact|body|food|object|plant|substance)"
)
_MANY_KINDS = 15
_MOST_GENERAL = 0.7
"""A word whose sense is more often abstract, or has many hyponyms, goes with any subject."""


class Link(NamedTuple):
    synset: Synset | None
    """The nearest, however far. None if the lexicon lacks the word."""
    similarity: float | None
    departure: float
    """Above 0 for a new sense, and up to 1 for one of a narrow subject far from every synset."""


class Linker:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._headwords = Headwords(lexicon)
        self.candidates = lru_cache(64)(self._candidates)
        # A synset's vector holds the word itself, which leans to senses that the lexicon may lack.
        # This much of it is taken out. In a wordnet, the synset's relations have diluted it.
        self._own_share = 1.0 if not lexicon.is_linked else 0.5 if lexicon.language == "en" else 0.0

    def word_vectors(self, words: list[str]) -> np.ndarray:
        """A foreign word lies amid its senses. Without English glosses, its spelling stands in."""
        if self.lexicon.language == "en" or self.lexicon.gloss_language != "en":
            return get_encoder().lexemes(words)
        synsets = self._headwords.synsets(words)
        shares = 1 / synsets.lengths()[synsets.owners()].astype(np.float32)
        return row_sums(synsets, shares, unit(get_encoder().senses(self.lexicon)[synsets.values]))

    def synset_numbers(self, word: str) -> Sequence[int]:
        return self.lexicon.synset_numbers(word) or self._headwords.synsets([word]).values.tolist()

    def _candidates(self, word: str) -> tuple[Sequence[int], np.ndarray]:
        """The word's synsets, and a unit row for each."""
        numbers = self.synset_numbers(word)
        if self.lexicon.language != "en":
            # There, a verb's vector lies near all contexts.
            numbers = [n for n in numbers if self.lexicon.synset(n).pos == "n"] or numbers
        vectors = specific(unit(get_encoder().senses(self.lexicon)[numbers]))
        own = specific(self.word_vectors([word]))[0]
        return numbers, unit(vectors - self._own_share * np.outer(vectors @ own, own))

    def link(self, word: str, meanings: np.ndarray, *, is_name: bool) -> Link:
        """`meanings` has a unit row for each context. `is_name` is whether they write it as one."""
        numbers, vectors = self.candidates(word)
        if not numbers:
            return Link(None, None, 1.0)
        similarities = vectors @ unit(meanings.sum(0))
        ranks = np.arange(len(numbers))
        best = int((similarities - _PRIOR * np.log1p(ranks)).argmax())
        nearest, narrowness = max(similarities.max(), 0), focus(meanings)
        is_new = nearest < _LEAST_SIMILARITY and narrowness > _LEAST_FOCUS
        is_new = is_new and (is_name or not self.is_general(word))
        departure = narrowness * (1 - nearest / (2 * _LEAST_SIMILARITY)) if is_new else 0
        return Link(self.lexicon.synset(numbers[best]), float(similarities[best]), float(departure))

    def is_general(self, word: str) -> bool:
        """Whether it goes with any subject, as "surplus" and "structure" do."""
        general = total = 0.0
        for sense in self.lexicon.senses(word):
            synset, uses = sense.synset, sense.count + 0.5
            total += uses
            if _ABSTRACT.match(synset.lexname) or len(synset.hyponyms()) >= _MANY_KINDS:
                general += uses
        return general > _MOST_GENERAL * total


@lru_cache(maxsize=8)
def linker(lexicon: Lexicon) -> Linker:
    return Linker(lexicon)
