"""Reading files and documents into the numbered paragraphs that an index takes."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path

from polyseme.documents import Document, Paragraph
from polyseme.documents.document import heading_of
from polyseme.documents.files import File, printable
from polyseme.documents.reading import Reader, with_progress
from polyseme.documents.store import Entry, Passage, field_keys
from polyseme.errors import InputError
from polyseme.search.catalog import Draft, FileRecord

IN_MEMORY = File("<documents>", True)
"""Stands for the file of documents that have none."""


@dataclass
class Arrival:
    """What this run read of one file or stream."""

    file: File
    digests: dict[int, int] = field(default_factory=dict)
    """Of each document's text and fields, by its number."""
    has_errors: bool = False
    has_failed: bool = False
    """Reading broke off, so none of its documents is indexed."""


class Intake:
    """Numbers paragraphs from `next` on, and notes their documents and files in a draft."""

    def __init__(self, draft: Draft, next: int, known: Container[str]) -> None:
        self._draft, self.next, self._known = draft, next, known
        self.field_names = {"id"}
        self.arrivals: dict[str, Arrival] = {}

    def read(self, files: list[File], reader: Reader) -> Iterator[Entry]:
        def report(error: InputError) -> None:
            arrival.has_errors = True
            reader.on_error(error)

        reporting = replace(reader, on_error=report)
        for file, advance in with_progress(files):
            arrival = Arrival(file)
            try:
                yield from self.take(arrival, reporting.read(file, advance))
            except InputError as error:
                arrival.has_failed = True
                report(error)

    def take(self, arrival: Arrival, documents: Iterable[Document]) -> Iterator[Entry]:
        file, number = arrival.file, self.next
        name = recorded_name(file)
        if is_stream(file):  # It has a record of its own each time.
            names = (printable(f"{file.path} {place}") for place in count(number))
            name = next(name for name in names if name not in self._known)
        self.arrivals[name] = arrival
        for document in documents:
            first, digest = self.next, 0
            arrival.digests[first] = digest
            for entry in self._of_document(_passages(document), number):
                digest = _folded(digest, entry.passage, entry.keys)
                yield entry
            arrival.digests[first] = digest
        if self.next > number:
            self._draft.files[name] = FileRecord(number, file.size, file.modified)

    def carry(
        self, name: str, record: FileRecord, stored: Iterable[Iterable[Passage]]
    ) -> Iterator[Entry]:
        """Take a file's documents from an earlier generation, beside any that were just read."""
        number = self._draft.files[name].number if name in self._draft.files else self.next
        self._draft.files[name] = record._replace(number=number)
        for passages in stored:
            yield from self._of_document(passages, number)

    def _of_document(self, passages: Iterable[Passage], file: int) -> Iterator[Entry]:
        first = self.next
        for passage in passages:
            if self.next == first:
                self._draft.ids[first] = passage.id
                self.field_names.update(passage.fields)
                keys = field_keys(passage.id, passage.fields)
            self.next += 1
            yield Entry((self.next - 1, first, file), passage, keys)


def is_stream(file: File) -> bool:
    """Whether it has no size and date to be known again by, as standard input has none."""
    return file.path == "-" or not (file.size or file.modified or Path(file.path).is_file())


def recorded_name(file: File) -> str:
    """The same however the way to the file's folder is written."""
    path = Path(file.path)
    return printable(str(path.parent.resolve() / path.name))


def digest_of(passages: Iterable[Passage]) -> int:
    """Equal, within one process, for documents that differ only in their ids."""
    digest = 0
    for passage in passages:
        digest = _folded(digest, passage, field_keys(passage.id, passage.fields))
    return digest


def _folded(digest: int, passage: Passage, keys: list[str]) -> int:
    return hash((digest or tuple(keys[1:]), passage.start, passage.text))


def _passages(document: Document) -> Iterator[Passage]:
    """An empty document has an empty paragraph."""
    id, fields = printable(str(document.id)), document.fields
    paragraphs = document.searched_paragraphs()
    for place, (start, text) in enumerate(chain([next(paragraphs, Paragraph(0, ""))], paragraphs)):
        heading = "" if place else heading_of(text, fields)
        yield Passage(id, start, _whole(text), fields, _whole(heading))


def _whole(text: str) -> str:
    """JSON can hold half of a surrogate pair, and UTF-8 cannot. One character takes its place."""
    return text if text.isascii() else text.encode(errors="replace").decode()
