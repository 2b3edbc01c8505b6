"""Lesk's method with extended glosses. It needs no training, so it serves any lexicon.

A sense's score adds up how well its gloss matches the word's surroundings, and how likely the
lexicon makes the sense look beforehand.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from polyseme.arrays import Ragged
from polyseme.dense import dots
from polyseme.encoders import Encoder
from polyseme.lexicon import Lexicon, wordnet
from polyseme.tagging.candidates import Candidates
from polyseme.tagging.overlap import Overlap
from polyseme.tagging.surroundings import Surroundings, context_vectors, surroundings
from polyseme.text.languages import get_language
from polyseme.vectors import SCALE, unit


class Weights(NamedTuple):
    overlap: float
    nearness: float = 0
    typicality: float = 0
    size: float = 0
    """Lexicographers link and explain common senses the most."""
    usage: float = 0
    """And they give examples of the words that are usual for them."""
    prior: float = 0
    case: float = 0
    """For a sense that is capitalised, or not, as the word is: "Apple" and "apple"."""


# Rounded from fits by maximum likelihood: wordnets on SemEval-2007, glossaries on CoarseWSD's train
# part. A glossary's order has half its fitted weight, since not every user lists by frequency.
# CoarseWSD is in lower case, so `case` is not fitted.
_WORDNET = Weights(overlap=6.5, nearness=7, typicality=2, size=0.25, usage=0.65, prior=0.5)
_WORDNET_NO_PRIORS = Weights(overlap=7, nearness=7.5, typicality=3.5, size=0.8, usage=0.9)
_TRANSLATED = Weights(overlap=7.5, nearness=6.5, typicality=2, size=0.1, prior=0.4)
_DICTIONARY = Weights(overlap=0, nearness=10, typicality=1, usage=1, prior=0.4)
"""Set on the odd sentences of the German and Chinese PUD. Shared terms added under a point there,
and listing those of a large dictionary takes seconds."""
_GLOSSARY = Weights(overlap=8, nearness=14, prior=0.5, case=1.5)
_FOREIGN_GLOSSARY = Weights(overlap=25, prior=0.5)


class Lesk:
    """Without `priors`, it makes no use of the senses' order or counts."""

    def __init__(self, lexicon: Lexicon, encoder: Encoder, *, priors: bool = True) -> None:
        self._lexicon, self._language = lexicon, get_language(lexicon.language)
        self._encoder = encoder.through(lexicon, priors=priors)
        self._weights = _weights(lexicon, encoder, priors)
        self._overlap = Overlap(lexicon) if self._weights.overlap else None
        frequencies = _frequencies(lexicon)
        self._priors = self._weights.prior * np.log(frequencies) if priors else 0 * frequencies
        self._standings = np.full(len(frequencies), np.nan, np.float32)
        """Filled in as senses are met. Threads can only write the same values."""

    def __call__(self, found: Candidates) -> np.ndarray:
        weights, around = self._weights, surroundings(found, self._language)
        new = np.unique(found.senses[np.isnan(self._standings[found.senses])])
        if len(new):
            self._standings[new] = self._standing(new)
        scores = self._standings[found.senses]
        if self._overlap:
            scores += weights.overlap * self._overlap(found, around)
        if self._encoder:
            scores += weights.nearness * gloss_cosines(found, around, self._lexicon, self._encoder)
        if weights.case:
            scores += weights.case * self._agrees_in_case(found, around)
        return found.softmax(scores)

    def _agrees_in_case(self, found: Candidates, around: Surroundings) -> np.ndarray:
        """A capital that opens a sentence tells nothing."""
        is_capital = _are_capitalised(around.words)[around.tokens[found.firsts]]
        tells, owners = ~(is_capital & found.doc.opens_sentence[found.firsts]), found.owners()
        return (self._is_name[found.senses] == is_capital[owners]) & tells[owners]

    @cached_property
    def _is_name(self) -> np.ndarray:
        return _are_capitalised(self._lexicon.tables.sense_lemmas)

    def _standing(self, senses: np.ndarray) -> np.ndarray:
        """The part of a score that does not depend on the text."""
        weights = self._weights
        scores = self._priors[senses]
        if self._overlap:
            scores += weights.size * np.log1p(self._overlap.sizes(senses))
        if self._encoder and weights.typicality:  # A lemma's vector lies near its usual meaning.
            tables = self._lexicon.tables
            lemmas = self._encoder.lexemes([tables.sense_lemmas[s] for s in senses.tolist()])
            glosses = self._encoder.glosses(self._lexicon, tables.sense_synsets[senses])
            scores += weights.typicality * (unit(lemmas) * glosses).sum(1) / SCALE
        if weights.usage:
            scores += weights.usage * np.log1p(list(map(self._uses, senses.tolist())))
        return scores

    def _uses(self, sense: int) -> int:
        """How often the synset's examples have the start of the sense's own lemma."""
        tables = self._lexicon.tables
        lemma = tables.sense_lemmas[sense].lower().replace("_", " ")
        examples = tables.examples[tables.sense_synsets.item(sense)]
        return examples.lower().count(lemma[: max(3, len(lemma) - 2)])


def gloss_cosines(
    found: Candidates, around: Surroundings, lexicon: Lexicon, encoder: Encoder
) -> np.ndarray:
    """The cosine of each candidate's vector and its word's surroundings."""
    places = Ragged(found.bounds, np.arange(len(found.senses))).take(around.targets)
    vectors = encoder.glosses(lexicon, lexicon.tables.sense_synsets[found.senses[places.values]])
    cosines, contexts = np.zeros(len(found.senses), np.float32), context_vectors(around, encoder)
    cosines[places.values] = dots(vectors, np.arange(len(vectors)), contexts, places.owners())
    return cosines / SCALE


def _are_capitalised(words: Iterable[str]) -> np.ndarray:
    return np.array([word[:1].isupper() for word in words], np.bool_)


def _weights(lexicon: Lexicon, encoder: Encoder, priors: bool) -> Weights:
    if lexicon.is_english_wordnet:
        return _WORDNET if priors else _WORDNET_NO_PRIORS
    if lexicon.is_linked:
        return _TRANSLATED
    if encoder.reads(lexicon.language):
        return _GLOSSARY
    return _DICTIONARY if encoder.reads(lexicon.gloss_language) else _FOREIGN_GLOSSARY


def _frequencies(lexicon: Lexicon) -> np.ndarray:
    """Each sense's count, smoothed by its rank. Other languages borrow the English synsets'."""
    tables = lexicon.tables
    starts, senses = tables.word_senses
    frequencies = tables.sense_counts.astype(np.float32)
    frequencies[senses] += 2 / (1 + np.arange(len(senses)) - starts[tables.word_senses.owners()])
    if lexicon.is_linked and not lexicon.is_english_wordnet:
        english = wordnet().tables
        counts = np.append(english.synset_counts(), 0)
        frequencies += counts[lexicon.counterparts()[tables.sense_synsets]]
    return frequencies
