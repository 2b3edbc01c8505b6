"""Turning documents into the numbered paragraphs that an index takes."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from polyseme.documents import Document, Paragraph
from polyseme.documents.document import title_in
from polyseme.documents.files import printable
from polyseme.documents.store import Passage, field_keys

_LONGEST_TITLE = 500
_PART_CHARACTERS = 200_000


class Entry(NamedTuple):
    numbers: tuple[int, int, int]
    """The paragraph's, its document's and its file's."""
    passage: Passage
    keys: list[str]
    indexed: str
    """The text to analyse."""


def entries_of(documents: Iterable[Document], file: int) -> Iterator[Entry]:
    """Paragraphs are numbered from `file` on. An empty document has an empty one."""
    number = file
    for document in documents:
        first, id = number, printable(str(document.id))
        keys, paragraphs = field_keys(id, document.fields), document.paragraphs()
        for start, text in chain([next(paragraphs, Paragraph(0, ""))], paragraphs):
            passage = Passage(id, start, _whole(text), document.fields)
            title = title_of(passage) if number == first else ""
            yield Entry((number, first, file), passage, keys, title + passage.text)
            number += 1


def parts_of(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """Batches that are each worth a call to the analyser."""
    part, size = [], 0
    for entry in entries:
        part.append(entry)
        size += len(entry.indexed) + 50
        if size > _PART_CHARACTERS:
            yield part
            part, size = [], 0
    if part:
        yield part


def title_of(passage: Passage) -> str:
    """What is indexed before a document's first paragraph: its title, unless it starts with it."""
    if passage.text.startswith(title := title_in(passage.fields)):
        return ""
    return _whole(title[:_LONGEST_TITLE]) + "\n\n"


def _whole(text: str) -> str:
    """JSON can hold half of a surrogate pair, and UTF-8 cannot. One character takes its place."""
    return text if text.isascii() else text.encode(errors="replace").decode()
