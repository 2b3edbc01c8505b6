"""Closed sets of a table whose rows are bit masks: the lower levels of the search in `sparse`.

Rows that agree on the candidates are merged, as in LCM 2. The merged row keeps only the excluded
attributes that both had, because one of those matters only while every row has it.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from polyseme.kernels import kernel

MAX_CANDIDATES = 62
"""The candidates are the low bits of a row's first word, clear of the sign."""

_SCATTER = 0x2545F4914F6CDD1D


@kernel
def arena_size(rows: int, candidates: int) -> int:
    """The rows that a search can hold at once. Each level has one candidate fewer."""
    size = rows + 1
    for left in range(candidates):
        size += min(rows, 1 << left)
    return size


@kernel
def mine_masks(
    bits: np.ndarray,
    rows: int,
    names: np.ndarray,
    candidates: int,
    min_support: int,
    tree: list[np.int32],
    gains: list[np.int32],
    room: int,
    found: np.ndarray,
) -> None:
    """Append what lies below the last concept of `tree`, or stop at `room` concepts, or on `found`.

    `bits[word, row]` holds that concept's rows, with `arena_size` places for those below it.
    """
    masks = bits[0]
    weights = np.empty(len(masks), np.int64)
    weights[:rows] = 1
    picked = np.empty(rows + 1, np.int64)
    slots = np.empty(4 * rows, np.int64)
    stack = np.empty((candidates + 1, 6), np.int64)
    depth, concept, start, end = 0, len(tree) // 3 - 1, 0, rows
    pending, frequent, intent = (1 << candidates) - 1, 0, 0
    while len(tree) < 3 * room and found[-1] >= 0:
        if not pending:
            if not depth:
                return
            depth -= 1
            concept, start, end = stack[depth, 0], stack[depth, 1], stack[depth, 2]
            pending, frequent, intent = stack[depth, 3], stack[depth, 4], stack[depth, 5]
            continue
        place = trailing_zeros(pending)
        bit = 1 << place
        pending ^= bit
        support, closure = 0, -1
        for row in range(np.uint64(start), np.uint64(end)):  # Unsigned, so that it vectorises.
            has = -(masks[row] >> place & 1)
            support += weights[row] & has
            closure &= masks[row] | ~has
        if support < min_support:
            continue
        below = frequent & ~closure
        frequent |= bit
        gained = closure & ~intent
        if gained & ~frequent:
            continue

        count = 0
        if below or len(bits) > 1:
            for at in range(start, end):
                picked[count] = at
                count += masks[at] >> place & 1
        shared = 0
        for word in range(1, len(bits)):
            shared = -1
            for at in range(count):
                shared &= bits[word, picked[at]]
            if shared:
                break
        if shared:
            continue

        gains.append(names[place])
        rest = gained ^ bit
        while rest:
            gains.append(names[trailing_zeros(rest)])
            rest &= rest - 1
        tree.append(np.int32(concept))
        tree.append(np.int32(support))
        tree.append(np.int32(len(gains)))
        if below:
            stack[depth, 0], stack[depth, 1], stack[depth, 2] = concept, start, end
            stack[depth, 3], stack[depth, 4], stack[depth, 5] = pending, frequent, intent
            depth, concept = depth + 1, len(tree) // 3 - 1
            start, end = end, _merge(bits, weights, picked, count, below, slots, end)
            pending, frequent, intent = below, 0, closure


@kernel
def _merge(
    bits: np.ndarray,
    weights: np.ndarray,
    picked: np.ndarray,
    count: int,
    candidates: int,
    slots: np.ndarray,
    end: int,
) -> int:
    """Copy the picked rows to `end`, one for each set of candidates. Gives the new end."""
    size = 2
    while size < 2 * count:
        size *= 2
    for slot in range(size):
        slots[slot] = -1
    shift = 64 - trailing_zeros(size)
    for at in range(count):
        row = picked[at]
        key = bits[0, row] & candidates
        if not key:
            continue
        slot = key * _SCATTER >> shift & size - 1
        while slots[slot] >= 0 and bits[0, slots[slot]] & candidates != key:
            slot = slot + 1 & size - 1
        twin = slots[slot]
        if twin < 0:
            slots[slot] = end
            weights[end] = weights[row]
            for word in range(len(bits)):
                bits[word, end] = bits[word, row]
            end += 1
        else:
            weights[twin] += weights[row]
            for word in range(len(bits)):
                bits[word, twin] &= bits[word, row]
    return end
