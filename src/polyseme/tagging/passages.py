"""Cutting texts of any size into passages, and packing those into batches that fit the cache."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from polyseme.batching import packed
from polyseme.tagging.candidates import Mark

LONGEST = 24_000
"""Characters in a passage. A word's context ends with its passage."""

_MOST_TEXTS = 1000
_CUTS = (("\n\n", "\n\r\n"), (".\n", ".\r\n", ". ", "? ", "! ", "。"), ("\n",), (" ", "\t"))


class Passage(NamedTuple):
    offset: int
    text: str
    is_last: bool
    marks: Sequence[Mark] = ()
    """Placed in the whole text."""


def passages(chunks: Iterable[str]) -> Iterator[Passage]:
    """At least one passage. Where they are cut does not depend on how the text was chunked."""
    text, offset = "", 0
    for chunk in chunks:
        text, start = text + chunk, 0
        while len(text) - start > LONGEST:
            end = _cut(text, start)
            yield Passage(offset + start, text[start:end], is_last=False)
            start = end
        text, offset = text[start:], offset + start
    yield Passage(offset, text, is_last=True)


def batches(stream: Iterable[Passage]) -> Iterator[list[Passage]]:
    return packed(stream, lambda passage: len(passage.text), LONGEST // 2, _MOST_TEXTS)


def _cut(text: str, start: int) -> int:
    """After the last paragraph in the passage's second half, or else sentence, line or word."""
    for marks in _CUTS:
        place, mark = max(
            (text.rfind(mark, start + LONGEST // 2, start + LONGEST), mark) for mark in marks
        )
        if place >= 0:
            return place + len(mark)
    return start + LONGEST
