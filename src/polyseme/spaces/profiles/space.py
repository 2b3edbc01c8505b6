"""The category matrix, and a compact space for categories and words that comes out of it."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.spaces.profiles.association import positive_pmi
from polyseme.vectors import unit

_DIMENSIONS = 128
_FEWEST_COOCCURRENCES = 20
"""A category with fewer has no profile."""
_OWN_WEIGHT = 0.7
"""What a word's own contexts count for, beside those of its categories."""
_HALF_TRUSTED_COUNT = 30
_ROWS_A_BLOCK = 2048


class Space(NamedTuple):
    matrix: np.ndarray
    """The cosine of each two categories' PMI profiles. NaN where one has no profile."""
    category_vectors: np.ndarray
    context_vectors: np.ndarray
    """For each word, from the categories that occur around it. Shorter for a rare word."""


def make_space(counts: csr_array, word_counts: np.ndarray) -> Space:
    """A singular value decomposition of the PMI of words (rows) with categories (columns)."""
    strengths = positive_pmi(counts, words_are_rows=True)
    products = np.zeros((counts.shape[1],) * 2, np.float32)
    for start in range(0, counts.shape[0], _ROWS_A_BLOCK):
        block = strengths[start : start + _ROWS_A_BLOCK].toarray()
        products += block.T @ block
    lengths = np.sqrt(products.diagonal())
    is_profiled = (counts.sum(axis=0) >= _FEWEST_COOCCURRENCES) & (lengths > 0)
    scales = is_profiled / lengths.clip(1e-9)
    cosines = (products * np.outer(scales, scales)).clip(max=1)
    values, axes = np.linalg.eigh(cosines)
    # Among many categories, the first axis is only what all profiles have in common.
    kept = np.flatnonzero(values > 1e-4)[::-1][int(is_profiled.sum() > _DIMENSIONS) :][:_DIMENSIONS]
    values, axes = values[kept], axes[:, kept] * is_profiled[:, None]
    trust = word_counts / (word_counts + _HALF_TRUSTED_COUNT)
    contexts = unit(strengths @ (axes * scales[:, None] * values**-0.25))
    np.fill_diagonal(cosines, 1)
    cosines[~np.outer(is_profiled, is_profiled)] = np.nan
    contexts *= trust[:, None].astype(np.float32)
    return Space(cosines, unit(axes * values**0.25), contexts.astype(np.float16))


def blended(shares: csr_array, category_vectors: np.ndarray, contexts: np.ndarray) -> np.ndarray:
    """A unit vector for each word, from its categories and its own contexts; or zeros."""
    return unit(unit(shares @ category_vectors) + _OWN_WEIGHT * contexts)
