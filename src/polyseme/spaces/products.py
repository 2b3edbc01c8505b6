"""Dot products of chosen pairs of rows."""

import numpy as np

from polyseme.kernels import kernel


@kernel
def dots(first: np.ndarray, left: np.ndarray, second: np.ndarray, right: np.ndarray) -> np.ndarray:
    """That of each `first[left[i]]`, which may be int8, with `second[right[i]]`."""
    products = np.empty(len(left), np.float32)
    for pair in range(len(left)):
        a, b, total = left[pair], right[pair], np.float32(0)
        for axis in range(first.shape[1]):
            total += np.float32(first[a, axis]) * second[b, axis]
        products[pair] = total
    return products
