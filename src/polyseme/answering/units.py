"""Reading a text as sentences of units: words and phrases, each with its roles."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from polyseme.answering.grammar import UNKNOWN, Syntax, syntax_of
from polyseme.answering.template import Entry, Template
from polyseme.lexicon import Lexicon
from polyseme.text.tokens import OPENS_SENTENCE, tokenize

_MARKS = {",": "comma", ":": "comma", "(": "comma", ")": "comma", "–": "comma", "—": "comma"}
_MARKS |= {";": "but"}
_WORDS = ("open", "thing", "weak", "doubt")
_PLACES = ("location.n.01", "body_of_water.n.01", "land.n.04", "geological_formation.n.01")
# A line shorter than this was not wrapped: it ends a heading, or an item of a list.
_SHORT_LINE = 50


@dataclass(slots=True)
class Unit:
    word: str
    """As the template spells it, or else as the text does."""
    roles: frozenset[str]
    """The template's, or "comma", "number" or "open" for a word that the template lacks."""
    start: int
    end: int
    syntax: Syntax = UNKNOWN
    before: tuple[str, ...] = ()
    """The two words or marks before it, folded."""


class Sentence(NamedTuple):
    start: int
    end: int
    units: list[Unit]


class _Token(NamedTuple):
    key: str
    start: int
    end: int


class UnitReader:
    def __init__(self, template: Template, lexicon: Lexicon | None) -> None:
        self._template, self._lexicon = template, lexicon
        self._entry = lru_cache(1 << 16)(self._find)

    def sentences(self, text: str) -> Iterator[Sentence]:
        found = tokenize([text])
        keys = map(found.key, range(len(found.starts)))
        tokens = list(map(_Token, keys, found.starts.tolist(), found.ends.tolist()))
        opens = (found.shapes & OPENS_SENTENCE).tolist()
        cuts = [n for n in range(1, len(tokens)) if self._opens(text, tokens, n, opens[n])]
        for first, last in pairwise([0, *cuts, len(tokens)] if tokens else []):
            units = list(self._units(text, [token for token in tokens[first:last] if token.key]))
            yield Sentence(tokens[first].start, tokens[last - 1].end, units)

    def _opens(self, text: str, tokens: list[_Token], number: int, is_marked: bool) -> bool:
        before, token = tokens[number - 1], tokens[number]
        if is_marked:  # In many languages "5." is "fifth".
            is_ordinal = number > 1 and tokens[number - 2].key.isdigit() and before.key == "."
            return not (is_ordinal and text[token.start].islower())
        return (
            "\n" in text[before.end : token.start]
            and not text[token.start].islower()
            and (before.end < _SHORT_LINE or "\n" in text[before.end - _SHORT_LINE : before.end])
            and before.key not in _MARKS
            and not self._template.language.form(before.key).is_stop
        )

    def _units(self, text: str, tokens: list[_Token]) -> Iterator[Unit]:
        keys, first = [token.key for token in tokens], 0
        is_english = self._template.language.code == "en"
        while first < len(tokens):
            is_capital = text[tokens[first].start].isupper()
            for last in range(min(first + max(self._template.longest, 3), len(keys)), first, -1):
                if entry := self._entry(tuple(keys[first:last]), is_capital, first == 0):
                    start, end = tokens[first].start, tokens[last - 1].end
                    unit = Unit(entry.word or text[start:end], entry.roles, start, end)
                    unit.before = tuple(keys[max(first - 2, 0) : first])
                    if is_english and not entry.roles.isdisjoint(_WORDS):
                        unit.syntax = syntax_of(keys, first, last)
                    if entry.roles != {"ignore"}:
                        yield unit
                    break
            first = last

    def _find(self, keys: tuple[str, ...], is_capital: bool, is_first: bool) -> Entry | None:
        """The template's entry, or one for a mark, a number or a word that is no stop word."""
        template, phrase = self._template, " ".join(keys)
        plain = template.find(keys, False) if is_first else None  # "May" is a verb there.
        if entry := plain or template.find(keys, is_capital):
            return entry
        is_open = [key[0].isalnum() and not template.language.form(key).is_stop for key in keys]
        if len(keys) > 1:
            known = (template.find([key], False) for key in keys)
            if not (is_open[0] and is_open[-1] and phrase in (self._lexicon or ())) or any(
                entry and entry.roles.isdisjoint(("thing", "place")) for entry in known
            ):
                return None
        elif phrase in _MARKS or phrase[0].isdigit():
            return Entry(phrase, frozenset([_MARKS.get(phrase, "number")]))
        elif not is_open[0]:
            return None
        return Entry("", frozenset(["place" if is_capital and self._is_place(phrase) else "open"]))

    def _is_place(self, name: str) -> bool:
        """Whether the lexicon's first sense of a word is a named place."""
        first = self._lexicon.synsets(name)[:1] if self._lexicon else []
        return any(
            above.name in _PLACES
            for synset in first
            if synset.instance_hypernyms()
            for above in synset.closure("hypernyms")
        )
