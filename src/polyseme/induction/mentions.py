"""The terms, and the short runs of terms, that stand around the target."""

from typing import NamedTuple, Self

import numpy as np

from polyseme.induction.words import Words

_BITS = 21
"""A run of up to three terms is one key, with so many bits for each. No term has the number 0."""
_PAIR, _TRIPLE = 0.7, 0.3
_COMPOUND = 2.0
"""A pair with the target in it, such as "apple pie", nearly always has one sense."""
_BESIDE = 1.0
"""The little word beside the target tells "in Java" from "the Java", but makes no label."""


class Mentions(NamedTuple):
    keys: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    """Places among the words."""
    weights: np.ndarray
    is_item: np.ndarray
    """It is a noun phrase or a name, and so is mined."""

    def where(self, is_kept: np.ndarray) -> Self:
        return type(self)(*(column[is_kept] for column in self))


def find_mentions(
    words: Words,
    terms: np.ndarray,
    weights: np.ndarray,
    is_content: np.ndarray,
    is_target: np.ndarray,
) -> Mentions:
    """The arrays have a value for each word."""
    singles = np.flatnonzero(is_content)
    # Each of `joints` is a word that goes on from the one before it.
    joints = np.flatnonzero(words.is_joined)
    is_part = is_content | is_target
    is_run = is_part[joints - 1] & is_part[joints] & words.is_modifier[joints - 1]
    is_run &= is_content[joints - 1] | is_content[joints]
    runs = joints[is_run]
    pairs = runs[words.is_nominal[runs]]
    triples = pairs[np.isin(pairs - 1, runs, kind="table")]
    is_beside = is_target[joints - 1] ^ is_target[joints]
    beside = joints[is_beside & ~(is_part[joints - 1] & is_part[joints])]

    def kind(lasts: np.ndarray, size: int, *rest: np.ndarray | float) -> list[np.ndarray]:
        keys = sum(terms[lasts - step] << step * _BITS for step in range(size))
        return list(np.broadcast_arrays(keys, lasts + 1 - size, lasts, *rest))

    kinds = (
        kind(singles, 1, weights[singles], words.is_nominal[singles]),
        kind(pairs, 2, np.where(is_target[pairs] | is_target[pairs - 1], _COMPOUND, _PAIR), True),
        kind(triples, 3, _TRIPLE, True),
        kind(beside, 2, _BESIDE, False),
    )
    return Mentions._make(map(np.concatenate, zip(*kinds, strict=True)))


def terms_in(keys: np.ndarray) -> np.ndarray:
    """A row of three terms for each key, with 0 in the places that a shorter run leaves empty."""
    return keys[:, None] >> _BITS * np.arange(3) & (1 << _BITS) - 1
