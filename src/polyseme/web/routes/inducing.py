"""A word's senses, lines, sketch and changes: in the index, or in texts sent with the request."""

from collections.abc import Iterator
from typing import Any, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from polyseme import induction
from polyseme.documents import Document
from polyseme.documents.store import Passage
from polyseme.errors import InputError, LimitError
from polyseme.induction import InducedSense, InducedSenses
from polyseme.search import Index
from polyseme.web import limits, notices
from polyseme.web.routes.records import Asked, LexiconName, Opened, Pos, Texts, Word, check_length

router = APIRouter(tags=["Documents"])


class Corpus(Asked):
    texts: Texts | None = Field(default=None, description="Without them, the index is read.")
    fields: list[dict[str, str | int | float | None]] | None = Field(
        default=None, max_length=limits.BATCH, description="One object for each of `texts`."
    )
    language: Word | None = Field(default=None, description="By default, the lexicon's.")
    method: Literal["fast", "accurate"] = "fast"
    pos: Pos = None
    limit: int = Field(
        default=500, ge=1, le=limits.BATCH, description="The most paragraphs of the index."
    )


class WordInCorpus(Corpus):
    word: Word
    lexicon: LexiconName = None
    granularity: float = Field(default=0.5, ge=0, le=1, description="1 gives the finest senses.")


class Induction(WordInCorpus):
    by: Word | None = Field(default=None, description="A field to count each sense by.")


class Lines(WordInCorpus):
    sense: Word | None = Field(default=None, description="A label, or a number such as 2.1.")
    sort: Word = Field(
        default="typical", description="Or document, left, word, right, or a field's name."
    )
    sample: int | None = Field(default=None, ge=1, description="Lines a sense, at random.")
    width: int = Field(default=60, ge=0, le=250)


class Sketching(WordInCorpus):
    sense: Word | None = Field(default=None, description="A label, a number, or a synset.")
    top: int = Field(default=10, ge=1, le=limits.HITS, description="Collocates a relation.")
    min_count: int = Field(default=1, ge=1)
    limit: int = Field(default=5000, ge=1, le=limits.BATCH, description="Paragraphs of the index.")


class Changing(Corpus):
    by: Word
    words: list[Word] = Field(
        default=[], max_length=limits.HITS, description="Without them, the whole vocabulary."
    )
    top: int = Field(default=limits.EXPLAINED, ge=1, le=limits.WORDS)
    explain: int = Field(
        default=3, ge=0, le=limits.EXPLAINED, description="So many get `gained` and `lost`."
    )
    min_uses: int | None = Field(default=None, ge=3)
    limit: int = Field(
        default=limits.BATCH,
        ge=1,
        le=limits.BATCH,
        description="Paragraphs of the index, which given words share.",
    )


class SenseRecord(BaseModel):
    number: str
    label: str
    label_kind: str
    coverage: float = Field(description="The share of its paragraphs that the label is true of.")
    pos: str | None
    words: list[str]
    share: float
    synset: str | None = Field(description="The one that the tagger gives most of its paragraphs.")
    paragraphs: list[int] = Field(description="Places in the answer's, the most typical first.")
    counts: dict[str, int] | None = Field(default=None, description="For each value of `by`.")
    shares: dict[str, float] | None = None
    p_value: float | None = None
    children: list["SenseRecord"]


class ParagraphRecord(BaseModel):
    document: str | int = Field(description="An id, or a place in `texts`.")
    text: str
    start: int = Field(description="Of one place that holds the word.")
    end: int


class LineRecord(BaseModel):
    document: str | int
    left: str
    word: str
    right: str
    start: int | None = Field(description="Of the word in its document's text.")
    end: int | None
    fields: dict[str, Any]


class SenseLineRecord(LineRecord):
    sense: str


class CollocateRecord(BaseModel):
    relation: str
    lemma: str
    count: int
    score: float = Field(description="logDice.")
    examples: list[LineRecord]


class ShiftRecord(BaseModel):
    label: str
    counts: dict[str, int]
    shares: dict[str, float]
    p_value: float
    lines: list[LineRecord]


class ChangeRecord(BaseModel):
    word: str
    score: float
    counts: dict[str, int]
    gained: list[ShiftRecord] | None = None
    lost: list[ShiftRecord] | None = None


class Answer(BaseModel):
    sampled: bool = Field(description="Whether `limit` left paragraphs out.")
    warnings: list[str]


class Induced(Answer):
    senses: list[SenseRecord]
    paragraphs: list[ParagraphRecord]


class Concordance(Answer):
    lines: list[SenseLineRecord]


class Sketched(Answer):
    uses: int
    collocates: list[CollocateRecord]


class Changed(Answer):
    words: list[ChangeRecord]


class _Sample:
    """An index that gives so many of a word's paragraphs, spread evenly over them all."""

    def __init__(self, index: Index, size: int) -> None:
        self.language, self._index, self._size = index.language, index, size
        self.paragraph_count, self.is_partial = index.paragraph_count, False

    def paragraphs(self, word: str | None = None, limit: int | None = None) -> Iterator[Passage]:
        passages = list(self._index.paragraphs(word, self._size + 1))
        self.is_partial |= len(passages) > self._size
        return iter(passages[: self._size])


