"""Texts as numbers: each token is the number of its spelling."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from polyseme.arrays import Ragged, starts_of
from polyseme.kernels import kernel
from polyseme.text.languages import Language
from polyseme.text.languages.general import LONGEST_WORD
from polyseme.text.tokens import tokenize


class Scan(NamedTuple):
    """The words and punctuation marks of some texts."""

    spellings: list[str]
    """Each once, in the order of first use."""
    tokens: np.ndarray
    text_starts: np.ndarray
    """The first token of each text, and the number of tokens."""
    starts: np.ndarray
    ends: np.ndarray
    """In code points from the start of the token's own text."""

    def owners(self) -> np.ndarray:
        """The text of each token."""
        return Ragged(self.text_starts, self.tokens).owners()


def scan(texts: Sequence[str], language: Language) -> Scan:
    if language.code == "zh":
        spans = [list(language.spans(text)) for text in texts]
        text_starts = starts_of(list(map(len, spans)))
        starts, ends = np.array(list(chain(*spans)), np.int32).reshape(-1, 2).T.copy()
    else:
        text_starts, starts, ends, *_ = tokenize(texts)
    return scan_spans(texts, text_starts, starts, ends)


def scan_spans(
    texts: Sequence[str], text_starts: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> Scan:
    """For texts whose tokens are known."""
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    offsets = np.repeat(starts_of(list(map(len, texts)))[:-1], np.diff(text_starts))
    tokens, distinct = _numbered(codes, starts + offsets, np.minimum(ends - starts, LONGEST_WORD))
    spellings = distinct.tobytes().decode("utf-32-le", "replace").split("\n")[:-1]
    return Scan(spellings, tokens, text_starts, starts, ends)


@kernel
def _numbered(
    codes: np.ndarray, starts: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each token's number, and the distinct tokens, a line each. They are told apart by hash."""
    bits = 4
    while 1 << bits < 2 * len(starts):
        bits += 1
    slots, hashes = np.zeros(1 << bits, np.int32), np.empty(len(starts) + 1, np.uint64)
    tokens, distinct = np.empty(len(starts), np.int32), np.empty(2 * len(codes), np.uint32)
    count = size = 0
    for token in range(len(starts)):
        start, end = starts[token], starts[token] + lengths[token]
        state = np.uint64(0xCBF29CE484222325)
        for place in range(start, end):
            state = (state ^ codes[place]) * np.uint64(0x100000001B3)
        slot = np.int64((state * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - bits))
        while slots[slot] and hashes[slots[slot]] != state:
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            count += 1
            slots[slot], hashes[count] = count, state
            for place in range(start, end):
                distinct[size] = codes[place]
                size += 1
            distinct[size] = 10
            size += 1
        tokens[token] = slots[slot] - 1
    return tokens, distinct[:size]
