"""Finding strings in a searchable `Strings` table from inside a kernel."""

import zlib

import numpy as np

from polyseme.kernels import inner, kernel, wide
from polyseme.kernels.signatures import Int32s, UInt8s

Table = tuple[Int32s, UInt8s, Int32s]
"""The `arrays` of a `Strings`."""

_LONGEST_PIECE = 18
_CRC_STEPS = np.array([zlib.crc32(bytes([byte]), 0xFFFFFFFF) ^ 0xFFFFFFFF for byte in range(256)])


@inner
def checksum(keys: np.ndarray, start: int, end: int) -> int:
    """`zlib.crc32(keys[start:end])`."""
    state = 0xFFFFFFFF
    for place in range(start, end):
        state = _CRC_STEPS[(state ^ keys[place]) & 0xFF] ^ (state >> 8)
    return state ^ 0xFFFFFFFF


@inner
def find(table: Table, keys: np.ndarray, start: int, end: int) -> int:
    """`Strings.find` of the UTF-8 bytes `keys[start:end]`."""
    starts, utf8, slots = table
    mask = len(slots) - 1
    slot = checksum(keys, start, end) & mask
    while slots[slot] >= 0:
        number = slots[slot]
        if starts[number + 1] - starts[number] == end - start:
            place, shift = start, starts[number] - start
            while place < end and keys[place] == utf8[place + shift]:
                place += 1
            if place == end:
                return int(number)
        slot = (slot + 1) & mask
    return -1


@kernel
def find_all(table: Table, keys: UInt8s, starts: Int32s, ends: Int32s) -> np.ndarray:
    numbers = np.empty(len(starts), np.int32)
    for place in range(len(starts)):
        numbers[place] = find(table, keys, starts[place], ends[place])
    return numbers


@inner
def longest_prefix(table: Table, keys: np.ndarray, start: int, end: int) -> tuple[int, int]:
    """The number of the longest string that `keys[start:end]` begins with, or -1, and its end."""
    for stop in range(min(end, start + _LONGEST_PIECE), start, -1):
        number = find(table, keys, start, stop)
        if number >= 0:
            return number, stop
    return -1, wide(end)
