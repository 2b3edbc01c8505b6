"""What a query asks for. Apart from quotation marks, nothing in its text is syntax."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from polyseme.errors import InputError, LimitError
from polyseme.search.analysis import Analyzer
from polyseme.search.senses import Reading

LONGEST_QUERY = 10_000

_QUOTED = re.compile('["“„]([^"“”„]*)["“”]|«([^«»]*)»|「([^「」]*)」')
_LOOSE_WEIGHT = 0.5


class Clue(NamedTuple):
    """One thing that a paragraph gains by: a word of the query, or a sense that it can have."""

    word: str
    term: str | None
    weight: float
    senses: dict[int, float]
    """The synsets that the word may mean here. The likeliest has 1."""


class Request(NamedTuple):
    text: str
    wording: list[str]
    """The normal forms of all its words."""
    clues: list[Clue]
    phrases: list[list[str]]
    """Normal forms, which a hit must have in this order."""
    senses: list[int]
    """A hit must have one of these synsets."""
    kinds: list[int]
    """A hit must have a synset at or below one of these."""

    @property
    def is_strict(self) -> bool:
        """Whether meeting its conditions is enough to make a paragraph a hit."""
        return bool(self.phrases or self.senses or self.kinds or not self.text.strip())


def parse(
    text: str,
    analyzer: Analyzer,
    language: str | None,
    senses: Sequence[int],
    kinds: Sequence[int],
    *,
    with_senses: bool,
) -> Request:
    if not isinstance(text, str):
        raise InputError(f"A query must be a string, not {type(text).__name__}.")
    if len(text) > LONGEST_QUERY:
        raise LimitError(f"The query has over {LONGEST_QUERY:,} characters. Shorten it.")
    text, rules = text.encode(errors="replace").decode(), analyzer.language
    quoted = (rules.split("".join(groups)) for groups in _QUOTED.findall(text))
    phrases = [[rules.form(word).normal for word in words] for words in quoted if words]
    found = analyzer.senses.read(text, language) if with_senses else []
    readings = {reading[:2]: _narrowed(reading, senses) for reading in found}
    unsought = {reading[:2] for reading in found if reading.is_false_friend or not reading.senses}

    clues = []
    for span in rules.spans(text):
        word = text[slice(*span)]
        if (terms := rules.form(word).terms) and span not in unsought:
            clues.append(Clue(word, terms[0], 1, readings.pop(span, {})))
            clues += [Clue(word, term, _LOOSE_WEIGHT, {}) for term in terms[1:]]
    # What is left is sought by sense alone: phrases, and English words in a German collection.
    clues += [Clue(text[slice(*span)], None, 1, meant) for span, meant in readings.items() if meant]
    unnamed = {sense: 1.0 for sense in senses if not any(sense in c.senses for c in clues)}
    clues += [Clue("", None, 1, unnamed)] if unnamed else []
    wording = [rules.form(word).normal for word in rules.split(text)]
    if not clues and not phrases:  # "To be or not to be" has stop words only.
        phrases = [[word] for word in dict.fromkeys(wording)]
    return Request(text, wording, _merged(clues), phrases, list(senses), list(kinds))


def _narrowed(reading: Reading, chosen: Sequence[int]) -> dict[int, float]:
    """The user's choice of a sense overrules the tagger's."""
    if reading.senses.keys() & chosen:
        return {sense: float(sense in chosen) for sense in reading.senses}
    return reading.senses


def _merged(clues: list[Clue]) -> list[Clue]:
    """A repeated word is one clue of more weight."""
    merged: dict[str, Clue] = {}
    for clue in clues:
        first = merged.get(key := clue.term or f" {clue.word}")
        weight = clue.weight + (first.weight if first else 0)
        merged[key] = (first if first and first.senses else clue)._replace(weight=weight)
    return list(merged.values())
