"""Linking a group of contexts to the nearest of the word's synsets, or finding that it is new."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polyseme.encoders import Encoder
from polyseme.lexicon import Lexicon, Synset
from polyseme.lexicon.headwords import headwords
from polyseme.vectors import unit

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
    def __init__(self, lexicon: Lexicon, encoder: Encoder) -> None:
        self.lexicon, self._is_native = lexicon, encoder.reads(lexicon.language)
        self.encoder = encoder.through(lexicon, priors=False) or encoder
        """A foreign word lies amid its senses. If they cannot be placed, its spelling stands in."""
        self.candidates = lru_cache(64)(self._candidates)
        # A synset's vector holds the word itself, which leans to senses that the lexicon may lack.
        # This much of it is taken out. In a wordnet, the synset's relations have diluted it.
        self._own_share = 1.0 if not lexicon.is_linked else 0.5 if self._is_native else 0.0

    def synset_numbers(self, word: str) -> Sequence[int]:
        return (
            self.lexicon.synset_numbers(word)
            or headwords(self.lexicon).synsets([word]).values.tolist()
        )

    def _candidates(self, word: str) -> tuple[Sequence[int], np.ndarray]:
        """The word's synsets, and a unit row for each."""
        numbers = self.synset_numbers(word)
        if not self._is_native:
            # In another language, a verb's vector lies near all contexts.
            numbers = [n for n in numbers if self.lexicon.synset(n).pos == "n"] or numbers
        vectors = specific(unit(self.encoder.senses(self.lexicon)[numbers]), self.encoder)
        own = specific(self.encoder.lexemes([word]), self.encoder)[0]
        return numbers, unit(vectors - self._own_share * np.outer(vectors @ own, own))

    def link(self, word: str, embeddings: np.ndarray, *, is_name: bool) -> Link:
        """`embeddings` are of contexts, as unit rows. `is_name` is whether they write it as one."""
        numbers, vectors = self.candidates(word)
        if not numbers:
            return Link(None, None, 1.0)
        similarities = vectors @ unit(embeddings.sum(0))
        ranks = np.arange(len(numbers))
        best = int((similarities - _PRIOR * np.log1p(ranks)).argmax())
        nearest, narrowness = max(similarities.max(), 0), focus(embeddings)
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
def linker(lexicon: Lexicon, encoder: Encoder) -> Linker:
    return Linker(lexicon, encoder)


def specific(vectors: np.ndarray, encoder: Encoder) -> np.ndarray:
    """Unit rows, without the direction that all text shares."""
    if not vectors.shape[1]:
        return vectors
    return unit(vectors - np.outer(vectors @ encoder.common_direction, encoder.common_direction))


def focus(embeddings: np.ndarray) -> float:
    """The length of what unit rows have in common, less what chance gives a few of them."""
    total, count = embeddings.sum(0), len(embeddings)
    shared = (total @ total - np.square(embeddings).sum()) / max(count * (count - 1), 1)
    return float(max(shared, 0) ** 0.5)
