"""One vector for a whole word, from its senses, its spelling and the glosses that use it."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from polyseme.arrays import Ragged
from polyseme.kernels import kernel
from polyseme.lexicon import wordnet
from polyseme.measures.glosses import gloss_word, own_glosses
from polyseme.measures.terms import Terms
from polyseme.spaces.embedder import embedder
from polyseme.spaces.products import dots
from polyseme.spaces.quantizing import SCALE, quantized, unit
from polyseme.spaces.senses import sense_vectors

TYPICALITY = 2.0
"""How strongly a sense is favoured for lying near the word's own vector."""
RARITY_POWER = 0.2
"""A pair of senses is marked down by the weights of its senses to this power."""
MOST_USES = 400
"""Of more uses of a word than this, an even sample is taken."""


def with_vectors(terms: Terms, senses: np.ndarray, spelling: float, usage: float) -> Terms:
    """The terms, each with a unit vector, and with weights by which its chief sense has 1.

    `spelling` and `usage` weigh the word's static vector and the glosses that use it against its
    senses. Both are known only for English.
    """
    if terms.words is None or terms.weights is None:
        vectors = unit(senses[terms.senses.values])
        return replace(terms, weights=np.ones(len(terms)), vectors=vectors)
    owners, weights = terms.senses.owners(), np.sqrt(terms.weights + 1.0)
    vectors = np.zeros((len(terms), senses.shape[1]), np.float32)
    if terms.language == "en":
        lemmas = list(map(_lemma, terms.words))
        static = embedder().embed(lemma.replace("_", " ") for lemma in lemmas)
        nearness = dots(senses, terms.senses.values, static, owners) / SCALE
        weights *= np.exp(TYPICALITY * nearness)
        vectors += spelling * static + (usage * _usage(lemmas) if usage else 0)
    highest = np.zeros(len(terms))
    np.maximum.at(highest, owners, weights)
    weights /= highest[owners]
    vectors += unit(_weighted_sums(senses, *terms.senses, weights))
    return replace(terms, weights=weights**RARITY_POWER, vectors=unit(vectors))


@lru_cache(2**16)
def _lemma(word: str) -> str:
    numbers = wordnet().word_numbers(word)
    return wordnet().tables.word_lemmas[numbers[0]] if numbers else word


@lru_cache(2**16)
def _gloss_number(word: str) -> int:
    return own_glosses(wordnet()).words.find(gloss_word(word.lower(), wordnet()))


def _usage(words: list[str]) -> np.ndarray:
    """The direction of WordNet's definitions that use each word, plus that of its examples."""
    numbers = np.fromiter(map(_gloss_number, words), np.int32, len(words))
    definitions, examples = (
        unit(_sampled_sums(vectors, *uses, numbers)) for vectors, uses in _texts_by_word()
    )
    return definitions + examples


@cache
def _texts_by_word() -> list[tuple[np.ndarray, Ragged]]:
    """For definitions and for examples: each one's vector, and those that use each word."""

    def users(bags: Ragged) -> Ragged:
        table = bags.matrix(len(words), bool).tocsc()
        return Ragged.of_matrix(table)

    definitions, examples, words = own_glosses(wordnet())
    illustrated = np.flatnonzero(examples.lengths())
    texts = map(wordnet().tables.examples.__getitem__, illustrated.tolist())
    vectors = quantized(embedder().embed(texts))
    vectors.flags.writeable = False
    return [
        (sense_vectors(wordnet()), users(definitions)),
        (vectors, users(examples.take(illustrated))),
    ]


@kernel
def _weighted_sums(
    senses: np.ndarray, starts: np.ndarray, synsets: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    sums = np.zeros((len(starts) - 1, senses.shape[1]), np.float32)
    for row in range(len(sums)):
        for place in range(starts[row], starts[row + 1]):
            synset, weight = synsets[place], np.float32(weights[place])
            for axis in range(senses.shape[1]):
                sums[row, axis] += weight * np.float32(senses[synset, axis])
    return sums


@kernel
def _sampled_sums(
    vectors: np.ndarray, starts: np.ndarray, users: np.ndarray, words: np.ndarray
) -> np.ndarray:
    """The sum of the vectors that use each word. A word of -1 has none."""
    sums = np.zeros((len(words), vectors.shape[1]), np.float32)
    for row, word in enumerate(words):
        if word >= 0:
            start, end = starts[word], starts[word + 1]
            for place in range(start, end, (end - start) // MOST_USES + 1):
                user = users[place]
                for axis in range(vectors.shape[1]):
                    sums[row, axis] += np.float32(vectors[user, axis])
    return sums
