"""What every way of scoring does alike: one pair, many pairs, a matrix, a choice among options."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice
from math import isnan
from typing import Any, NamedTuple

import numpy as np

from polyseme.columns import present, rows_of
from polyseme.errors import InputError, LimitError, PolysemeWarning
from polyseme.measures.comparison import Comparison, Neighbour
from polyseme.measures.measure import Scored
from polyseme.measures.terms import Item, Items
from polyseme.parallel import ordered_map
from polyseme.progress import progress

MAX_MATRIX_CELLS = 2**30
"""4 GiB of scores. A larger matrix must be taken in blocks."""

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


class Scorer(ABC):
    """A measure, together with where the words of its left and right sides are looked up."""

    def __init__(self, measure: Any, language: str, jobs: int | None, *, are_alike: bool) -> None:
        self.measure, self.language, self._jobs = measure, language, jobs
        self._sides_are_alike = are_alike
        self._remembered = lru_cache(2**15)(self._one)

    def score(self, a: Item, b: Item) -> float | None:
        score = self._pair(a, b).scores.item()
        return None if isnan(score) else score

    def compare(self, a: Item, b: Item) -> Comparison:
        return next(self._results([a], [b], self._pair(a, b)))

    def scores(self, left: Items, right: Items) -> np.ndarray:
        tally = _Tally("pairs")
        parts = self._parts(*self._sides(left, right, tally))
        scores = np.concatenate([[], *(part.scores for part in parts)])
        tally.report()
        return scores

    def comparisons(self, pairs: Iterable[tuple[Item, Item]]) -> Iterator[Comparison]:
        tally, pairs = _Tally("pairs"), iter(rows_of(pairs))
        while batch := list(islice(pairs, PAIRS_A_PART)):
            if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in batch):
                raise InputError("Each pair must be a tuple of two words or synsets.")
            left, right = zip(*batch, strict=True)
            yield from self._results(left, right, self._pairs(*self._sides(left, right, tally)))
        tally.report()

    def matrix(self, rows: Items, columns: Items | None) -> np.ndarray:
        down, across = self._axes(rows, columns)
        height, width = len(down.order), len(across.order)
        if height * width > MAX_MATRIX_CELLS:
            raise LimitError(
                f"A matrix of {height:,} by {width:,} is past the limit of "
                f"{MAX_MATRIX_CELLS:,} scores. Go through it with similarity_blocks."
            )
        matrix = np.empty((height, width), np.float32)
        self._fill(matrix, down, across)
        return matrix

    def blocks(self, rows: Items, columns: Items | None) -> Iterator[tuple[slice, np.ndarray]]:
        return self._blocks(*self._axes(rows, columns))

    def choose(self, target: Item, options: Iterable[str]) -> list[Neighbour]:
        """Options with no score come last."""
        options = [] if isinstance(options, str) else present(options)
        if not options or not all(isinstance(option, str) for option in options):
            raise InputError("The choices must be a list of one or more words or phrases.")
        term, others = self._phrases([target], LEFT), self._phrases(options, RIGHT)
        if not term.is_known[0]:
            term = self._single(target, LEFT)
        if unknown := np.count_nonzero(~(others.is_known[others.order] & term.is_known[0])):
            message = f"{unknown} of {len(options)} options got no score because no word is known."
            warnings.warn(message, PolysemeWarning, stacklevel=3)
        return list(self._ranked(term, others, options))

    def option_scores(self, targets: list[str], options: list[str]) -> np.ndarray:
        """The score of each target with the option in its place."""
        return self._pairs(self._phrases(targets, LEFT), self._phrases(options, RIGHT)).scores

    def nearest(self, item: Item, top: int) -> list[Neighbour]:
        if not isinstance(top, int | np.integer) or top < 1:
            raise InputError(f"The number of neighbours must be at least 1, not {top}.")
        term = self._single(item, LEFT)
        ranked = self._ranked(term, *self._candidates(item, term, top))
        return list(islice((found for found in ranked if found.score is not None), top))

    @abstractmethod
    def _side(self, items: Items, side: int) -> Side: ...

    @abstractmethod
    def _candidates(self, item: Item, term: Side, top: int) -> tuple[Side, list[str]]:
        """What may be among the nearest, and the name of each."""

    @abstractmethod
    def _blocks(self, down: Side, across: Side) -> Iterator[tuple[slice, np.ndarray]]: ...

    def _one(self, item: Item, side: int) -> Side:
        return self._side([item], side)

    def _phrases(self, items: Sequence[Item], side: int) -> Side:
        """As `_side`, where an item may be any phrase."""
        return self._side(items, side)

    def _fill(self, matrix: np.ndarray, down: Side, across: Side) -> None:
        for cut, block in self._blocks(down, across):
            matrix[cut] = block

    def _part_size(self, a: Side, b: Side) -> int:
        return PAIRS_A_PART

    def _single(self, item: Item, side: int) -> Side:
        try:
            return self._remembered(item, LEFT if self._sides_are_alike else side)
        except TypeError:
            raise InputError(f"Expected a word or a synset, not {item!r:.60}.") from None

    def _pair(self, a: Item, b: Item) -> Scored:
        return self._part(self._single(a, LEFT), self._single(b, RIGHT), slice(1))

    def _sides(self, left: Items, right: Items, tally: "_Tally") -> tuple[Side, Side]:
        if self._sides_are_alike and type(left) is type(right) and isinstance(left, list | tuple):
            both = self._side([*left, *right], LEFT)  # A word on both sides is looked up once.
            a, b = (both._replace(order=half) for half in np.split(both.order, [len(left)]))
        else:
            a, b = self._side(left, LEFT), self._side(right, RIGHT)
        if len(a.order) != len(b.order):
            raise InputError(
                f"There are {len(a.order):,} items on the left and {len(b.order):,} on the right. "
                "Give as many of each, or ask for a matrix."
            )
        tally.add(a, b)
        return a, b

    def _axes(self, rows: Items, columns: Items | None) -> tuple[Side, Side]:
        down, tally = self._side(rows, LEFT), _Tally("rows and columns")
        across = down if columns is None else self._side(columns, RIGHT)
        tally.add(down)
        tally.add(across)
        tally.report()
        return down, across

    def _part(self, a: Side, b: Side, cut: slice) -> Scored:
        left, right = a.order[cut], b.order[cut]
        scored: Scored = self.measure.pairs(a.terms, b.terms, left, right)
        if a.unknown or b.unknown:
            scored.scores[~(a.is_known[left] & b.is_known[right])] = np.nan
        return scored

    def _parts(self, a: Side, b: Side) -> Iterable[Scored]:
        size = self._part_size(a, b)
        if len(a.order) <= size:
            return [self._part(a, b, slice(None))]
        cuts = [slice(start, start + size) for start in range(0, len(a.order), size)]
        parts = ordered_map(lambda cut: self._part(a, b, cut), cuts, self._jobs)
        return progress("Scoring", parts, total=len(cuts))

    def _pairs(self, a: Side, b: Side) -> Scored:
        return Scored(*map(np.concatenate, zip(*self._parts(a, b), strict=True)))

    def _ranked(self, term: Side, others: Side, names: list[str]) -> Iterator[Neighbour]:
        scored = self._pairs(term._replace(order=np.zeros_like(others.order)), others)
        for place in np.argsort(-scored.scores.round(5), kind="stable").tolist():
            score, closest = scored.scores.item(place), scored.right.item(place)
            sense = None if isnan(score) or closest < 0 else self.measure.sense(closest)
            yield Neighbour(names[place], None if isnan(score) else score, sense)

    def _results(
        self, left: Sequence[Item], right: Sequence[Item], scored: Scored
    ) -> Iterator[Comparison]:
        scores = [None if isnan(score) else score for score in scored.scores.tolist()]
        senses = scored.left.tolist(), scored.right.tolist()
        return map(partial(Comparison, self.measure), left, right, scores, *senses)


class _Tally:
    """Counts what a batch could not find, to say so once at its end."""

    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._total = self._missed = 0
        self._examples: list[str] = []

    def add(self, *sides: Side) -> None:
        self._total += len(sides[0].order)
        if unknown := [word for side in sides for word in side.unknown]:
            is_known = np.logical_and.reduce([side.is_known[side.order] for side in sides])
            self._missed += int(np.count_nonzero(~is_known))
            self._examples = list(dict.fromkeys(self._examples + unknown))[:5]

    def report(self) -> None:
        if self._missed:
            warnings.warn(
                f"{self._missed:,} of {self._total:,} {self._unit} got no score because of an "
                f"unknown word, such as {', '.join(repr(word[:40]) for word in self._examples)}.",
                PolysemeWarning,
                stacklevel=4,
            )
