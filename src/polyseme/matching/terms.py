"""Terms that a lexicon lacks as a whole, such as `customerName`: a head and its modifiers."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from polyseme.documents.decoding import AnyPath, format_suffix, read_lines
from polyseme.documents.tables import read_table
from polyseme.errors import InputError
from polyseme.text.folding import fold

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_BREAK = re.compile(r"[\s_\-./:,()\[\]]+")
_LINKS = {"of", "for", "in", "with", "at", "on", "by"}
_ARTICLES = {"a", "an", "the"}
_HEAD_FIRST = {"ar", "es", "fr", "he", "it", "pt"}
_LONGEST_LEMMA = 5
_HEADINGS = ("term", "terms", "word", "words")


class Term(NamedTuple):
    """Folded, unless the lexicon has it as it is written."""

    head: str
    modifiers: tuple[str, ...] = ()


def parse_term(text: str, knows: Callable[[str], bool], language: str) -> Term:
    """The head is the longest lemma that ends the term, or that ends its part before "of"."""
    if knows(text):
        return Term(text)
    words = [fold(word) for word in _BREAK.split(_HUMP.sub(" ", text)) if word]
    if not words or knows(" ".join(words)):
        return Term(" ".join(words))
    end = len(words)
    if language == "en":
        words = [w for n, w in enumerate(words, 1) if w not in _ARTICLES or n == len(words)]
        end = next((n for n, word in enumerate(words) if n and word in _LINKS), len(words))
    sizes = range(min(end, _LONGEST_LEMMA), 0, -1)
    spans = [(0, size) if language in _HEAD_FIRST else (end - size, end) for size in sizes]
    start, stop = next((s for s in spans if knows(" ".join(words[s[0] : s[1]]))), spans[-1])
    others = words[:start] + words[stop:end] + words[end + 1 :]
    return Term(" ".join(words[start:stop]), tuple(others))


def read_terms(path: AnyPath, encoding: str | None = None, language: str = "en") -> list[str]:
    """A term a line. Of a table: its column of terms, its only column, or its columns' names."""
    if format_suffix(path) in (".csv", ".tsv", ".xlsx"):
        table = read_table(path, _HEADINGS, encoding=encoding, language=language)
        if (column := table.find(*_HEADINGS)) is not None:
            terms = [row.cell(column) for row in table]
        elif sum(map(bool, table.header)) > 1:
            terms = table.header
        else:
            terms = [cell for row in table.all_rows() for cell in row.cells]
    else:
        terms = list(map(str.strip, read_lines(path, encoding=encoding, language=language)))
    if not any(terms):
        raise InputError(f"{os.fspath(path)} has no terms. Write one on each line.")
    return list(filter(None, terms))
