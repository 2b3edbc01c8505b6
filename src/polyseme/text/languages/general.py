"""The rules for any language that simplemma has a dictionary of."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, ClassVar, NamedTuple

from polyseme.text.codes import simplemma_code

LONGEST_WORD = 64
"""Longer runs of letters are codes or noise: they are kept as they are, with no analysis."""

_INVISIBLE = "\u00ad\u061c\u200c\u200d\u200e\u200f\u2060"
# Python's \w leaves out combining marks: accents, Hebrew and Arabic vowels, Indic vowel signs.
_MARKS = (
    "\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05c1\u05c2\u0610-\u061a\u064b-\u065f\u0670"
    "\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed\u08d3-\u0963\u0971-\u0dff\u1ab0-\u1aff\u1dc0-\u1dff"
)
_TYPOGRAPHY = str.maketrans("’ʼ", "''", _INVISIBLE + " ")


def word_pattern(joiners: str = "") -> re.Pattern[str]:
    """Letters, digits and their marks. A number keeps its point, and `joiners` stay inside."""
    inside = f"[{_MARKS}]+[^\\W_]*|[{_INVISIBLE}{joiners}]+[^\\W_]+|(?<=\\d)[.,٫]\\d+"
    return re.compile(f"[^\\W_]+(?:{inside})*+")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


class Form(NamedTuple):
    """What a word is, wherever it stands."""

    normal: str
    lemma: str
    is_stop: bool
    parts: tuple[str, ...]
    root: str | None
    segments: tuple[str, ...]
    terms: tuple[str, ...]
    """What it is indexed under: its stem, then those of its parts. A stop word has none."""


class Word(NamedTuple):
    """A word at its place in a text."""

    start: int
    end: int
    text: str
    normal: str
    """The same for all spellings that differ only in case, typography or optional marks."""
    lemma: str
    is_stop: bool
    parts: tuple[str, ...]
    """The words that a compound is made of."""
    root: str | None
    segments: tuple[str, ...]
    """The word cut at its clitics, if it has any."""

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


class Language:
    """Subclasses override the steps. Callers use `split`, `spans`, `form` and `analyze`."""

    pattern: ClassVar = word_pattern()
    stop_words: ClassVar[frozenset[str]] = frozenset()
    """In their normal forms."""
    acronyms: ClassVar[frozenset[str]] = frozenset()
    """Stop words that are names when written in capitals, such as US."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.form = lru_cache(1 << 18)(self._form)
        """The `Form` of one word. Recent words are remembered."""

    def split(self, text: str) -> list[str]:
        """The words of a text."""
        return self.pattern.findall(text)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each of `split(text)` starts and ends."""
        return map(re.Match.span, self.pattern.finditer(text))

    def analyze(self, text: str, offset: int = 0) -> list[Word]:
        """The words of a text that stands at `offset` in a longer one."""
        new, form = tuple.__new__, self.form  # `Word(...)` would take half of the time.
        return [
            new(Word, (start + offset, end + offset, word := text[start:end], *form(word)[:-1]))
            for start, end in self.spans(text)
        ]

    def tidy(self, word: str) -> str:
        """The word as a dictionary would spell it, but for case."""
        return (
            word if word.isascii() else unicodedata.normalize("NFKC", word).translate(_TYPOGRAPHY)
        )

    def normal(self, word: str) -> str:
        """The normal form of a tidy word."""
        return word.casefold()

    def lemma(self, word: str) -> str:
        """The lemma of a tidy word."""
        return self._lemmatizer.lemmatize(word, simplemma_code(self.code))

    def parts(self, lemma: str) -> tuple[str, ...]:
        """The lemmas that a compound is made of."""
        return ()

    def root(self, written: str) -> str | None:
        """The root of a word as it is written, in a language that has roots."""
        return None

    def segments(self, word: str) -> tuple[str, ...]:
        """A tidy word cut at its clitics, or nothing if it has none."""
        return ()

    def stem(self, word: str, lemma: str) -> str:
        """What the forms of a tidy word, and its close derivatives, have in common."""
        normal = self.normal(lemma)
        return self._stemmer.stemWord(normal) if self._stemmer else normal

    def terms(self, word: str, lemma: str, parts: tuple[str, ...]) -> list[str]:
        """The stem, and then the looser keys that should find the word too."""
        return [self.stem(word, lemma), *(self.stem(part, part) for part in parts)]

    def _form(self, written: str) -> Form:
        written = written.encode(errors="replace").decode()  # Stemmers refuse lone surrogates.
        word = self.tidy(written) or written
        normal = self.normal(word)
        if len(word) > LONGEST_WORD:
            return Form(normal, word, False, (), None, (), (normal[:LONGEST_WORD],))
        lemma, root, segments = self.lemma(word), self.root(written), self.segments(word)
        if normal in self.stop_words and not (word.isupper() and normal in self.acronyms):
            return Form(normal, lemma, True, (), root, segments, ())
        parts = self.parts(lemma)
        terms = (term.replace(" ", "") or normal for term in self.terms(word, lemma, parts))
        return Form(normal, lemma, False, parts, root, segments, tuple(dict.fromkeys(terms)))

    @cached_property
    def _lemmatizer(self) -> Any:
        from simplemma import Lemmatizer

        return Lemmatizer(cache_max_size=0)

    @cached_property
    def _stemmer(self) -> Any:
        from Stemmer import Stemmer

        code = simplemma_code(self.code)
        try:
            return Stemmer({"hbs": "sr", "nb": "no", "nn": "no"}.get(code, code), 0)
        except KeyError:  # Snowball lacks the language.
            return None

    def __repr__(self) -> str:
        return f"<Language {self.code}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code,)
