"""Closed sets of a table whose rows are lists, after Uno, Kiyomi and Arimura's LCM (2004).

A concept's table holds its objects, with the attributes that enough of them have. The candidates
come first, commonest first. Adding one gives a child, whose candidates are the earlier ones. The
later ones are excluded: a set that gains one by closure belongs to another branch. So each closed
set is found once, and after all its subsets. A table moves to `dense` as soon as it fits.
"""

from typing import NamedTuple

import numpy as np

from polyseme.kernels import kernel, wide
from polyseme.lattice.dense import MAX_CANDIDATES, arena_size, mine_masks

_GAINS_PER_CONCEPT = 20


class Table(NamedTuple):
    """Places are unsigned, which spares each look-up Numba's test for a negative index."""

    starts: np.ndarray
    cells: np.ndarray
    column_starts: np.ndarray
    column_rows: np.ndarray
    """The rows of each candidate."""
    names: np.ndarray
    """Each attribute's number in the context."""
    signatures: np.ndarray
    """Each attribute's rows as bits, if there are at most 64."""


@kernel
def project(
    starts: np.ndarray,
    cells: np.ndarray,
    rows: np.ndarray,
    places: np.ndarray,
    names: np.ndarray,
    candidates: int,
    size: int,
) -> Table:
    """The table of these rows, with each attribute moved to its place, or dropped for -1."""
    new_starts = np.zeros(len(rows) + 1, np.uint32)
    new_cells = np.empty(size + 1, np.uint32)
    column_starts = np.zeros(candidates + 2, np.uint32)
    end = 0
    for number, row in enumerate(rows):
        for at in range(starts[row], starts[row + 1]):
            place = places[cells[at]]
            new_cells[np.uint32(end)] = place
            end += place >= 0
        new_starts[number + 1] = end
    for at in range(end):
        if new_cells[at] < candidates:
            column_starts[new_cells[at] + 2] += 1
    for column in range(candidates):
        column_starts[column + 2] += column_starts[column + 1]
    column_rows = np.empty(column_starts[-1], np.uint32)
    signatures = np.zeros(len(names) if len(rows) <= 64 else 0, np.int64)
    for number in range(len(rows)):
        for at in range(new_starts[number], new_starts[number + 1]):
            column = new_cells[at]
            if column < candidates:
                column_rows[column_starts[column + 1]] = number
                column_starts[column + 1] += 1
            if len(signatures):
                signatures[column] |= 1 << number
    return Table(new_starts, new_cells, column_starts, column_rows, names, signatures)


@kernel
def root_table(
    starts: np.ndarray, cells: np.ndarray, width: int, min_support: int
) -> tuple[Table, np.ndarray, int]:
    """From rows that may repeat attributes. Also gives all supports, and the longest row's size."""
    height, end, longest = len(starts) - 1, 0, 0
    counts, places = np.zeros(width, np.int32), np.full(width, -1, np.int32)
    new_starts, new_cells = np.zeros(height + 1, np.uint32), np.empty(len(cells), np.uint32)
    rows = np.empty(height, np.uint32)
    for row in range(height):
        for at in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            column = new_cells[np.uint32(end)] = np.uint32(cells[at])
            is_new = places[column] != row
            places[column] = row
            counts[column] += is_new
            end += is_new
        rows[row], new_starts[row + 1], longest = row, end, max(longest, end - new_starts[row])
    order, kept, size = np.empty(width, np.int64), 0, 0
    for attribute in range(width):
        count, places[attribute] = wide(counts[attribute]), -1
        if min_support <= count < height:
            order[kept] = height - count << 32 | attribute
            kept, size = kept + 1, size + count
    sort(order, 0, kept)
    names = np.empty(kept, np.int32)
    for place in range(kept):
        names[place] = order[place] & 0xFFFFFFFF
        places[names[place]] = place
    return project(new_starts, new_cells, rows, places, names, kept, size), counts, longest


