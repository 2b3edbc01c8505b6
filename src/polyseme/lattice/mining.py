"""Finding a context's concepts on every core, as a tree from which the rest is derived."""

from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from polyseme.kernels import kernel
from polyseme.lattice.context import Context
from polyseme.lattice.sampling import is_far_past
from polyseme.lattice.sparse import Table, mine_branches, root_table
from polyseme.parallel import worker_count
from polyseme.progress import progress

# Up to this many crosses and concepts, starting threads costs more than it saves.
_SMALL = 20_000
_PARTS_PER_WORKER = 16
_SECONDS_A_LOOK = 0.25

Part = tuple[np.ndarray, np.ndarray]


class Tree(NamedTuple):
    """The concepts, the top first and each after all that are above it."""

    parents: np.ndarray
    """A concept above each one; -1 for the top."""
    supports: np.ndarray
    gain_starts: np.ndarray
    gains: np.ndarray
    """The attributes that each has and its parent lacks. The first alone decides its extent."""


def mine(context: Context, min_support: int, limit: int, jobs: int | None) -> Tree | None:
    """The concepts with at least `min_support` objects, or None once it has found over `limit`."""
    height, width, least = len(context.objects), len(context.attributes), max(min_support, 1)
    if height < min_support:
        nothing = np.zeros(0, np.int32)
        return Tree(nothing, nothing, np.zeros(1, np.int64), nothing)
    root, counts, longest = root_table(*context.crosses, width, least)
    parts = None
    if len(root.cells) < _SMALL:
        found, most = np.zeros(1, np.int64), min(limit, _SMALL)
        parts = [mine_branches(root, 0, len(root.names), least, found, 0, most)]
        if found[0] > limit:
            return None
        parts = None if found[0] > most else parts
    if not (parts := parts or _on_threads(context, root, least, limit, jobs)):
        return None
    numbers, gains = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
    sizes = np.array([len(numbers) // 3 for numbers, _ in parts])
    has_empty_bottom = min_support == 0 and height > 0 and longest < width
    return Tree(*_joined(numbers, gains, sizes, counts, height, has_empty_bottom))


def _on_threads(
    context: Context, root: Table, least: int, limit: int, jobs: int | None
) -> list[Part] | None:
    """This thread only watches, so that Ctrl-C reaches it."""
    workers = worker_count(jobs)
    shares = np.linspace(0, len(root.cells), _PARTS_PER_WORKER * workers + 1)[1:]
    cuts = [0, *np.unique(np.searchsorted(root.column_starts[:-2], shares)).tolist()]
    found = np.zeros(len(cuts), np.int64)
    with ThreadPoolExecutor(workers) as pool:
        try:
            futures = [
                pool.submit(mine_branches, root, first, last, least, found, part, limit)
                for part, (first, last) in enumerate(pairwise(cuts))
            ]
            if wait(futures, _SECONDS_A_LOOK).not_done and is_far_past(limit, context, least):
                return None
            with progress("Mining", unit=" concepts") as bar:
                while wait(futures, _SECONDS_A_LOOK).not_done:
                    bar.update(int(found.sum()) - bar.n)
            return [future.result() for future in futures] if found.sum() <= limit else None
        finally:
            found[-1] = -1


@kernel
def _joined(
    numbers: np.ndarray,
    gains: np.ndarray,
    sizes: np.ndarray,
    counts: np.ndarray,
    height: int,
    has_empty_bottom: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The parts, of these `sizes`, between the top concept and any bottom that has no object."""
    total = 1 + len(numbers) // 3 + has_empty_bottom
    parents, supports = np.zeros(total, np.int32), np.zeros(total, np.int32)
    starts, all_gains = np.zeros(total + 1, np.int64), np.empty(len(gains) + len(counts), np.int32)
    parents[0], supports[0], end = -1, height, 0
    for attribute, support in enumerate(counts):
        if support == height:
            all_gains[end] = attribute
            end += 1
    starts[1], first = end, 1
    for size in sizes:
        for concept in range(first, first + size):
            parent = numbers[3 * concept - 3]
            parents[concept] = 0 if parent < 0 else first + parent
            supports[concept] = numbers[3 * concept - 2]
            starts[concept + 1] = starts[first] + numbers[3 * concept - 1]
        first += size
    for gain in gains:
        all_gains[end] = gain
        end += 1
    for attribute, support in enumerate(counts):
        if has_empty_bottom and support < height:
            all_gains[end] = attribute
            end += 1
    starts[-1] = end
    return parents, supports, starts, all_gains[:end]
