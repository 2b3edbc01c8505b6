"""The closest equivalent of a word in another language: the meaning at the smallest angle."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from polyseme.errors import InputError
from polyseme.keywords.extraction import check_top, default_space
from polyseme.lexicon import wordnet
from polyseme.notebook import Table
from polyseme.spaces.conceptual import CLOSE, ConceptSpace, Fields, Meaning, angles
from polyseme.text.folding import fold
from polyseme.vectors import unit

_FIELDS_SEARCHED = 3


class Equivalent(NamedTuple):
    word: str
    meaning: Meaning
    source: Meaning
    """The meaning of the word that was asked about."""
    angle: float
    distance: float
    """Jaccard's, between the traits of the two meanings. It decides between equal angles."""

    def to_dict(self) -> dict[str, Any]:
        names = {"meaning": self.meaning.name, "source": self.source.name}
        return {**self._asdict(), **names, "close": self.angle <= CLOSE}


def equivalents(
    word: str,
    source: ConceptSpace | None = None,
    target: ConceptSpace | None = None,
    *,
    context: str | None = None,
    top: int = 5,
) -> Table[Equivalent]:
    """The words of `target` that are nearest to a word of `source`, in any of its meanings.

    A `context` selects one meaning. Fields that are not a wordnet's are paired by their names.
    """
    check_top(top)
    source, target = source or default_space(), target or default_space()
    ours, theirs = source.fields, target.fields
    axes = {name: number for number, name in enumerate(_pairing_names(theirs))}
    shared = np.array([axes.get(name, -1) for name in _pairing_names(ours)])
    if shared.max() < 0:
        raise InputError(
            f"{ours.name} and {theirs.name} have no field in common. Use two wordnets, or give "
            "the fields of two tables the same names."
        )
    meanings = source.meanings(word) if context is None else [source.meaning(word, context)]
    found = [each for meaning in meanings for each in _near(meaning, theirs, shared)]
    # Among equals, each meaning's first word comes before any one's second.
    found.sort(
        key=lambda pair: (pair[1].angle, pair[1].distance, pair[0], _precedence(pair[1].source))
    )
    words: dict[str, Equivalent] = {}
    for _, equivalent in found:
        words.setdefault(fold(equivalent.word), equivalent)
    return Table(list(words.values())[:top])


@lru_cache(8)
def _pairing_names(fields: Fields) -> list[str]:
    """A field that has a meaning of another language's wordnet goes by its English name."""
    names = list(fields.names)
    for field in range(len(fields)) if fields.language != wordnet().language else ():
        twins = (_counterpart(Meaning(fields, n)) for n in fields.members.row(field).tolist())
        if (twin := next((twin for twin in twins if twin >= 0), -1)) >= 0:
            names[field] = Meaning(Fields.load(), twin).field.name
    return list(map(fold, names))


def _near(meaning: Meaning, theirs: Fields, shared: np.ndarray) -> Iterator[tuple[int, Equivalent]]:
    """The words of the other language in a meaning's leading fields, each after its rank."""
    vector = _vectors([meaning])[0]
    leading = shared[np.argsort(-vector, kind="stable")]
    fields = leading[leading >= 0][:_FIELDS_SEARCHED]
    others = [Meaning(theirs, n) for n in theirs.members.take(fields).values.tolist()]
    if twins := _in_english([meaning, *others]):
        vectors = _vectors(twins)
        cosines, distances = vectors[1:] @ vectors[0], map(twins[0].distance, twins[1:])
    else:
        cosines = _vectors(others)[:, shared[shared >= 0]] @ vector[shared >= 0]
        distances = map(meaning.distance, others)
    for other, angle, distance in zip(others, angles(cosines).tolist(), distances, strict=True):
        for rank, word in enumerate(other.words if angle < math.pi / 2 else ()):
            yield rank, Equivalent(word, other, meaning, angle, distance)


def _in_english(meanings: list[Meaning]) -> list[Meaning]:
    """Their counterparts, if all have one. Two wordnets fill a field unequally: no angle is 0."""
    numbers = list(map(_counterpart, meanings))
    return [Meaning(Fields.load(), number) for number in numbers] if min(numbers) >= 0 else []


def _counterpart(meaning: Meaning) -> int:
    """Its synset in WordNet, or -1. A table exported from a wordnet keeps the synsets' names."""
    lexicon = meaning.fields.lexicon
    if lexicon.format == "glossary":
        return wordnet().tables.names.find(meaning.name)
    return int(lexicon.counterparts()[meaning.index])


def _precedence(meaning: Meaning) -> tuple[bool, int]:
    """Nouns come first, and then the meanings that tagged English text has most often."""
    number = _counterpart(meaning)
    return meaning.synset.pos != "n", -wordnet().synset(number).count if number >= 0 else 0


def _vectors(meanings: list[Meaning]) -> np.ndarray:
    numbers = np.array([meaning.index for meaning in meanings])
    return unit(meanings[0].fields.closeness(numbers).toarray())
