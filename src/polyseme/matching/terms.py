"""Terms that a lexicon lacks as a whole, such as `customerName`: a head and its modifiers."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from polyseme.text.folding import fold
from polyseme.text.languages import Language

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[a-z]{3})(?=\d+$)")
_BREAK = re.compile(r"[\s_\-./:,()\[\]]+")
_LONGEST_LEMMA = 5


class Modifier(NamedTuple):
    link: str
    """A negation, or a preposition that matters. Only modifiers with the same one compare."""
    word: str

    @property
    def is_negated(self) -> bool:
        return self.link in ("not", "without")

    def __str__(self) -> str:
        return " ".join(filter(None, self))


class ParsedTerm(NamedTuple):
    text: str
    head: str
    """Folded, unless the lexicon has it as it is written."""
    modifiers: tuple[Modifier, ...] = ()


def parse_term(text: str, knows: Callable[[str], bool], language: Language) -> ParsedTerm:
    """The head is the longest lemma that ends the term, or that ends its part before "of"."""
    if knows(text):
        return ParsedTerm(text, text)
    words = [fold(word) for word in _BREAK.split(_HUMP.sub(" ", text)) if word]
    if not words or knows(" ".join(words)):
        return ParsedTerm(text, " ".join(words))
    words = [w for n, w in enumerate(words, 1) if w not in language.articles or n == len(words)]
    first = 2 if len(words) > 2 and " ".join(words[:2]) in language.bound_prepositions else 1
    end = next(
        (n for n in range(first, len(words)) if words[n] in language.prepositions), len(words)
    )
    while end > 1 and words[end - 1].isdigit():
        end -= 1
    sizes = range(min(end, _LONGEST_LEMMA), 0, -1)
    spans = [(0, size) if language.is_head_first else (end - size, end) for size in sizes]
    start, stop = next((s for s in spans if knows(" ".join(words[s[0] : s[1]]))), spans[-1])
    if start and words[start - 1] in language.negations:
        start -= 1  # What is "not red" is no kind of red.
    sides = words[:start], words[stop:]
    modifiers = (m for side in sides for m in _modifiers(side, language))
    return ParsedTerm(text, " ".join(words[start:stop]), tuple(modifiers))


def _modifiers(words: list[str], language: Language) -> Iterator[Modifier]:
    """A preposition holds up to the next, and a negation for one word."""
    link = ""
    for number, word in enumerate(words, 1):
        if word in language.negations and number < len(words):
            link = "not"
        elif word in language.prepositions and number < len(words):
            link = "" if word in language.plain_prepositions else word
        else:
            yield Modifier(link, word)
            link = "" if link == "not" else link
