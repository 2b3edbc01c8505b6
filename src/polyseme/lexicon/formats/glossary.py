"""A user's own glossary: a table or JSON, with a word and its definition in each row."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, starmap
from typing import Any

from polyseme.documents.decoding import format_suffix
from polyseme.documents.tables import Table, read_tables
from polyseme.errors import InputError, PolysemeWarning
from polyseme.lexicon.draft import Draft, DraftSense, DraftSynset
from polyseme.lexicon.formats.glossary_json import json_records, table_of
from polyseme.lexicon.formats.source import Source
from polyseme.lexicon.lexicon import wordnet
from polyseme.progress import progress
from polyseme.text.folding import fold

COLUMNS = {
    "word": ("word", "term", "lemma", "headword", "acronym", "abbreviation", "words", "lemmas"),
    "sense": ("sense", "sense id", "label", "synset", "id"),
    "pos": ("pos", "part of speech", "word class"),
    "definition": ("definition", "gloss", "meaning", "description", "definitions", "expansion"),
    "examples": ("examples", "example", "usage", "sentence", "context", "contexts"),
    "synonyms": ("synonyms", "synonym", "aliases", "alias", "variants", "expansion"),
    "category": ("category", "domain", "field", "topic"),
    "broader": ("broader", "hypernym", "hypernyms", "parent"),
    "language": ("language",),
}
"""Each column, with the headings that it may have."""

POS_NAMES = {"n": "n", "noun": "n", "propn": "n", "proper noun": "n", "v": "v", "verb": "v"}
POS_NAMES |= {"a": "a", "s": "a", "adj": "a", "adjective": "a", "r": "r", "adv": "r", "adverb": "r"}
_NUMBERING = re.compile(r"[\d ]+$")

Place = tuple[str, int]
"""A table's name and a row."""
Problems = defaultdict[str, list[Place]]
"""The rows that have each flaw."""


@dataclass
class _Entry:
    """The rows with the same word and the same label, or else definition."""

    row: Place
    label: str
    synset: DraftSynset
    examples: dict[str, Place] = field(default_factory=dict)
    """Each with its row."""
    broader: list[str] = field(default_factory=list)


def read(source: Source) -> Draft:
    language = source.language or "en"
    if format_suffix(source.path) in (".json", ".jsonl", ".ndjson"):
        words = [fold(source.word_column)] if source.word_column else COLUMNS["word"]
        return read_records(json_records(source, words, COLUMNS["definition"]), source)
    expected = [*COLUMNS["word"], *COLUMNS["definition"], source.word_column or "word"]
    tables = read_tables(source.path, expected, encoding=source.encoding, language=language)
    return _draft(tables, source)


def read_records(records: Iterable[Mapping[str, Any]], source: Source) -> Draft:
    """A glossary from mappings whose keys are headings, and whose values are texts or lists."""
    return _draft([table_of(records, str(source.path))], source)


def _draft(tables: list[Table], source: Source) -> Draft:
    draft = Draft(source.name, source.language or "en", format="glossary")
    problems: Problems = defaultdict(list)
    sheets = _glossaries(tables, source)
    entries: dict[tuple[str, str, str], _Entry] = {}
    languages = set()
    for place, words, cell, examples in chain.from_iterable(starmap(_rows, sheets)):
        languages.add(cell["language"].lower())
        pos = POS_NAMES.get(fold(cell["pos"]).rstrip("."), "u")
        label, definition = " ".join(cell["sense"].split()), " ".join(cell["definition"].split())
        key = (fold(words[0]), pos, label.casefold() or fold(definition))
        if is_new := key not in entries:
            entries[key] = _Entry(place, label, draft.add(pos, []))
        entry, synset = entries[key], entries[key].synset
        before = len(entry.examples) + len(synset.senses)
        lemmas = dict.fromkeys([*words, *list_items(cell["synonyms"], "\n|;,")])
        known = {sense.lemma for sense in synset.senses}
        synset.senses += (DraftSense(lemma) for lemma in lemmas if lemma not in known)
        entry.examples |= dict.fromkeys(examples, place)
        entry.broader += list_items(cell["broader"], "\n|;")
        synset.lexname = synset.lexname or " ".join(cell["category"].split())
        if fold(definition) not in fold(synset.definition):
            synset.definition = "; ".join(filter(None, [synset.definition, definition]))
        elif not is_new and before == len(entry.examples) + len(synset.senses):
            problems["a duplicate definition was merged with the first"].append(place)
    if len(stated := languages - {""}) == 1:
        draft.language = source.language_given(*stated)
    is_defined = all(columns["definition"] is not None for _, columns, _ in sheets)
    _check(entries.values(), problems, has_definitions=is_defined)
    _complete(draft, entries.values(), problems)
    _report(problems)
    return draft


def _glossaries(
    tables: list[Table], source: Source
) -> list[tuple[Table, dict[str, int | None], list[int]]]:
    """Each table that has a glossary's columns, with those. A sheet of notes has not."""
    found, errors = [], []
    for table in tables:
        try:
            found.append((table, *_columns(table, source)))
        except InputError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    for flaw in errors:
        warnings.warn(f"Skipped a sheet: {flaw}", PolysemeWarning, stacklevel=2)
    return found


