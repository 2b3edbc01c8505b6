"""Kernels that join two rows of a sparse table on their keys.

Each gives either the least sum of the two values under a shared key, which is the cheapest route
through a common ancestor, or the sum of their products, which is the overlap of two glosses.
Rows that share no key have no least sum, and give NaN.
"""

import numpy as np

from polyseme.kernels import kernel


@kernel
def join_pair(
    starts: np.ndarray, keys: np.ndarray, values: np.ndarray, overlap: bool, a: int, b: int
) -> float:
    result = 0.0 if overlap else np.inf
    left, right = starts[a], starts[b]
    left_end, right_end = starts[a + 1], starts[b + 1]
    if left < left_end and right < right_end and keys[left_end - 1] < keys[right]:
        left = left_end  # As for a noun and a verb.
    while left < left_end and right < right_end:
        left_key, right_key = keys[left], keys[right]
        if left_key == right_key:
            if overlap:
                result += values[left] * values[right]
            else:
                result = min(result, values[left] + values[right])
        left += left_key <= right_key
        right += right_key <= left_key
    return result if result < np.inf else np.nan


@kernel
def join_pairs(
    starts: np.ndarray,
    keys: np.ndarray,
    values: np.ndarray,
    overlap: bool,
    left: np.ndarray,
    right: np.ndarray,
) -> np.ndarray:
    results = np.empty(len(left))
    for pair in range(len(left)):
        a, b = np.int64(left[pair]).item(), np.int64(right[pair]).item()
        results[pair] = join_pair(starts, keys, values, overlap, a, b)
    return results


@kernel
def join_block(
    starts: np.ndarray,
    keys: np.ndarray,
    values: np.ndarray,
    overlap: bool,
    key_count: int,
    many: np.ndarray,
    few: np.ndarray,
) -> np.ndarray:
    """Join each of `many` rows with each of a `few`.

    The few are spread into a dense table by key, so that one vector instruction serves many pairs.
    """
    nothing = np.float32(0.0 if overlap else np.inf)
    slots = np.zeros(key_count, np.int32)
    used = 0
    for row in few:
        for place in range(starts[row], starts[row + 1]):
            if not slots[keys[place]]:
                used += 1
                slots[keys[place]] = used
    lanes = len(few)
    spread = np.full((used + 1, lanes), nothing, np.float32)
    for lane in range(lanes):
        for place in range(starts[few[lane]], starts[few[lane] + 1]):
            spread[slots[keys[place]], lane] = values[place]
    results = np.empty((len(many), lanes), np.float32)
    for number in range(len(many)):
        for lane in range(lanes):
            results[number, lane] = nothing
        for place in range(starts[many[number]], starts[many[number] + 1]):
            slot = slots[keys[place]]
            if not slot:
                continue
            value = np.float32(values[place])
            if overlap:
                for lane in range(lanes):
                    results[number, lane] += spread[slot, lane] * value
            else:
                for lane in range(lanes):
                    cost, least = spread[slot, lane] + value, results[number, lane]
                    results[number, lane] = cost if cost < least else least
        for lane in range(lanes):
            least = results[number, lane]
            results[number, lane] = least if least < np.inf else np.float32(np.nan)
    return results


@kernel
def cheapest_routes(
    starts: np.ndarray, keys: np.ndarray, values: np.ndarray, key_count: int, few: np.ndarray
) -> np.ndarray:
    """For every row, its least sum with any of a `few` rows."""
    least = np.full(key_count, np.inf)
    for row in few:
        for place in range(starts[row], starts[row + 1]):
            least[keys[place]] = min(least[keys[place]], values[place])
    results = np.empty(len(starts) - 1)
    for row in range(len(results)):
        result = np.inf
        for place in range(starts[row], starts[row + 1]):
            cost = least[np.uint32(keys[place])] + values[place]
            result = cost if cost < result else result
        results[row] = result if result < np.inf else np.nan
    return results
