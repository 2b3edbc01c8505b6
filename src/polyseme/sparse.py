"""The rows of sparse matrices: scaling them, adding them up, and giving them to kernels."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from polyseme.arrays import Ragged, starts_of
from polyseme.kernels.signatures import Float32s, Int32s

Rows = tuple[Int32s, Int32s, Float32s]
"""A sparse matrix for a kernel: where each row starts, the columns, and the values."""


def arrays_of(matrix: csr_array) -> Rows:
    """Always of the same types, so that a kernel is compiled once."""
    starts, columns = (np.require(a, np.int32, "W") for a in (matrix.indptr, matrix.indices))
    return starts, columns, np.require(matrix.data, np.float32, "W")


def summing(sizes: Sequence[int] | np.ndarray) -> csr_array:
    """The matrix that adds up consecutive runs of rows of these sizes."""
    starts = starts_of(sizes)
    return Ragged(starts, np.arange(starts[-1])).matrix(int(starts[-1]), np.float32)


def normalized(matrix: csr_array, power: float = 1) -> csr_array:
    """Each cell to a power, and then each row scaled to add up to 1. Columns come in order."""
    matrix = csr_array(matrix, dtype=np.float32).sorted_indices()
    matrix.data **= power
    matrix.data /= np.repeat(matrix.sum(axis=1), np.diff(matrix.indptr))
    return matrix


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.repeat(np.sqrt(matrix.multiply(matrix).sum(axis=1)), np.diff(matrix.indptr))
    data = (matrix.data / lengths).astype(np.float32)
    return csr_array((data, matrix.indices, matrix.indptr), matrix.shape)
