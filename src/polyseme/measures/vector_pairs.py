"""The kernels that score pairs of synsets, and pairs of words, by their vectors."""

from typing import NamedTuple

import numpy as np

from polyseme.kernels import inner, kernel


class Space(NamedTuple):
    senses: np.ndarray
    pos: np.ndarray
    ancestor_starts: np.ndarray
    ancestors: np.ndarray
    distances: np.ndarray
    depths: np.ndarray
    opposite_starts: np.ndarray
    opposites: np.ndarray
    hierarchy_share: float
    """Of a pair of senses' score. At 0 neither the ancestors nor the opposites are read."""
    best_pair_share: float
    opposite_factor: float


Words = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
"""Where each word's senses start, their synsets, their weights, and the words' vectors."""


@kernel
def synset_pair(space: Space, a: int, b: int) -> float:
    closeness = _cosine(space.senses, a, b)
    best = _with_hierarchy(space, closeness, a, b)
    return _final(space, closeness, best, _are_opposed(space, a, b))


@kernel
def synset_pairs(space: Space, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """A short loop for each table lets the processor fetch several pairs' rows at once."""
    cosines, scores = np.empty(len(left)), np.empty(len(left))
    for pair in range(len(left)):
        cosines[pair] = _cosine(space.senses, left[pair], right[pair])
    for pair in range(len(left)):
        scores[pair] = _with_hierarchy(space, cosines[pair], left[pair], right[pair])
    for pair in range(len(left)):
        is_opposed = _are_opposed(space, left[pair], right[pair])
        scores[pair] = _final(space, cosines[pair], scores[pair], is_opposed)
    return scores


@kernel
def word_pairs(
    space: Space, first: Words, second: Words, left: np.ndarray, right: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The score of each `left[i]` of `first` with `right[i]` of `second`, and the best senses."""
    scores = np.empty(len(left))
    ours, theirs = np.empty(len(left), np.int32), np.empty(len(left), np.int32)
    for pair in range(len(left)):
        one, two = left[pair], right[pair]
        best, ours[pair], theirs[pair], is_opposed, is_shared = -np.inf, -1, -1, False, False
        for at in range(first[0][one], first[0][one + 1]):
            for other in range(second[0][two], second[0][two + 1]):
                a, b = first[1][at], second[1][other]
                is_shared |= a == b
                is_opposed |= _are_opposed(space, a, b)
                weight = first[2][at] * second[2][other]
                score = weight * _with_hierarchy(space, _cosine(space.senses, a, b), a, b)
                if score > best:
                    best, ours[pair], theirs[pair] = score, a, b
        whole = np.float32(0)
        for axis in range(first[3].shape[1]):
            whole += first[3][one, axis] * second[3][two, axis]
        score = _final(space, float(whole), best, is_opposed and not is_shared)
        scores[pair] = score if ours[pair] >= 0 else np.nan
    return scores, ours, theirs


@inner
def _cosine(senses: np.ndarray, a: int, b: int) -> float:
    """A synset has 1 with itself, even if nothing is known of it."""
    dot = first = second = np.float32(0)  # These sums are small enough to be exact.
    for axis in range(senses.shape[1]):
        x, y = np.float32(senses[a, axis]), np.float32(senses[b, axis])
        dot, first, second = dot + x * y, first + x * x, second + y * y
    return 1.0 if a == b else float(dot / np.sqrt(max(np.float64(first) * second, 1.0)))


@inner
def _with_hierarchy(space: Space, closeness: float, a: int, b: int) -> float:
    """Mix in `wup` and `path`. With no common ancestor, only a part of speech in common counts."""
    if not space.hierarchy_share:
        return closeness
    starts, ancestors, distances = space.ancestor_starts, space.ancestors, space.distances
    our_end, their_end = np.uint32(starts[a + 1]), np.uint32(starts[b + 1])
    one, two, fewest, cheapest = np.uint32(starts[a]), np.uint32(starts[b]), np.inf, np.inf
    if ancestors[our_end - 1] >= ancestors[two]:
        while one < our_end and two < their_end:
            ours, theirs = ancestors[one], ancestors[two]
            if ours == theirs:
                steps = float(distances[one]) + float(distances[two])
                cost = steps / space.depths[np.uint32(ours)]
                fewest = steps if steps < fewest else fewest
                cheapest = cost if cost < cheapest else cheapest
            one, two = np.uint32(one + (ours <= theirs)), np.uint32(two + (theirs <= ours))
    if fewest < np.inf:
        by_hierarchy = (1 / (1 + cheapest / 2) + 1 / (1 + fewest)) / 2
    else:
        by_hierarchy = closeness * (space.pos[a] == space.pos[b])
    return closeness + space.hierarchy_share * (by_hierarchy - closeness)


@inner
def _are_opposed(space: Space, a: int, b: int) -> bool:
    starts, found = space.opposite_starts, False
    if space.hierarchy_share and starts[b] < starts[b + 1]:
        for at in range(starts[a], starts[a + 1]):
            found |= space.opposites[at] == b
    return found


@inner
def _final(space: Space, whole: float, best: float, is_opposed: bool) -> float:
    score = whole + space.best_pair_share * (best - whole)
    return min(score * space.opposite_factor if is_opposed else score, 1.0)
