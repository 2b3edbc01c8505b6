"""Preparing text for a BERT-style encoder: word pieces, in windows that it can take whole."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polyseme.arrays import Ragged
from polyseme.kernels import kernel, wide
from polyseme.text.keys import Table, longest_prefix
from polyseme.text.tokens import Tokens

PADDING, UNKNOWN, OPEN, CLOSE, HYPHEN = range(5)
"""The first rows of the table of whole pieces. The rows of continuing pieces follow that table."""

_PIECES_A_TOKEN = 5
_STRIDE, _MARGIN = 48, 20
"""A long sentence is read 48 tokens at a time, with 20 more in view on each side."""


class Windows(NamedTuple):
    pieces: np.ndarray
    """A padded row for each window."""
    targets: np.ndarray
    rows: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    """The targets that these windows hold, and where each one's pieces are."""


@kernel
def split_tokens(tokens: Tokens, whole: Table, continuing: Table) -> tuple[np.ndarray, np.ndarray]:
    """The two arrays of a `Ragged` with each token's pieces."""
    starts = np.zeros(len(tokens.starts) + 1, np.int32)
    pieces, count = np.empty(_PIECES_A_TOKEN * len(tokens.starts), np.int32), 0
    for token in range(len(tokens.starts)):
        start, end, continues = wide(tokens.key_starts[token]), tokens.key_ends[token], False
        if start == end:
            pieces[count] = HYPHEN
            count += 1
        while start < end and count - starts[token] < _PIECES_A_TOKEN:
            row, stop = longest_prefix(continuing if continues else whole, tokens.keys, start, end)
            if row < 0 and continues:  # Punctuation inside a token starts a new word.
                continues = False
                continue
            pieces[count] = UNKNOWN if row < 0 else row + continues * (len(whole[0]) - 1)
            count += 1
            start, continues = end if row < 0 else stop, tokens.keys[stop - 1] >= ord("0")
        starts[token + 1] = count
    return starts, pieces[:count]


def windows(
    pieces: Ragged,
    firsts: np.ndarray,
    lasts: np.ndarray,
    openings: np.ndarray,
    closings: np.ndarray,
    budget: int,
) -> Iterator[Windows]:
    """The targets' sentences, in batches of about `budget` pieces and of about one length."""
    is_long = closings - openings > _STRIDE + 2 * _MARGIN
    block = openings + (firsts - openings) // _STRIDE * _STRIDE
    starts = pieces.starts[np.where(is_long, np.maximum(openings, block - _MARGIN), openings)]
    ends = pieces.starts[
        np.where(is_long, np.minimum(closings, block + _STRIDE + _MARGIN), closings)
    ]
    keys, owners = np.unique((ends - starts).astype(np.int64) << 32 | starts, return_inverse=True)
    lengths, origins = keys >> 32, keys & 0xFFFFFFFF
    held = Ragged.grouped(owners, np.arange(len(owners)), len(keys))
    breaks = np.flatnonzero(np.diff(np.cumsum(lengths + 2) // budget)) + 1
    for batch in np.split(np.arange(len(keys)), breaks) if len(keys) else ():
        places = np.arange(-1, lengths[batch[-1]] + 1)
        rows = pieces.values.take(origins[batch, None] + places, mode="clip")
        rows[places > lengths[batch, None]] = PADDING
        rows[places == lengths[batch, None]], rows[:, 0] = CLOSE, OPEN
        inside = held.take(batch)
        targets = inside.values
        shift = 1 - starts[targets]
        first_pieces = pieces.starts[firsts[targets]] + shift
        last_pieces = np.minimum(pieces.starts[lasts[targets] + 1], ends[targets]) + shift
        yield Windows(rows, targets, inside.owners(), first_pieces, last_pieces)
