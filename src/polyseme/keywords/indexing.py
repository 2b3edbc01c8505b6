"""A text's index terms, which are its words nearest in angle to its own vector."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from polyseme.documents import Document
from polyseme.keywords.arguments import check_top, default_space, noting_ids
from polyseme.notebook import card
from polyseme.spaces.conceptual import ConceptSpace, Meaning
from polyseme.spaces.conceptual.space import Reading
from polyseme.spaces.conceptual.vocabulary import Text

_LEADING_FIELDS = 3


class Keyword(NamedTuple):
    word: str
    meaning: Meaning | None
    """None for a word that the fields lack, which has its vector from the texts."""
    angle: float


class Keywords(NamedTuple):
    document: str
    """Its id, or "" for a single string."""
    terms: list[Keyword]
    """Nearest first. A text with no known word has none."""
    fields: list[tuple[str, float]]
    """The leading fields, each with its cosine to the text."""

    @property
    def words(self) -> list[str]:
        return [term.word for term in self.terms]

    def to_dict(self) -> dict[str, Any]:
        record = {
            "keywords": self.words,
            "meanings": [term.meaning and term.meaning.name for term in self.terms],
            "angles": [round(term.angle, 4) for term in self.terms],
            "fields": [name for name, _ in self.fields],
            "weights": [round(weight, 4) for _, weight in self.fields],
        }
        return {"document": self.document, **record} if self.document else record

    def _repr_html_(self) -> str:
        return card(self.to_dict())


def extract_keywords(text: Text, space: ConceptSpace | None = None, *, top: int = 10) -> Keywords:
    """The index terms and leading fields of one text. It must have a known word."""
    check_top(top)
    space = space or default_space()
    name = text.id if isinstance(text, Document) else ""
    return _keywords(name, space.read_one(text), space, top)


def index_texts(
    texts: Iterable[Text],
    space: ConceptSpace | None = None,
    *,
    top: int = 10,
    adapt: bool = True,
    jobs: int | None = None,
) -> Iterator[Keywords]:
    """As `extract_keywords` for each text, where words that many of them use count for less.

    `adapt` is as in `ConceptSpace.vectors`.
    """
    check_top(top)
    space, ids, unknown = space or default_space(), list[str](), 0
    for number, reading in enumerate(space.read(noting_ids(texts, ids), adapt=adapt, jobs=jobs)):
        unknown += not reading.words
        yield _keywords(ids[number], reading, space, top)
    space.warn_of_unknown(unknown)


def _keywords(document: str, reading: Reading, space: ConceptSpace, top: int) -> Keywords:
    best = np.argsort(reading.angles, kind="stable")[:top]
    synsets, angles = reading.meanings[best].tolist(), reading.angles[best].tolist()
    terms = [
        Keyword(reading.words[n], Meaning(space.fields, synset) if synset >= 0 else None, angle)
        for n, synset, angle in zip(best.tolist(), synsets, angles, strict=True)
    ]
    return Keywords(document, terms, space.leading_fields(reading.vector, _LEADING_FIELDS))