Source = _Sample | list[str] | list[Document]


@router.post("/senses")
def senses(asked: Induction, workspace: Opened) -> Induced:
    """A tree of the word's senses, found from the paragraphs that hold it."""
    source = _source(asked, workspace, _limit(asked))
    with notices.collected() as warnings:
        found = _induce(asked, source, workspace)
        return Induced(
            senses=[_record(sense, asked.by) for sense in found],
            paragraphs=[ParagraphRecord(**use._asdict()) for use in found.paragraphs],
            sampled=_is_partial(source),
            warnings=warnings,
        )


@router.post("/concordance")
def concordance(asked: Lines, workspace: Opened) -> Concordance:
    """The lines of each of the word's senses, or of one."""
    source = _source(asked, workspace, _limit(asked))
    with notices.collected() as warnings:
        found = _induce(asked, source, workspace)
        lines = [
            SenseLineRecord(sense=sense.label, **line.to_dict())
            for sense in ([found.sense(asked.sense)] if asked.sense else found)
            for line in sense.concordance(asked.width, sort=asked.sort, sample=asked.sample)
        ]
        return Concordance(lines=lines, sampled=_is_partial(source), warnings=warnings)


@router.post("/sketch")
def sketch(asked: Sketching, workspace: Opened) -> Sketched:
    """The word's collocates, by grammatical relation."""
    limit = _limit(asked)
    source = _source(asked, workspace, limit)
    chosen = asked.model_dump(include={"sense", "top", "min_count"})
    with notices.collected() as warnings:
        found = induction.sketch(
            asked.word, source, limit=limit, **chosen, **_options(asked, workspace)
        )
        records = [CollocateRecord(**collocate.to_dict()) for collocate in found]
        return Sketched(
            uses=found.uses, collocates=records, sampled=_is_partial(source), warnings=warnings
        )


@router.post("/changes")
def changes(asked: Changing, workspace: Opened) -> Changed:
    """Words by how much their use differs between the values of a field, the most first."""
    if asked.method == "accurate" and (len(asked.words) or asked.top) > limits.EXPLAINED:
        raise LimitError(f'The method "accurate" ranks {limits.EXPLAINED} words a request at most.')
    source = _source(asked, workspace, max(1, asked.limit // max(len(asked.words), 1)))
    chosen = asked.model_dump(include={"method", "pos", "top", "min_uses", "language"})
    with notices.collected() as warnings:
        found = induction.changes(source, asked.by, asked.words, jobs=1, **chosen)
        records = [word.to_dict(senses=n < asked.explain) for n, word in enumerate(found)]
        words = [ChangeRecord(**record) for record in records]
        return Changed(words=words, sampled=_is_partial(source), warnings=warnings)


def _source(asked: Corpus, workspace: Opened, limit: int) -> Source:
    if asked.fields is not None and len(asked.fields) != len(asked.texts or ()):
        raise InputError("`fields` must have one object for each of `texts`.")
    if asked.texts is None:
        return _Sample(workspace.required_index(), limit)
    check_length(asked.texts)
    if asked.fields is None:
        return asked.texts
    pairs = enumerate(zip(asked.texts, asked.fields, strict=True))
    return [Document(str(number), text, fields) for number, (text, fields) in pairs]


def _limit(asked: WordInCorpus) -> int:
    if asked.method == "fast":
        return asked.limit
    if len(asked.texts or ()) > limits.ENCODED:
        raise LimitError(f'The method "accurate" reads {limits.ENCODED:,} texts a request at most.')
    return min(asked.limit, limits.ENCODED)


def _options(asked: WordInCorpus, workspace: Opened) -> dict[str, Any]:
    name = asked.lexicon or (workspace.index_lexicon if asked.texts is None else None)
    has_lexicon = name or not (asked.texts is None or asked.language)
    lexicon = workspace.lexicon(name) if has_lexicon else None
    language = asked.language or (None if lexicon is None else lexicon.language)
    chosen = asked.model_dump(include={"method", "pos", "granularity"})
    return chosen | {"language": language, "lexicon": lexicon, "jobs": 1}


def _induce(asked: WordInCorpus, source: Source, workspace: Opened) -> InducedSenses:
    return induction.induce(asked.word, source, **_options(asked, workspace))


def _is_partial(source: Source) -> bool:
    return isinstance(source, _Sample) and source.is_partial


def _record(sense: InducedSense, by: str | None) -> SenseRecord:
    names = ("number", "label", "label_kind", "coverage", "pos", "words", "share")
    return SenseRecord(
        **{name: getattr(sense, name) for name in names},
        **(sense.by(by).to_dict() if by else {}),
        synset=None if sense.synset is None else sense.synset.name,
        paragraphs=sense.numbers.tolist(),
        children=[_record(child, by) for child in sense.children],
    )
