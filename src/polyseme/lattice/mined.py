"""What mining a context gives, from whichever side of the context is quicker."""

from math import comb

import numpy as np

from polyseme.arrays import Ragged, starts_of
from polyseme.errors import LimitError
from polyseme.lattice.context import Context
from polyseme.lattice.deriving import columns_of, extents_of, intent_sizes, intents_of
from polyseme.lattice.edges import edges_of
from polyseme.lattice.mining import Tree, mine

MAX_CELLS = 250_000_000
"""The most numbers that `intents` or `extents` will hold: a gigabyte."""

_WIDE = 4
_FEWEST_CROSSES_TO_TURN = 2000
_MOST_SUPPORT_TO_TURN = 8


class Mined:
    def __init__(self, context: Context, tree: Tree) -> None:
        self._context, self._tree, self.supports = context, tree, tree.supports

    def intents(self) -> Ragged:
        return intents_of(self._tree, _checked(intent_sizes(self._tree)))

    def extents(self) -> Ragged:
        columns = columns_of(self._context.columns, len(self._context.objects))
        return extents_of(self._tree, columns, 0, len(_checked(self._tree.supports)))

    def edges(self, jobs: int | None) -> np.ndarray:
        return edges_of(self._tree, self._context.rows, self._context.columns, jobs)


class Turned(Mined):
    """From the context with objects and attributes swapped, and each numbered from the end.

    Its lattice is ours upside down, so everything is read backwards.
    """

    def __init__(self, turned: Context, tree: Tree, min_support: int) -> None:
        super().__init__(turned, tree)
        supports = intent_sizes(tree)[::-1]
        self._is_kept = supports >= min_support
        self.supports = supports[self._is_kept]

    def intents(self) -> Ragged:
        return self._backwards(super().extents(), len(self._context.objects))

    def extents(self) -> Ragged:
        return self._backwards(super().intents(), len(self._context.attributes))

    def edges(self, jobs: int | None) -> np.ndarray:
        edges = len(self._tree.parents) - 1 - super().edges(jobs)[::-1, ::-1]
        numbers = np.cumsum(self._is_kept, dtype=np.int32) - 1
        return numbers[edges[self._is_kept[edges[:, 1]]]]

    def _backwards(self, sets: Ragged, width: int) -> Ragged:
        lengths = sets.lengths()[::-1]
        values = sets.values[::-1][np.repeat(self._is_kept, lengths)]
        return Ragged(starts_of(lengths[self._is_kept]).astype(np.int64), width - 1 - values)


def mined(context: Context, min_support: int, limit: int, jobs: int | None) -> Mined:
    height, width, crosses = len(context.objects), len(context.attributes), context.crosses
    # A concept costs time in proportion to the rows' length, so a wide context is turned. No
    # support prunes it then, so there must be few concepts with less.
    if (
        len(crosses.values) > _FEWEST_CROSSES_TO_TURN
        and min_support <= _MOST_SUPPORT_TO_TURN
        and width > _WIDE * height
        and np.count_nonzero(np.bincount(crosses.values) >= min_support) > _WIDE * height
        and (rare := sum(comb(height, size) for size in range(min_support))) <= limit // 4 + 1
    ):
        rows = Ragged.grouped(width - 1 - crosses.values, height - 1 - crosses.owners(), width)
        turned = Context(rows, range(width), range(height))
        tree = mine(turned, 0, limit + rare, jobs)
        found: Mined | None = tree and Turned(turned, tree, min_support)
    else:
        tree = mine(context, min_support, limit, jobs)
        found = tree and Mined(context, tree)
    if found and len(found.supports) <= limit:
        return found
    supports = np.bincount(crosses.values, minlength=1)
    usual = supports[supports > min_support].mean() if supports.max() > min_support else 0
    higher = max(int(usual + min_support) // 2, min_support + 1)
    raise LimitError(
        f"The lattice is past the limit of {limit:,} concepts. Keep only the common ones "
        f"with a higher --min-support, such as {higher}, or raise --max-concepts."
    )


def _checked(sizes: np.ndarray) -> np.ndarray:
    if (total := int(sizes.sum(dtype=np.int64))) > MAX_CELLS:
        raise LimitError(
            f"The concepts hold {total:,} names, past the limit of {MAX_CELLS:,}. Keep fewer "
            "with a higher --min-support."
        )
    return sizes
