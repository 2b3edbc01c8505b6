"""The paragraphs in which each meaning is used: the paper's table 3."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from polyseme.keywords.arguments import default_space
from polyseme.notebook import Table
from polyseme.spaces.conceptual import ConceptSpace, Meaning
from polyseme.spaces.conceptual.vocabulary import Text, documents_of
from polyseme.text.folding import fold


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
    for number, reading in enumerate(space.read(paragraphs(), jobs=jobs)):
        for word, synset in zip(reading.words, reading.meanings.tolist(), strict=True):
            words[synset][word] += 1
            used_in[synset][places[number]] = None
    if not words:
        space.warn_of_unknown(len({place.rpartition("#")[0] for place in places}))
    uses = (
        MeaningUses(Meaning(space.fields, synset), found.most_common(1)[0][0], [*used_in[synset]])
        for synset, found in words.items()
    )
    return Table(sorted(uses, key=lambda use: -len(use.paragraphs)))
