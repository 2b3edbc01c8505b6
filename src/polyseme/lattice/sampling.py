"""Telling from a sample that a lattice is far too large, without mining it."""

from math import comb

import numpy as np

from polyseme.lattice.concept import shared
from polyseme.lattice.context import Context

_SAMPLES = 60
_FEWEST_CLOSED = 10
_MARGIN = 10
_SIZES = 3
_LARGEST = 200


def is_far_past(limit: int, context: Context, min_support: int) -> bool:
    """Whether so many random sets of objects, or of attributes, are closed that the limit is past.

    Each closed set is a concept. With these margins, the chance of a yes for a lattice that is
    within the limit is under one in a million.
    """
    rows, columns, random = context.rows, context.columns, np.random.default_rng(0)
    for table, other, least_size, least_shared in (
        (rows, columns, min_support, 0),
        (columns, rows, 0, min_support),
    ):
        count, width = len(table.starts) - 1, len(other.starts) - 1
        sizes = range(least_size, min(count, _LARGEST))
        for size in [size for size in sizes if comb(count, size) > _MARGIN * limit][:_SIZES]:
            closed = 0
            for tried in range(_SAMPLES):
                if tried - closed > _FEWEST_CLOSED * (closed + 1):  # Too few to be worth the time.
                    break
                common = shared(table, random.choice(count, size, replace=False), width)
                closed += len(common) >= least_shared and len(shared(other, common, count)) == size
            if closed >= _FEWEST_CLOSED and closed * comb(count, size) > _MARGIN * limit * _SAMPLES:
                return True
    return False
