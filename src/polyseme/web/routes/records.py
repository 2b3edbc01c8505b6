"""The parameters and records that several routes share."""

from collections.abc import Iterable
from typing import Annotated, Literal

from fastapi import Depends, Request
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from polyseme.errors import LimitError
from polyseme.web import limits
from polyseme.web.workspace import Workspace


async def _workspace(request: Request) -> Workspace:
    return request.app.state.workspace


Opened = Annotated[Workspace, Depends(_workspace)]
Word = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.WORD_CHARACTERS)
]
Text = Annotated[str, Field(max_length=limits.CHARACTERS)]
Texts = Annotated[list[Text], Field(max_length=limits.BATCH, fail_fast=True)]
Pos = Literal["n", "v", "a", "r"] | None
LexiconName = Annotated[
    str | None,
    Field(max_length=limits.WORD_CHARACTERS, description="A name that /api/about lists."),
]


class Asked(BaseModel):
    """A misspelt field is refused, since ignoring it would give a wrong answer."""

    model_config = ConfigDict(extra="forbid")


class Problem(BaseModel):
    detail: str = Field(description="The cause and, where there is one, the fix.")


class SynsetRecord(BaseModel):
    synset: str
    id: str
    pos: str
    lemmas: list[str]
    definition: str
    examples: list[str]
    lexname: str
    ili: str | None


def check_length(texts: Iterable[str], most: int = limits.CHARACTERS) -> None:
    if sum(map(len, texts)) > most:
        raise LimitError(
            f"The texts are past the limit of {most:,} characters in all. Send them in parts."
        )
