"""What every measure provides. Scores grow with closeness, and NaN stands for no score."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from polyseme.kernels import kernel
from polyseme.lexicon import Lexicon, Synset
from polyseme.measures.taxonomy import taxonomy_of
from polyseme.measures.terms import Terms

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
    def pairs(self, a: Terms, b: Terms, left: np.ndarray, right: np.ndarray) -> Scored:
        """Score each `left[i]` of `a` with `right[i]` of `b`."""

    @abstractmethod
    def block(self, many: Terms, few: Terms) -> np.ndarray:
        """Score each of `many` prepared terms with each of a `few` hundred, as float32."""

    @abstractmethod
    def screen(self, term: Terms) -> np.ndarray:
        """For each synset, how likely it or its words are to be near one term. Higher is nearer."""

    def prepare(self, terms: Terms) -> Terms:
        """Do once whatever would be done for these terms in every pair or block."""
        return terms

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


class SenseMeasure(Measure):
    """Scores synsets, and gives two words the score of their best pair of senses."""

    @abstractmethod
    def sense_pairs(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """As `pairs`, for arrays of synset indexes."""

    @abstractmethod
    def sense_block(self, many: np.ndarray, few: np.ndarray) -> np.ndarray:
        """As `block`, for arrays of synset indexes."""

    def pairs(self, a: Terms, b: Terms, left: np.ndarray, right: np.ndarray) -> Scored:
        if a.words is None and b.words is None:
            left, right = a.senses.values.take(left), b.senses.values.take(right)
            return Scored(self.sense_pairs(left, right), left, right)
        starts, ours, theirs = _every_sense_pair(*a.senses, *b.senses, left, right)
        return Scored(*_best_sense_pairs(self.sense_pairs(ours, theirs), ours, theirs, starts))

    def block(self, many: Terms, few: Terms) -> np.ndarray:
        scores = self.sense_block(many.senses.values, few.senses.values)
        if many.words is None and few.words is None:
            return scores
        return best_of_groups(scores, many.senses.starts, few.senses.starts)


@kernel
def _every_sense_pair(
    our_starts: np.ndarray,
    our_senses: np.ndarray,
    their_starts: np.ndarray,
    their_senses: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where those of each pair of words start, and the two synsets of each."""
    starts = np.zeros(len(left) + 1, np.int64)
    for pair in range(len(left)):
        a, b = left[pair], right[pair]
        size = (our_starts[a + 1] - our_starts[a]) * (their_starts[b + 1] - their_starts[b])
        starts[pair + 1] = starts[pair] + size
    ours, theirs = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.int32)
    place = 0
    for pair in range(len(left)):
        for first in range(our_starts[left[pair]], our_starts[left[pair] + 1]):
            for second in range(their_starts[right[pair]], their_starts[right[pair] + 1]):
                ours[place], theirs[place] = our_senses[first], their_senses[second]
                place += 1
    return starts, ours, theirs


@kernel
def _best_sense_pairs(
    scores: np.ndarray, a: np.ndarray, b: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Among equal scores the first wins, which is that of the commonest senses."""
    count = len(starts) - 1
    best, left, right = np.empty(count), np.empty(count, np.int32), np.empty(count, np.int32)
    for pair in range(count):
        best[pair], left[pair], right[pair] = np.nan, -1, -1
        highest = -np.inf
        for place in range(starts[pair], starts[pair + 1]):
            if scores[place] > highest:
                highest = scores[place]
                best[pair], left[pair], right[pair] = highest, a[place], b[place]
    return best, left, right


@kernel
def best_of_groups(
    scores: np.ndarray, row_starts: np.ndarray, column_starts: np.ndarray
) -> np.ndarray:
    best = np.empty((len(row_starts) - 1, len(column_starts) - 1), np.float32)
    for row in range(best.shape[0]):
        for column in range(best.shape[1]):
            highest = np.float32(-np.inf)
            for first in range(row_starts[row], row_starts[row + 1]):
                for second in range(column_starts[column], column_starts[column + 1]):
                    score = scores[first, second]
                    highest = score if score > highest else highest
            best[row, column] = highest if highest > -np.inf else np.nan
    return best
