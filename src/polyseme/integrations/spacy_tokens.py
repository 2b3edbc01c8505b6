"""Tagging spaCy's own tokens, with its own parts of speech."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from spacy.tokens import Doc

from polyseme.lexicon import Lexicon, wordnet
from polyseme.parallel import Executor
from polyseme.tagging import Tagger
from polyseme.tagging.candidates import Mark
from polyseme.tagging.english.names import ENTITY_SORTS
from polyseme.text.pos import FUNCTION_CLASSES, NOUN, PROPN, pos_of_tag

_knows = lru_cache(1 << 16)(Lexicon.__contains__)


def senses_of(
    docs: Sequence[Doc], tagger: Tagger, phrases: bool
) -> Iterator[list[tuple[int, int, float, int, int]]]:
    """For each `Doc`, the place, sense and confidence of each token that has a sense.

    Then come the token's length, and the length from its start to the end of its phrase.
    """
    marked = [_marked(doc, tagger) for doc in docs]
    given = marked
    if tagger.lexicon.includes(wordnet()):
        given = [
            (text, _with_entities(doc, marks, phrases))
            for doc, (text, marks) in zip(docs, marked, strict=True)
        ]
    tagged = tagger.pipe_marks(given, phrases=phrases, executor=Executor(1))
    for (_, marks), words in zip(marked, tagged, strict=True):
        starts = [mark.start for mark in marks]
        columns = (c.tolist() for c in (words.starts, words.ends, words.senses, words.confidences))
        yield [
            (number, sense, confidence, marks[number].end - starts[number], end - starts[number])
            for start, end, sense, confidence in zip(*columns, strict=True)
            for number in range(bisect_left(starts, start), bisect_left(starts, end))
        ]


def _marked(doc: Doc, tagger: Tagger) -> tuple[str, list[Mark]]:
    """The text, and a mark for each token."""
    text, names, marks = doc.text, doc.vocab.strings, []
    # The fine tags that the tagger knows are those of a language that it can tag itself.
    tags = "TAG" if tagger.language.has_pos and not doc.has_annotation("POS") else "POS"
    rows: np.ndarray = doc.to_array(["IDX", "LENGTH", tags, "LEMMA"]).reshape(-1, 4)
    for start, length, tag, lemma in rows.tolist():
        pos, end = pos_of_tag(names[tag]), start + length
        # spaCy's lemma is a last resort: with it, "glasses" could never be spectacles.
        is_needed = (
            lemma and pos not in FUNCTION_CLASSES and not _knows(tagger.lexicon, text[start:end])
        )
        marks.append(Mark(0, start, end, names[lemma] if is_needed else None, pos, False))
    return text, marks


def _with_entities(doc: Doc, marks: list[Mark], phrases: bool) -> list[Mark]:
    """One mark for each name, less its article and possessive. Its parts get no sense."""
    kept, done = [], 0
    for entity in doc.ents:
        first, after = entity.start, entity.end
        first += len(entity) > 1 and entity[0].lower_ == "the"
        after -= after - first > 1 and entity[-1].lower_ in ("'s", "’s", "'", "’")
        # An entity that has no noun is an adjective, as in "French wine", or a mistake.
        is_noun = any(mark.pos in (None, NOUN, PROPN) for mark in marks[first:after])
        if entity.label_ in ENTITY_SORTS and is_noun:
            whole = Mark(
                0, marks[first].start, marks[after - 1].end, None, PROPN, False, entity.label_
            )
            kept += [*marks[done:first], *[whole] * (phrases or after - first == 1)]
            done = after
    return kept + marks[done:]
