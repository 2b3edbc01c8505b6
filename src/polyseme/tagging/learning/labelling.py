"""Making sense of a user's examples: where each one's word is, and which sense its label names."""

import warnings
from collections import defaultdict
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np

from polyseme.batching import packed
from polyseme.errors import InputError, LimitError, PolysemeWarning
from polyseme.lexicon import Lexicon, wordnet
from polyseme.lexicon.registry import lexicon_for
from polyseme.progress import progress
from polyseme.text.folding import fold
from polyseme.text.languages import Language
from polyseme.text.occurrences import Span, Target

_CHARACTERS_A_BATCH = 200_000


class Example(NamedTuple):
    """One use of a word, with its sense. It needs the word, or its span, or both."""

    text: str
    sense: str
    """A synset's name or id, a sense key, or a label of your own."""
    word: str | None = None
    start: int | None = None
    end: int | None = None
    place: str = ""
    """Where it was read, for messages."""


class Use(NamedTuple):
    text: str
    start: int
    end: int
    sense: int


_Faults = defaultdict[str, list[str]]
"""The places of the examples that are left out, by cause."""


def label(
    examples: list[Example], lexicon: Lexicon | None, language: Language, name: str
) -> tuple[Lexicon, list[Use]]:
    """Without a lexicon, the labels are WordNet's if most are, and otherwise make a glossary."""
    faults, spans = _Faults(list), _spans(examples, language)
    numbered = (e._replace(place=e.place or f"Example {n}") for n, e in enumerate(examples, 1))
    located = [
        found
        for e in progress("Reading examples", numbered, total=len(examples))
        if (found := _located(e, language, spans, faults))
    ]
    if lexicon is None and located:
        known = sum(wordnet().synset_number(example.sense) >= 0 for example in located)
        if 2 * known <= len(located):
            lexicon, located = _glossary(located, language, name)
    lexicon = lexicon_for(lexicon, language.code if located else None)
    sense_of, uses = cache(_sense), []
    for text, sense, word, start, end, place in located:
        assert word and start is not None and end is not None
        if (number := sense_of(lexicon, sense, word, text[start:end])) >= 0:
            uses.append(Use(text, start, end, number))
        else:
            faults[f"{lexicon.name} does not have that sense of the word"].append(place)
    messages = [
        f"{first}: {cause}" + (f" (and {len(others):,} more like it)." if others else ".")
        for cause, (first, *others) in faults.items()
    ]
    if not uses:
        raise InputError(" ".join(["There is no example to learn from.", *messages]))
    for message in messages:
        warnings.warn(f"Left out: {message}", PolysemeWarning, stacklevel=3)
    return lexicon, uses


def _located(
    example: Example, language: Language, spans: dict[tuple[str, str], Span], faults: _Faults
) -> Example | None:
    """The example with its word and its span, or None."""
    text, sense, word, start, end, _ = example
    if not isinstance(text, str) or not isinstance(sense, str):
        raise InputError(f"{example.place}: the text and the sense must be strings.")
    if not text or not fold(sense):
        cause = f"the {'sense' if text else 'text'} is missing"
    elif start is not None and end is not None:
        if 0 <= start < end <= len(text) and fold(written := text[start:end]):
            word = word or language.lexeme(written.strip()).lemma
            start, end = end - len(written.lstrip()), start + len(written.rstrip())
            return example._replace(word=word, start=start, end=end)
        cause = "start and end are not those of a word in the text"
    elif not word or not fold(word):
        cause = 'the word is missing: give "word", or "start" and "end"'
    elif span := spans.get((word, text)):
        return example._replace(start=span[0], end=span[1])
    else:
        cause = "the text lacks its word"
    faults[cause].append(example.place)
    return None


def _spans(examples: list[Example], language: Language) -> dict[tuple[str, str], Span]:
    """Where each word stands in each text that gives no span for it."""
    texts, spans = defaultdict(list), dict[tuple[str, str], Span]()
    for text, _, word, start, end, _ in examples:
        if word and isinstance(text, str) and (start is None or end is None):
            texts[word].append(text)
    for word, own in texts.items():
        with suppress(InputError, LimitError):  # No text holds what is no word.
            target = Target(word, language, is_certain=True)
            for doc in map(language.read, packed(own, len, _CHARACTERS_A_BATCH)):
                found = target.one_each(doc, target.find(doc))
                for number, start, end in np.transpose(found[:3]).tolist():
                    spans[word, doc.texts[number]] = start, end
    return spans


def _glossary(
    examples: list[Example], language: Language, name: str
) -> tuple[Lexicon, list[Example]]:
    """A sense for each label of each word. The examples come back labelled with their ids."""
    rows: dict[tuple[str, str], dict[str, str]] = {}
    pairs = [(fold(example.word or ""), fold(example.sense)) for example in examples]
    for pair, (_, sense, word, *_) in zip(pairs, examples, strict=True):
        # A glossary takes a bare number for no name at all.
        label = f"{word}.{sense}" if sense.isdecimal() else sense
        rows.setdefault(pair, {"word": str(word).replace("|", " "), "sense": label, "example": ""})
    lexicon = Lexicon.from_records(rows.values(), name, language.code)
    ids = dict(zip(rows, lexicon.tables.ids, strict=False))
    labelled = zip(pairs, examples, strict=True)
    return lexicon, [example._replace(sense=ids.get(pair, "")) for pair, example in labelled]


def _sense(lexicon: Lexicon, name: str, word: str, written: str) -> int:
    """The word's sense that a label names, or -1."""
    senses = [*lexicon.senses(word), *lexicon.senses(written)]
    # A glossary names a synset word.label where several words use the label.
    for synset in map(lexicon.synset_number, (name, f"{word}.{name}")):
        for sense in senses:
            if sense.synset.index == synset:
                return sense.index
    return -1
