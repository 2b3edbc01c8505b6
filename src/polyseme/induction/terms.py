"""What a written word counts as when contexts are compared, and how much it says."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polyseme.encoders import get_encoder
from polyseme.text.languages import Language

_NUMBER = "\0number"
_ADDRESS = re.compile(r"[@/]|^www\.|\.(?:com|org|net|edu|gov|html?|php)$|^https?$|^www$")
_DEBRIS = frozenset(["n't", "n’t", "nbsp", "quot"])
"""Half of a contraction, and what is left of entities that lost their signs."""
_TELLING_LENGTHS = {"ar": 5, "zh": 2}
"""A word of so many letters, or of 7 in other languages, has its full weight."""
_GERMAN_NON_NOUN = 0.4


class Term(NamedTuple):
    name: str
    """What the forms of a word have in common."""
    is_content: bool
    """It can tell a sense, and stand in its label."""


@lru_cache(1 << 17)
def term_of(word: str, language: Language) -> Term:
    form = language.lexeme(word)
    name = _NUMBER if form.normal[:1].isdigit() else form.terms[0] if form.terms else form.normal
    is_plain = word.isalpha() or (word[0].isalpha() and not _ADDRESS.search(word))
    is_long = len(word) > 1 or (language.code == "zh" and not word.isascii())
    return Term(name, is_plain and is_long and word not in _DEBRIS and not form.is_stop)


def vectors_and_weights(words: list[str], language: Language) -> tuple[np.ndarray, np.ndarray]:
    """A vector is as long as its word is telling. Outside English they have no columns."""
    is_english = language.code == "en"
    vectors = get_encoder().lexemes(words) if is_english else np.zeros((len(words), 0), np.float32)
    weights = np.linalg.norm(vectors, axis=1)
    unknown = np.flatnonzero(weights == 0).tolist()
    weights[unknown] = [_weight_by_length(words[number], language) for number in unknown]
    return vectors, weights


def _weight_by_length(word: str, language: Language) -> float:
    """For want of a vector: short words are common ones, and German nouns have a capital."""
    weight = min(1, len(word) / _TELLING_LENGTHS.get(language.code, 7))
    return weight * _GERMAN_NON_NOUN if language.code == "de" and word.islower() else weight
