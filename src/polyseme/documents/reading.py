"""The one reader behind every command that takes files."""

import re
import tempfile
import warnings
import weakref
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import IO

from polyseme.documents import markup, pdf, records, trec, word
from polyseme.documents.archives import is_archive, members
from polyseme.documents.charsets import declared_encoding
from polyseme.documents.decoding import (
    BLOCK,
    AnyPath,
    decode_stream,
    decoder_of,
    decompressed,
    format_suffix,
    open_metered,
    peek,
    split_lines,
)
from polyseme.documents.delimited import read_delimited
from polyseme.documents.document import Document
from polyseme.documents.files import File, OnError, find_files, printable
from polyseme.documents.limits import Meter, damage_reported, joined, read_whole
from polyseme.documents.workbooks import read_workbook
from polyseme.errors import InputError, LimitError, PolysemeWarning
from polyseme.progress import progress

DEEPEST_ARCHIVE = 3

Chunks = Callable[[], Iterator[str]]
"""Reads a long text again from its start."""

_STEP = 1 << 15
"""Characters between moves of the bar. A whole block can take a slow reader many seconds."""
_SPREAD_JSON = re.compile(r"\s*(?:\[|\{[ \t]*[\r\n])")
"""An array, or an object over several lines."""
_BINARY = {
    **dict.fromkeys([".tei", ".xml"], markup.xml_document),
    ".docx": word.docx_document,
    ".pdf": pdf.pdf_document,
}
_NOT_READ = {
    **dict.fromkeys([".epub", ".odt", ".rtf"], "docx"),
    **dict.fromkeys([".ods", ".xls"], "xlsx"),
    **dict.fromkeys([".odp", ".ppt", ".pptx"], "PDF"),
}


class Skipped(list[str]):
    """The files and records that could not be read. Each is named in a warning as it is added."""

    def add(self, error: InputError) -> None:
        self.append(str(error))
        warnings.warn(f"Skipped: {error}", PolysemeWarning, stacklevel=2)

    def warn_of_count(self) -> None:
        if self:
            what = "file or record" if len(self) == 1 else "files or records"
            warnings.warn(
                f"Skipped {len(self):,} unreadable {what}.", PolysemeWarning, stacklevel=2
            )


def read_documents(
    paths: AnyPath | Iterable[AnyPath], *, encoding: str | None = None, language: str = "en"
) -> Iterator[Document]:
    """The documents in files, folders, archives, indexes and "-" (standard input), in turn.

    A file that is named directly must be readable. Within a folder or an archive, one that is not
    is skipped with a warning, and so is a bad record among good ones.
    """
    skipped = Skipped()
    reader = Reader(encoding, language, skipped.add)
    files = find_files(paths, skipped.add)
    for file, advance in with_progress(files):
        try:
            yield from reader.read(file, advance)
        except InputError as error:
            if file.is_named:
                raise
            skipped.add(error)
    skipped.warn_of_count()


def with_progress(files: list[File]) -> Iterator[tuple[File, Callable[[int], object]]]:
    """Each file, and a function that moves the progress bar to so many bytes into it."""
    total, done = sum(file.size for file in files), 0
    if total < BLOCK:  # Not worth the time that importing the bar takes.
        yield from ((file, lambda _: None) for file in files)
        return
    with progress("Reading", total=total, unit="B") as bar:

        def advance(place: int) -> None:
            bar.update(done + place - bar.n)

        for file in files:
            yield file, advance
            done += file.size
            advance(0)


