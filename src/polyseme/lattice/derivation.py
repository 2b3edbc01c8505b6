"""Intents, extents and the covering relation, from the tree that mining leaves."""

from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from polyseme.arrays import Ragged, starts_of
from polyseme.kernels import kernel, subroutine
from polyseme.kernels.signatures import Int32s, Int64s, UInt8Rows
from polyseme.lattice.lcm import Tree, as_array, sort
from polyseme.parallel import ordered_map
from polyseme.progress import progress

# A column gets a bitmap if that takes no more bits than this for each of its crosses.
_BITS_PER_CROSS = 256
_CONCEPTS_A_CALL = 1 << 14
"""Ctrl-C is heard between calls."""
# Edges are found for runs of concepts whose objects have about this many attributes together.
_CROSSES_PER_RUN = 1 << 22


class Columns(NamedTuple):
    """Each attribute's objects as a list, and for the common attributes also as a bitmap."""

    starts: Int64s
    rows: Int32s
    bitmap_numbers: Int64s
    """-1 for an attribute that has none."""
    bitmaps: UInt8Rows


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


def edges_of(tree: Tree, rows: Ragged, columns: Ragged, jobs: int | None) -> np.ndarray:
    """Pairs of a concept and one just below it.

    Adding any one attribute to a concept gives a lower one, which is a neighbour if all that it
    gains lead to it (Lindig, Fast concept analysis, 2000). It is known by the sum of its objects'
    random keys. That is exact, since the keys are drawn until all concepts' sums differ.
    """
    supports, sizes = tree.supports, intent_sizes(tree)
    if len(supports) < 2:
        return np.zeros((0, 2), np.int32)
    lookup = columns_of(columns, int(supports[0]))
    objects_per_run = _CROSSES_PER_RUN * int(supports[0]) // (len(rows.values) + 1) + 1
    passed = np.cumsum(supports, dtype=np.int64) // objects_per_run
    runs = list(pairwise([0, *(np.flatnonzero(np.diff(passed)) + 1).tolist(), len(supports)]))
    jobs = jobs if len(runs) > 1 else 1

    def sum_keys(run: tuple[int, int]) -> np.ndarray:
        return _sums(*extents_of(tree, lookup, *run), keys)

    for seed in count():
        keys = np.random.default_rng(seed).integers(-(2**63), 2**63, supports[0])
        sums = np.concatenate(list(ordered_map(sum_keys, runs, jobs)))
        if np.diff(np.sort(sums)).all():
            break
    slots, least = _hash_table(sums), max(int(supports.min()), 1)

    def covers(run: tuple[int, int]) -> np.ndarray:
        extents, width = extents_of(tree, lookup, *run), len(columns.starts) - 1
        return _covers(*rows, *extents, run[0], width, least, keys, sums, slots, sizes)

    parts = list(progress("Finding edges", ordered_map(covers, runs, jobs), total=len(runs)))
    if supports[-1] == 0:  # No object leads to this bottom. It is below all that have nothing else.
        is_lowest = supports > 0
        for part in parts:
            is_lowest[part[:, 0]] = False
        atoms = np.flatnonzero(is_lowest)
        parts.append(np.c_[atoms, np.full_like(atoms, len(supports) - 1)].astype(np.int32))
    return np.concatenate(parts)


@kernel
def intent_sizes(tree: Tree) -> np.ndarray:
    sizes = np.empty(len(tree.parents), np.int32)
    for concept, parent in enumerate(tree.parents):
        gained = tree.gain_starts[concept + 1] - tree.gain_starts[concept]
        sizes[concept] = gained + (sizes[parent] if concept else 0)
    return sizes


@kernel
def _fill_intents(tree: Tree, starts: Int64s, values: Int32s, first: int, last: int) -> None:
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
def _fill_extents(tree: Tree, columns: Columns, first: int, starts: Int64s, values: Int32s) -> None:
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


@subroutine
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


@kernel
def _sums(starts: Int64s, objects: Int32s, keys: Int64s) -> np.ndarray:
    sums = np.empty(len(starts) - 1, np.int64)
    for number in range(len(sums)):
        total = 0
        for row in objects[starts[number] : starts[number + 1]]:
            total += keys[np.uint32(row)]
        sums[number] = total
    return sums


@kernel
def _hash_table(sums: Int64s) -> np.ndarray:
    size = 2
    while size < 2 * len(sums):
        size *= 2
    slots = np.full(size, -1, np.int32)
    for concept, key in enumerate(sums):
        slot = key & size - 1
        while slots[slot] >= 0:
            slot = slot + 1 & size - 1
        slots[slot] = concept
    return slots


@kernel
def _covers(
    starts: Int64s,
    cells: Int32s,
    extent_starts: Int64s,
    objects: Int32s,
    first: int,
    width: int,
    min_support: int,
    keys: Int64s,
    sums: Int64s,
    slots: Int32s,
    sizes: Int32s,
) -> np.ndarray:
    counts, totals = np.zeros(width, np.int32), np.zeros(width, np.int64)
    seen = np.empty(width + 1, np.int32)
    routes = np.zeros(len(sums), np.int32)
    edges = [np.int32(0) for _ in range(0)]
    for number in range(len(extent_starts) - 1):
        size = 0
        for row in objects[extent_starts[number] : extent_starts[number + 1]]:
            key = keys[row]
            for at in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                column = np.uint32(cells[at])
                if not counts[column]:
                    seen[size] = column
                    size += 1
                counts[column] += 1
                totals[column] += key
        reached = 0
        for at in range(size):
            attribute = seen[at]
            if min_support <= counts[attribute] < extent_starts[number + 1] - extent_starts[number]:
                slot = totals[attribute] & len(slots) - 1
                while sums[slots[slot]] != totals[attribute]:
                    slot = slot + 1 & len(slots) - 1
                lower = seen[reached] = slots[slot]
                reached += 1
                routes[lower] += 1
                if routes[lower] == sizes[lower] - sizes[first + number]:
                    edges.append(np.int32(first + number))
                    edges.append(lower)
            counts[attribute] = totals[attribute] = 0
        for at in range(reached):
            routes[seen[at]] = 0
    return as_array(edges).reshape(-1, 2)
