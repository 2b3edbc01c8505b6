"""The sentences that carry a text's main idea: those nearest in angle to the whole."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from polyseme.documents import Document
from polyseme.keywords.arguments import check_top, default_space
from polyseme.spaces.conceptual import ConceptSpace, angles
from polyseme.spaces.conceptual.vocabulary import Text, documents_of
from polyseme.text.languages import Language, get_language

_BATCH = 1000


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
    language = get_language(space.fields.language)
    while batch := [
        (document, _sentences(document, language)) for document in islice(documents, _BATCH)
    ]:
        parts = chain.from_iterable(list[Text]([document, *starts]) for document, starts in batch)
        readings = space.read(parts, by_rarity=False)
        for document, starts in batch:
            whole, sentences = next(readings).vector, list(starts.items())
            unknown += not whole.any()
            cosines = np.array([next(readings).vector @ whole for _ in sentences])
            best = np.sort(np.argsort(-cosines, kind="stable")[:top])
            for number in best[cosines[best] > 0]:
                (text, start), angle = sentences[number], float(angles(cosines[number]))
                yield KeySentence(document.id, start, start + len(text), text, angle)
    space.warn_of_unknown(unknown)


def _sentences(document: Document, language: Language) -> dict[str, int]:
    """Where each sentence first starts."""
    starts: dict[str, int] = {}
    paragraphs = list(document.paragraphs())
    for number, start, end in language.read([text for _, text in paragraphs]).sentences():
        offset, text = paragraphs[number]
        starts.setdefault(text[start:end], offset + start)
    return starts
