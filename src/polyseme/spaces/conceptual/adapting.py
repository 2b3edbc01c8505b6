"""Adapting a space to a collection: each word takes its vector from the texts that use it.

A dictionary lacks names, and does not know what a word is used for in these texts.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from polyseme.progress import progress
from polyseme.spaces.learned import shared_columns
from polyseme.vectors import unit

FEWEST_TEXTS = 200

_MOST_AXES = 1500
_RIDGE = 0.1
_SAMPLE = 12_000
_TEXTS_AT_ONCE = 4000
_AXES_AT_ONCE = 128


def adapt_texts(vectors: np.ndarray, weights: csr_array) -> None:
    """Make the texts' vectors again, in place, from the vectors that their words learn from them.

    `weights` has a unit row for each text. The fields are first decorrelated, or the few that all
    texts share would drown the others.
    """
    axes = np.argsort(-vectors.sum(axis=0), kind="stable")[:_MOST_AXES]
    sample = vectors[:: len(vectors) // _SAMPLE + 1, axes]
    mean = sample.mean(axis=0)
    sample -= mean
    strengths, rotation = np.linalg.eigh(sample.T @ sample)
    scales = np.sqrt(strengths.clip(0) + _RIDGE * strengths.mean() + 1e-9)
    whitening = (rotation / scales) @ rotation.T
    del sample

    shared, holders = shared_columns(weights)
    weights = weights[:, shared]
    words = np.zeros((len(shared), len(axes)), np.float32)
    for rows in _blocks(len(vectors)):
        _add_texts(words, weights[rows], unit((vectors[rows, axes] - mean) @ whitening))
    words /= np.sqrt(holders[:, None], dtype=np.float32)
    for rows in _blocks(len(vectors)):
        # The fewer the texts, the more the dictionary's vectors count.
        vectors[rows] *= FEWEST_TEXTS / len(vectors)
        vectors[rows, axes] += unit(weights[rows] @ words)
        vectors[rows] = unit(vectors[rows])


def word_cosines(vectors: np.ndarray, weights: csr_array) -> np.ndarray:
    """For each of `weights`, the cosine of that word with that text.

    A word's vector is the sum of its texts', and a step along an axis of its own. Without that
    step, the word of a single text would lie at no angle to it.
    """
    shared, _ = shared_columns(weights)
    words = np.zeros((len(shared), vectors.shape[1]), np.float32)
    _add_texts(words, weights[:, shared], vectors)
    words /= np.sqrt(1 + np.einsum("ij,ij->i", words, words))[:, None]
    places = np.full(weights.shape[1], -1)
    places[shared] = np.arange(len(shared))
    cosines = weights.data / np.sqrt(1 + weights.data**2)
    for text, vector in enumerate(vectors):
        entries = slice(weights.indptr[text], weights.indptr[text + 1])
        own = places[weights.indices[entries]]
        cosines[entries][own >= 0] = words[own[own >= 0]] @ vector
    return cosines


def _add_texts(words: np.ndarray, weights: csr_array, vectors: np.ndarray) -> None:
    for start in range(0, words.shape[1], _AXES_AT_ONCE):  # These stay in the processor's cache.
        axes = slice(start, start + _AXES_AT_ONCE)
        words[:, axes] += weights.T @ vectors[:, axes]


def _blocks(count: int) -> Iterator[slice]:
    starts = progress("Adapting", range(0, count, _TEXTS_AT_ONCE))
    return (slice(start, start + _TEXTS_AT_ONCE) for start in starts)
