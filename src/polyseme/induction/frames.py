"""Significant contexts and sense frames (Kozłowski's SenseSearcher), and the labels they give.

A significant context is a closed set of items that several paragraphs share. The most cohesive
become roots. A root's frame takes the root's paragraphs, and with them every set that includes it.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count, islice
from typing import Annotated, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.arrays import Ragged
from polyseme.errors import LimitError
from polyseme.induction.features import FeatureSpace
from polyseme.induction.linkage import merge
from polyseme.induction.similarity import renumbered
from polyseme.kernels import kernel
from polyseme.kernels.signatures import Float32Rows, Int32s, Int64s, RaggedInt32s
from polyseme.lattice import Context, Lattice

_MOST_SETS = 12_000
_LEAST_COHESION = 0.6
_LEAST_UNCLAIMED = 0.8
"""A root needs this share of its paragraphs to be in no earlier frame."""
_MOST_COMPARED = 60
"""The cohesion of a larger set is taken from so many of its paragraphs."""
_FRAMES = 2.7
"""There are at most so many times the square root of the number of paragraphs."""
_LABEL_ITEMS = 2
_EVERYDAY = 0.005
"""The least topicality: that of a word, such as "year", that goes with any subject."""
_SETS_TRIED = 30


class Frames(NamedTuple):
    lattice: Lattice
    extents: csr_array
    """Which closed set has which paragraph."""
    labels: np.ndarray
    """Each paragraph's frame."""
    topicalities: np.ndarray
    """For each item, how much more alike its paragraphs are than any others, up to 1."""


class Labeller:
    """Labels and typical words for groups of paragraphs, taken from their closed sets."""

    def __init__(self, features: FeatureSpace, frames: Frames) -> None:
        self._features, self._frames = features, frames
        self._totals = np.maximum(features.items.sum(0), 1)
        self._merits = features.item_merits() * np.sqrt(frames.topicalities + _EVERYDAY)
        intents, self._set_merits = frames.lattice.intents, np.zeros(len(frames.lattice))
        np.maximum.at(self._set_merits, intents.owners(), self._merits[intents.values])
        self._spelling = cache(features.spelling)

    def scores(self, is_member: np.ndarray) -> np.ndarray:
        """For each item, the members that have it, times the members' share of all that do."""
        inside = is_member.astype(np.float32) @ self._features.items
        return inside**2 / self._totals * self._merits

    def words(self, scores: np.ndarray, top: int) -> list[str]:
        best = np.argsort(-scores, kind="stable")[: 5 * top]
        return list(islice(self._distinct(best[scores[best] > 0].tolist(), set()), top))

    def label(
        self, is_member: np.ndarray, scores: np.ndarray, above: set[int], taken: set[str]
    ) -> tuple[str, set[int]]:
        """A label that is not `taken` and avoids the terms `above`, and its own terms."""
        lattice = self._frames.lattice
        intents, inside = lattice.intents, self._frames.extents @ is_member.astype(np.float32)
        ranks = inside**2 / lattice.supports * self._set_merits
        for closed in np.argsort(-ranks, kind="stable")[:_SETS_TRIED].tolist():
            if not ranks[closed]:
                break
            items = intents.row(closed)
            items = items[np.argsort(-scores[items], kind="stable")]
            terms = set(above)
            label = ", ".join(islice(self._distinct(items.tolist(), terms), _LABEL_ITEMS))
            if label and label.casefold() not in taken:
                return label, terms
        others = (f"other uses {number}" if number > 1 else "other uses" for number in count(1))
        return next(label for label in others if label not in taken), above

    def _distinct(self, items: Iterable[int], seen: set[int]) -> Iterator[str]:
        """The spellings of the items that share no term with an earlier one."""
        for item in items:
            if seen.isdisjoint(terms := self._features.terms_of(item)):
                seen |= terms
                yield self._spelling(item)


def find_frames(items: csr_array, similarity: np.ndarray) -> Frames:
    lattice, count = _mine(items), len(similarity)
    extents = lattice.extents
    cohesions = _cohesions(extents, similarity)
    usual, cohesions[0] = cohesions[0], 0  # The first set has every paragraph.
    order = np.argsort(-cohesions, kind="stable")
    labels = renumbered(_claim(order[cohesions[order] >= _LEAST_COHESION], extents, count))
    # The paragraphs that no root has join the nearest frame, or each other.
    steps = labels.max() + 1 - int(_FRAMES * count**0.5)
    labels = renumbered(merge(similarity, labels).after(max(steps, 0))[labels])
    postings = items.tocsc()
    own = _cohesions(Ragged.of_matrix(postings), similarity)
    topicalities = (own - usual).clip(0) / max(1 - usual, 0.01)
    return Frames(lattice, extents.matrix(count, np.float32), labels, topicalities)


def _mine(items: csr_array) -> Lattice:
    """At the lowest support that gives a manageable number of sets."""
    height, width = items.shape
    context = Context(Ragged.of_matrix(items), range(height), range(width))
    support = min(height, 2 + height // 700)
    while True:
        try:
            return context.lattice(support, max_concepts=_MOST_SETS, jobs=1)
        except LimitError:
            support = min(height, support + 1 + support // 3)


@kernel
def _cohesions(
    extents: Annotated[Ragged, Int64s, Int32s] | RaggedInt32s, similarity: Float32Rows
) -> np.ndarray:
    """The mean similarity of each set's paragraphs."""
    cohesions = np.zeros(len(extents.starts) - 1)
    for closed in range(len(cohesions)):
        start, end = extents.starts[closed], extents.starts[closed + 1]
        members = extents.values[start : end : (end - start) // _MOST_COMPARED + 1]
        for place, a in enumerate(members):
            for b in members[:place]:
                cohesions[closed] += similarity[a, b]
        cohesions[closed] /= max(len(members) * (len(members) - 1) / 2, 1)
    return cohesions


@kernel
def _claim(roots: Int64s, extents: Annotated[Ragged, Int64s, Int32s], count: int) -> np.ndarray:
    """A label for each paragraph: its root's, or else one of its own."""
    labels = np.arange(count)
    for root in roots:
        members = extents.values[extents.starts[root] : extents.starts[root + 1]]
        free = 0
        for member in members:
            free += 1 if labels[member] < count else 0
        if free >= max(2, _LEAST_UNCLAIMED * len(members)):
            for member in members:
                if labels[member] < count:
                    labels[member] = count + root
    return labels
