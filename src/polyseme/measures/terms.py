"""What users compare (words, synsets, names, indexes), and a batch of it as arrays."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

import numpy as np

from polyseme.arrays import Ragged
from polyseme.columns import cells_of
from polyseme.errors import InputError
from polyseme.lexicon import Sense, Synset

Item = str | int | Synset | Sense | tuple[str, str | None]
"""A word, a word with its likely part of speech, or a synset or its name, id, key or index."""
Items = Iterable[Item] | np.ndarray


@dataclass(frozen=True, slots=True)
class Terms:
    """A batch of words and synsets. A word has any number of senses, and a synset has one."""

    senses: Ragged
    """The synsets of each term, commonest first in each part of speech."""
    weights: np.ndarray | None = None
    """For each of `senses.values`, its tagged count, until `Measure.prepare` weighs it."""
    words: np.ndarray | None = None
    """Each word as it was given, and "" for a synset. None if all terms are synsets."""
    language: str = ""
    vectors: np.ndarray | None = None
    """A row for each term, which a measure may add in `Measure.prepare`."""

    @classmethod
    def of_synsets(cls, synsets: np.ndarray) -> Self:
        starts = np.arange(len(synsets) + 1, dtype=np.int32)
        return cls(Ragged(starts, np.require(synsets, np.int32, ["C", "W"])))

    def take(self, numbers: np.ndarray | slice) -> Self:
        vectors = None if self.vectors is None else self.vectors[numbers]
        if self.words is None or self.weights is None:
            weights = None if self.weights is None else self.weights[numbers]
            synsets = self.of_synsets(self.senses.values[numbers])
            return replace(synsets, weights=weights, vectors=vectors)
        if isinstance(numbers, slice):
            numbers = np.arange(*numbers.indices(len(self)))
        senses = self.senses.take(numbers)
        weights = Ragged(self.senses.starts, self.weights).take(numbers).values
        return type(self)(senses, weights, self.words[numbers], self.language, vectors)

    def __len__(self) -> int:
        return len(self.senses.starts) - 1


def numbered(items: Items) -> tuple[list[Any], np.ndarray]:
    """The distinct items, and each item's place among them."""
    if isinstance(items, str | Synset) or not isinstance(items, Iterable):
        raise InputError(f"Expected a sequence of words or synsets, not {items!r}.")
    numbers: dict[Any, int] = defaultdict(count().__next__)
    listed = cells_of(items)
    try:
        order = np.fromiter(map(numbers.__getitem__, listed), np.int32)
    except TypeError:
        raise InputError("Each item must be a word, a synset or a synset's index.") from None
    return list(numbers), order


def label(item: Item) -> str:
    return str(item[0] if isinstance(item, tuple) else item)
