"""Reading files and documents into the numbered paragraphs that an index takes."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from polyseme.batching import packed
from polyseme.documents import Document, Paragraph
from polyseme.documents.document import heading_of
from polyseme.documents.files import File, printable
from polyseme.documents.reading import Reader, with_progress
from polyseme.documents.store import Entry, Passage, field_keys
from polyseme.errors import InputError
from polyseme.search.catalog import Draft, FileRecord

_PART_CHARACTERS = 200_000


class Intake:
    """Numbers paragraphs from `next` on, and notes their documents and files in a draft."""

    def __init__(self, reader: Reader, draft: Draft, next: int) -> None:
        self._reader, self._draft, self.next = reader, draft, next
        self.field_names = {"id"}
        self.failed: list[int] = []
        """The files that turned out to be unreadable after some paragraphs had been read."""

    def parts(self, files: list[File], documents: Iterable[Document]) -> Iterator[list[Entry]]:
        """Batches that are each worth a call to the analyser."""
        return packed(self._entries(files, documents), _size, _PART_CHARACTERS)

    def _entries(self, files: list[File], documents: Iterable[Document]) -> Iterator[Entry]:
        for file, advance in with_progress(files):
            first = self.next
            try:
                yield from self._of_file(file, self._reader.read(file, advance))
            except InputError as error:
                self._reader.on_error(error)
                if self.next > first:
                    self.failed.append(first)
        yield from self._of_file(File("<documents>", True), documents)

    def _of_file(self, file: File, documents: Iterable[Document]) -> Iterator[Entry]:
        number = self.next
        for document in documents:
            yield from self._of_document(document, number)
        if self.next > number:
            # A stream, such as standard input, never replaces what came that way before.
            name = recorded_name(file) if file.size or file.modified else f"{file.path} {number}"
            self._draft.files[name] = FileRecord(number, file.size, file.modified)

    def _of_document(self, document: Document, file: int) -> Iterator[Entry]:
        """An empty document has an empty paragraph."""
        first, id, fields = self.next, printable(str(document.id)), document.fields
        self._draft.ids[first] = id
        self.field_names.update(fields)
        keys, paragraphs = field_keys(id, fields), document.paragraphs()
        for start, text in chain([next(paragraphs, Paragraph(0, ""))], paragraphs):
            heading = heading_of(text, fields) if self.next == first else ""
            passage = Passage(id, start, _whole(text), fields, _whole(heading))
            self.next += 1
            yield Entry((self.next - 1, first, file), passage, keys)


def recorded_name(file: File) -> str:
    """The same however the way to the file's folder is written."""
    path = Path(file.path)
    return printable(str(path.parent.resolve() / path.name))


def _size(entry: Entry) -> int:
    return len(entry.passage.heading) + len(entry.passage.text) + 50


def _whole(text: str) -> str:
    """JSON can hold half of a surrogate pair, and UTF-8 cannot. One character takes its place."""
    return text if text.isascii() else text.encode(errors="replace").decode()
