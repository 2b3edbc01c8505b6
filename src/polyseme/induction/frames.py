"""Significant contexts and sense frames (Kozłowski's SenseSearcher).

A significant context is a closed set of items that several paragraphs share. The most cohesive
become roots. A root's frame takes the root's paragraphs, and with them every set that includes it.
"""

from typing import Annotated, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.arrays import Ragged
from polyseme.errors import LimitError
from polyseme.induction.linkage import average_link
from polyseme.induction.similarity import renumbered
from polyseme.kernels import kernel
from polyseme.kernels.signatures import Float32Rows, Int32s, Int64s
from polyseme.lattice import Context, Lattice

_MOST_SETS = 12_000
_LEAST_COHESION = 0.6
_LEAST_UNCLAIMED = 0.8
"""A root needs this share of its paragraphs to be in no earlier frame."""
_MOST_COMPARED = 60
"""The cohesion of a larger set is taken from so many of its paragraphs."""
_FRAMES = 2.7
"""There are at most so many times the square root of the number of paragraphs."""

_Extents = Annotated[Ragged, Int64s, Int32s]


class Frames(NamedTuple):
    lattice: Lattice
    extents: csr_array
    """Which closed set has which paragraph."""
    labels: np.ndarray
    """Each paragraph's frame."""


def find_frames(items: csr_array, similarity: np.ndarray) -> Frames:
    lattice, count = _mine(items), len(similarity)
    extents = lattice.extents
    cohesions = _cohesions(extents, similarity)
    cohesions[0] = 0  # The first set has every paragraph.
    order = np.argsort(-cohesions, kind="stable")
    labels = renumbered(_claim(order[cohesions[order] >= _LEAST_COHESION], extents, count))
    # The paragraphs that no root has join the nearest frame, or each other.
    labels = renumbered(average_link(similarity, labels).groups(int(_FRAMES * count**0.5))[labels])
    return Frames(lattice, extents.matrix(count, np.float32), labels)


def topicalities(postings: csr_array, similarity: np.ndarray) -> np.ndarray:
    """For each item, how much more alike its paragraphs are than any others, up to 1."""
    count = len(similarity)
    usual = (similarity.sum() - count) / max(count * (count - 1), 1)
    starts, paragraphs = postings.indptr.astype(np.int64), postings.indices.astype(np.int32)
    own = _cohesions(Ragged(starts, paragraphs), similarity)
    return (own - usual).clip(0) / max(1 - usual, 0.01)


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
def _cohesions(extents: _Extents, similarity: Float32Rows) -> np.ndarray:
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
def _claim(roots: Int64s, extents: _Extents, count: int) -> np.ndarray:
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
