"""Dot products of chosen rows.

A kernel of our own, unlike a BLAS call, starts no threads and gathers no copies.
"""

import numpy as np

from polyseme.kernels import kernel
from polyseme.kernels.signatures import Float32Rows, Int8Rows, Int32s


@kernel
def dots(
    first: Float32Rows | Int8Rows, left: Int32s, second: Float32Rows, right: Int32s
) -> np.ndarray:
    """That of each `first[left[i]]`, which may be int8, with `second[right[i]]`."""
    products = np.empty(len(left), np.float32)
    for pair in range(len(left)):
        a, b, total = left[pair], right[pair], np.float32(0)
        for axis in range(first.shape[1]):
            total += np.float32(first[a, axis]) * second[b, axis]
        products[pair] = total
    return products
