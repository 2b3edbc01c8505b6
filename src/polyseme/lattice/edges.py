"""The covering edges between the concepts that mining finds."""

from itertools import count, pairwise

import numpy as np

from polyseme.arrays import Ragged
from polyseme.kernels import kernel
from polyseme.lattice.deriving import columns_of, extents_of, intent_sizes
from polyseme.lattice.mining import Tree
from polyseme.lattice.sparse import as_array
from polyseme.parallel import ordered_map
from polyseme.progress import progress

# Edges are found for runs of concepts whose objects have about this many attributes together.
_CROSSES_PER_RUN = 1 << 22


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
def _sums(starts: np.ndarray, objects: np.ndarray, keys: np.ndarray) -> np.ndarray:
    sums = np.empty(len(starts) - 1, np.int64)
    for number in range(len(sums)):
        total = 0
        for row in objects[starts[number] : starts[number + 1]]:
            total += keys[np.uint32(row)]
        sums[number] = total
    return sums


@kernel
def _hash_table(sums: np.ndarray) -> np.ndarray:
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
    starts: np.ndarray,
    cells: np.ndarray,
    extent_starts: np.ndarray,
    objects: np.ndarray,
    first: int,
    width: int,
    min_support: int,
    keys: np.ndarray,
    sums: np.ndarray,
    slots: np.ndarray,
    sizes: np.ndarray,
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
