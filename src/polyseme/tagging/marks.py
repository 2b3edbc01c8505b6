"""Spans that the caller has marked: sharing them out among passages, and joining phrases."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from polyseme.lexicon import Lexicon, Sense
from polyseme.tagging.candidates import Candidates, Mark
from polyseme.tagging.passages import Passage, passages
from polyseme.text.pos import NOUN, PROPN, VERB, word_class

_HEADS: dict[int | None, set[int | None]] = {NOUN: {NOUN, PROPN, None}, VERB: {VERB, None}}
"""A phrase of such a class needs one such token. An adverb such as "at last" has no adverb."""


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
        Mark(number, start - offset, end - offset, lemma, kind)
        for number, (offset, _, _, marks) in enumerate(batch)
        for _, start, end, lemma, kind in marks
    ]


def joined(marks: list[Mark], found: Candidates, lexicon: Lexicon) -> list[Mark]:
    """One mark for each phrase that was found, if it is several whole marks of fitting classes."""
    doc, kept, done = found.doc, [], 0
    for word in (found.firsts < found.lasts).nonzero()[0].tolist():
        first, last = found.firsts[word], found.lasts[word]
        text = int(doc.text_starts.searchsorted(first, "right")) - 1
        start, end = doc.starts.item(first), doc.ends.item(last)
        low, high = bisect_left(marks, (text, start)), bisect_left(marks, (text, end))
        inside = marks[low:high]
        if len(inside) < 2 or (inside[0].start, inside[-1].end) != (start, end):
            continue
        sense = Sense(lexicon, found.senses.item(found.bounds[word]))
        heads = _HEADS.get(kind := word_class(sense.synset.pos))
        if not heads or any(mark.word_class in heads for mark in inside):
            kept += [*marks[done:low], Mark(text, start, end, sense.lemma, kind)]
            done = high
    return kept + marks[done:]
