"""Rows of vectors: their directions, their sums, and int8 copies of a quarter the size."""

import numpy as np

from polyseme.arrays import Ragged

SCALE = 320.0
"""The length of a stored row. A component past 0.4 is rare, and is cut there."""


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows of length 1, as float32. A row of zeros stays so."""
    vectors = np.asarray(vectors, np.float32)
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, np.float32(1e-12))


def quantized(vectors: np.ndarray) -> np.ndarray:
    """The directions of the rows, as int8 rows of about the length `SCALE`."""
    return np.rint(unit(vectors) * SCALE).clip(-127, 127).astype(np.int8)


def row_sums(rows: Ragged, weights: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """For each of `rows`, the weighted sum of its run of `vectors`."""
    from scipy.sparse import csr_array

    cells = weights.astype(np.float32), np.arange(len(vectors)), rows.starts
    return csr_array(cells, (len(rows.starts) - 1, len(vectors))) @ vectors
