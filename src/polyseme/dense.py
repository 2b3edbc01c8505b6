"""Dense arithmetic, for the small networks and for vectors.

A kernel of our own, unlike a BLAS call, starts no threads and gives a row the same result whatever
else is in its batch.
"""

import numpy as np

from polyseme.kernels import inner, kernel
from polyseme.kernels.signatures import Float32Rows, Float32s, Int8Rows, Int32s

BLOCK = 4
"""`dense` works on this many rows, and outputs, at a time. Both counts must be multiples of it."""


@inner
def padded(count: int) -> int:
    return (count + BLOCK - 1) // BLOCK * BLOCK


@inner
def dense(inputs: np.ndarray, stride: int, weights: np.ndarray, out: np.ndarray) -> None:
    """Add `weights @ inputs[row * stride :][:width]` to each row of `out`.

    `inputs` is flat, so with a stride below the width this is a convolution.
    """
    width = weights.shape[1]
    for row in range(0, len(out), BLOCK):
        a, b = inputs[row * stride :], inputs[(row + 1) * stride :]
        c, d = inputs[(row + 2) * stride :], inputs[(row + 3) * stride :]
        for unit in range(0, len(weights), BLOCK):
            # Sixteen sums stay in registers, so that each number loaded is used four times.
            a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = np.float32(0)
            c0 = c1 = c2 = c3 = d0 = d1 = d2 = d3 = np.float32(0)
            for k in range(width):
                w0, w1 = weights[unit, k], weights[unit + 1, k]
                w2, w3 = weights[unit + 2, k], weights[unit + 3, k]
                a0, a1, a2, a3 = a0 + a[k] * w0, a1 + a[k] * w1, a2 + a[k] * w2, a3 + a[k] * w3
                b0, b1, b2, b3 = b0 + b[k] * w0, b1 + b[k] * w1, b2 + b[k] * w2, b3 + b[k] * w3
                c0, c1, c2, c3 = c0 + c[k] * w0, c1 + c[k] * w1, c2 + c[k] * w2, c3 + c[k] * w3
                d0, d1, d2, d3 = d0 + d[k] * w0, d1 + d[k] * w1, d2 + d[k] * w2, d3 + d[k] * w3
            sums = ((a0, a1, a2, a3), (b0, b1, b2, b3), (c0, c1, c2, c3), (d0, d1, d2, d3))
            for i in range(BLOCK):
                for j in range(BLOCK):
                    out[row + i, unit + j] += sums[i][j]


@kernel
def layer(
    inputs: Float32s, stride: int, weights: Float32Rows, bias: Float32s, rows: int
) -> np.ndarray:
    out = np.empty((rows, len(bias)), np.float32)
    for row in range(rows):
        for unit in range(len(bias)):
            out[row, unit] = bias[unit]
    dense(inputs, stride, weights, out)
    return out


@inner
def rectify(values: np.ndarray) -> None:
    for place in range(len(values)):
        values[place] = max(values[place], np.float32(0))


@inner
def softmax(values: np.ndarray, start: int, end: int) -> None:
    top, total = np.float32(-np.inf), np.float32(0)
    for place in range(start, end):
        top = max(top, values[place])
    for place in range(start, end):
        below = values[place] - top
        values[place] = np.exp(below) if below > -16 else 0
        total += values[place]
    for place in range(start, end):
        values[place] /= total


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
