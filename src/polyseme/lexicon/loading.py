"""Telling a lexicon's format from its file, reading it and compiling it."""

import gc
import importlib
import re
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from polyseme.documents.archives import is_archive, members
from polyseme.documents.decoding import BLOCK, format_suffix, open_bytes, open_metered
from polyseme.documents.limits import damage_reported
from polyseme.errors import InputError
from polyseme.lexicon.compiling import compile_draft
from polyseme.lexicon.draft import Draft
from polyseme.lexicon.formats import FORMATS, cedict, dictd, dictionary, omw, roget, wndb
from polyseme.lexicon.formats.glossary import COLUMNS
from polyseme.lexicon.formats.source import Source
from polyseme.lexicon.interlingual import borrow_ilis
from polyseme.lexicon.lexicon import Lexicon, wordnet
from polyseme.lexicon.linking import report_cycles

_MYTHES = re.compile(r"\s*[\w-]+\s*\n[^|\n]*\|\d+\s*\n")
_BY_SUFFIX = {
    ".xml": "lmf",
    ".tab": "omw",
    ".dat": "mythes",
    ".u8": "cedict",
    ".txt": "solr",
    ".syn": "solr",
    **dict.fromkeys([".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx"], "glossary"),
}


def compile_source(source: Source, format: str | None) -> Lexicon:
    if format is not None and format not in FORMATS:
        raise InputError(f'There is no format "{format}". Use one of {", ".join(FORMATS)}.')
    with _collector_paused(), _unpacked(source) as path:
        return compiled(_read(replace(source, path=_chosen(path)), format), source)


def compiled(draft: Draft, source: Source) -> Lexicon:
    if not any(synset.senses for synset in draft.synsets):
        raise InputError(
            f"{source.path} has no words in the {draft.format} format. Check the file."
        )
    lexicon = Lexicon(compile_draft(draft))
    if draft.format != "mythes" and draft.links:  # Its links are our guesses, not the file's facts.
        report_cycles(draft.name, lexicon.tables)
    return lexicon


def _read(source: Source, format: str | None) -> Draft:
    format = format or _format_of(source)
    if format != "wndb":
        return importlib.import_module(f"polyseme.lexicon.formats.{format}").read(source)
    draft = wndb.read(source.path if source.path.is_dir() else source.path.parent, source.name)
    draft.language = source.language or draft.language
    if draft.synsets and not draft.synsets[0].ili:
        borrow_ilis(draft, wordnet().tables)
    return draft


def _format_of(source: Source) -> str:
    path, suffix = source.path, format_suffix(source.path)
    if path.is_dir() or (
        path.name.startswith(("data.", "index.")) and suffix[1:] in wndb.SUFFIXES.values()
    ):
        return "wndb"
    if dictd.SUFFIX.search(path.name):
        return "dictd"
    with open_bytes(path) as stream:
        # The signs are all in ASCII. Without zero bytes, they show in UTF-16 too.
        head = stream.read(20_000).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    text = head.decode(errors="replace")
    rows = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    first = rows[0].strip() if rows else ""
    if first.startswith("<") and "<LexicalResource" in text:
        return "lmf"
    if omw.ROW.match(first):
        return "omw"
    if cedict.ENTRY.match(first):
        return "cedict"
    if _MYTHES.match(text):
        return "mythes"
    if _BY_SUFFIX.get(suffix) != "glossary" and any(map(roget.HEAD.match, text.splitlines())):
        return "roget"
    if _BY_SUFFIX.get(suffix, "solr") == "solr" and dictionary.recognises(text):
        return "dictionary"
    if suffix in (".txt", ".tab") and _is_header(first):
        return "glossary"
    if suffix in _BY_SUFFIX and not (suffix == ".txt" and rows and not re.search(",|=>", text)):
        return _BY_SUFFIX[suffix]
    raise InputError(
        f"{path} is in no lexicon format that Polyseme knows. If it is one of "
        f"{', '.join(FORMATS)}, name it with `polyseme lexicon add --format`."
    )


def _is_header(line: str) -> bool:
    """A spreadsheet's "Save as text" gives a glossary the suffix of a synonym file."""
    cells = {cell.strip('" ') for cell in re.split("[\t,;|]", line.lower())}
    return not cells.isdisjoint(COLUMNS["word"]) and not cells.isdisjoint(COLUMNS["definition"])


def _chosen(path: Path) -> Path:
    """The lexicon in a folder, as makers pack them: WordNet's files, or one file and its notes."""
    if not path.is_dir():
        return path
    files = sorted(file for depth in ("*", "*/*", "*/*/*") for file in path.glob(depth))
    found = [file.parent for file in files if file.name == "data.noun"]
    if path in found:
        return path
    found = found or [
        f for f in files if format_suffix(f) in (".xml", ".tab", ".index", ".dat", ".u8")
    ]
    if len(found) != 1:
        names = ", ".join(str(file.relative_to(path)) for file in found[:5])
        held = f"several lexicons ({names})" if found else "no data.noun, and no other lexicon"
        raise InputError(f"{path.name or path} holds {held}. Name the file to read.")
    return found[0]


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
