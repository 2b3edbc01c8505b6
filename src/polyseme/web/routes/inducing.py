"""The senses that a word has in the index, or in texts that come with the request."""

from collections.abc import Iterator

from fastapi import APIRouter
from pydantic import BaseModel, Field

from polyseme.documents.store import Passage
from polyseme.induction import InducedSense, induce
from polyseme.search import Index
from polyseme.web import limits, notices
from polyseme.web.routes.records import Asked, LexiconName, Opened, Texts, Word, check_length

router = APIRouter(tags=["Documents"])


class Induction(Asked):
    word: Word
    texts: Texts | None = Field(default=None, description="Without them, the index is read.")
    lexicon: LexiconName = None
    granularity: float = Field(default=0.5, ge=0, le=1, description="1 gives the finest senses.")
    limit: int = Field(
        default=500, ge=1, le=limits.BATCH, description="The most paragraphs of the index."
    )


class SenseRecord(BaseModel):
    label: str
    words: list[str]
    share: float
    synset: str | None = Field(description="The lexicon's nearest, unless the sense is new to it.")
    paragraphs: list[int] = Field(description="Places in the answer's `paragraphs`.")
    children: list["SenseRecord"]


class ParagraphRecord(BaseModel):
    document: str | int = Field(description="An id, or a place in `texts`.")
    text: str
    start: int = Field(description="Of one place that holds the word.")
    end: int


class Induced(BaseModel):
    senses: list[SenseRecord]
    paragraphs: list[ParagraphRecord]
    sampled: bool = Field(description="Whether `limit` left paragraphs out.")
    warnings: list[str]


class _Sample:
    """An index that gives so many of a word's paragraphs, spread evenly over them all."""

    def __init__(self, index: Index, size: int) -> None:
        self.language, self._index, self._size = index.language, index, size
        self.is_partial = False

    def paragraphs(self, word: str | None = None, limit: int | None = None) -> Iterator[Passage]:
        passages = list(self._index.paragraphs(word, self._size + 1))
        self.is_partial = len(passages) > self._size
        return iter(passages[: self._size])


@router.post("/senses")
def senses(asked: Induction, workspace: Opened) -> Induced:
    """A tree of the word's senses, found from the paragraphs that hold it."""
    source: _Sample | list[str]
    if asked.texts is None:
        source = _Sample(workspace.required_index(), asked.limit)
        name = asked.lexicon or workspace.index_lexicon
        lexicon = workspace.lexicon(name) if name else None
    else:
        check_length(asked.texts)
        source, lexicon = asked.texts, workspace.lexicon(asked.lexicon)
    with notices.collected() as warnings:
        found = induce(
            asked.word,
            source,
            language=None if lexicon is None else lexicon.language,
            lexicon=lexicon,
            granularity=asked.granularity,
            jobs=1,
        )
        return Induced(
            senses=list(map(_record, found)),
            paragraphs=[ParagraphRecord(**use._asdict()) for use in found.paragraphs],
            sampled=isinstance(source, _Sample) and source.is_partial,
            warnings=warnings,
        )


def _record(sense: InducedSense) -> SenseRecord:
    return SenseRecord(
        label=sense.label,
        words=sense.words,
        share=sense.share,
        synset=None if sense.synset is None else sense.synset.name,
        paragraphs=sense.numbers.tolist(),
        children=list(map(_record, sense.children)),
    )
