"""Formal contexts: which objects have which attributes."""

import os
from array import array
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, count
from typing import TYPE_CHECKING, Any

import numpy as np

from polyseme.arrays import Ragged, starts_of
from polyseme.columns import is_frame, is_missing, present, rows_of
from polyseme.errors import InputError, NotFoundError, did_you_mean
from polyseme.lattice.concept import Concept, shared
from polyseme.lattice.writing import to_cxt
from polyseme.storage import replacing

if TYPE_CHECKING:
    from polyseme.lattice.lattice import Lattice

MAX_CONCEPTS = 3_000_000
"""A lattice can be exponential in its context, so mining stops here unless told otherwise."""


class Context:
    """Objects, attributes, and which has which. A name may be both an object and an attribute."""

    def __init__(
        self, rows: Ragged, objects: Sequence[Any], attributes: Sequence[Any], name: str = ""
    ) -> None:
        """`rows` holds each object's places in `attributes`, in any order and with any repeats."""
        if len(rows.starts) - 1 != len(objects):
            raise InputError(f"There are {len(rows.starts) - 1} rows for {len(objects)} objects.")
        if len(rows.values) and not 0 <= rows.values.min() <= rows.values.max() < len(attributes):
            raise InputError(f"A row has a number outside the {len(attributes)} attributes.")
        self.crosses = Ragged(rows.starts.astype(np.int64), rows.values.astype(np.int32))
        """The rows as they were given, which is all that mining needs."""
        self.objects = objects
        self.attributes = attributes
        self.name = name

    @classmethod
    def from_rows(
        cls, rows: Iterable[Iterable[Hashable]] | Mapping[Any, Iterable[Hashable]]
    ) -> "Context":
        """From each object's attributes. A mapping names the objects; others are numbered."""
        given = rows.values() if isinstance(rows, Mapping) else rows_of(rows)
        listed = [row if type(row) is list else _listed(row) for row in given]
        starts = np.fromiter(accumulate(map(len, listed), initial=0), np.int64, len(listed) + 1)
        cells, attributes = _small_integers(listed) or _numbered(listed, starts[-1])
        objects = list(rows) if isinstance(rows, Mapping) else range(len(listed))
        if set(map(type, attributes)) - {str, int} and any(map(is_missing, attributes)):
            whole = cls.from_rows(map(present, listed))
            return cls(whole.crosses, objects, whole.attributes)
        return cls(Ragged(starts, cells), objects, attributes)

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        objects: Sequence[Any] | None = None,
        attributes: Sequence[Any] | None = None,
    ) -> "Context":
        """From a NumPy or SciPy matrix or a data frame. Zero and NaN are no cross."""
        if is_frame(matrix):
            objects = matrix.index if objects is None else objects
            attributes = matrix.columns if attributes is None else attributes
            matrix = matrix.astype(object).fillna(0).to_numpy(bool)
        matrix = matrix if hasattr(matrix, "nonzero") else np.asarray(matrix)
        if len(matrix.shape) != 2:
            raise InputError(f"A cross table has two dimensions, not {len(matrix.shape)}.")
        height, width = matrix.shape
        if attributes is not None and len(attributes) != width:
            raise InputError(f"There are {width} columns for {len(attributes)} attributes.")
        rows, columns = (abs(matrix) > 0 if matrix.dtype.kind == "f" else matrix).nonzero()
        return cls(
            _table(rows, columns, height),
            range(height) if objects is None else list(objects),
            range(width) if attributes is None else list(attributes),
        )

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], format: str | None = None, encoding: str | None = None
    ) -> "Context":
        """Read a Burmeister `cxt` file, a FIMI `dat` file or a `csv` cross table."""
        from polyseme.lattice.reading import read_context

        return read_context(path, format, encoding)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a Burmeister `.cxt` file."""
        text = to_cxt(self)
        with replacing(path) as file:
            file.write(text.encode())

    @cached_property
    def rows(self) -> Ragged:
        """Each object's attribute numbers, ascending."""
        return _table(self.crosses.owners(), self.crosses.values, len(self.objects))

    @cached_property
    def columns(self) -> Ragged:
        """Each attribute's object numbers, ascending."""
        return _table(self.crosses.values, self.crosses.owners(), len(self.attributes))

    def lattice(
        self, min_support: int = 0, *, max_concepts: int = MAX_CONCEPTS, jobs: int | None = None
    ) -> "Lattice":
        """The concepts with at least `min_support` objects. Past `max_concepts`, a `LimitError`."""
        from polyseme.lattice.lattice import Lattice

        return Lattice(self, min_support, max_concepts, jobs)

    def object_concept(self, *objects: Hashable) -> Concept:
        """The lowest concept that has these objects."""
        numbers = _numbers(objects, self._object_numbers, "object")
        return self.concept_of_intent(shared(self.rows, numbers, len(self.attributes)))

    def attribute_concept(self, *attributes: Hashable) -> Concept:
        """The highest concept that has these attributes."""
        numbers = _numbers(attributes, self._attribute_numbers, "attribute")
        return self.concept_of_extent(shared(self.columns, numbers, len(self.objects)))

    def concept_of_intent(self, attributes: np.ndarray) -> Concept:
        """The concept whose intent is this closed, ascending set of attribute numbers."""
        return Concept(self, shared(self.columns, attributes, len(self.objects)), attributes)

    def concept_of_extent(self, objects: np.ndarray) -> Concept:
        """The concept whose extent is this closed, ascending set of object numbers."""
        return Concept(self, objects, shared(self.rows, objects, len(self.attributes)))

    @cached_property
    def _object_numbers(self) -> dict[Hashable, int]:
        return dict(zip(self.objects, count()))

    @cached_property
    def _attribute_numbers(self) -> dict[Hashable, int]:
        return dict(zip(self.attributes, count()))

    def __repr__(self) -> str:
        return f"<Context: {len(self.objects):,} objects, {len(self.attributes):,} attributes>"


