"""Making an index, and bringing one up to date with its files."""

import os
import warnings
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.documents import Document
from polyseme.documents.decoding import AnyPath
from polyseme.documents.files import File, find_files, printable
from polyseme.documents.folder import (
    Generation,
    claimed,
    current_generation,
    new_generation,
    open_generation,
    switch_to,
)
from polyseme.documents.frames import as_corpus
from polyseme.documents.reading import Reader, Skipped, with_progress
from polyseme.documents.store import ParagraphStore, ParagraphWriter
from polyseme.errors import InputError, NotFoundError, PolysemeWarning, StoreError
from polyseme.lexicon import Lexicon
from polyseme.parallel import Mapper, ordered_map
from polyseme.search.analysis import Analysis, Analyzer
from polyseme.search.catalog import Catalog, Draft, FileRecord, Rows
from polyseme.search.entries import Entry, entries_of, parts_of
from polyseme.search.settings import choose_analyzer, describe, save_lexicon
from polyseme.search.vectors import Vectors, fit_space, place_paragraphs

REFIT_SHARE = 0.2
"""The space is learned again once this share of the paragraphs that it knew has come or gone."""
_ALWAYS_REFIT = 2000


@dataclass
class Report:
    """What a run did. `added`, `updated`, `removed` and `unchanged` count files."""

    documents: int = 0
    paragraphs: int = 0
    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    refitted: bool = False
    skipped: list[str] = field(default_factory=list)
    duplicates: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"skipped": len(self.skipped), "duplicates": len(self.duplicates)}


def build_index(
    sources: AnyPath | Iterable[AnyPath] | Iterable[Document],
    out: AnyPath,
    *,
    language: str | None = None,
    lexicon: Lexicon | AnyPath | None = None,
    encoding: str | None = None,
    keep: bool = False,
    rebuild: bool = False,
    jobs: int | None = None,
    mapper: Mapper | None = None,
) -> Report:
    """Make the index in `out` hold these files, and folders, or `Document`s. See `Index.build`."""
    sources = as_corpus(sources)
    given: Iterator[Any] = iter([sources] if isinstance(sources, str | os.PathLike) else sources)
    head = list(islice(given, 1))
    items, skipped = chain(head, given), Skipped()
    documents = items if head and isinstance(head[0], Document) else None
    files = [] if documents else find_files(items, skipped.add)
    with claimed(Path(out)):
        last = _last_generation(Path(out), rebuild)
        analyzer = choose_analyzer(language, lexicon, last)
        settings = describe(analyzer, encoding or (last and last.meta["settings"]["encoding"]))
        rebuild = rebuild or bool(last and last.meta["settings"] != settings)
        if rebuild and keep:
            raise InputError(f"{out} must be made again from all its files. Leave out --keep.")
        update = _Update(Path(out), None if rebuild else last, analyzer, settings, skipped)
        update.run(files, documents, keep, mapper or partial(ordered_map, jobs=jobs))
    skipped.warn_of_count()
    if repeated := update.report.duplicates:
        listed = ", ".join(repeated[:5]) + (", ..." if len(repeated) > 5 else "")
        message = f"Duplicate ids ({len(repeated):,}): {listed}. All their documents are indexed."
        warnings.warn(message, PolysemeWarning, stacklevel=3)
    return update.report


