"""The answer to a question, from texts that come with the request."""

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

import polyseme as ps
from polyseme.documents import Document
from polyseme.web.disconnects import while_connected
from polyseme.web.routes.records import Asked, Text, Texts, Word, check_length

router = APIRouter(tags=["Documents"])


class Question(Asked):
    question: Text = Field(examples=["When did Acme buy Beta Labs?"])
    texts: Texts = Field(examples=[["Acme acquired Beta Labs in March."]])
    language: Word = "en"
    method: Word | None = Field(default=None, description='"reader" or "slots".')
    min_confidence: float | None = Field(default=None, ge=0, le=1)


class AnswerRecord(BaseModel):
    question: str
    answer: str = Field(description="yes, no, unknown, or a span of a text.")
    evidence: str
    hedge: str | None
    document: int | None = Field(description="A place in `texts`.")
    start: int | None
    end: int | None
    confidence: float | None


@router.post("/ask")
def ask(asked: Question, request: Request) -> AnswerRecord:
    """Yes, no or one span of the texts, with the sentence that says so."""
    check_length(asked.texts)
    documents = (Document(str(number), text) for number, text in enumerate(asked.texts))
    options = asked.model_dump(exclude={"question", "texts"})
    answer = ps.ask(asked.question, while_connected(request, documents), **options)
    return AnswerRecord(**answer.to_dict())
