"""Telling which file is a lexicon, and in which format."""

import re
from pathlib import Path

from polyseme.documents.decoding import format_suffix, open_bytes
from polyseme.errors import InputError
from polyseme.lexicon.formats import FORMATS, cedict, dictd, dictionary, omw, prolog, roget, wndb
from polyseme.lexicon.formats.glossary import COLUMNS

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


def lexicon_in(path: Path) -> Path:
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


def format_of(path: Path) -> str:
    suffix = format_suffix(path)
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
    rows = [line for line in text.splitlines() if line.strip() and not line.startswith(("#", "%"))]
    first = rows[0].strip() if rows else ""
    if first.startswith("<") and "<LexicalResource" in text:
        return "lmf"
    if omw.ROW.match(first):
        return "omw"
    if prolog.FACT.match(first):
        return "prolog"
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
        f"{', '.join(FORMATS)}, add it as a lexicon with `format=`."
    )


def _is_header(line: str) -> bool:
    """A spreadsheet's "Save as text" gives a glossary the suffix of a synonym file."""
    cells = {cell.strip('" ') for cell in re.split("[\t,;|]", line.lower())}
    return not cells.isdisjoint(COLUMNS["word"]) and not cells.isdisjoint(COLUMNS["definition"])
