"""Dictionaries for the dictd server: an `.index` file beside a `.dict` or `.dict.dz` file.

The index gives each headword's offset and length, in base 64.
"""

import re
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits

from polyseme.documents.decoding import encoding_of, open_bytes
from polyseme.errors import InputError
from polyseme.lexicon.draft import Draft
from polyseme.lexicon.formats.dictd_entries import (
    WORDNET_SENSE,
    add_defined,
    add_translated,
    add_wordnet,
)
from polyseme.lexicon.formats.source import LARGEST, Source
from polyseme.progress import progress
from polyseme.text.codes import language_code

SUFFIX = re.compile(r"\.(?:index|dict|dict\.dz)$", re.IGNORECASE)

_DIGITS = {digit: n for n, digit in enumerate(f"{ascii_uppercase}{ascii_lowercase}{digits}+/")}
_INDEX_LINE = re.compile(r"([^\t]*)\t([A-Za-z0-9+/]{1,8})\t([A-Za-z0-9+/]{1,8})(?:\t(.*))?")
"""The last field is the word as it was written, where the first has lost its punctuation."""
_LANGUAGES = re.compile(r"(?:^|freedict-|^fd-)([a-z]{3})-([a-z]{3})\.")


def read(source: Source) -> Draft:
    index, content = _files(source)
    pair = _LANGUAGES.search(index.name.lower())
    language = source.language or (language_code(pair[1]) if pair else "en")
    draft = Draft(source.name, language, format="dictd")
    entries, notes = {}, {}
    for span, words in sorted(_spans(replace(source, path=index), len(content)).items()):
        if (first := words[0].replace("-", "")).startswith("00database"):
            notes[first.removeprefix("00database")] = span
        else:
            entries[span] = words
    stated = source.encoding or (("utf8" in notes or content.isascii()) and "utf-8")
    encoding = stated or encoding_of(content, index.name, language)

    def text(span: tuple[int, int]) -> str:
        return content[span[0] : span[1]].decode(encoding, "replace")

    for note, key in (("short", "label"), ("url", "url")):
        if note in notes:
            draft.about[key] = text(notes[note]).strip().rpartition("\n")[2].strip()
    is_bilingual = bool(pair) or "freedict" in draft.about.get("label", "").lower()
    if pair:
        draft.about["translation_language"] = language_code(pair[2])
    texts = ((text(span).strip(), words) for span, words in entries.items())
    read_entries = progress("Reading", texts, total=len(entries), unit=" entries")
    if entries and WORDNET_SENSE.match(text(next(iter(entries))).strip().partition("\n")[2]):
        add_wordnet(draft, (entry for entry, _ in read_entries))
    else:
        add = add_translated if is_bilingual else add_defined
        for entry, words in read_entries:
            add(draft, entry, words)
    return draft


def _files(source: Source) -> tuple[Path, bytes]:
    stem = SUFFIX.sub("", str(source.path))
    index = Path(f"{stem}.index")
    data = next(filter(Path.is_file, [Path(f"{stem}.dict.dz"), Path(f"{stem}.dict")]), None)
    if data is None or not index.is_file():
        raise InputError(f"A dictd dictionary needs both {index} and {stem}.dict or .dict.dz.")
    with open_bytes(data) as stream:
        content = stream.read(LARGEST + 1)
    source.check_size(len(content))
    return index, content


def _spans(index: Source, size: int) -> dict[tuple[int, int], list[str]]:
    """Where each entry starts and ends, with the words that lead to it."""
    spans: dict[tuple[int, int], list[str]] = {}
    for number, line in index.lines():
        if fields := _INDEX_LINE.fullmatch(line):
            start = _number(fields[2])
            end = start + _number(fields[3])
            if end > size:
                raise index.broken(number, line, "an entry within the .dict file, which ends early")
            spans.setdefault((start, end), []).append(fields[4] or fields[1])
        elif line.strip():
            raise index.broken(number, line, "a word, an offset and a length, with tabs between")
    index.check_size(sum(end - start for start, end in spans))
    return spans


def _number(text: str) -> int:
    number = 0
    for digit in text:
        number = number * 64 + _DIGITS[digit]
    return number
