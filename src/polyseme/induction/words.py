"""The words of many short texts as flat arrays: English with word classes, others without."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from polyseme.arrays import Ragged
from polyseme.induction.target import Target
from polyseme.induction.usage import Usage
from polyseme.kernels import kernel
from polyseme.text.characters import CASE, PUNCTUATION
from polyseme.text.languages import Language
from polyseme.text.pos import ADJ, NOUN, PERSON, PROPN

_TEXTS_A_BATCH = 128


class Words(NamedTuple):
    """All but the last two have a value for each word. Punctuation is left out."""

    owners: np.ndarray
    """The number of its text."""
    starts: np.ndarray
    ends: np.ndarray
    is_joined: np.ndarray
    """No punctuation parts it from the word before."""
    is_nominal: np.ndarray
    """It can end a noun phrase or a name."""
    is_modifier: np.ndarray
    """It can stand earlier in one."""
    forms: np.ndarray
    """A place in `spellings`."""
    spellings: list[str]
    usage: Usage


def read_words(texts: Sequence[str], target: Target, *, with_syntax: bool) -> Words:
    """Syntax takes most of the time. Without it, any word may be part of a noun phrase."""
    if target.language.code != "en":
        return _general(texts, target.language)
    return _english(texts, target, with_syntax)


def _english(texts: Sequence[str], target: Target, with_syntax: bool) -> Words:
    batches = [
        _english_columns(texts[first : first + _TEXTS_A_BATCH], first, target, with_syntax)
        for first in range(0, len(texts), _TEXTS_A_BATCH)
    ]
    columns = map(np.concatenate, zip(*batches, strict=True))
    owners, starts, ends, is_joined, classes, keys, *usage = columns
    distinct, forms = np.unique(keys, return_inverse=True)
    samples = np.full(len(distinct), len(forms))
    np.minimum.at(samples, forms, np.arange(len(forms)))
    places = zip(*(column[samples].tolist() for column in (owners, starts, ends)), strict=True)
    spellings = [texts[owner][start:end].lower() for owner, start, end in places]
    is_nominal = (classes == NOUN) | (classes == PROPN) | (classes == PERSON)
    is_joined &= np.diff(owners, prepend=-1) == 0
    marks = is_joined, is_nominal, is_nominal | (classes == ADJ)
    return Words(owners, starts, ends, *marks, forms, spellings, Usage(*usage))


def _english_columns(
    texts: Sequence[str], first: int, target: Target, with_syntax: bool
) -> list[np.ndarray]:
    doc = target.language.read(texts)
    tokens = doc.tokens
    if with_syntax:
        classes, usage = doc.pos, Usage.read(doc, target)
    else:
        usage = Usage.unknown(len(texts))
        classes = np.full(len(tokens.starts), NOUN)
    owners = first + Ragged(tokens.text_starts, classes).owners()
    is_word = tokens.shapes & CASE != PUNCTUATION
    is_joined = np.roll(is_word | (tokens.key_starts == tokens.key_ends), 1)
    keys = _hashes(tokens.keys, tokens.key_starts, tokens.key_ends)
    columns = owners, tokens.starts, tokens.ends, is_joined, classes, keys
    return [*(column[is_word] for column in columns), *usage]


def _general(texts: Sequence[str], language: Language) -> Words:
    numbers: dict[str, int] = defaultdict(count().__next__)
    cells: list[int] = []
    for owner, text in enumerate(texts):
        last = -2
        for start, end in language.spans(text):
            is_joined = start == last or (start == last + 1 and text[last] in " -")
            cells += owner, start, end, is_joined, numbers[text[start:end]]
            last = end
    owners, starts, ends, joins, forms = np.array(cells, np.int32).reshape(-1, 5).T
    every = np.ones(len(forms), bool)
    return Words(
        owners,
        starts,
        ends,
        joins > 0,
        every,
        every,
        forms,
        list(numbers),
        Usage.unknown(len(texts)),
    )


@kernel
def _hashes(keys: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """FNV-1a. With 64 bits, two spellings of one collection do not collide."""
    hashes = np.full(len(starts), 0xCBF29CE484222325, np.uint64)
    for token in range(len(starts)):
        for place in range(starts[token], ends[token]):
            hashes[token] = (hashes[token] ^ keys[place]) * np.uint64(0x100000001B3)
    return hashes