class _Update:
    """One run of the writer."""

    def __init__(
        self,
        folder: Path,
        last: Generation | None,
        analyzer: Analyzer,
        settings: dict[str, Any],
        skipped: Skipped,
    ) -> None:
        self._folder, self._last, self._analyzer, self._skipped = folder, last, analyzer, skipped
        self._reader = Reader(settings["encoding"], analyzer.language.code, skipped.add)
        self._meta: dict[str, Any] = dict(last.meta) if last else {"settings": settings, "next": 0}
        self._fields: set[str] = set(self._meta.get("fields", ["id"]))
        self._failed: list[int] = []
        """The files that turned out to be unreadable after some paragraphs had been read."""
        self.report = Report(skipped=skipped)

    def run(
        self, files: list[File], documents: Iterable[Document] | None, keep: bool, mapper: Mapper
    ) -> None:
        before = Catalog(self._last.path) if self._last else None
        known = before.file_records() if before else {}
        fresh = [file for file in files if not _is_unchanged(file, known)]
        named, changed = ({printable(file.path) for file in some} for some in (files, fresh))
        kept = {p: r for p, r in known.items() if p not in changed and (keep or p in named)}
        self.report.unchanged = len(kept)
        if before and not fresh and not documents and len(kept) == len(known):
            self._count(before)
            return

        path = new_generation(self._folder, self._last)
        draft = Draft.of(before, kept) if before else Draft(len(self._analyzer.senses.inventory))
        del before  # Its mapped pages would count against the memory of the whole run.
        dropped = [record.number for name, record in known.items() if name not in kept]
        with ParagraphWriter(path) as writer:
            self._write(self._entries(fresh, documents, draft), draft, writer, mapper)
            if not draft.files or not len(draft):
                cause = f" {self._skipped[0]}" if self._skipped else " Check the path."
                raise InputError(f"There are no documents to index.{cause}")
            writer.commit(dropped + self._failed)
        draft.save(path)
        records = draft.files
        del draft
        if self._failed:
            Draft.of(Catalog(path), records).save(path)
        catalog = Catalog(path)
        self._place(path, catalog)
        if not self._last:
            save_lexicon(self._analyzer, path)
        self._meta["fields"] = sorted({str(name).strip().casefold() for name in self._fields})
        switch_to(Generation(path, self._meta))
        self._count(catalog)
        self.report.added = len(records.keys() - known.keys())
        self.report.updated = len(changed & records.keys() & known.keys())
        self.report.removed = len(known.keys() - records.keys())

    def _entries(
        self, files: list[File], documents: Iterable[Document] | None, draft: Draft
    ) -> Iterator[Entry]:
        for file, advance in with_progress(files):
            first = self._meta["next"]
            try:
                yield from self._numbered(self._reader.read(file, advance), draft)
            except InputError as error:
                self._skipped.add(error)
                if self._meta["next"] > first:
                    self._failed.append(first)
            else:
                self._record(file, first, draft)
        first = self._meta["next"]
        yield from self._numbered(documents or (), draft)
        self._record(File("<documents>", True), first, draft)

    def _record(self, file: File, first: int, draft: Draft) -> None:
        if self._meta["next"] > first:
            # A stream, such as standard input, never replaces what came that way before.
            name = printable(file.path) if file.size or file.modified else f"{file.path} {first}"
            draft.files[name] = FileRecord(first, file.size, file.modified)

    def _numbered(self, documents: Iterable[Document], draft: Draft) -> Iterator[Entry]:
        for entry in entries_of(documents, self._meta["next"]):
            number, first, _ = entry.numbers
            self._meta["next"] = number + 1
            if number == first:
                draft.ids[first] = entry.passage.id
                self._fields.update(entry.passage.fields)
            yield entry

    def _write(
        self, entries: Iterator[Entry], draft: Draft, writer: ParagraphWriter, mapper: Mapper
    ) -> None:
        waiting: deque[list[Entry]] = deque()

        def texts() -> Iterator[list[str]]:
            for part in parts_of(entries):
                waiting.append(part)
                yield [entry.indexed for entry in part]

        for analysis in mapper(self._analyzer, texts()):
            part = waiting.popleft()
            for entry, postings in zip(part, analysis.postings, strict=True):
                writer.add(entry.numbers, entry.passage, postings, entry.keys)
            draft.add(_rows(part, analysis, draft))

    def _place(self, path: Path, catalog: Catalog) -> None:
        placed = None
        if self._last:
            before = Catalog(self._last.path)
            kept = np.flatnonzero(np.isin(before.numbers, catalog.numbers))
            self._meta["changed"] += len(before) + len(catalog) - 2 * len(kept)
            is_stale = self._meta["changed"] > REFIT_SHARE * self._meta["fitted"]
            if not is_stale and len(catalog) > _ALWAYS_REFIT:
                placed = (Vectors(self._last.path, before), kept)
        if not placed:
            fit_space(path, catalog)
            self._meta |= {"fitted": len(catalog), "changed": 0}
            self.report.refitted = True
        place_paragraphs(path, catalog, placed)

    def _count(self, catalog: Catalog) -> None:
        self.report.documents, self.report.paragraphs = len(catalog.ids), len(catalog)
        self.report.duplicates = [id for id, count in Counter(catalog.ids).items() if count > 1]


def _last_generation(folder: Path, rebuild: bool) -> Generation | None:
    """The last run's, once it is known to be sound. A rebuild does without a damaged one."""
    try:
        if last := current_generation(folder):
            open_generation(folder, lambda found: ParagraphStore(found.path))
            Vectors(last.path, Catalog(last.path))
    except (NotFoundError, StoreError):
        if not rebuild:
            raise
        return None
    return last


def _is_unchanged(file: File, known: dict[str, FileRecord]) -> bool:
    record = known.get(printable(file.path))
    return record is not None and (record.size, record.modified) == (file.size, file.modified)


def _rows(part: list[Entry], analysis: Analysis, draft: Draft) -> Rows:
    """The analysis, with the part's own numbers for terms changed to the index's."""
    known, senses, counts = draft.terms, draft.sense_count, analysis.counts
    numbers = np.array([known.setdefault(term, len(known)) for term in analysis.terms], np.int32)
    features = counts.indices.copy()
    is_term = features >= senses
    features[is_term] = senses + numbers[features[is_term] - senses]
    paragraphs, documents, files = np.array([entry.numbers for entry in part]).T
    sizes, capped = np.diff(counts.indptr), np.minimum(counts.data, 255)
    return Rows(
        paragraphs, documents, files, analysis.lengths, sizes, features, capped, analysis.general
    )
