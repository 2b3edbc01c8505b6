"""A measure, together with where the words of its left and right sides are looked up."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from polyseme.errors import InputError, PolysemeWarning
from polyseme.measures.measure import Scored
from polyseme.measures.terms import Item, Items
from polyseme.parallel import ordered_map
from polyseme.progress import progress

PAIRS_A_PART = 2**16
LEFT, RIGHT = 0, 1


class Side(NamedTuple):
    """A sequence of words or senses, in which each is held once however often it comes."""

    terms: Any
    """As the measure takes them."""
    order: np.ndarray
    """For each place in the sequence, a row of `terms`."""
    is_known: np.ndarray
    unknown: list[str]
    """A few of the words that are not."""


class Tally:
    """Counts what a batch could not find, to say so once at its end."""

    def __init__(self, unit: str, outcome: str = "got no score") -> None:
        self._unit, self._outcome = unit, outcome
        self._total = self._missed = 0
        self._examples: list[str] = []

    def add(self, *sides: Side) -> Self:
        self._total += len(sides[0].order)
        if unknown := [word for side in sides for word in side.unknown]:
            is_known = np.logical_and.reduce([side.is_known[side.order] for side in sides])
            self._missed += int(np.count_nonzero(~is_known))
            self._examples = list(dict.fromkeys(self._examples + unknown))[:5]
        return self

    def report(self) -> None:
        if self._missed:
            warnings.warn(
                f"{self._missed:,} of {self._total:,} {self._unit} {self._outcome} because of an "
                f"unknown word, such as {', '.join(repr(word[:40]) for word in self._examples)}.",
                PolysemeWarning,
                stacklevel=3,
            )


class Scorer(ABC):
    def __init__(self, measure: Any, language: str, jobs: int | None, *, are_alike: bool) -> None:
        self.measure, self.language, self._jobs = measure, language, jobs
        self._are_alike = are_alike
        self._remembered = lru_cache(2**15)(self._single)

    @abstractmethod
    def side(self, items: Items, side: int) -> Side: ...

    @abstractmethod
    def candidates(self, item: Item, top: int) -> tuple[Side, list[str]]:
        """What may be among the nearest, and the name of each."""

    @abstractmethod
    def blocks(self, down: Side, across: Side) -> Iterator[tuple[slice, np.ndarray]]: ...

    def fill(self, matrix: np.ndarray, down: Side, across: Side) -> None:
        for cut, block in self.blocks(down, across):
            matrix[cut] = block

    def phrases(self, texts: list[str], side: int) -> Side:
        """As `side`, where an item may be any phrase."""
        return self.side(texts, side)

    def single(self, item: Item, side: int) -> Side:
        try:
            return self._remembered(item, LEFT if self._are_alike else side)
        except TypeError:
            raise InputError(f"Expected a word or a synset, not {item!r:.60}.") from None

    def sides(self, left: Items, right: Items) -> tuple[Side, Side]:
        if self._are_alike and type(left) is type(right) and isinstance(left, list | tuple):
            both = self.side([*left, *right], LEFT)  # A word on both sides is looked up once.
            a, b = (both._replace(order=half) for half in np.split(both.order, [len(left)]))
        else:
            a, b = self.side(left, LEFT), self.side(right, RIGHT)
        if len(a.order) != len(b.order):
            raise InputError(
                f"There are {len(a.order):,} items on the left and {len(b.order):,} on the right. "
                "Give as many of each, or ask for a matrix."
            )
        return a, b

    def score(self, a: Item, b: Item) -> float:
        return float(self._part(self.single(a, LEFT), self.single(b, RIGHT), slice(1)).scores[0])

    def pairs(self, a: Side, b: Side) -> Scored:
        """Each place of `a` with the same place of `b`."""
        return Scored(*map(np.concatenate, zip(*self.parts(a, b), strict=True)))

    def parts(self, a: Side, b: Side) -> Iterable[Scored]:
        size = self._part_size(a, b)
        if len(a.order) <= size:
            return [self._part(a, b, slice(None))]
        cuts = [slice(start, start + size) for start in range(0, len(a.order), size)]
        parts = ordered_map(lambda cut: self._part(a, b, cut), cuts, self._jobs)
        return progress("Scoring", parts, total=len(cuts))

    def _single(self, item: Item, side: int) -> Side:
        return self.side([item], side)

    def _part_size(self, a: Side, b: Side) -> int:
        return PAIRS_A_PART

    def _part(self, a: Side, b: Side, cut: slice) -> Scored:
        left, right = a.order[cut], b.order[cut]
        scored: Scored = self.measure.pairs(a.terms, b.terms, left, right)
        if a.unknown or b.unknown:
            scored.scores[~(a.is_known[left] & b.is_known[right])] = np.nan
        return scored
