"""Comparing words sense by sense, where a sense's attributes are itself and all below it."""

from typing import NamedTuple

import numpy as np

from polyseme.kernels import kernel
from polyseme.matching.relations import (
    BROADER,
    DISJOINT,
    EQUIVALENT,
    NARROWER,
    OVERLAPPING,
    relation_of,
)
from polyseme.spaces.quantizing import SCALE

# A pair's merit is the log odds of its senses plus how well they fit. Tuned on WBLESS, half of
# HyperLex, and model-labelled pairs that only a rare sense links.
_LINKED = 4.0
_OVERLAPPING = 1.0
_PER_COSINE = 1.0
# A link is likelier to be meant if the words go together, and to be chance if the lower is vague.
_LINKED_PER_WORD_COSINE = 12.0
_LINKED_PER_VAGUENESS = -1.8
# Beside a kind of it, a word is readily taken in a rare sense: "rain and other precipitation".
_UPPER_SHARE = 0.2
# The graded score, by relation and for the cosine. Tuned on the odd-numbered pairs of HyperLex.
_GRADES = (0.42, 0.73, 0.05, 0.0, 0.0)
_GRADE_PER_COSINE = 0.26
# Shades of one adjective may be near synonyms (huge, enormous) or exclusive (red, blue).
_NEAR_SYNONYMS = 0.9
_TIE = 1e-9

_combined = kernel(relation_of)


class Order(NamedTuple):
    """Which synsets are above which."""

    starts: np.ndarray
    ancestors: np.ndarray
    heads: np.ndarray
    """For a satellite adjective, the adjective that it is a shade of. Otherwise -1."""
    clusters: np.ndarray
    """Its head again, unless that only lists things that exclude each other, such as numbers."""
    fork_starts: np.ndarray
    forks: np.ndarray
    """The synsets with several parents below each synset, ascending. Only they can be shared."""


class Senses(NamedTuple):
    """The synsets of some words."""

    starts: np.ndarray
    synsets: np.ndarray
    odds: np.ndarray
    """The log of each one's likelihood, beside that of its word's likeliest."""
    is_usual: np.ndarray
    """Whether each has the part of speech of its word's likeliest."""
    vagueness: np.ndarray
    """For each word, the log of the sum of those likelihoods."""
    vectors: np.ndarray
    """For each word, a unit vector."""


@kernel
def compare_senses(
    order: Order, vectors: np.ndarray, senses: Senses, left: np.ndarray, right: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For each pair: the likeliest senses' relation, the whole words', a score, and the senses."""
    likeliest = np.empty(len(left), np.int8)
    strict = np.empty(len(left), np.int8)
    scores = np.zeros(len(left))
    chosen = np.empty((len(left), 2), np.int32)
    is_covered = np.zeros(len(senses.synsets), np.bool_)
    for pair in range(len(left)):
        first, last = senses.starts[right[pair]], senses.starts[right[pair] + 1]
        best, best_two, total, shares, a_within_b = -np.inf, last, 0.0, False, True
        likeliest[pair], chosen[pair, 0], chosen[pair, 1] = DISJOINT, -1, -1
        together = 0.0
        for axis in range(senses.vectors.shape[1]):
            together += senses.vectors[left[pair], axis] * senses.vectors[right[pair], axis]
        vagueness = senses.vagueness[left[pair]], senses.vagueness[right[pair]]
        for one in range(senses.starts[left[pair]], senses.starts[left[pair] + 1]):
            is_within = False
            for two in range(first, last):
                a, b = senses.synsets[one], senses.synsets[two]
                relation = _relation(order, a, b)
                shares |= relation != DISJOINT
                is_within |= relation <= NARROWER
                is_covered[two] |= relation in (EQUIVALENT, BROADER)
                product = np.int32(0)
                for axis in range(vectors.shape[1]):
                    product = np.int32(product + np.int32(vectors[a, axis]) * vectors[b, axis])
                cosine = 1.0 if a == b else min(max(product / SCALE**2, 0.0), 1.0)
                is_sibling = order.clusters[a] >= 0 and order.clusters[a] == order.clusters[b]
                if relation == DISJOINT and is_sibling and cosine > _NEAR_SYNONYMS:
                    relation = OVERLAPPING
                # That dress and shirt go together as nouns says nothing for a link between verbs.
                bond = together * (a == b or senses.is_usual[one] or senses.is_usual[two])
                odds = senses.odds[one], senses.odds[two]
                merit = _PER_COSINE * cosine + _merit(relation, odds, bond, vagueness)
                weight = np.exp(merit)
                total += weight
                scores[pair] += weight * (_GRADES[relation] + _GRADE_PER_COSINE * cosine)
                # Ties go by the order of the words' places, so that a swap keeps the same senses.
                is_earlier = left[pair] > right[pair] and two < best_two
                if merit > best + _TIE or (merit > best - _TIE and is_earlier):
                    best, best_two = merit, two
                    likeliest[pair], chosen[pair, 0], chosen[pair, 1] = relation, a, b
            a_within_b &= is_within
        b_within_a = True
        for two in range(first, last):
            b_within_a &= is_covered[two]
            is_covered[two] = False
        strict[pair] = _combined(a_within_b, b_within_a, True) if shares else DISJOINT
        scores[pair] = scores[pair] / total if total else 0.0
    return likeliest, strict, scores, chosen


@kernel
def _merit(
    relation: int, odds: tuple[float, float], together: float, vagueness: tuple[float, float]
) -> float:
    if relation >= OVERLAPPING:
        return odds[0] + odds[1] + (_OVERLAPPING if relation == OVERLAPPING else 0.0)
    if relation == EQUIVALENT:
        both, vague = odds[0] + odds[1], (vagueness[0] + vagueness[1]) / 2
    else:
        lower = int(relation == BROADER)
        both, vague = odds[lower] + _UPPER_SHARE * odds[1 - lower], vagueness[lower]
    link = _LINKED + _LINKED_PER_WORD_COSINE * together + _LINKED_PER_VAGUENESS * vague
    return both + max(link, _OVERLAPPING + _PER_COSINE)


@kernel
def _relation(order: Order, a: int, b: int) -> int:
    one, two = order.fork_starts[a], order.fork_starts[b]
    a_within_b, b_within_a, share = _is_within(order, a, b), _is_within(order, b, a), False
    while not (share or a_within_b or b_within_a):
        if one == order.fork_starts[a + 1] or two == order.fork_starts[b + 1]:
            break
        step = order.forks[one] - order.forks[two]
        one, two, share = one + (step < 0), two + (step > 0), step == 0
    return _combined(a_within_b, b_within_a, share)


@kernel
def _is_within(order: Order, a: int, b: int) -> bool:
    found = order.heads[a] == b
    for at in range(order.starts[a], order.starts[a + 1]):
        found |= order.ancestors[at] == b
    return found
