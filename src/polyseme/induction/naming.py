"""Labels and typical words for groups of paragraphs, taken from their closed sets."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count, islice

import numpy as np

from polyseme.induction.contexts import Contexts
from polyseme.induction.frames import Frames

_LABEL_ITEMS = 2
_EVERYDAY = 0.005
"""The least topicality: that of a word, such as "year", that goes with any subject."""
_SETS_TRIED = 30


class Namer:
    def __init__(self, contexts: Contexts, frames: Frames) -> None:
        self._contexts, self._frames = contexts, frames
        self._totals = np.maximum(contexts.items.sum(0), 1)
        self._merits = contexts.item_merits() * np.sqrt(frames.topicalities + _EVERYDAY)
        intents, self._set_merits = frames.lattice.intents, np.zeros(len(frames.lattice))
        np.maximum.at(self._set_merits, intents.owners(), self._merits[intents.values])
        self._spelling = cache(contexts.spelling)

    def scores(self, is_member: np.ndarray) -> np.ndarray:
        """For each item, the members that have it, times the members' share of all that do."""
        inside = is_member.astype(np.float32) @ self._contexts.items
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
            if seen.isdisjoint(terms := self._contexts.terms_of(item)):
                seen |= terms
                yield self._spelling(item)
