"""The closeness of two profiles, from 0 to 1, and of two words by their closest categories.

Each distance is written as a sum over only the context words that both profiles have.
"""

import numpy as np
from scipy.sparse import csr_array

from polyseme.kernels import inner, kernel
from polyseme.spaces.profiles.association import Rows, arrays_of
from polyseme.spaces.profiles.inventory import normalized

DISTANCES = {"cosine": "pmi", "lin": "pmi", "jsd": "cp", "skew": "cp"}
"""Each with the association that it takes by default."""
ALPHA = 0.99

_COSINE, _LIN, _JENSEN_SHANNON = range(3)


def prepared(strengths: csr_array, distance: str) -> Rows:
    """Cosine takes rows of length 1, and the divergences take distributions."""
    if distance == "lin":
        return arrays_of(strengths.sorted_indices())
    if distance != "cosine":
        return arrays_of(normalized(strengths))
    return arrays_of(normalized(strengths, power=2).sqrt())


@kernel
def closeness(profiles: Rows, distance: int, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Of rows `left[i]` and `right[i]`, by a place in `DISTANCES`. NaN if either is empty."""
    starts, columns, values = profiles
    scores = np.empty(len(left), np.float32)
    for pair in range(len(left)):
        a, a_end = starts[left[pair]], starts[left[pair] + 1]
        b, b_end = starts[right[pair]], starts[right[pair] + 1]
        total, whole = (0.0 if a < a_end and b < b_end else np.nan), 1.0
        if distance == _LIN:
            whole = 0.0
            for start, end in ((a, a_end), (b, b_end)):
                for place in range(start, end):
                    whole += values[place]
        while a < a_end and b < b_end:
            first, second = columns[a], columns[b]
            if first == second:
                total += _shared(distance, values[a], values[b])
            a, b = a + (first <= second), b + (second <= first)
        scores[pair] = total / whole
    return scores


@inner
def _shared(distance: int, p: float, q: float) -> float:
    if distance == _COSINE:
        return p * q
    if distance == _LIN:
        return p + q
    if distance == _JENSEN_SHANNON:  # 1 - JSD, in bits
        return (p * np.log2(1 + q / p) + q * np.log2(1 + p / q)) / 2
    # 1 - skew divergence / its highest value, as a mean of both directions
    odds = ALPHA / (1 - ALPHA)
    return (p * np.log1p(odds * q / p) + q * np.log1p(odds * p / q)) / (2 * np.log1p(odds))


@kernel
def closest(
    matrix: np.ndarray, first: Rows, second: Rows, left: np.ndarray, right: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pair of rows, its best cell of `matrix` times both weights; and that cell, or -1."""
    scores = np.empty(len(left), np.float32)
    rows, columns = np.empty(len(left), np.int32), np.empty(len(left), np.int32)
    for pair in range(len(left)):
        # Unsigned indexes spare Numba its test for negative ones.
        i, j = np.uint32(left[pair]), np.uint32(right[pair])
        highest, cell = np.float32(-2), np.int64(-1)
        for a in range(np.uint32(first[0][i]), np.uint32(first[0][i + 1])):
            row, weight = np.uint32(first[1][a]), first[2][a]
            for b in range(np.uint32(second[0][j]), np.uint32(second[0][j + 1])):
                column = np.uint32(second[1][b])
                score = matrix[row, column] * (weight * second[2][b])
                cell = np.int64(row << 16 | column) if score > highest else cell
                highest = score if score > highest else highest
        scores[pair] = highest if cell >= 0 else np.nan
        rows[pair], columns[pair] = cell >> 16, cell & 0xFFFF if cell >= 0 else -1
    return scores, rows, columns
