"""What every measure of a lexicon provides. A higher score is closer, and NaN is no score."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from polyseme.lexicon import Lexicon, Synset
from polyseme.measures.lookup import SenseBatch
from polyseme.measures.taxonomy import taxonomy_of

VIRTUAL_ROOT = "*ROOT*"


class Scored(NamedTuple):
    """For each pair: its score, and the two synsets that are closest, or -1."""

    scores: np.ndarray
    left: np.ndarray
    right: np.ndarray


class Measure(ABC):
    name: str
    lexicon: Lexicon
    sense_field = "synset"
    """What a record calls a sense."""

    @abstractmethod
    def pair(self, a: int, b: int) -> float:
        """The score of two synsets."""

    @abstractmethod
    def pairs(self, a: SenseBatch, b: SenseBatch, left: np.ndarray, right: np.ndarray) -> Scored:
        """Score each `left[i]` of `a` with `right[i]` of `b`."""

    @abstractmethod
    def block(self, many: SenseBatch, few: SenseBatch) -> np.ndarray:
        """Score each of `many` prepared rows with each of a `few` hundred, as float32."""

    @abstractmethod
    def screen(self, query: SenseBatch) -> np.ndarray:
        """For each synset, how likely it or its words are to be near the one row of `query`."""

    def prepare(self, batch: SenseBatch) -> SenseBatch:
        """Do once whatever would be done for these rows in every pair or block."""
        return batch

    def sense(self, number: int) -> Synset:
        return Synset(self.lexicon, number)

    def path(self, a: int, b: int) -> list[Synset | None]:
        up, down = self._climbs(a, b)
        return [self.sense(n) if n < len(self.lexicon) else None for n in up + down[-2::-1]]

    def explanation(self, a: int, b: int) -> dict[str, Any]:
        path = [VIRTUAL_ROOT if synset is None else synset.name for synset in self.path(a, b)]
        return {
            "definition_a": self.sense(a).definition,
            "definition_b": self.sense(b).definition,
            "path": path,
            "ancestor": path[len(self._climbs(a, b)[0]) - 1] if path else None,
        } | self.evidence(a, b)

    def meeting_point(self, a: int, b: int) -> int | None:
        """The common ancestor that gives two synsets their score, or else the nearest."""
        return taxonomy_of(self.lexicon).meeting_point(a, b)

    def evidence(self, a: int, b: int) -> dict[str, Any]:
        """What else the score of two synsets rests on, as JSON can hold it."""
        return {}

    def _climbs(self, a: int, b: int) -> tuple[list[int], list[int]]:
        ancestor, climb = self.meeting_point(a, b), taxonomy_of(self.lexicon).climb
        return ([], []) if ancestor is None else (climb(a, ancestor), climb(b, ancestor))
