"""Jobs on a whole text: its key phrases."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from polyseme.keywords.extraction import index_texts, space_of
from polyseme.web import notices
from polyseme.web.routes.records import Asked, LexiconName, Opened, Text

router = APIRouter(tags=["Texts"])


class KeywordsAsked(Asked):
    text: Text = Field(examples=["The bank raised the interest rate on loans."])
    top: int = Field(10, ge=1, le=100)
    lexicon: LexiconName = None
    language: str | None = Field(None, max_length=20, description="In place of a lexicon.")


class KeywordsRecord(BaseModel):
    keywords: list[str]
    scores: list[float]
    lemmas: list[str]
    meanings: list[str | None]
    fields: list[str]
    weights: list[float]
    warnings: list[str]


@router.post("/keywords")
def keywords(asked: KeywordsAsked, workspace: Opened) -> KeywordsRecord:
    """A text's key phrases, best first, with their senses."""
    with notices.collected() as warnings:
        is_by_language = asked.language and not asked.lexicon
        space = None if is_by_language else space_of(workspace.lexicon(asked.lexicon))
        (found,) = index_texts(
            [asked.text], space, top=asked.top, language=asked.language, method="phrases", jobs=1
        )
    return KeywordsRecord(**found.to_dict(), warnings=warnings)
