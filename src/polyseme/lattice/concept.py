"""A formal concept, with the joins, meets and neighbours that need no lattice."""

from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np

from polyseme.arrays import Ragged
from polyseme.errors import InputError

if TYPE_CHECKING:
    from polyseme.lattice.context import Context


class Concept:
    """All the objects that have some attributes, and all the attributes that they share."""

    __slots__ = ("attribute_numbers", "context", "object_numbers")

    def __init__(self, context: "Context", objects: np.ndarray, attributes: np.ndarray) -> None:
        self.context = context
        self.object_numbers = objects
        self.attribute_numbers = attributes

    @property
    def extent(self) -> list[Any]:
        return [self.context.objects[number] for number in self.object_numbers.tolist()]

    @property
    def intent(self) -> list[Any]:
        return [self.context.attributes[number] for number in self.attribute_numbers.tolist()]

    @property
    def support(self) -> int:
        return len(self.object_numbers)

    def join(self, other: "Concept") -> "Concept":
        """The lowest concept above both."""
        common = np.intersect1d(self.attribute_numbers, self._peer(other).attribute_numbers)
        return self.context.concept_of_intent(common)

    def meet(self, other: "Concept") -> "Concept":
        """The highest concept below both."""
        common = np.intersect1d(self.object_numbers, self._peer(other).object_numbers)
        return self.context.concept_of_extent(common)

    def upper_neighbours(self) -> list["Concept"]:
        context = self.context
        intents = _largest_parts(context.columns, self.attribute_numbers, len(context.objects))
        return list(map(context.concept_of_intent, intents))

    def lower_neighbours(self) -> list["Concept"]:
        context = self.context
        extents = _largest_parts(context.rows, self.object_numbers, len(context.attributes))
        return list(map(context.concept_of_extent, extents))

    __or__ = join
    __and__ = meet

    def _peer(self, other: "Concept") -> "Concept":
        if other.context is not self.context:
            raise InputError("The concepts are of different contexts, so they cannot be compared.")
        return other

    def __le__(self, other: "Concept") -> bool:
        return bool(np.isin(self.object_numbers, self._peer(other).object_numbers).all())

    def __lt__(self, other: "Concept") -> bool:
        return self <= other and self.support < other.support

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Concept)
            and other.context is self.context
            and np.array_equal(self.object_numbers, other.object_numbers)
        )

    def __hash__(self) -> int:
        return hash(tuple(self.object_numbers.tolist()))

    def __repr__(self) -> str:
        return f"Concept({self.extent}, {self.intent})"


def shared(table: Ragged, numbers: np.ndarray, width: int) -> np.ndarray:
    """The columns that all these rows have."""
    if not len(numbers):
        return np.arange(width, dtype=np.int32)
    columns, counts = np.unique(table.take(numbers).values, return_counts=True)
    return columns[counts == len(numbers)]


def _largest_parts(table: Ragged, numbers: np.ndarray, width: int) -> list[np.ndarray]:
    """The largest proper subsets of these rows that one column picks out."""
    taken = table.take(numbers)
    present, places = np.unique(taken.values, return_inverse=True)
    parts = Ragged.grouped(places, taken.owners(), len(present))
    routes = Counter(tuple(parts.row(place).tolist()) for place in range(len(present)))
    whole = routes.pop(tuple(range(len(numbers))), 0)
    if not routes:
        return [numbers[:0]] if len(numbers) and whole < width else []
    # A part is among the largest if only its own columns, and those of all the rows, have it.
    return [
        numbers[list(part)]
        for part, own in routes.items()
        if len(shared(taken, np.array(part), width)) == whole + own
    ]
