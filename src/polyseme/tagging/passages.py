"""Cutting texts of any size into passages, with their marks, and packing those into batches."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from polyseme.batching import packed
from polyseme.lexicon import Lexicon
from polyseme.lexicon.lexicon import tagged_sense
from polyseme.tagging.candidates import Candidates, Mark
from polyseme.text.pos import NOUN, PRON, PROPN, VERB, pos_of_tag

LONGEST = 24_000
"""Characters in a passage. A word's context ends with its passage."""

_MOST_TEXTS = 1000
_CUTS = (("\n\n", "\n\r\n"), (".\n", ".\r\n", ". ", "? ", "! ", "。"), ("\n",), (" ", "\t"))
_HEADS: dict[int | None, set[int | None]] = {NOUN: {NOUN, PROPN, None}, VERB: {VERB, None}}
"""A noun or verb phrase needs such a token. An adverb such as "at last" has no adverb."""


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


def marked_passages(text: str, marks: Iterable[Mark]) -> Iterator[Passage]:
    """Each passage runs on to the end of the last of its marks."""
    marks, first = list(marks), 0
    for offset, passage, is_last, _ in passages([text]):
        limit = offset + len(passage)
        inside = marks[first : bisect_left(marks, limit, key=lambda mark: mark.start)]
        first += len(inside)
        whole = text[offset : max(limit, inside[-1].end) if inside else limit]
        yield Passage(offset, whole, is_last, inside)


def marks_of(batch: list[Passage]) -> list[Mark]:
    """The marks of `marked_passages`, placed in a batch of those."""
    return [
        Mark(number, start - offset, end - offset, lemma, pos, is_target, entity)
        for number, (offset, _, _, marks) in enumerate(batch)
        for _, start, end, lemma, pos, is_target, entity in marks
    ]


def join_phrases(marks: list[Mark], found: Candidates, lexicon: Lexicon) -> list[Mark]:
    """One mark for each phrase that was found, if it is several whole marks whose tags fit it.

    A split verb takes in a pronoun. Any other object keeps its marks, and the particle loses its.
    """
    doc, kept, done, apart = found.doc, [], 0, set()
    particles = np.full_like(found.lasts, -1) if found.particles is None else found.particles
    for word in ((found.firsts < found.lasts) | (particles >= 0)).nonzero()[0].tolist():
        first, last, particle = found.firsts[word], found.lasts[word], particles[word]
        last = particle if particle == first + 2 and doc.pos[first + 1] == PRON else last
        text = int(doc.text_starts.searchsorted(first, "right")) - 1
        start, end = doc.starts.item(first), doc.ends.item(last)
        low, high = bisect_left(marks, (text, start)), bisect_left(marks, (text, end))
        inside = marks[low:high]
        if len(inside) < 1 + (first < last) or (inside[0].start, inside[-1].end) != (start, end):
            continue
        senses = found.senses[found.bounds[word] : found.bounds[word + 1]]
        is_listed = senses < len(lexicon.tables.sense_synsets)
        sense = tagged_sense(lexicon, senses.item(is_listed.argmax()), doc.texts[text][start:end])
        heads = _HEADS.get(pos := pos_of_tag(sense.synset.pos))
        if not heads or any(mark.pos in heads for mark in inside):
            kept += [*marks[done:low], Mark(text, start, end, sense.lemma, pos, is_target=False)]
            done = high
            if particle > last:
                apart.add((text, doc.starts.item(particle)))
    kept += marks[done:]
    return [mark for mark in kept if mark[:2] not in apart] if apart else kept
