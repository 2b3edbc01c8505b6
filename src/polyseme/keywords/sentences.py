"""The sentences that carry a text's main idea: those nearest in angle to the whole."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from polyseme.documents import Document
from polyseme.keywords.arguments import check_top, default_space
from polyseme.spaces.conceptual import ConceptSpace, angles
from polyseme.spaces.conceptual.vocabulary import Text, documents_of

_BATCH = 1000
# A full stop after an initial or a title, or before a small letter, ends no sentence.
_END = re.compile(
    r"(?:[!?؟]|(?<!\b\w)(?<!\b(?:Mr|Ms|Dr|St|Jr))(?<!\b(?:Mrs|Gen|Sen))\.)[\"'”»)]*\s++(?![a-z])"
    r"|[。！？]"
)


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
    while batch := [(document, _sentences(document)) for document in islice(documents, _BATCH)]:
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


def _sentences(document: Document) -> dict[str, int]:
    """Where each sentence first starts."""
    starts: dict[str, int] = {}
    for offset, paragraph in document.paragraphs():
        start = 0
        for end in (*map(re.Match.end, _END.finditer(paragraph)), len(paragraph)):
            if sentence := paragraph[start:end].strip():
                starts.setdefault(sentence, offset + paragraph.index(sentence, start))
            start = end
    return starts