@kernel
def mine_branches(
    root: Table, first: int, last: int, min_support: int, found: np.ndarray, part: int, limit: int
) -> tuple[np.ndarray, np.ndarray]:
    """The concepts under the root's candidates from `first` to `last`.

    Gives three numbers a concept (its parent or -1, its support, and where its gains end) and the
    gains: the attributes that its parent lacks, the added candidate first. Threads tell each other
    their counts in `found`, and all stop once the sum is past `limit`, or its last is negative.
    """
    tree = [np.int32(0) for _ in range(0)]
    gains = [np.int32(0) for _ in range(0)]
    counts = np.zeros(len(root.names), np.int32)
    places = np.empty(len(root.names), np.int32)
    seen = np.empty(len(root.names) + 1, np.uint32)
    order = np.empty(len(root.names), np.int64)
    stack = [(root, -1, first, last)]
    room = -1
    while stack:
        table, parent, first, last = stack.pop()
        starts, cells, column_starts, column_rows, own_names, signatures = table
        for added in range(first, last):
            spent = max(len(tree) // 3, len(gains) // _GAINS_PER_CONCEPT)
            if spent > found[part] + 1000 or spent > room or found[-1] < 0:
                found[part] = room = spent
                room += limit
                for count in found:
                    room -= count
                if spent > room or found[-1] < 0:
                    return as_array(tree[:0]), as_array(gains[:0])
            rows = column_rows[column_starts[added] : column_starts[added + 1]]
            if len(signatures) and _is_shadowed(starts, cells, signatures, added, rows[0]):
                continue
            size = _count(starts, cells, rows, min_support, counts, seen, places)
            is_new, candidates, kept, kept_cells = True, 0, 0, 0
            for at in range(size):
                column = seen[at]
                if counts[column] == len(rows):
                    is_new &= column <= added
                else:
                    kept, kept_cells = kept + 1, kept_cells + counts[column]
                    if column < added:
                        order[candidates] = len(rows) - counts[column] << 32 | column
                        candidates += 1
            if is_new:
                gains.append(own_names[added])
                for at in range(size):
                    if counts[seen[at]] == len(rows) and seen[at] != added:
                        gains.append(own_names[seen[at]])
                tree.append(np.int32(parent))
                tree.append(np.int32(len(rows)))
                tree.append(np.int32(len(gains)))
            if not (is_new and candidates):
                for at in range(size):
                    counts[seen[at]] = 0
                continue

            sort(order, 0, candidates)
            names = np.empty(kept, np.int32)
            for place in range(candidates):
                column = order[place] & 0xFFFFFFFF
                places[column], names[place] = place, own_names[column]
            place = candidates
            for at in range(size):
                column = seen[at]
                if column > added:
                    places[column], names[place] = place, own_names[column]
                    place += 1
                counts[column] = 0

            words = (kept + 63) // 64
            if candidates <= MAX_CANDIDATES and (words - 1) * len(rows) <= kept_cells:
                bits = np.empty((words, arena_size(len(rows), candidates)), np.int64)
                _fill_masks(bits, starts, cells, rows, places)
                mine_masks(
                    bits, len(rows), names, candidates, min_support, tree, gains, room + 1, found
                )
            else:
                child = project(starts, cells, rows, places, names, candidates, kept_cells)
                stack.append((table, parent, added + 1, last))
                stack.append((child, len(tree) // 3 - 1, 0, candidates))
                break
    found[part] = max(len(tree) // 3, len(gains) // _GAINS_PER_CONCEPT)
    return as_array(tree), as_array(gains)


@kernel
def sort(values: np.ndarray, start: int, end: int) -> None:
    """Shell's sort, in place. Numba's own takes seconds to compile and is slow on short runs."""
    gap = 1
    while 9 * gap < end - start:
        gap = 3 * gap + 1
    while gap:
        for at in range(start + gap, end):
            value, hole = values[at], at
            while hole - gap >= start and values[hole - gap] > value:
                values[hole] = values[hole - gap]
                hole -= gap
            values[hole] = value
        gap //= 3


@kernel
def _count(
    starts: np.ndarray,
    cells: np.ndarray,
    rows: np.ndarray,
    min_support: int,
    counts: np.ndarray,
    seen: np.ndarray,
    places: np.ndarray,
) -> int:
    """List in `seen` the attributes that enough of the rows have, and count them in `counts`.

    The loops have no branches, which could not be predicted. No attribute is left with a place.
    """
    size = frequent = 0
    for row in rows:
        for at in range(starts[row], starts[row + 1]):
            column = seen[np.uint32(size)] = cells[at]
            size += counts[column] == 0
            counts[column] += 1
    for at in range(size):
        column = seen[np.uint32(frequent)] = seen[at]
        is_frequent = counts[column] >= min_support
        frequent += is_frequent
        counts[column] *= is_frequent
        places[column] = -1
    return frequent


@kernel
def _is_shadowed(
    starts: np.ndarray, cells: np.ndarray, signatures: np.ndarray, added: int, row: int
) -> bool:
    """Whether an excluded attribute has every row of `added`, one of which is `row`."""
    for at in range(starts[row], starts[row + 1]):
        if (cells[at] > added) & (signatures[added] & ~signatures[cells[at]] == 0):
            return True
    return False


@kernel
def _fill_masks(
    bits: np.ndarray, starts: np.ndarray, cells: np.ndarray, rows: np.ndarray, places: np.ndarray
) -> None:
    for number, row in enumerate(rows):
        for word in range(len(bits)):
            bits[word, number] = 0
        for at in range(starts[row], starts[row + 1]):
            place = places[cells[at]]
            bits[max(place, 0) >> 6, number] |= np.int64(place >= 0) << (place & 63)


@kernel
def as_array(values: list[np.int32]) -> np.ndarray:
    array = np.empty(len(values), np.int32)
    for at, value in enumerate(values):
        array[at] = value
    return array
