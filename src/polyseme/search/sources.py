"""The documents that a run reads, and which of the index's it keeps: all but the replaced or gone.

A file that is missing may only be out of reach, as on a share that is not mounted. So losses that
look like an accident are held back until the user prunes.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.arrays import Ragged
from polyseme.documents import Document, Paragraph, read_documents
from polyseme.documents.document import heading_of
from polyseme.documents.files import File, is_empty_folder, is_hidden, printable
from polyseme.documents.folder import Generation
from polyseme.documents.reading import Reader, with_progress
from polyseme.documents.store import Entry, ParagraphStore, Passage, field_keys
from polyseme.errors import InputError, PolysemeError
from polyseme.search.catalog import Draft, FileRecord, Listing

IN_MEMORY = File("<documents>", True)
"""Stands for the file of documents that have none."""

_UNREADABLE = "could not be read"
_EMPTY = "is an empty folder, like a share that is not mounted"
_SHRUNK = "has lost over half of its documents"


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


class Holdings:
    """The files, documents and stored paragraphs of one generation."""

    def __init__(self, generation: Generation) -> None:
        self._listing = listing = Listing(generation.path)
        self._store = ParagraphStore(generation.path)
        self.records = listing.file_records()
        starts = listing.numbers.searchsorted(listing.firsts)
        self._ends = np.r_[starts[1:], len(listing)] - starts + listing.firsts
        self._files, owners = np.unique(listing.files[starts], return_inverse=True)
        self._members = Ragged.grouped(owners, listing.firsts, len(self._files))

    def documents(self, name: str) -> list[int]:
        """The numbers of a file's documents."""
        return self._members.row(int(self._files.searchsorted(self.records[name].number))).tolist()

    def id(self, document: int) -> str:
        return self._listing.ids[self._place(document)]

    def passages(self, document: int) -> Iterator[Passage]:
        return self._store.passages(range(document, self._ends[self._place(document)]))

    def _place(self, document: int) -> int:
        return int(self._listing.firsts.searchsorted(document))


class Scope:
    """The paths that a run was given, and the files that they now hold."""

    def __init__(self, paths: list[str], files: list[File]) -> None:
        self.files = {recorded_name(file): file for file in files}
        self._given = {Path(printable(os.path.realpath(path))): path for path in paths}
        self._given |= {Path(name): file.path for name, file in self.files.items() if file.is_named}
        written = {Path(path): path for path in paths}
        for file in files:  # A link within a folder may lead out of it.
            if not file.is_named and (folder := Path(file.path).parent) not in written:
                written[folder] = next(written[up] for up in folder.parents if up in written)
                self._given.setdefault(Path(printable(str(folder.resolve()))), written[folder])

    def path_of(self, name: str) -> str | None:
        """The given path under which a file would be found."""
        for place in (Path(name), *Path(name).parents):
            if place in self._given:
                return self._given[place]
            if is_hidden(place.name):
                break
        return None


class Policy(NamedTuple):
    keep: bool = False
    prune: bool = False
    has_row_ids: bool = False
    """The documents in memory are named by their rows, so the next batch has the same ids."""


