"""Dictionaries for the dictd server: an `.index` file beside a `.dict` or `.dict.dz` file.

The index gives each headword's offset and length, in base 64. The entries are free text, so they
are taken apart by the habits of FreeDict, or otherwise by those of GCIDE.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits

from polyseme.documents.charsets import encoding_of
from polyseme.documents.decoding import open_bytes
from polyseme.errors import InputError
from polyseme.lexicon.draft import Draft, DraftSense, DraftSynset, Inflection
from polyseme.lexicon.formats.source import LARGEST, Source
from polyseme.progress import progress
from polyseme.text.codes import language_code

SUFFIX = re.compile(r"\.(?:index|dict|dict\.dz)$", re.IGNORECASE)

_DIGITS = {digit: n for n, digit in enumerate(f"{ascii_uppercase}{ascii_lowercase}{digits}+/")}
_INDEX_LINE = re.compile(r"([^\t]*)\t([A-Za-z0-9+/]{1,8})\t([A-Za-z0-9+/]{1,8})(?:\t(.*))?")
"""The last field is the word as it was written, where the first has lost its punctuation."""
_NOT_INDEXED = re.compile(r"[^\w\s]")
_LANGUAGES = re.compile(r"(?:^|freedict-)([a-z]{3})-([a-z]{3})\.")
_POS = {"v": "v", "vt": "v", "vi": "v", "adj": "a", "a": "a", "adv": "r"}
_POS |= dict.fromkeys(["n", "pn", "pl", "masc", "fem", "neut"], "n")

_HEADWORD_END = re.compile(r" /(?=\S)| <")
_GRAMMAR = re.compile(r"<([^<>]*)>")
_NUMBER = re.compile(r"\d+\.(?: |$)")
_SPOKEN = re.compile(r",? +/[^/,]+/(?!\w)")
_ASIDE = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|\b(?:sb|sth)\.(?:'s)?/?")
_COMMA = re.compile("[,;،]")
_OBJECT = re.compile(r"\([^()]*\)|\b(?:etw|jdn|jdm|jds|jd)\./?")

_NUMBERED = re.compile(r"\n {0,4}\d+\. ")
_CREDIT = re.compile(r"^ *\[[^\[\]\n]*\] *$|--[A-Z][\w. ]*$|[{}]", re.MULTILINE)
_GCIDE_POS = re.compile(r"\\[^,\\]*, (n|v|a|adv)\.")


def read(source: Source) -> Draft:
    index, content = _files(source)
    pair = _LANGUAGES.search(index.name.lower())
    language = source.language or (language_code(pair[1]) if pair else "en")
    draft = Draft(source.name, language, format="dictd")
    entries, notes = {}, {}
    for span, words in sorted(_spans(replace(source, path=index), len(content)).items()):
        if words[0].replace("-", "").startswith("00database"):
            notes[words[0].replace("-", "")[10:]] = span
        else:
            entries[span] = words
    encoding = source.encoding or (
        "utf-8"
        if "utf8" in notes or content.isascii()
        else encoding_of(content, index.name, language)
    )

    def text(span: tuple[int, int]) -> str:
        return content[span[0] : span[1]].decode(encoding, "replace")

    for note, key in (("short", "label"), ("url", "url")):
        if note in notes:
            draft.about[key] = text(notes[note]).strip().rpartition("\n")[2].strip()
    is_bilingual = bool(pair) or "freedict" in draft.about.get("label", "").lower()
    if pair:
        draft.about["translation_language"] = language_code(pair[2])
    for span, words in progress("Reading", entries.items(), unit=" entries"):
        entry = text(span).strip()
        for synset in _translated(entry, words) if is_bilingual else _defined(entry, words, draft):
            synset.id = f"{len(draft.synsets) + 1:08}-{synset.pos}"
            draft.synsets.append(synset)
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


def _translated(entry: str, words: list[str]) -> Iterator[DraftSynset]:
    """A FreeDict entry: its headword, then a line of translations for each meaning."""
    head, *lines = entry.split("\n")
    written = _HEADWORD_END.split(head, 1)[0].strip() or words[0]
    lemma = " ".join(_OBJECT.sub("", written).split()) or written
    labels = ",".join(_GRAMMAR.findall(f"{head}{lines[:1]}")).replace(" ", "").split(",")
    pos = next((_POS[label] for label in labels if label in _POS), "u")
    synsets: list[DraftSynset] = []
    for line in filter(None, map(str.strip, lines)):
        if line.startswith(("see:", "Synonym:", "Synonyms:")) or not lemma.strip():
            continue  # These words have entries of their own.
        numbered = _NUMBER.match(line)
        if numbered or not synsets:
            line = _SPOKEN.sub("", _GRAMMAR.sub(",", line[numbered.end() if numbered else 0 :]))
            definition = ", ".join(filter(None, map(str.strip, line.split(","))))
            found = (" ".join(word.split()) for word in _COMMA.split(_ASIDE.sub("", line)))
            synsets.append(DraftSynset("", pos, [DraftSense(lemma)], definition))
            synsets[-1].translations = list(dict.fromkeys(filter(None, found)))
        elif line.startswith('"'):
            synsets[-1].examples = (
                *synsets[-1].examples,
                line[1:].partition('"  - ')[0].rstrip('"'),
            )
        else:
            synsets[-1].definition += f" ({line.removeprefix('Note:').strip()})"
    yield from synsets


def _as_indexed(word: str) -> str:
    return _NOT_INDEXED.sub("", word.lower())


def _defined(entry: str, words: list[str], draft: Draft) -> Iterator[DraftSynset]:
    """An entry in prose: a heading, then numbered meanings, with quotations indented further."""
    head, _, body = entry.partition("\n")
    written = head.partition(" \\")[0].strip()
    is_indexed = _as_indexed(written) in map(_as_indexed, words)
    cased = (word for word in words if word.lower() == written.lower() and not word.islower())
    lemma = next(cased, written if is_indexed else words[0])
    if not lemma.strip():
        return
    if " \\" in head:  # GCIDE capitalises every headword, and its heading ends with an etymology.
        lemma = lemma.lower() if lemma[1:].islower() else lemma
        while body and head.count("[") > head.count("]") and len(head) < 2000:
            line, _, body = body.partition("\n")
            head += line
    elif not is_indexed:
        body = entry
    pos = _POS[label[1]] if (label := _GCIDE_POS.search(head)) else "u"
    draft.inflections += (Inflection(w, lemma, pos) for w in words if w.lower() != lemma.lower())
    meanings = _NUMBERED.split(f"\n{body}")
    for meaning in meanings[1:] or meanings:
        definition, examples = list[str](), list[str]()
        for paragraph in meaning.split("\n\n"):
            text = " ".join(_CREDIT.sub("", paragraph).split())
            if paragraph.startswith(" " * 9) and definition:
                examples.append(text)
            elif text and not (
                definition and paragraph.lstrip().startswith(("{", "Syn:", "Note:"))
            ):
                definition.append(text)
        yield DraftSynset("", pos, [DraftSense(lemma)], " ".join(definition), examples)
