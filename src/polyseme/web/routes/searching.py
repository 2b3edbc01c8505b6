"""Searching the index."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from polyseme.search import Index
from polyseme.search.query import LONGEST_QUERY
from polyseme.web import limits, notices
from polyseme.web.disconnects import while_connected
from polyseme.web.routes.records import Asked, Opened, Word

router = APIRouter(tags=["Documents"])

QueryText = Annotated[str, Field(max_length=LONGEST_QUERY)]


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


class OneQuery(Settings):
    query: QueryText = ""


class ManyQueries(Settings):
    queries: list[QueryText] = Field(max_length=limits.QUERIES, fail_fast=True)
    where: dict[Word, Word | list[Word]] = Field({}, description="Values of documents' fields.")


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


class SenseCountRecord(BaseModel):
    word: str
    synset: str
    definition: str
    paragraphs: int


class Found(BaseModel):
    hits: list[HitRecord]
    senses: list[SenseCountRecord] = Field(description="Of the query's ambiguous words.")
    warnings: list[str]


@router.get("/search")
def search(asked: Annotated[OneQuery, Query()], workspace: Opened) -> Found:
    """The documents that mean what the query does, each with its best paragraph."""
    return _found(workspace.required_index(), asked.query, asked.model_dump(exclude={"query"}))


@router.post("/search/batch")
def search_batch(asked: ManyQueries, workspace: Opened, request: Request) -> list[Found]:
    """The hits of each query."""
    index, settings = workspace.required_index(), asked.model_dump(exclude={"queries"})
    return [_found(index, query, settings) for query in while_connected(request, asked.queries)]


def _found(index: Index, query: str, settings: dict[str, Any]) -> Found:
    with notices.collected() as warnings:
        results = index.search(query, **settings)
        hits = [HitRecord(**hit.to_dict(), text=hit.text) for hit in results]
    senses = [SenseCountRecord(**count.to_dict()) for count in results.senses]
    return Found(hits=hits, senses=senses, warnings=warnings)
