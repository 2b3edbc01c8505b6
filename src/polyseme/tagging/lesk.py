"""Lesk's methods (1986), which need no training and so serve any lexicon."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from polyseme.encoders import Encoder
from polyseme.lexicon import Lexicon, wordnet
from polyseme.parameters import fitted
from polyseme.tagging.candidates import Candidates
from polyseme.tagging.overlap import Overlap, gloss_terms
from polyseme.tagging.windows import Windows, context_windows
from polyseme.text.languages import get_language
from polyseme.vectors import SCALE, unit

BEAM = 256
REACH = 30
"""A longer sentence is decided this many tagged words at a time."""


class Weights(NamedTuple):
    overlap: float = 0
    similarity: float = 0
    typicality: float = 0
    size: float = 0
    """Lexicographers link and explain common senses the most."""
    usage: float = 0
    """And they give examples of the words that are usual for them."""
    prior: float = 0
    case: float = 0
    """For a sense that is capitalised, or not, as the word is: "Apple" and "apple"."""


class LeskWeights(NamedTuple):
    """The fields of `Weights` for each kind of lexicon. Evidence of weight 0 is not gathered."""

    wordnet: dict[str, float]
    wordnet_without_priors: dict[str, float]
    translated_wordnet: dict[str, float]
    bilingual_dictionary: dict[str, float]
    glossary: dict[str, float]
    foreign_glossary: dict[str, float]


class Lesk:
    """A sense's score adds up how well its gloss matches the word's window, and how likely the
    lexicon makes it look beforehand. Without `priors`, the senses' order and counts are not used.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        encoder: Encoder,
        *,
        priors: bool = True,
        weights: Weights | None = None,
    ) -> None:
        self._lexicon, self._language = lexicon, get_language(lexicon.language)
        self._encoder = encoder.through(lexicon, priors=priors)
        self._weights = weights = weights or Weights(**_fitted_weights(lexicon, encoder, priors))
        self._overlap = Overlap(lexicon) if weights.overlap or weights.size else None
        frequencies = _frequencies(lexicon)
        self._priors = weights.prior * np.log(frequencies) if priors else 0 * frequencies
        self._biases = np.full(len(frequencies), np.nan, np.float32)
        """Filled in as senses are met. Threads can only write the same values."""

    def __call__(self, found: Candidates) -> np.ndarray:
        return found.softmax(self.scores(found))

    def scores(self, found: Candidates) -> np.ndarray:
        weights, windows = self._weights, context_windows(found, self._language)
        new = np.unique(found.senses[np.isnan(self._biases[found.senses])])
        if len(new):
            self._biases[new] = self._bias(new)
        scores = self._biases[found.senses]
        if self._overlap:
            scores += weights.overlap * self._overlap(found, windows)
        if self._encoder:
            scores += weights.similarity * windows.cosines(found, self._lexicon, self._encoder)
        if weights.case:
            scores += weights.case * self._agrees_in_case(found, windows)
        return scores

    def _agrees_in_case(self, found: Candidates, windows: Windows) -> np.ndarray:
        """A capital that opens a sentence tells nothing."""
        is_capital = _are_capitalised(windows.words)[windows.tokens[found.firsts]]
        tells, owners = ~(is_capital & found.doc.opens_sentence[found.firsts]), found.owners()
        return (self._is_name[found.senses] == is_capital[owners]) & tells[owners]

    @cached_property
    def _is_name(self) -> np.ndarray:
        return _are_capitalised(self._lexicon.tables.sense_lemmas)

    def _bias(self, senses: np.ndarray) -> np.ndarray:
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


def _are_capitalised(words: Iterable[str]) -> np.ndarray:
    return np.array([word[:1].isupper() for word in words], np.bool_)


def _fitted_weights(lexicon: Lexicon, encoder: Encoder, priors: bool) -> dict[str, float]:
    kinds, is_read = fitted(LeskWeights, "lesk", encoder.name), encoder.reads(lexicon.language)
    if lexicon.is_english_wordnet:
        return kinds.wordnet if priors else kinds.wordnet_without_priors
    if lexicon.is_linked:
        return kinds.translated_wordnet
    if encoder.reads(lexicon.gloss_language):
        return kinds.glossary if is_read else kinds.bilingual_dictionary
    return kinds.foreign_glossary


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


class JointLesk:
    """The original method: the senses of a sentence whose definitions overlap the most.

    A combination scores the terms shared by each pair of its definitions. They are too many to
    list, so a beam search keeps the best as it goes from left to right. It is exact for a sentence
    with no more than `BEAM` combinations, none of whose words lie more than `REACH` apart. Ties go
    to the earlier sense. Confidence falls as another sense would do nearly as well.
    """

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
                scores[places] = _joint_scores(
                    self._overlaps(found.senses[places]), bounds - bounds[0]
                )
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


def _joint_scores(overlaps: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """What each candidate shares with the senses chosen for the other words."""
    chosen = best_combination(overlaps, bounds)
    owners = np.repeat(np.arange(len(chosen)), np.diff(bounds))
    shared = (overlaps[:, chosen] * (owners[:, None] != np.arange(len(chosen)))).sum(1)
    scores = np.minimum(shared, shared[chosen][owners])  # The beam may have lost a better one.
    scores[chosen] += 0.5
    return scores