def _rows(
    table: Table, columns: dict[str, int | None], example_columns: list[int]
) -> Iterator[tuple[Place, list[str], dict[str, str], list[str]]]:
    """Each row's place, its words, its cell in each of `COLUMNS`, and its examples."""
    has_several = fold(table.header[columns["word"] or 0]) in ("words", "lemmas")
    for row in progress("Reading", table, unit=" rows"):
        if any(row.cells[len(table.header) :]):
            raise InputError(
                f"{table.name}, row {row.line}: there are more cells than headings. "
                "Put quotation marks around a cell that holds the separator."
            )
        cell = {name: row.cell(column) for name, column in columns.items()}
        if words := list_items(cell["word"], "\n|;," if has_several else "\n|"):
            examples = [item for n in example_columns for item in list_items(row.cell(n), "\n|")]
            yield (table.name, row.line), words, cell, examples
        elif any(row.cells):
            raise InputError(f"{table.name}, row {row.line}: the word is missing. Fill it in.")


def _complete(draft: Draft, entries: Collection[_Entry], problems: Problems) -> None:
    """Give the synsets their examples, names and hypernyms."""
    uses = Counter(entry.label for entry in entries)
    by_name: dict[str, DraftSynset] = {}
    for entry in entries:
        synset, label = entry.synset, entry.label
        synset.examples = list(entry.examples)
        if label and not label.isdecimal():
            synset.name = label if uses[label] == 1 else f"{synset.senses[0].lemma}.{label}"
        elif label and uses[label] == 1:
            synset.id = label
        for name in (synset.name, label):
            by_name.setdefault(name.casefold(), synset)
    by_word = {fold(s.lemma): synset for synset in reversed(draft.synsets) for s in synset.senses}
    for entry in entries:
        for name in entry.broader:
            if above := by_name.get(name.casefold()) or by_word.get(fold(name)):
                draft.link(entry.synset, "hypernyms", above)
            else:
                problems["the broader term has no entry"].append(entry.row)


def _check(entries: Iterable[_Entry], problems: Problems, *, has_definitions: bool) -> None:
    seen = set()
    for entry in entries:
        synset = entry.synset
        meaning = (fold(synset.senses[0].lemma), synset.pos, fold(synset.definition))
        if not synset.definition and has_definitions:
            problems["the definition is empty"].append(entry.row)
        elif synset.definition and meaning in seen:
            problems["two senses have a duplicate definition"].append(entry.row)
        seen.add(meaning)
        for example, row in entry.examples.items():
            if not any(_holds(example, sense.lemma) for sense in synset.senses):
                problems["an example lacks its word"].append(row)


def _report(problems: Problems) -> None:
    by_table = defaultdict(list)
    for problem, places in problems.items():
        for name, row in dict.fromkeys(places):
            by_table[name, problem].append(row)
    for (name, problem), (first, *others) in by_table.items():
        listed = ", ".join(map(str, others[:8])) + (", ..." if len(others) > 8 else "")
        more = f" ({len(others):,} more: {listed})" if others else ""
        warnings.warn(f"{name}, row {first}: {problem}{more}.", PolysemeWarning, stacklevel=2)


def _columns(table: Table, source: Source) -> tuple[dict[str, int | None], list[int]]:
    """Where each of `COLUMNS` is, and the columns of examples, which may be numbered."""
    columns = {name: table.find(*headings) for name, headings in COLUMNS.items()}
    words = [source.word_column] if source.word_column else COLUMNS["word"]
    columns["word"] = table.column(*words, holding="words", option="`word_column=`")
    headings = [_NUMBERING.sub("", fold(heading)) for heading in table.header]
    examples = [n for n, heading in enumerate(headings) if heading in COLUMNS["examples"]]
    is_list = len(headings) == 1 or examples or columns["synonyms"] is not None
    if columns["definition"] is None and not is_list and table.find("sense") is not None:
        columns["definition"], columns["sense"] = columns["sense"], None
    if source.definition_column or (columns["definition"] is None and not is_list):
        names = [source.definition_column] if source.definition_column else COLUMNS["definition"]
        option = "`definition_column=`"
        columns["definition"] = table.column(*names, holding="definitions", option=option)
    if columns["synonyms"] == columns["definition"]:
        columns["synonyms"] = None
    return columns, examples


def list_items(cell: str, separators: str) -> list[str]:
    """The parts of a cell, between the first of these separators that it holds."""
    separator = next((mark for mark in separators if mark in cell), "\n")
    return list(filter(None, (" ".join(item.split()) for item in cell.split(separator))))


def _holds(example: str, lemma: str) -> bool:
    """Whether the example has the start of each word, which an inflected form mostly keeps."""
    text = fold(example)
    if all(word[: max(3, len(word) - 2)] in text for word in fold(lemma).split()):
        return True
    return any(lemma.lower() in wordnet().lemmas(word) for word in re.findall(r"\w+", text))
