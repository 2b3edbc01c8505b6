"""Searching the index."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from polyseme.search import Hit, Index
from polyseme.search.filters import parse_conditions
from polyseme.search.query import LONGEST_QUERY
from polyseme.web import limits, notices
from polyseme.web.disconnects import while_connected
from polyseme.web.routes.records import Asked, Opened, Word

router = APIRouter(tags=["Documents"])

QueryText = Annotated[str, Field(max_length=LONGEST_QUERY)]
Wanted = Word | int | float | dict[Literal[">=", "<=", ">", "<"], Word | int | float]


class Settings(Asked):
    top: int = Field(default=10, ge=1, le=limits.HITS)
    offset: int = Field(default=0, ge=0, le=limits.BATCH)
    method: Literal["meaning", "bm25"] = "meaning"
    sense: list[Word] = Field(
        default=[], max_length=limits.HITS, description="Hits have one of these."
    )
    kind_of: list[Word] = Field(
        default=[], max_length=limits.HITS, description="Or a synset below it."
    )
    require: list[Word] = Field(
        default=[], max_length=limits.PHRASES, description="Phrases that hits have."
    )
    exclude: list[Word] = Field(
        default=[], max_length=limits.PHRASES, description="Words or phrases that no hit has."
    )
    language: Word | None = Field(default=None, description="The query's, if not the index's.")
    correct: bool = Field(default=True, description="Whether to correct misspelt words.")
    others: int = Field(
        default=0, ge=0, le=limits.HITS, description="More matching paragraphs for each hit."
    )


class OneQuery(Settings):
    query: QueryText = ""
    where: list[Word] = Field(
        default=[], max_length=limits.HITS, description="Such as year=1958 or date>=2020-06."
    )


class ManyQueries(Settings):
    queries: list[QueryText] = Field(max_length=limits.QUERIES, fail_fast=True)
    where: dict[Word, Wanted | list[Wanted]] = Field(
        {}, description='Values of documents\' fields, or ranges such as {">=": 1950}.'
    )


class HitRecord(BaseModel):
    id: str
    rank: int
    score: float
    title: str
    snippet: str
    highlights: list[tuple[int, int]] = Field(description="Spans of the snippet.")
    why: list[str]
    text: str = Field(description="The whole paragraph.")
    start: int
    fields: dict[str, Any]
    others: list["HitRecord"] = Field([], description="The document's other matching paragraphs.")


class DocumentRecord(BaseModel):
    id: str
    text: str
    fields: dict[str, Any]


class SenseCountRecord(BaseModel):
    word: str
    synset: str
    definition: str
    paragraphs: int


class Found(BaseModel):
    hits: list[HitRecord]
    total: int = Field(description="The number of hits on all pages.")
    corrections: dict[str, str] = Field(description="Misspelt words, and what was sought.")
    senses: list[SenseCountRecord] = Field(description="Of the query's ambiguous words.")
    warnings: list[str]


@router.get("/search")
def search(asked: Annotated[OneQuery, Query()], workspace: Opened) -> Found:
    """The documents that mean what the query does, each with its best paragraph."""
    settings = asked.model_dump(exclude={"query"})
    settings["where"] = parse_conditions(asked.where)
    return _found(workspace.required_index(), asked.query, **settings)


@router.post("/search/batch")
def search_batch(asked: ManyQueries, workspace: Opened, request: Request) -> list[Found]:
    """The hits of each query."""
    index, settings = workspace.required_index(), asked.model_dump(exclude={"queries"})
    return [_found(index, query, **settings) for query in while_connected(request, asked.queries)]


@router.get("/document")
def document(id: QueryText, workspace: Opened) -> DocumentRecord:
    """A whole document of the index. A hit's `start` counts in its text."""
    found = workspace.required_index().document(id)
    return DocumentRecord(id=found.id, text=found.text, fields=found.fields)


def _found(index: Index, query: str, others: int, **settings: Any) -> Found:
    with notices.collected() as warnings:
        results = index.search(query, **settings)
        return Found(
            hits=[_record(hit, others) for hit in results],
            total=results.total,
            corrections=results.corrections,
            senses=[SenseCountRecord(**count.to_dict()) for count in results.senses],
            warnings=warnings,
        )


def _record(hit: Hit, others: int = 0) -> HitRecord:
    more = list(map(_record, hit.others[:others])) if others else []
    return HitRecord(**hit.to_dict(), text=hit.text, others=more)