def _listed(row: Iterable[Hashable]) -> list[Hashable]:
    if isinstance(row, set | frozenset):  # Its own order changes from run to run.
        return sorted(row, key=str)
    if not isinstance(row, tuple) and is_missing(row):
        return []
    if isinstance(row, str) or not isinstance(row, Iterable):
        raise InputError(f"A row must be a list of attributes, not {row!r:.40}.")
    return row.tolist() if isinstance(row, np.ndarray) else list(row)


def _numbered(rows: list[list[Any]], size: int) -> tuple[np.ndarray, list[Any]]:
    """The rows' attributes as numbers, in the order in which they first come, and their names."""
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    cells = np.fromiter(map(numbers.__getitem__, chain.from_iterable(rows)), np.int32, size)
    return cells, list(numbers)


def _small_integers(rows: list[list[Any]]) -> tuple[np.ndarray, list[Any]] | None:
    """As `_numbered` but ascending, and in half the time, for the ids that transactions hold."""
    if type(next(chain.from_iterable(rows), None)) is not int:
        return None
    flat = array("i")
    try:
        deque(map(flat.fromlist, rows), maxlen=0)
    except (TypeError, OverflowError):
        return None
    cells = np.frombuffer(flat, np.int32)
    if not 0 <= cells.min() <= cells.max() < 4 * len(cells):
        return None
    is_used = np.bincount(cells) > 0
    return (np.cumsum(is_used, dtype=np.int32) - 1).take(cells), np.flatnonzero(is_used).tolist()


def _table(rows: np.ndarray, columns: np.ndarray, height: int) -> Ragged:
    """Crosses as ascending rows without repeats, in the types that the kernels are compiled for."""
    pairs = np.sort(rows.astype(np.int64) << 32 | columns)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    starts = starts_of(np.bincount(pairs >> 32, minlength=height))
    return Ragged(starts.astype(np.int64), pairs.astype(np.int32))


def _numbers(names: Sequence[Hashable], known: dict[Hashable, int], kind: str) -> np.ndarray:
    for name in names:
        if name not in known:
            hint = did_you_mean(str(name), map(str, known))
            raise NotFoundError(f"The context has no {kind} {name!r}.{hint}")
    return np.array([known[name] for name in names], np.int32)
