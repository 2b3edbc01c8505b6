"""Naive Bayes over the words, stems and parts of speech around a word.

Where the encoder reads the language, the direction of the surroundings' vectors is one more
feature, with a normal distribution for each sense. It carries over to words that the examples
did not have.
"""

from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

import numpy as np

from polyseme.encoders import Encoder
from polyseme.tagging.candidates import Candidates, Method
from polyseme.tagging.surroundings import context_vectors, surroundings
from polyseme.text.languages import Language

_WORD_PLACES = {-2: 0.25, -1: 0.5, 0: 0.5, 1: 0.5, 2: 0.25}
_CLASS_PLACES = {-2: 0.25, -1: 0.25, 1: 0.25, 2: 0.25}
"""The tokens that are features by their place, each with how much it counts."""
_SENSE_SHIFT = 36
"""A feature is its place, in four bits, and then a CRC-32. A key has a sense before those."""
_SMOOTHING = 0.15
# Features are not truly independent, so each factor has a power, fitted on CoarseWSD's train part.
_PRIOR, _VECTOR, _WORDS, _WORDS_ALONE = 0.45, 20, 0.35, 0.6


class Observations(NamedTuple):
    """A row for each word."""

    features: np.ndarray
    weights: np.ndarray
    vectors: np.ndarray


class Counts(NamedTuple):
    keys: np.ndarray
    """In ascending order."""
    counts: np.ndarray
    # By sense that has examples
    senses: np.ndarray
    """In ascending order."""
    examples: np.ndarray
    totals: np.ndarray
    """The sense's counts added up, with the smoothing of every feature seen with its word."""
    means: np.ndarray


def observe(
    found: Candidates, language: Language, encoder: Encoder, targets: np.ndarray
) -> Observations:
    doc, around = found.doc, surroundings(found, language, targets)
    features, weights = [around.stems.clip(0)[around.neighbours]], [around.weights]
    normals = (language.lexeme(word).normal.encode() for word in around.words)
    words = np.fromiter(map(crc32, normals), np.int64)[around.tokens]
    sentences, firsts = doc.opens_sentence.cumsum(), found.firsts[targets]
    places = [(words, *place) for place in _WORD_PLACES.items()]
    places += [(doc.pos.astype(np.int64), *place) for place in _CLASS_PLACES.items()]
    for number, (values, step, weight) in enumerate(places, 1):
        tokens = (found.lasts[targets] if step > 0 else firsts) + step
        inside = tokens.clip(0, len(words) - 1)
        is_near = (inside == tokens) & (sentences[inside] == sentences[firsts])
        features.append(number << 32 | np.where(is_near, values[inside], 0xFFFFFFFF)[:, None])
        weights.append(np.full((len(targets), 1), weight, np.float32))
    vectors = np.empty((len(targets), 0), np.float32)
    if encoder.reads(language.code):
        vectors = context_vectors(around, encoder)
    return Observations(np.hstack(features), np.hstack(weights), vectors)


def estimate(batches: Iterable[tuple[np.ndarray, Observations]], words: np.ndarray) -> Counts:
    """Count batches of senses with what was seen around them. `words` has each sense's word."""
    key_parts, count_parts, sense_parts, vector_parts = [], [], [], []
    for senses, (features, weights, vectors) in batches:
        key_parts.append(_keys(senses, features)[weights > 0])
        count_parts.append(weights[weights > 0])
        sense_parts.append(senses)
        vector_parts.append(vectors)
    keys, places = np.unique(np.concatenate(key_parts), return_inverse=True)
    counts = np.bincount(places, np.concatenate(count_parts))
    senses, rows = np.unique(np.concatenate(sense_parts), return_inverse=True)
    examples, vectors = np.bincount(rows), np.concatenate(vector_parts)
    sums = np.zeros((len(senses), vectors.shape[1]))
    np.add.at(sums, rows, vectors)

    owners, features = np.divmod(keys, 1 << _SENSE_SHIFT)
    by_word = np.unique(words[owners].astype(np.int64) << _SENSE_SHIFT | features)
    vocabularies = np.bincount(by_word >> _SENSE_SHIFT)[words[senses]]
    totals = np.bincount(owners, counts)[senses] + _SMOOTHING * vocabularies
    means = sums / (examples[:, None] + 1)
    return Counts(keys, counts.astype(np.float32), senses, examples, totals, means.astype("f4"))


class Bayes:
    """`untrained` decides the words with no examples, and counts as one example for the others."""

    def __init__(
        self, counts: Counts, language: Language, encoder: Encoder, untrained: Method
    ) -> None:
        self._counts, self._untrained = counts, untrained
        self._language, self._encoder = language, encoder

    def __call__(self, found: Candidates) -> np.ndarray:
        counts, owners, before = self._counts, found.owners(), self._untrained(found)
        rows = _find(counts.senses, found.senses)
        places = np.flatnonzero((rows >= 0) & (np.diff(found.bounds) > 1)[owners])
        if not len(places):
            return before
        rows = rows[places]
        targets, starts, own = np.unique(owners[places], return_index=True, return_inverse=True)
        features, weights, vectors = observe(found, self._language, self._encoder, targets)

        entries = _find(counts.keys, _keys(found.senses[places], features[own]))
        seen = np.where(entries >= 0, counts.counts[entries], 0)
        weights = weights * np.logical_or.reduceat(entries >= 0, starts)  # Unseen ones say nothing.
        likelihoods = np.log((seen + _SMOOTHING) / counts.totals[rows, None]) * weights[own]
        means = counts.means[rows]
        scores = np.full(len(owners), -1e9)
        scores[places] = (
            _PRIOR * np.log(counts.examples[rows] + 0.5)
            + (_WORDS if means.size else _WORDS_ALONE) * likelihoods.sum(1)
            + _VECTOR * ((vectors[own] - means / 2) * means).sum(1)
        )
        examples = np.bincount(owners[places], counts.examples[rows], len(found.firsts))
        return found.normalized(examples[owners] * found.softmax(scores) + before)


def _keys(senses: np.ndarray, features: np.ndarray) -> np.ndarray:
    return senses.astype(np.int64)[:, None] << _SENSE_SHIFT | features


def _find(ascending: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The place of each wanted value, or -1."""
    places = ascending.searchsorted(wanted).clip(max=len(ascending) - 1)
    return np.where(ascending[places] == wanted, places, -1)
