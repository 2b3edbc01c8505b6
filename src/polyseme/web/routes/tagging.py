"""Each word's sense, and the alternatives of one word."""

import json
from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from polyseme.tagging import TaggedWord, Tagger
from polyseme.tagging.writers import Tagged, json_lines
from polyseme.web import limits, notices
from polyseme.web.disconnects import while_connected
from polyseme.web.routes.records import (
    Asked,
    LexiconName,
    Opened,
    SynsetRecord,
    Text,
    Texts,
    check_length,
)

router = APIRouter(tags=["Tagging"])

_SHORT = 1000
"""So few characters take the fast tagger less time than a change of threads."""

Unknown = Annotated[bool, Field(description="Also list each content word that gets no sense.")]


class OneText(Asked):
    text: Text = Field(examples=["She sat on the bank of the river."])
    lexicon: LexiconName = None


class TextToTag(OneText):
    unknown: Unknown = False


class ManyTexts(Asked):
    texts: Texts
    lexicon: LexiconName = None
    unknown: Unknown = False


class Span(OneText):
    start: int = Field(ge=0, le=limits.CHARACTERS, examples=[15])
    end: int = Field(ge=0, le=limits.CHARACTERS, examples=[19])


class WordRecord(BaseModel):
    start: int
    end: int
    text: str
    lemma: str
    pos: str
    synset: str
    sense_key: str | None
    listed: bool = True
    """False, and only then present, where the lexicon lacks the word under this synset."""
    confidence: float


class UnknownRecord(BaseModel):
    start: int
    end: int
    text: str
    lemma: str
    pos: str | None
    synset: None
    sense_key: None
    confidence: None
    reason: Literal["name", "unlisted", "no-sense-fits"]


class Tagging(BaseModel):
    words: list[WordRecord | UnknownRecord]
    warnings: list[str]


class Taggings(BaseModel):
    results: list[list[WordRecord | UnknownRecord]]
    warnings: list[str]


class RankedSense(WordRecord, SynsetRecord):
    pass


@router.post("/tag", response_model=Tagging)
async def tag(asked: TextToTag, workspace: Opened, request: Request) -> Response:
    """The sense of each content word or phrase."""
    tagger = workspace.tagger(asked.lexicon)
    answer = partial(_tagged, tagger, [asked.text], asked.unknown, "words", "".join)
    if len(asked.text) <= _SHORT and tagger.method == "fast":
        return answer()
    return await run_in_threadpool(answer, request)


@router.post("/tag/batch", response_model=Taggings)
def tag_batch(asked: ManyTexts, workspace: Opened, request: Request) -> Response:
    """The words of each text."""
    check_length(asked.texts)
    tagger = workspace.tagger(asked.lexicon)
    return _tagged(tagger, asked.texts, asked.unknown, "results", _array, request)


@router.post("/rank")
def rank(asked: Span, workspace: Opened) -> list[RankedSense]:
    """Every sense of one span of a text, in any part of speech, best first."""
    return _described(workspace.tagger(asked.lexicon).rank(asked.text, asked.start, asked.end))


@router.post("/alternatives")
def alternatives(asked: Span, workspace: Opened) -> list[RankedSense]:
    """The senses among which /api/tag chose for the word at a span, if it tags one there."""
    with notices.collected():  # /api/tag has given them.
        words = workspace.tagger(asked.lexicon)(asked.text)
    places = ((words.starts == asked.start) & (words.ends == asked.end)).nonzero()[0]
    return _described(words[int(places[0])].alternatives if len(places) else [])


def _described(senses: list[TaggedWord]) -> list[RankedSense]:
    return [RankedSense(**sense.synset.to_dict() | sense.to_dict()) for sense in senses]


def _array(items: list[str]) -> str:
    return f"[{','.join(items)}]"


def _tagged(
    tagger: Tagger,
    texts: list[str],
    unknown: bool,
    key: str,
    join: Callable[[list[str]], str],
    request: Request | None = None,
) -> Response:
    """Encoded in pieces: one call to a JSON encoder would hold up other requests until it ended."""

    def mapper(function: Callable[[Any], Any], parts: Iterable[Any]) -> Iterable[Any]:
        return map(function, parts if request is None else while_connected(request, parts))

    with notices.collected() as warnings:
        passages = (Tagged(None, words) for words in tagger.pipe(texts, mapper=mapper))
        tagged = json_lines(passages, unknown=unknown)
        arrays = ["[" + lines[:-1].replace("\n", ",") + "]" for lines in tagged]
    content = f'{{"{key}": {join(arrays)}, "warnings": {json.dumps(warnings)}}}'
    return Response(content, media_type="application/json")
