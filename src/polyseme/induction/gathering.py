"""The paragraphs that hold a word, from texts, documents or an index, without their markup."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple, Protocol, runtime_checkable

from lxml.html import defs

from polyseme.columns import filled
from polyseme.documents import Document
from polyseme.documents.document import heading_of, split_paragraphs
from polyseme.documents.markup import html_document
from polyseme.documents.store import Passage
from polyseme.errors import InputError
from polyseme.induction.target import Span, Target
from polyseme.progress import progress

_ELEMENT = rf"[a-z][a-z0-9:-]*|(?i:{'|'.join(sorted(defs.tags))})"
_TAG = re.compile(rf"<(?:!--|/?(?:{_ELEMENT})(?:\s*/?>|\s+[\w:-]+\s*=))")
"""An element is in lower case, or HTML's own: news wires write names as <Acme Corp> and <ACM>."""
_OTHER_BRACKET = re.compile(f"(?!{_TAG.pattern})<")
_ENTITY = re.compile(r"&#?\w{1,32};")
_ESCAPINGS = 4
"""Snippets are often escaped again by each program that they go through."""
_SNIPPET = 1000
_FEWEST_LINES = 5


@runtime_checkable
class Indexed(Protocol):
    """What is needed of an `Index`."""

    language: str

    def paragraphs(self, word: str | None = ..., limit: int | None = ...) -> Iterator[Passage]: ...


Texts = str | Indexed | Iterable[str | Document]


class Use(NamedTuple):
    """A paragraph, and one place in it that holds the word."""

    source: int
    """Its text's number among those that were given."""
    document: str | int
    """Its document's id, or the number of a plain string."""
    text: str
    start: int
    end: int

    def around(self, reach: int) -> str:
        """The word with about `reach` characters to each side, cut at spaces."""
        text = self.text
        if len(text) <= 2 * reach:
            return text
        first, last = max(0, self.start - reach), self.end + reach
        first = first and (text.find(" ", first, self.start) + 1 or first)
        return text[
            first : max(text.rfind(" ", self.end, last), 0) or last if last < len(text) else last
        ]


def capitalised(uses: Iterable[Use]) -> float:
    """The share of them that write the word with a capital."""
    capitals = [use.text[use.start].isupper() for use in uses if use.end]
    return sum(capitals) / max(len(capitals), 1)


def gather(target: Target, texts: Texts, *, require_word: bool) -> tuple[list[Use], int]:
    """The paragraphs that hold the target, and the number of texts that were looked through."""
    uses, count = [], 0
    for count, (id, paragraphs) in enumerate(progress("Reading", sources(texts, target)), 1):
        for text in map(without_markup, paragraphs):
            span: Span | None = target.find(text)
            if span or not require_word:
                uses.append(Use(count - 1, id, text, *(span or (0, 0))))
    return uses, count


def sources(texts: Texts, target: Target | None) -> Iterator[tuple[str | int, Iterable[str]]]:
    """Each text's id and paragraphs. An index gives only those that may hold the target."""
    if isinstance(texts, Indexed):
        for passage in texts.paragraphs(target.text if target else None):
            yield passage.id, [passage.heading + passage.text]
        return
    if not isinstance(texts, Iterable):
        raise InputError(
            f"Give texts, documents or an index, not {type(texts).__name__}. "
            "For files, use read_documents(paths)."
        )
    for number, text in enumerate([texts] if isinstance(texts, str) else filled(texts)):
        if isinstance(text, str):
            yield number, _paragraphs(iter([text]), target)
        elif isinstance(text, Document):
            chunks = text.chunks()
            first = next(chunks, "")
            # With one line end, the title stays in the first paragraph.
            first = heading_of(first, text.fields)[:-1] + first
            yield text.id, _paragraphs(chain([first], chunks), target)
        else:
            raise InputError(f"Text {number} must be a string, not {type(text).__name__}.")


def without_markup(text: str) -> str:
    if not text.isascii():  # JSON can hold half of a surrogate pair.
        text = text.encode(errors="replace").decode()
    for _ in range(_ESCAPINGS):
        if "<" in text and _TAG.search(text):
            markup = _OTHER_BRACKET.sub("&lt;", text.replace("\0", " "))
            text = html_document("A text", f"<body>{markup}").text
        elif "&" in text and _ENTITY.search(text):
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
        else:
            break
    return text


def _paragraphs(chunks: Iterator[str], target: Target | None) -> Iterable[str]:
    """A title and its snippet stay together, and a list of sentences is split at its lines."""
    first = next(chunks)
    lines = [line for line in first[: 20 * _SNIPPET].splitlines() if line.strip()]
    if len(first) <= _SNIPPET and len(lines) <= 2:
        return [first + "".join(chunks)]
    paragraphs = (paragraph.text for paragraph in split_paragraphs(chain([first], chunks)))
    if target and len(lines) >= _FEWEST_LINES:
        holding = sum(target.find(line) is not None for line in lines[:20])
        if holding >= 0.8 * len(lines[:20]):
            return chain.from_iterable(map(str.splitlines, paragraphs))
    return paragraphs
