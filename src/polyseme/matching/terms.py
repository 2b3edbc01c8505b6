"""Terms that a lexicon lacks as a whole, such as `customerName`: a head and its modifiers."""

import re
from collections.abc import Callable
from typing import NamedTuple

from polyseme.text.folding import fold

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_BREAK = re.compile(r"[\s_\-./:,()\[\]]+")
_LINKS = {"of", "for", "in", "with", "at", "on", "by"}
_ARTICLES = {"a", "an", "the"}
_HEAD_FIRST = {"ar", "es", "fr", "he", "it", "pt"}
_LONGEST_LEMMA = 5


class Term(NamedTuple):
    text: str
    head: str
    """Folded, unless the lexicon has it as it is written."""
    modifiers: tuple[str, ...] = ()


def parse_term(text: str, knows: Callable[[str], bool], language: str) -> Term:
    """The head is the longest lemma that ends the term, or that ends its part before "of"."""
    if knows(text):
        return Term(text, text)
    words = [fold(word) for word in _BREAK.split(_HUMP.sub(" ", text)) if word]
    if not words or knows(" ".join(words)):
        return Term(text, " ".join(words))
    end = len(words)
    if language == "en":
        words = [w for n, w in enumerate(words, 1) if w not in _ARTICLES or n == len(words)]
        end = next((n for n, word in enumerate(words) if n and word in _LINKS), len(words))
    sizes = range(min(end, _LONGEST_LEMMA), 0, -1)
    spans = [(0, size) if language in _HEAD_FIRST else (end - size, end) for size in sizes]
    start, stop = next((s for s in spans if knows(" ".join(words[s[0] : s[1]]))), spans[-1])
    others = words[:start] + words[stop:end] + words[end + 1 :]
    return Term(text, " ".join(words[start:stop]), tuple(others))