@dataclass(frozen=True)
class Reader:
    """Reads one file at a time, in the format that its suffix names."""

    encoding: str | None
    language: str
    on_error: OnError
    depth: int = 0

    def __post_init__(self) -> None:
        decoder_of(self.encoding or "utf-8")  # An unknown encoding is no fault of any one file.

    def read(self, file: File, advance: Callable[[int], object]) -> Iterator[Document]:
        return _of_index(file.path) if Path(file.path).is_dir() else self._file(file, advance)

    def _file(self, file: File, advance: Callable[[int], object]) -> Iterator[Document]:
        name = printable(file.path)

        def again() -> Iterator[str]:
            with open_metered(file.path) as (stream, meter):
                done = 0
                for chunk in decode_stream(stream, name, self.encoding, self.language):
                    size = meter.file.tell() - done
                    for start in range(0, len(chunk), _STEP):
                        advance(done + size * start // len(chunk))
                        yield chunk[start : start + _STEP]
                    done += size

        try:
            with open_metered(file.path) as (stream, meter):
                documents = self._documents(name, stream, meter, again if file.size else None)
                for number, document in enumerate(documents, 1):
                    yield document
                    if number % 64 == 0 and file.size:
                        advance(meter.file.tell())
        except OSError as error:
            raise InputError(f"{name} cannot be read ({error.strerror or error}).") from error

    def _documents(
        self, name: str, stream: IO[bytes], meter: Meter, again: Chunks | None
    ) -> Iterator[Document]:
        suffix = format_suffix(name)
        chunks = decode_stream(stream, name, self.encoding, self.language)
        if is_archive(name):
            yield from self._archive(name, stream, meter)
        elif suffix in _NOT_READ:
            raise InputError(
                f"{name} is in a format that is not read. Save it as {_NOT_READ[suffix]}."
            )
        elif suffix in (".htm", ".html", ".xhtml"):
            encoding = self.encoding or declared_encoding(peek(stream))
            chunks = decode_stream(stream, name, encoding, self.language)
            yield markup.html_document(name, joined(chunks, name))
        elif suffix in (".markdown", ".md"):
            yield markup.markdown_document(name, joined(chunks, name))
        elif suffix in _BINARY:
            data = read_whole(stream, name)
            with damage_reported(name, suffix[1:].upper()):
                document = _BINARY[suffix](name, data)
            yield document
        elif suffix == ".xlsx":
            sheets = read_workbook(stream, name)
            for title, rows in sheets.items():
                place = f"{name}/{title}" if len(sheets) > 1 else name
                yield from self._good(records.table_records(place, rows))
        elif suffix in (".csv", ".tsv"):
            table = read_delimited(chunks, name, records.TEXT_NAMES + records.ID_NAMES)
            yield from self._good(records.table_records(name, table))
        else:
            yield from self._texts(name, chunks, again)

    def _texts(self, name: str, chunks: Iterator[str], again: Chunks | None) -> Iterator[Document]:
        """JSON, TREC's records or plain text, which their beginnings tell apart."""
        head, suffix = list(islice(chunks, 2)), format_suffix(name)
        start, chunks = "".join(head[:1]), chain(head, chunks)
        is_json = suffix in (".json", ".jsonl", ".ndjson")
        if is_json and _SPREAD_JSON.match(start):
            yield from self._good(records.json_records(name, joined(chunks, name)))
        elif is_json or (not suffix and records.is_json_lines(start)):
            yield from self._good(records.json_lines_records(name, split_lines(chunks, name)))
        elif trec.is_trec(start):
            yield from trec.trec_documents(name, split_lines(chunks, name))
        else:
            yield Document(name, start if len(head) < 2 else again or _spooled(chunks))

    def _good(self, found: records.Records) -> Iterator[Document]:
        """Bad records are skipped. If the first hundred, or all, are bad, so is the file."""
        head = []
        for record in islice(found, 101):
            head.append(record)
            if isinstance(record, Document):
                break
        if head and isinstance(head[-1], InputError):
            raise InputError(str(head[0]))
        for record in chain(head, found):
            if isinstance(record, Document):
                yield record
            else:
                self.on_error(record)

    def _archive(self, name: str, stream: IO[bytes], meter: Meter) -> Iterator[Document]:
        if self.depth == DEEPEST_ARCHIVE:
            raise LimitError(f"{name} lies {DEEPEST_ARCHIVE} archives deep. Unpack it.")
        inner = replace(self, depth=self.depth + 1)
        with damage_reported(name, "an archive"):
            for path, member in members(stream, name, meter):
                place = printable(f"{name}/{path}")
                try:
                    with decompressed(member, place, meter) as unpacked:
                        yield from inner._documents(place, unpacked, meter, None)
                except InputError as error:
                    meter.add(0)  # A bomb ends the whole archive, not one member.
                    self.on_error(error)


def _of_index(path: str) -> Iterator[Document]:
    from polyseme.documents.folder import open_generation
    from polyseme.documents.store import ParagraphStore

    yield from open_generation(path, lambda generation: ParagraphStore(generation.path)).documents()


def _spooled(chunks: Iterable[str]) -> Chunks:
    """Keep on disk a long text that cannot be read twice, such as standard input."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (It lasts as long as its document.)
    sizes = [file.write(chunk.encode()) for chunk in chunks]

    def again() -> Iterator[str]:
        place = 0
        for size in sizes:
            file.seek(place)
            place += size
            yield file.read(size).decode()

    weakref.finalize(again, file.close)
    return again
