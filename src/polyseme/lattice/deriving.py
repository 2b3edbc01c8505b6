"""Intents and extents, from the tree that mining leaves."""

from typing import NamedTuple

import numpy as np

from polyseme.arrays import Ragged, starts_of
from polyseme.kernels import kernel
from polyseme.lattice.mining import Tree
from polyseme.lattice.sparse import sort

# A column gets a bitmap if that takes no more bits than this for each of its crosses.
_BITS_PER_CROSS = 256
_CONCEPTS_A_CALL = 1 << 14
"""Ctrl-C is heard between calls."""


class Columns(NamedTuple):
    """Each attribute's objects as a list, and for the common attributes also as a bitmap."""

    starts: np.ndarray
    rows: np.ndarray
    bitmap_numbers: np.ndarray
    """-1 for an attribute that has none."""
    bitmaps: np.ndarray


def columns_of(columns: Ragged, height: int) -> Columns:
    common = np.flatnonzero(columns.lengths() * _BITS_PER_CROSS >= height)
    numbers = np.full(len(columns.starts) - 1, -1)
    numbers[common] = np.arange(len(common))
    bitmaps, crosses = np.zeros((len(common), height // 8 + 1), np.uint8), columns.take(common)
    bits = (1 << (crosses.values & 7)).astype(np.uint8)
    np.add.at(bitmaps, (crosses.owners(), crosses.values >> 3), bits)
    return Columns(*columns, numbers, bitmaps)


def intents_of(tree: Tree, sizes: np.ndarray) -> Ragged:
    starts = starts_of(sizes).astype(np.int64)
    values = np.empty(starts[-1], np.int32)
    for first in range(0, len(sizes), _CONCEPTS_A_CALL):
        _fill_intents(tree, starts, values, first, min(first + _CONCEPTS_A_CALL, len(sizes)))
    return Ragged(starts, values)


def extents_of(tree: Tree, columns: Columns, first: int, last: int) -> Ragged:
    starts = starts_of(tree.supports[first:last]).astype(np.int64)
    values = np.empty(starts[-1] + 1, np.int32)  # Filtering writes one past what it keeps.
    _fill_extents(tree, columns, first, starts, values)
    return Ragged(starts, values[:-1])


@kernel
def intent_sizes(tree: Tree) -> np.ndarray:
    sizes = np.empty(len(tree.parents), np.int32)
    for concept, parent in enumerate(tree.parents):
        gained = tree.gain_starts[concept + 1] - tree.gain_starts[concept]
        sizes[concept] = gained + (sizes[parent] if concept else 0)
    return sizes


@kernel
def _fill_intents(
    tree: Tree, starts: np.ndarray, values: np.ndarray, first: int, last: int
) -> None:
    for concept in range(first, last):
        parent, end = tree.parents[concept], starts[concept]
        if concept:
            for at in range(starts[parent], starts[parent + 1]):
                values[end] = values[at]
                end += 1
        for at in range(tree.gain_starts[concept], tree.gain_starts[concept + 1]):
            values[end] = tree.gains[at]
            end += 1
        sort(values, starts[concept], end)


@kernel
def _fill_extents(
    tree: Tree, columns: Columns, first: int, starts: np.ndarray, values: np.ndarray
) -> None:
    """An extent is what its parent's shares with the column of its first gain."""
    parents, supports, gain_starts, gains = tree
    column_starts, column_rows, bitmap_numbers, bitmaps = columns
    scratch = np.empty(supports[0] if len(supports) else 0, np.int32)
    for number in range(len(starts) - 1):
        concept, end = first + number, starts[number]
        if concept == 0 or supports[concept] == 0:
            for row in range(supports[concept]):
                values[row] = row
            continue
        added, parent = gains[gain_starts[concept]], parents[concept]
        bitmap = bitmap_numbers[added]
        if parent >= max(first, 1) and bitmap >= 0:
            for at in range(
                np.uint64(starts[parent - first]), np.uint64(starts[parent - first + 1])
            ):
                values[np.uint64(end)] = values[at]
                end += bitmaps[bitmap, np.uint32(values[at]) >> 3] >> (values[at] & 7) & 1
            continue
        extent = column_rows[column_starts[added] : column_starts[added + 1]]
        while len(extent) > supports[concept]:
            if parent >= first:
                other = values[starts[parent - first] : starts[parent - first + 1]]
            else:  # It is not in this run, so its own columns stand in for it.
                added = gains[gain_starts[parent]]
                other = column_rows[column_starts[added] : column_starts[added + 1]]
            extent, parent = scratch[: _intersect(extent, other, scratch)], parents[parent]
        for at, row in enumerate(extent):
            values[end + at] = row


@kernel
def _intersect(few: np.ndarray, many: np.ndarray, out: np.ndarray) -> int:
    """Write what two sorted arrays share to `out`, which may be one of them. Gives the count."""
    if len(few) > len(many):
        few, many = many, few
    size = low = 0
    for value in few:
        step = 1
        while low + step < len(many) and many[low + step] <= value:
            low += step
            step *= 2
        while step > 1:
            step //= 2
            if low + step < len(many) and many[low + step] <= value:
                low += step
        if many[low] == value:
            out[size] = value
            size += 1
    return size