@dataclass
class Outcome:
    dropped: set[int] = field(default_factory=set)
    """Documents of the earlier generation."""
    held: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How many documents stay though they were not found, by the path and what is wrong with it."""
    is_addressed: bool = False
    """Whether the index has anything from the given paths."""

    def notices(self) -> Iterator[str]:
        for (path, cause), size in self.held.items():
            what = "1 document" if size == 1 else f"{size:,} documents"
            fix = "" if cause == _UNREADABLE else " If that is meant, drop them with `prune=True`."
            yield f"{path} {cause}. The index keeps {what} from it that this run did not find.{fix}"


def decide(
    before: Holdings,
    scope: Scope,
    arrivals: Mapping[str, Arrival],
    ids: Mapping[int, str],
    policy: Policy,
) -> Outcome:
    """What becomes of the earlier documents, once the new ones, with these `ids`, are read."""
    outcome = Outcome(_superseded(before, scope, arrivals, ids, policy))
    totals, lost = Counter[str](), defaultdict[str, list[int]](list)
    for name in before.records:
        missing = [number for number in before.documents(name) if number not in outcome.dropped]
        path = None if _was_stream(before, scope, name) else scope.path_of(name)
        if path is None:
            outcome.dropped.update(missing if policy.prune else ())
            continue
        outcome.is_addressed = True
        totals[path] += len(before.documents(name))
        arrival = arrivals.get(name)
        if not missing or (not arrival and (name in scope.files or policy.keep)):
            continue
        if arrival.has_failed if arrival else not _is_gone(name):
            outcome.held[arrival.file.path if arrival else path, _UNREADABLE] += len(missing)
        elif policy.prune or (policy.keep and arrival and not arrival.has_errors):
            outcome.dropped.update(missing)
        elif arrival and arrival.has_errors:
            outcome.held[arrival.file.path, "could be read only in part"] += len(missing)
        elif not arrival and (folder := _empty_folder_above(name)):
            outcome.held[str(folder), _EMPTY] += len(missing)
        else:
            lost[path] += missing
    for path, missing in lost.items():
        if 2 * len(missing) > totals[path]:
            outcome.held[path, _SHRUNK] += len(missing)
        else:
            outcome.dropped.update(missing)
    return outcome


def salvaged(folder: Path, taken: Iterable[str]) -> Iterator[Document]:
    """Of an index that has lost its list of files, the documents whose ids are not `taken`."""
    ids = set(taken)
    with suppress(PolysemeError):
        yield from (each for each in read_documents(folder) if each.id not in ids)


def _superseded(
    before: Holdings,
    scope: Scope,
    arrivals: Mapping[str, Arrival],
    ids: Mapping[int, str],
    policy: Policy,
) -> set[int]:
    """The earlier documents of which this run has read a new version, or a copy."""
    read = {name: arrival for name, arrival in arrivals.items() if not arrival.has_failed}
    found = set(_streamed_again(before, scope, read.values(), ids, policy))
    for name in read.keys() & before.records.keys():
        keys = {_within(name, ids[number]) for number in read[name].digests}
        found.update(n for n in before.documents(name) if _within(name, before.id(n)) in keys)
    added = (arrival for name, arrival in read.items() if name not in before.records)
    return found.union(_moved(before, scope, added))


def _within(name: str, id: str) -> str:
    """An id without the file's path that it may start with, which can be written in many ways."""
    return f"/{id}".replace("\\", "/").rpartition(f"/{Path(name).name}")[2]


def _streamed_again(
    before: Holdings,
    scope: Scope,
    arrivals: Iterable[Arrival],
    ids: Mapping[int, str],
    policy: Policy,
) -> Iterator[int]:
    """A document with no file is known by its id.

    If that id was made up, or now comes from a file, the text and fields must match too.
    """
    streams = [name for name in before.records if _was_stream(before, scope, name)]
    named, copies = set(), defaultdict(set)
    for arrival in arrivals if streams else ():
        source = arrival.file.path
        may_name = is_stream(arrival.file) and not (policy.keep or policy.has_row_ids)
        for number, digest in arrival.digests.items():
            if may_name and not f"{ids[number]}:".startswith(f"{source}:"):
                named.add(ids[number])
            else:
                copies[ids[number]].add(digest)
    for name in streams if named or copies else ():
        for number in before.documents(name):
            id = before.id(number)
            if id in named or (id in copies and digest_of(before.passages(number)) in copies[id]):
                yield number


def _moved(before: Holdings, scope: Scope, added: Iterable[Arrival]) -> Iterator[int]:
    """The documents of files that are no longer where they were, and have turned up whole."""
    contents = Counter((each.file.size, *each.digests.values()) for each in added)
    sizes = {content[0] for content in contents}
    for name, record in before.records.items():
        if record.size in sizes and not _was_stream(before, scope, name) and _is_gone(name):
            numbers = before.documents(name)
            content = (record.size, *(digest_of(before.passages(number)) for number in numbers))
            if contents[content]:
                contents[content] -= 1
                yield from numbers


def _was_stream(before: Holdings, scope: Scope, name: str) -> bool:
    return before.records[name].is_stream and name not in scope.files


def _is_gone(name: str) -> bool:
    """Not being allowed to look is no proof."""
    try:
        os.lstat(name)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _empty_folder_above(name: str) -> Path | None:
    """The nearest folder that is left of a file's path, if it holds nothing at all."""
    folder = next(filter(os.path.isdir, Path(name).parents), None)
    return folder if folder and is_empty_folder(folder) else None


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
