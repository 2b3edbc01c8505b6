"""Making an index, and bringing one up to date with its files."""

import os
import warnings
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.documents import Document
from polyseme.documents.decoding import AnyPath
from polyseme.documents.files import File, find_files
from polyseme.documents.folder import (
    Generation,
    claimed,
    current_generation,
    new_generation,
    open_generation,
    switch_to,
)
from polyseme.documents.frames import as_corpus
from polyseme.documents.reading import Reader, Skipped
from polyseme.documents.store import Entry, ParagraphWriter
from polyseme.errors import InputError, PolysemeWarning, StoreError
from polyseme.lexicon import Lexicon
from polyseme.parallel import Mapper
from polyseme.search.analysis import Analyzer
from polyseme.search.catalog import Catalog, Draft, FileRecord
from polyseme.search.entries import Intake, recorded_name
from polyseme.search.settings import choose_analyzer, describe, save_lexicon
from polyseme.search.vectors import Vectors, place_paragraphs

Sources = AnyPath | Iterable[AnyPath] | Iterable[Document]

REFIT_SHARE = 0.2
"""The space is learned again once this share of the paragraphs that it knew has come or gone."""
_ALWAYS_REFIT = 2000


@dataclass
class Report:
    """What a run did. `added`, `updated`, `removed` and `unchanged` count files."""

    documents: int
    paragraphs: int
    added: int
    updated: int
    removed: int
    unchanged: int
    refitted: bool
    skipped: list[str]
    duplicates: list[str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"skipped": len(self.skipped), "duplicates": len(self.duplicates)}


def build_index(
    sources: Sources,
    out: Path,
    language: str | None,
    lexicon: Lexicon | AnyPath | None,
    encoding: str | None,
    keep: bool,
    rebuild: bool,
    mapper: Mapper,
) -> Report:
    """See `Index.build`."""
    skipped = Skipped()
    files, documents = _files_or_documents(sources, skipped)
    with claimed(out):
        last = _last_generation(out, rebuild)
        analyzer = choose_analyzer(language, lexicon, last)
        settings = describe(analyzer, encoding or (last and last.meta["settings"]["encoding"]))
        rebuild = rebuild or bool(last and last.meta["settings"] != settings)
        if rebuild and keep:
            raise InputError(f"{out} must be made again from all its files. Leave out --keep.")
        update = _Update(out, None if rebuild else last, analyzer, settings, skipped)
        report = update.run(files, documents, keep, mapper)
    skipped.warn_of_count()
    if repeated := report.duplicates:
        listed = ", ".join(repeated[:5]) + (", ..." if len(repeated) > 5 else "")
        message = f"Duplicate ids ({len(repeated):,}): {listed}. All their documents are indexed."
        warnings.warn(message, PolysemeWarning, stacklevel=3)
    return report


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
        self._meta: dict[str, Any] = {"settings": settings, "next": 0, "fields": []}
        self._meta |= last.meta if last else {}

    def run(
        self, files: list[File], documents: Iterable[Document], keep: bool, mapper: Mapper
    ) -> Report:
        before = self._last and open_generation(self._folder, lambda last: Catalog(last.path))
        known = before.file_records() if before else {}
        named = {recorded_name(file): file for file in files}
        fresh = {p: file for p, file in named.items() if not _is_unchanged(file, known.get(p))}
        kept = {p: r for p, r in known.items() if p not in fresh and (keep or p in named)}
        if before and not fresh and not documents and kept == known:
            return self._report(before, known, refitted=False)

        path = new_generation(self._folder, self._last)
        draft = Draft.of(before, kept) if before else Draft(len(self._analyzer.senses.inventory))
        del before  # Its mapped pages would count against the memory of the whole run.
        intake = Intake(self._reader, draft, self._meta["next"])
        writer = self._write(path, intake.parts([*fresh.values()], documents), draft, mapper)
        writer.finish([known[name].number for name in known.keys() - kept] + intake.failed)
        draft.save(path)
        records, failed = draft.files, intake.failed
        fields = {str(name).strip().casefold() for name in intake.field_names}
        self._meta |= {"next": intake.next, "fields": sorted(fields.union(self._meta["fields"]))}
        del draft, intake
        if failed:
            Draft.of(Catalog(path), records).save(path)
        catalog = Catalog(path)
        refitted = self._place(path, catalog)
        if not self._last:
            save_lexicon(self._analyzer, path)
        switch_to(Generation(path, self._meta))
        return self._report(catalog, known, refitted)

    def _write(
        self, path: Path, parts: Iterator[list[Entry]], draft: Draft, mapper: Mapper
    ) -> ParagraphWriter:
        writer, waiting = ParagraphWriter(path), deque[list[Entry]]()

        def texts() -> Iterator[list[str]]:
            for part in parts:
                waiting.append(part)
                yield [passage.heading + passage.text for _, passage, _ in part]

        for analysis in mapper(self._analyzer, texts()):
            part = waiting.popleft()
            for entry, postings in zip(part, analysis.postings, strict=True):
                writer.add(entry, postings)
            draft.add([entry.numbers for entry in part], analysis)
        if not draft.files:
            cause = self._skipped[0] if self._skipped else "Check the path."
            raise InputError(f"There are no documents to index. {cause}")
        return writer

    def _place(self, path: Path, catalog: Catalog) -> bool:
        """Give the paragraphs their vectors, and tell whether the space was learned again."""
        if self._last:
            before = Catalog(self._last.path)
            kept = np.flatnonzero(np.isin(before.numbers, catalog.numbers))
            self._meta["changed"] += len(before) + len(catalog) - 2 * len(kept)
            is_stale = self._meta["changed"] > REFIT_SHARE * self._meta["fitted"]
            if not is_stale and len(catalog) > _ALWAYS_REFIT:
                place_paragraphs(path, catalog, (Vectors(self._last.path, before), kept))
                return False
        place_paragraphs(path, catalog)
        self._meta |= {"fitted": len(catalog), "changed": 0}
        return True

    def _report(self, catalog: Catalog, known: dict[str, FileRecord], refitted: bool) -> Report:
        records = catalog.file_records()
        unchanged = len(records.items() & known.items())
        return Report(
            documents=len(catalog.ids),
            paragraphs=len(catalog),
            added=len(records.keys() - known.keys()),
            updated=len(records.keys() & known.keys()) - unchanged,
            removed=len(known.keys() - records.keys()),
            unchanged=unchanged,
            refitted=refitted,
            skipped=self._skipped,
            duplicates=[id for id, count in Counter(catalog.ids).items() if count > 1],
        )


def _files_or_documents(sources: Any, skipped: Skipped) -> tuple[list[File], Iterable[Document]]:
    sources = as_corpus(sources)
    items: Iterator[Any]
    items = iter([sources] if isinstance(sources, str | os.PathLike) else sources)
    head = list(islice(items, 1))
    if head and isinstance(head[0], Document):
        return [], chain(head, items)
    return find_files(chain(head, items), skipped.add), ()


def _last_generation(folder: Path, rebuild: bool) -> Generation | None:
    """A rebuild takes only the settings from it, and does without if the manifest is damaged."""
    try:
        return current_generation(folder)
    except StoreError:
        if not rebuild:
            raise
        return None


def _is_unchanged(file: File, record: FileRecord | None) -> bool:
    return record is not None and (record.size, record.modified) == (file.size, file.modified)
