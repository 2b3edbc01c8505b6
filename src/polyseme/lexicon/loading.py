"""From a lexicon's file, folder or archive to a compiled lexicon."""

import gc
import importlib
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from polyseme.documents.decoding import open_metered
from polyseme.documents.files import is_archive, members
from polyseme.documents.limits import BLOCK, damage_reported
from polyseme.errors import InputError
from polyseme.lexicon.compiling import compile_draft
from polyseme.lexicon.draft import Draft
from polyseme.lexicon.formats import FORMATS, wndb
from polyseme.lexicon.formats.recognising import format_of, lexicon_in
from polyseme.lexicon.formats.source import Source
from polyseme.lexicon.interlingual import borrow_ilis
from polyseme.lexicon.lexicon import Lexicon
from polyseme.lexicon.linking import report_cycles


def compile_source(source: Source, format: str | None) -> Lexicon:
    if format is not None and format not in FORMATS:
        raise InputError(f'There is no format "{format}". Use one of {", ".join(FORMATS)}.')
    with _collector_paused(), _unpacked(source) as path:
        file = replace(source, path=lexicon_in(path))
        return compiled(_read(file, format or format_of(file.path)), source.path)


def compiled(draft: Draft, path: Path | None = None) -> Lexicon:
    if not any(synset.senses for synset in draft.synsets):
        where = path or draft.name
        raise InputError(f"{where} has no words in the {draft.format} format. Check the file.")
    lexicon = Lexicon(compile_draft(draft))
    if draft.format != "mythes" and draft.links:  # Its links are our guesses, not the file's facts.
        report_cycles(draft, lexicon.tables)
    return lexicon


def _read(source: Source, format: str) -> Draft:
    if format != "wndb":
        return importlib.import_module(f"polyseme.lexicon.formats.{format}").read(source)
    draft = wndb.read(source.path if source.path.is_dir() else source.path.parent, source.name)
    draft.language = source.language or draft.language
    if draft.synsets and not draft.synsets[0].ili:
        borrow_ilis(draft)
    return draft


@contextmanager
def _unpacked(source: Source) -> Iterator[Path]:
    """The source's own path, or a folder that holds the files of its archive."""
    if source.path.is_dir() or not is_archive(source.path):
        yield source.path
        return
    name, size = str(source.path), 0
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, source.path.name)
        folder.mkdir()
        with open_metered(name) as (stream, meter), damage_reported(name, "an archive"):
            for path, content in members(stream, name, meter):
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                with (folder / path).open("wb") as file:
                    while block := content.read(BLOCK):
                        source.check_size(size := size + file.write(block))
        yield folder


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A draft is millions of objects that all stay alive: scanning them would double the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    except KeyboardInterrupt as interrupt:
        traceback.clear_frames(interrupt.__traceback__)  # Or they would be scanned on the way out.
        raise
    finally:
        if was_enabled:
            gc.enable()
