"""Words in context: whether two uses mean the same, substitutes, inflection and vectors."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

import polyseme as ps
from polyseme.tagging.vectors import vector_lists
from polyseme.usage.use_files import use_in
from polyseme.usage.uses import tagger_for
from polyseme.web import limits, notices
from polyseme.web.disconnects import while_connected
from polyseme.web.routes.records import Asked, LexiconName, Opened, Pos, Text, Word, check_length
from polyseme.web.routes.tagging import WordRecord

router = APIRouter(tags=["Words in context"])

Code = Annotated[str | None, Field(max_length=20, description="In place of a lexicon.")]


class How(Asked):
    method: Literal["fast", "accurate"] = "fast"
    lexicon: LexiconName = None
    language: Code = None

    def options(self, workspace: Opened, request: Request | None = None) -> dict[str, Any]:
        is_by_language = self.language and not self.lexicon
        lexicon = None if is_by_language else workspace.lexicon(self.lexicon)
        options: dict[str, Any] = {"method": self.method, "lexicon": lexicon}
        options["language"] = self.language
        if request is not None:

            def mapper(function: Callable[[Any], Any], parts: Iterable[Any]) -> Iterable[Any]:
                return map(function, while_connected(request, parts))

            options["mapper"] = mapper
        return options


class HowToCompare(How):
    other_language: Code = None

    def options(self, workspace: Opened, request: Request | None = None) -> dict[str, Any]:
        languages = self.language, self.other_language or self.language
        return super().options(workspace, request) | {"language": languages}


class Pair(Asked):
    """Each text needs its span, or else a word."""

    text1: Text = Field(examples=["She sat on the bank."])
    start1: int | None = None
    end1: int | None = None
    text2: Text = Field(examples=["The bank raised its rates."])
    start2: int | None = None
    end2: int | None = None
    word: Word | None = Field(None, examples=["bank"])
    word2: Word | None = Field(None, description="The word in `text2`, if that is another.")


class Use(Asked):
    """The text needs its span, or else a word."""

    text: Text = Field(examples=["They fired the manager."])
    start: int | None = None
    end: int | None = None
    word: Word | None = Field(None, examples=["fire"])


class OnePair(Pair, HowToCompare):
    pass


class ManyPairs(HowToCompare):
    pairs: list[Pair] = Field(max_length=limits.BATCH, fail_fast=True)


class OneUse(Use, How):
    top: int = Field(10, ge=1, le=limits.HITS)


class ManyUses(How):
    uses: list[Use] = Field(max_length=limits.WORDS, fail_fast=True)
    top: int = Field(10, ge=1, le=limits.HITS)


class OneText(How):
    text: str = Field(max_length=limits.VECTOR_CHARACTERS, examples=["She sat on the bank."])


class ManyTexts(How):
    texts: list[Text] = Field(max_length=limits.WORDS, fail_fast=True)


class SamenessRecord(BaseModel):
    score: float
    same: bool


class Samenesses(BaseModel):
    results: list[SamenessRecord | None]
    warnings: list[str]


class SubstituteRecord(BaseModel):
    word: str
    lemma: str
    synset: str
    score: float
    start: int
    end: int
    text: str


class SubstituteLists(BaseModel):
    results: list[list[SubstituteRecord] | None]
    warnings: list[str]


class VectorRecord(WordRecord):
    vector: list[float]


class VectorLists(BaseModel):
    results: list[list[VectorRecord]]
    warnings: list[str]


class FormRecord(BaseModel):
    form: str
    word: str


@router.post("/same", response_model=SamenessRecord)
def same(asked: OnePair, workspace: Opened) -> Any:
    """The probability that two uses mean the same."""
    uses = (use_in(vars(asked), side) for side in "12")
    with notices.collected():
        return ps.same_sense(*uses, **asked.options(workspace)).to_dict()


@router.post("/same/batch", response_model=Samenesses)
def same_batch(asked: ManyPairs, workspace: Opened, request: Request) -> Any:
    """A pair that /api/same would refuse gives null, and a warning counts those."""
    check_length(text for pair in asked.pairs for text in (pair.text1, pair.text2))
    with notices.collected() as warnings:
        found = ps.same_senses(map(vars, asked.pairs), **asked.options(workspace, request))
        results = [None if one is None else one.to_dict() for one in found]
    return {"results": results, "warnings": warnings}


@router.post("/substitute", response_model=list[SubstituteRecord])
def substitute(asked: OneUse, workspace: Opened) -> Any:
    """What could replace a word in its sentence, best first."""
    options = asked.options(workspace)
    options.update(word=asked.word, top=asked.top)
    return [one.to_dict() for one in ps.substitutes(asked.text, asked.start, asked.end, **options)]


@router.post("/substitute/batch", response_model=SubstituteLists)
def substitute_batch(asked: ManyUses, workspace: Opened, request: Request) -> Any:
    """A use that /api/substitute would refuse gives null, and a warning counts those."""
    check_length(use.text for use in asked.uses)
    with notices.collected() as warnings:
        options = asked.options(workspace, request)
        found = ps.substitutes_for(map(vars, asked.uses), top=asked.top, **options)
        results = [each and [one.to_dict() for one in each] for each in found]
    return {"results": results, "warnings": warnings}


@router.get("/inflect")
def inflect(lemma: Word, form: Word, pos: Pos = None) -> FormRecord:
    """An English lemma in the form that a Penn Treebank tag or some UD features name."""
    return FormRecord(form=form, word=ps.inflect(lemma, form, pos))


@router.post("/vectors", response_model=list[VectorRecord], response_model_exclude_unset=True)
def vectors(asked: OneText, workspace: Opened, request: Request) -> Any:
    """Each tagged word, with its vector in context."""
    return _vectors([asked.text], asked.options(workspace, request))["results"][0]


@router.post("/vectors/batch", response_model=VectorLists, response_model_exclude_unset=True)
def vectors_batch(asked: ManyTexts, workspace: Opened, request: Request) -> Any:
    """The words of each text."""
    check_length(asked.texts, limits.VECTOR_CHARACTERS)
    return _vectors(asked.texts, asked.options(workspace, request))


def _vectors(texts: list[str], options: dict[str, Any]) -> dict[str, Any]:
    mapper, results = options.pop("mapper"), []
    with notices.collected() as warnings:
        for words in tagger_for(**options).pipe(texts, mapper=mapper):
            rows = zip(words, vector_lists(words.vectors), strict=True)
            results.append([word.to_dict() | {"vector": vector} for word, vector in rows])
    return {"results": results, "warnings": warnings}
