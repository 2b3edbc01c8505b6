"""A base's column with a layer's rows, which replace some of its rows and add others.

A layer's own column has the replacements first, in the order of the rows that they replace.
"""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import numpy as np

from polyseme.arrays import Ragged, Strings, starts_of

NO_ROWS = np.empty(0, np.int32)


class PatchedStrings(Strings):
    """Reads through to both tables, so that nothing is copied. A searchable one only adds rows."""

    __slots__ = ("_base", "_own", "_replaced", "_shift", "_size")

    def __init__(self, base: Strings, own: Strings, replaced: np.ndarray = NO_ROWS) -> None:
        self._base, self._own, self._size = base, own, len(base)
        self._replaced = dict(zip(replaced.tolist(), range(len(replaced)), strict=True))
        self._shift = len(base) - len(replaced)

    @property
    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:  # type: ignore[override]
        """A copy, without the slots for searching."""
        base, own = (Ragged(*part.arrays[:2]) for part in (self._base, self._own))
        return *patched(base, own, np.array(list(self._replaced), np.int32)), NO_ROWS

    def find(self, string: str) -> int:
        if (number := self._base.find(string)) >= 0 or (number := self._own.find(string)) < 0:
            return number
        return number + self._shift

    def __getitem__(self, number: int) -> str:
        if number >= self._size:
            return self._own[number - self._shift]
        if number in self._replaced:
            return self._own[self._replaced[number]]
        return self._base[number]

    def __len__(self) -> int:
        return self._shift + len(self._own)

    def __iter__(self) -> Iterator[str]:
        own = iter(self._own)
        if not (new := dict(zip(self._replaced, islice(own, len(self._replaced)), strict=True))):
            return chain(self._base, own)
        return chain(map(new.get, range(self._size), self._base), own)

    def __reduce__(self) -> tuple[Any, ...]:
        return PatchedStrings, (self._base, self._own, np.array(list(self._replaced), np.int32))


def joined(*parts: np.ndarray) -> np.ndarray:
    """Read-only, as a stored array is."""
    whole = np.concatenate(parts, dtype=parts[0].dtype)
    whole.flags.writeable = False
    return whole


def patched(base: Ragged, own: Ragged, replaced: np.ndarray = NO_ROWS) -> Ragged:
    """`replaced` ascends."""
    own_lengths, count = own.lengths(), len(replaced)
    lengths = np.r_[base.lengths(), own_lengths[count:]]
    lengths[replaced] = own_lengths[:count]
    kept = zip([0, *base.starts[replaced + 1].tolist()], base.starts[replaced].data, strict=False)
    bounds, parts = own.starts[: count + 1].tolist(), list[np.ndarray]()
    for row, (start, end) in enumerate(kept):
        parts += base.values[start:end], own.values[bounds[row] : bounds[row + 1]]
    rest = base.values[base.starts[replaced[-1] + 1] if count else 0 :]
    return Ragged(joined(starts_of(lengths)), joined(*parts, rest, own.values[bounds[-1] :]))
