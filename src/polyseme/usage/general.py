"""What English at large says of a text, from the bundled word vectors.

Profiles know only their own corpus. These vectors also know the words that it lacks.
"""

from functools import lru_cache

import numpy as np

from polyseme.encoders import get_encoder
from polyseme.spaces.profiles import Profiles
from polyseme.spaces.profiles.contexts import around
from polyseme.text.doc import Doc
from polyseme.vectors import unit

_REACH = 30
"""In tokens on each side."""
_UNLISTED_RANK = 60_000


def context_sums(doc: Doc, tokens: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """The sum of the `vectors` of the spellings around each token, within its text."""
    texts = doc.owners[tokens]
    first = np.maximum(tokens - _REACH, doc.text_starts[texts])
    last = np.minimum(tokens + 1 + _REACH, doc.text_starts[texts + 1])
    windows = around(np.c_[first, tokens, tokens + 1, last], doc.spellings.ids)
    return windows.matrix(len(vectors), np.float32) @ vectors


def rarities(words: list[str]) -> np.ndarray:
    """The logarithm of each word's place in order of frequency."""
    ranks = get_encoder().ranks(words)
    return np.log(np.where(ranks < 0, _UNLISTED_RANK, ranks) + 50)


def category_fits(
    profiles: Profiles, doc: Doc, tokens: np.ndarray, categories: np.ndarray
) -> np.ndarray:
    """The cosine of each token's context (row) and the words of each category (column)."""
    usual, by_category = _directions(profiles)
    vectors = get_encoder().lexemes(doc.spellings.strings)
    # What every context of the corpus has would favour the categories that are like it.
    vectors -= np.linalg.norm(vectors, axis=1, keepdims=True) * usual
    return unit(context_sums(doc, tokens, vectors)) @ by_category[categories].T


@lru_cache(4)
def _directions(profiles: Profiles) -> tuple[np.ndarray, np.ndarray]:
    """The mean direction of the corpus's words, and a unit vector for each category."""
    vectors = get_encoder().lexemes(list(profiles.store.strings("lemmas")))
    counts = profiles.store.array("word_counts").astype(np.float32)
    usual = counts @ vectors / (counts @ np.linalg.norm(vectors, axis=1))
    return usual, unit(profiles.shares.T @ (unit(vectors) * np.log1p(counts)[:, None]))
