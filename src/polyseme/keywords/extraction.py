"""What texts are about: their index terms, their key sentences, and where each meaning is used.

The key words and sentences of a text are those nearest in angle to its own vector.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from polyseme.documents import Document
from polyseme.errors import InputError
from polyseme.notebook import Table, card
from polyseme.spaces.conceptual import ConceptSpace, Meaning, angles
from polyseme.spaces.conceptual.space import TextVector
from polyseme.spaces.conceptual.terms import Text, documents_of
from polyseme.text.folding import fold

_LEADING_FIELDS = 3

_TEXTS_A_BATCH = 1000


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
    for number, placed in enumerate(space.read(noting_ids(texts, ids), adapt=adapt, jobs=jobs)):
        unknown += not placed.words
        yield _keywords(ids[number], placed, space, top)
    space.warn_of_unknown(unknown)


def _keywords(document: str, placed: TextVector, space: ConceptSpace, top: int) -> Keywords:
    best = np.argsort(placed.angles, kind="stable")[:top]
    synsets, angles = placed.meanings[best].tolist(), placed.angles[best].tolist()
    terms = [
        Keyword(placed.words[n], Meaning(space.fields, synset) if synset >= 0 else None, angle)
        for n, synset, angle in zip(best.tolist(), synsets, angles, strict=True)
    ]
    return Keywords(document, terms, space.leading_fields(placed.vector, _LEADING_FIELDS))


class KeySentence(NamedTuple):
    document: str
    start: int
    end: int
    text: str
    angle: float

    def to_dict(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value != ""}


def key_sentences(
    texts: Iterable[Text], space: ConceptSpace | None = None, *, top: int = 3
) -> Iterator[KeySentence]:
    """The best sentences of each text, in their order. One that is repeated is given once."""
    check_top(top)
    space, documents, unknown = space or default_space(), documents_of(texts), 0
    while batch := list(islice(documents, _TEXTS_A_BATCH)):
        for document, sentences in zip(batch, space.sentences(batch), strict=True):
            firsts = {each.text: (each, cosine) for each, cosine in sentences[::-1] if cosine > 0}
            unknown += not firsts
            ranked = sorted(firsts.values(), key=lambda pair: (-pair[1], pair[0].start))
            for (_, start, text), cosine in sorted(ranked[:top]):
                angle = float(angles([cosine])[0])
                yield KeySentence(document.id, start, start + len(text), text, angle)
    space.warn_of_unknown(unknown)


class MeaningUses(NamedTuple):
    meaning: Meaning
    word: str
    """The word that stands for the meaning in the most paragraphs."""
    paragraphs: list[str]
    """Each is a document's id, "#", and the paragraph's number in it, from 1."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "field": self.meaning.field.name,
            "meaning": self.meaning.name,
            "word": self.word,
            "synonyms": [word for word in self.meaning.words if fold(word) != fold(self.word)],
            "paragraphs": self.paragraphs,
        }


def meaning_uses(
    texts: Iterable[Text], space: ConceptSpace | None = None, *, jobs: int | None = None
) -> Table[MeaningUses]:
    """Each meaning that the texts use, commonest first. A paragraph is the context of its words."""
    space, places = space or default_space(), list[str]()

    def paragraphs() -> Iterator[str]:
        for document in documents_of(texts):
            for number, paragraph in enumerate(document.paragraphs(), 1):
                places.append(f"{document.id}#{number}")
                yield paragraph.text

    words: dict[int, Counter[str]] = defaultdict(Counter)
    used_in: dict[int, dict[str, None]] = defaultdict(dict)
    for number, placed in enumerate(space.read(paragraphs(), jobs=jobs)):
        for word, synset in zip(placed.words, placed.meanings.tolist(), strict=True):
            words[synset][word] += 1
            used_in[synset][places[number]] = None
    if not words:
        space.warn_of_unknown(len({place.rpartition("#")[0] for place in places}))
    uses = (
        MeaningUses(Meaning(space.fields, synset), found.most_common(1)[0][0], [*used_in[synset]])
        for synset, found in words.items()
    )
    return Table(sorted(uses, key=lambda use: -len(use.paragraphs)))


@cache
def default_space() -> ConceptSpace:
    """That of the bundled WordNet."""
    return ConceptSpace()


def noting_ids(texts: Iterable[Text], ids: list[str]) -> Iterator[Document]:
    """The texts as they come. Only their ids are kept, in `ids`."""
    for document in documents_of(texts):
        ids.append(document.id)
        yield document


def check_top(top: int) -> None:
    if top < 1:
        raise InputError(f"Ask for at least 1 result, not {top}.")
