"""What this server has open."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from polyseme.web.routes.records import Opened

router = APIRouter(tags=["Server"])


class Source(BaseModel):
    name: str
    language: str


class IndexSummary(Source):
    documents: int
    lexicon: str | None = Field(description="The lexicon of its senses, if it has any.")


class ProfilesSummary(BaseModel):
    language: str
    words: int
    categories: int


class About(BaseModel):
    lexicon: str = Field(description="The one for requests that name none.")
    lexicons: list[Source]
    index: IndexSummary | None
    profiles: ProfilesSummary | None


@router.get("/about")
async def about(workspace: Opened) -> About:
    """The lexicons, the index and the profiles that requests can use."""
    index, profiles, offered = workspace.index, workspace.profiles, workspace.lexicons.items()
    return About(
        lexicon=workspace.default,
        lexicons=[Source(name=name, language=lexicon.language) for name, lexicon in offered],
        profiles=None if profiles is None else ProfilesSummary(**profiles.summary()),
        index=None
        if index is None
        else IndexSummary(
            name=index.path.resolve().name,
            language=index.language,
            documents=len(index),
            lexicon=workspace.index_lexicon,
        ),
    )
