"""Clustering frames into senses, and the tree above and below them that a granularity cuts."""

from functools import cached_property

import numpy as np

from polyseme.induction.likeness import Likeness
from polyseme.induction.merging import Evidence, Merges, merge
from polyseme.induction.points import Groups, Points, renumbered
from polyseme.induction.settings import Settings

_FINEST = 6
"""Frames of a sense part at a cut of 1 if they have nothing in common, and of 1 + this if all."""


class Tree:
    """Its links are scaled so that a cut at 1 gives the senses of the default granularity.

    Its leaves are the parts that frames have in one sense.
    """

    def __init__(
        self,
        points: Points,
        likeness: Likeness,
        frames: np.ndarray,
        evidence: Evidence,
        settings: Settings,
        least_link: float,
    ) -> None:
        self._points, self._settings = points, settings
        merges = merge(likeness.links, frames, (settings.linkage, evidence))
        self._senses = self._moved(merges.cut(least_link)[frames], np.zeros_like(frames))
        pairs, links = merge(likeness.links, self._senses, (settings.linkage, evidence))
        self._above = Merges(pairs, np.minimum(links / least_link, 0.99))

        self._leaves = self._moved(frames + self._senses * len(frames), self._senses)
        # By plain average link: with a pull, one large group would shed a frame at a time.
        within = np.where(self._senses[:, None] == self._senses, likeness.blended, -1)
        pairs, links = merge(within, self._leaves)
        self._below = Merges(pairs, 1 + _FINEST * links)

    def cut(self, link: float, leaves: np.ndarray) -> np.ndarray:
        """The group of each of `leaves`. A cut at a higher link only divides those of a lower."""
        if link > 1:
            return self._below.cut(link)[leaves]
        return self._above.cut(link)[_parents(self._leaves, self._senses)][leaves]

    def leaves(self, others: Points | None = None) -> np.ndarray:
        """The leaf of each of its own points, or the one that each new point belongs to."""
        if others is None:
            return self._leaves
        senses, leaves = (self._scores(groups, others) for groups in self._groups)
        is_inside = senses.argmax(1)[:, None] == _parents(self._leaves, self._senses)
        return np.where(is_inside, leaves, -np.inf).argmax(1)

    def _moved(self, labels: np.ndarray, within: np.ndarray) -> np.ndarray:
        """Each point's best group in its part of `within`, of those that are large enough."""
        labels = renumbered(labels)
        scores, parents = self._scores(Groups(self._points, labels)), _parents(labels, within)
        scores[np.arange(len(labels)), labels] += self._settings.inertia
        scores[within[:, None] != parents] = -np.inf
        least_size = max(2, round(len(labels) ** 0.5 / 6))
        for _ in range(2):  # The move itself may leave a group too small.
            sizes, largest = np.bincount(labels, minlength=len(parents)), np.zeros_like(parents)
            ascending = np.argsort(sizes, kind="stable")
            largest[parents[ascending]] = ascending
            is_largest = largest[parents] == np.arange(len(parents))
            scores[:, (sizes < least_size) & ~is_largest] = -np.inf
            labels = scores.argmax(1)
        return renumbered(labels)

    def _scores(self, groups: Groups, others: Points | None = None) -> np.ndarray:
        """In doubt, a point belongs to the larger group."""
        return groups.fits(others) + self._settings.size_bias * np.log(groups.sizes)

    @cached_property
    def _groups(self) -> tuple[Groups, Groups]:
        return Groups(self._points, self._senses), Groups(self._points, self._leaves)


def _parents(fine: np.ndarray, coarse: np.ndarray) -> np.ndarray:
    """The coarse group that each fine one lies in."""
    parents = np.zeros(fine.max() + 1, np.int64)
    parents[fine] = coarse
    return parents
