"""The one phrase matcher: finding listed runs of tokens in a `Doc`, however they are inflected."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from polyseme.arrays import Ragged, Strings
from polyseme.kernels import kernel, wide
from polyseme.kernels.signatures import Int32s, UInt8s
from polyseme.progress import progress
from polyseme.text.characters import AFTER_HEADING, OPENS_SENTENCE
from polyseme.text.doc import Doc
from polyseme.text.keys import Table, find
from polyseme.text.language import Language

_PHRASES_A_BATCH = 5000

Key = Callable[[str], str] | None


class Matches(NamedTuple):
    """Ordered by first token, and then by last."""

    firsts: Int32s
    lasts: Int32s
    values: Int32s

    def longest(self) -> "Matches":
        """From left to right, the longest that do not overlap."""
        kept = _longest(*(np.ascontiguousarray(ends, np.int32) for ends in self[:2]))
        return Matches._make(column[kept] for column in self)


class PhraseMatcher(NamedTuple):
    language: Language
    keys: Strings
    """Of each phrase, and of each run of tokens that begins one."""
    values: np.ndarray
    """For each key, its phrase's value, or -1 for a mere beginning."""
    key: Key = None
    """What a token must share with a phrase's, if not the language's own key. "" is passed over."""

    @classmethod
    def of(
        cls, language: Language, phrases: Sequence[str], values: Sequence[int], key: Key = None
    ) -> Self:
        """Of phrases that have the same key, the first counts."""
        table: dict[str, int] = {}
        for value, beginnings in zip(values, _beginnings(language, phrases, key), strict=True):
            for beginning in beginnings:
                table.setdefault(beginning, -1)
            if beginnings and table[beginnings[-1]] < 0:
                table[beginnings[-1]] = value
        found = np.fromiter(table.values(), np.int32, len(table))
        return cls(language, Strings.of(table, searchable=True), found, key)

    def __call__(self, doc: Doc, *, within_sentences: bool = True) -> Matches:
        """Every match of two tokens or more. A hyphen is as good as a space."""
        keys = _token_keys(self.language, doc, self.key)
        shapes = doc.shapes if within_sentences else np.zeros_like(doc.shapes)
        found = Matches(*_match(self.keys.arrays, self.values, shapes, *keys))
        if self.language.is_spaced or self.key:
            return found
        ids, strings = doc.spellings.ids.tolist(), doc.spellings.strings
        spans = zip(found.firsts.tolist(), found.lasts.tolist(), strict=True)
        kept = [self.language.is_phrase([strings[n] for n in ids[a : b + 1]]) for a, b in spans]
        return Matches._make(column[np.array(kept, bool)] for column in found)


def _token_keys(
    language: Language, doc: Doc, key: Key
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """UTF-8 in which each run of tokens is a key, and where each token starts and ends in it."""
    if language.lists_inflections and not key:
        return doc.tokens.keys, doc.tokens.key_starts, doc.tokens.key_ends
    space, (ids, strings) = " " * (language.is_spaced or bool(key)), doc.spellings
    keys = Strings.of(own and own + space for own in map(key or language.phrase_key, strings))
    starts, utf8 = Ragged(*keys.arrays[:2]).take(ids)
    return utf8, starts[:-1], np.maximum(starts[1:] - len(space), starts[:-1])


def _beginnings(language: Language, phrases: Sequence[str], key: Key) -> Iterator[list[str]]:
    """For each phrase, the key of its first token, of its first two, and so on."""
    if not (language.is_spaced or key):  # A text may be cut anywhere in a listed word.
        keys = (language.phrase_key(phrase).replace(" ", "") for phrase in phrases)
        yield from ([own[:end] for end in range(1, len(own) + 1)] for own in keys)
        return
    for batch in progress("Reading phrases", range(0, len(phrases), _PHRASES_A_BATCH)):
        doc = language.read(phrases[batch : batch + _PHRASES_A_BATCH])
        utf8, *spans = _token_keys(language, doc, key)
        whole, bounds = utf8.tobytes(), doc.text_starts.tolist()
        starts, ends = (column.tolist() for column in spans)
        for first, after in pairwise(bounds):
            kept = (token for token in range(first, after) if starts[token] < ends[token])
            yield [whole[starts[first] : ends[token]].decode() for token in kept]


@kernel
def _match(
    table: Table,
    values: Int32s,
    shapes: UInt8s,
    keys: UInt8s,
    starts: Int32s,
    ends: Int32s,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    matches = [(0, 0, 0) for _ in range(0)]
    for first in range(len(shapes)):
        if starts[first] == ends[first] or find(table, keys, starts[first], ends[first]) < 0:
            continue
        for last in range(first + 1, len(shapes)):
            if shapes[last] & (OPENS_SENTENCE | AFTER_HEADING) == OPENS_SENTENCE:
                break
            if starts[last] < ends[last]:
                row = find(table, keys, starts[first], ends[last])
                if row < 0:
                    break
                if values[row] >= 0:
                    matches.append((first, last, wide(values[row])))
    columns = np.empty((3, len(matches)), np.int32)
    for number, match in enumerate(matches):
        columns[0, number], columns[1, number], columns[2, number] = match
    return columns[0], columns[1], columns[2]


@kernel
def _longest(firsts: Int32s, lasts: Int32s) -> np.ndarray:
    is_kept, free = np.zeros(len(firsts), np.bool_), 0
    for match, first in enumerate(firsts):
        if first >= free and (match + 1 == len(firsts) or firsts[match + 1] > first):
            is_kept[match], free = True, lasts[match] + 1
    return is_kept
