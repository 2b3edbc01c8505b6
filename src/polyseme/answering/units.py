"""Reading a text as sentences of units: words and phrases, each with its roles."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from polyseme.answering.grammar import syntax_of
from polyseme.answering.template import Entry, Template
from polyseme.lexicon import Lexicon

_MARKS = {",": "comma", ":": "comma", "(": "comma", ")": "comma", "–": "comma", "—": "comma"}
_MARKS |= {";": "but"}
_WORDS = ("open", "thing", "weak", "doubt")
_PLACES = ("location.n.01", "body_of_water.n.01", "land.n.04", "geological_formation.n.01")
_LONGEST_LEMMA = 3


@dataclass(slots=True, eq=False)
class Unit:
    word: str
    """As the template spells it, or else as the text does."""
    roles: frozenset[str]
    """The template's, or "comma", "number" or "open" for a word that the template lacks."""
    start: int
    end: int
    before: tuple[str, ...] = ()
    """The two words or marks before it, folded."""
    pos: str = ""
    """`n`, `v`, or `a` for an adjective or adverb. Only English words have one."""
    is_past: bool = False
    qualifier: str = ""
    """Such as "near" or "next". Only units with the same one can match."""
    link: str = ""
    """How it hangs on the thing before: by "of" or "to", or as the "head" of "rain jacket"."""

    @property
    def is_name(self) -> bool:
        return "open" in self.roles and bool(self.before) and self.word[0].isupper()


class _Token(NamedTuple):
    key: str
    start: int
    end: int


class UnitReader:
    def __init__(self, template: Template, lexicon: Lexicon | None) -> None:
        self.template, self._lexicon = template, lexicon
        self._entry = lru_cache(1 << 16)(self._find)
        self._longest = lru_cache(1 << 16)(template.longest_from)
        self._is_open = lru_cache(1 << 16)(
            lambda key: key[0].isalnum() and not template.language.lexeme(key).is_stop
        )

    def sentences(self, text: str) -> Iterator[tuple[str, list[Unit]]]:
        doc = self.template.language.read([text])
        keys = map(doc.tokens.key, range(len(doc)))
        tokens = list(map(_Token, keys, doc.starts.tolist(), doc.ends.tolist()))
        for first, last in pairwise(doc.sentence_starts.tolist()):
            units = list(self._units(text, [token for token in tokens[first:last] if token.key]))
            yield text[tokens[first].start : tokens[last - 1].end], units

    def _units(self, text: str, tokens: list[_Token]) -> Iterator[Unit]:
        keys, first = [token.key for token in tokens], 0
        is_english = self.template.language.code == "en"
        while first < len(keys):
            start = tokens[first].start
            entry, last = self._longest_entry(keys, first, text[start].isupper())
            if entry and entry.roles != {"ignore"}:
                end = tokens[last - 1].end
                before = tuple(keys[max(first - 2, 0) : first])
                unit = Unit(entry.word or text[start:end], entry.roles, start, end, before)
                if before[-1:] == (":",) and keys[first : first + 3] in (["0"], ["0", "."]):
                    unit.roles = frozenset(["negation"])  # Elsewhere a zero may be a temperature.
                if is_english and not entry.roles.isdisjoint(_WORDS):
                    unit.pos, unit.is_past = syntax_of(keys, first, last)
                yield unit
            first = last

    def _longest_entry(
        self, keys: list[str], first: int, is_capital: bool
    ) -> tuple[Entry | None, int]:
        """The word or phrase that starts at `first`, and where it ends."""
        listed = self._longest(keys[first])
        longest = max(listed, _LONGEST_LEMMA) if self._is_open(keys[first]) else listed
        for last in range(min(first + longest, len(keys)), first, -1):
            words = tuple(keys[first:last])
            if len(words) <= listed and (entry := self._entry(words, is_capital, first == 0)):
                return entry, last
            if len(words) > 1 and self._is_lemma(words):
                return self._open_entry(" ".join(words), is_capital), last
        return None, first + 1

    def _find(self, keys: tuple[str, ...], is_capital: bool, is_first: bool) -> Entry | None:
        """The template's entry, or one for a mark, a number or a word that is no stop word."""
        plain = self.template.find(keys, False) if is_first else None  # "May" is a verb there.
        if (entry := plain or self.template.find(keys, is_capital)) or len(keys) > 1:
            return entry
        (word,) = keys
        if word in _MARKS or word[0].isdigit():
            return Entry(word, frozenset([_MARKS.get(word, "number")]))
        return self._open_entry(word, is_capital) if self._is_open(word) else None

    def _is_lemma(self, keys: tuple[str, ...]) -> bool:
        """Whether the lexicon has this phrase, and it hides no word of time or grammar."""
        if not (self._lexicon and self._is_open(keys[0]) and self._is_open(keys[-1])):
            return False
        if self._lexicon.tables.forms.find(" ".join(keys)) < 0:
            return False
        known = (self.template.find([key], False) for key in keys)
        return not any(entry and entry.roles.isdisjoint(("thing", "place")) for entry in known)

    def _open_entry(self, word: str, is_capital: bool) -> Entry:
        """A word is a place if its first sense in the lexicon is a named one."""
        first = self._lexicon.synsets(word)[:1] if self._lexicon and is_capital else []
        is_place = any(
            above.name in _PLACES
            for synset in first
            if synset.instance_hypernyms()
            for above in synset.closure("hypernyms")
        )
        return Entry("", frozenset(["place" if is_place else "open"]))
