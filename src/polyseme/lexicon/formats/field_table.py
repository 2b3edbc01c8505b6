"""Tables of words by semantic field: a user's own thesaurus, and a linguist's table of traits.

The first has a category and some of its words in each row. The second has a row for each meaning:

    Field,Word,Actor,Speed
    falling,drop,,normal
    ,plummet,thing,fast
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from polyseme.documents.tables import Row, Table, read_tables
from polyseme.errors import InputError
from polyseme.lexicon.compiling import compile_draft
from polyseme.lexicon.draft import Draft, DraftSense, DraftSynset, distinct
from polyseme.lexicon.formats.glossary import COLUMNS, list_items, pos_named
from polyseme.lexicon.stores import name_of
from polyseme.storage import Store
from polyseme.text.codes import language_code
from polyseme.text.folding import fold

HEADINGS = {
    "field": (
        *("field", "fields", "semantic field", "semantic fields", *COLUMNS["category"]),
        *("الحقل", "حقل", "الحقول", "الحقل الدلالي", "الحقول الدلالية"),
    ),
    "word": (*COLUMNS["word"], "الكلمة", "كلمة", "الكلمات", "المفردة"),
    "synonyms": ("synonyms", "synonym", "المرادفات"),
    "meaning": ("meaning", "meanings", *COLUMNS["sense"], "المعنى"),
    "pos": COLUMNS["pos"],
    "definition": ("definition", "gloss", "description", "التعريف"),
    "paragraphs": ("paragraphs", "paragraph", "الفقرة", "الفقرات"),
    "notes": ("notes", "note", "comment", "comments", "remarks", "examples", "example", "ملاحظات"),
    "traits": ("traits", "trait", "semantic traits", "features", "السمات", "السمات الدلالية"),
}
"""The columns that have a part of their own. Any other is a trait."""

_PARTS = {fold(heading): part for part, headings in HEADINGS.items() for heading in headings}
_SEPARATORS = "\n|;؛،,"
_NOTHING = re.compile(r"[\s.…\-–—ـ]*")
_ARABIC = re.compile("[\u0620-\u064a\ufb50-\ufdff\ufe70-\ufefc]")

_CATEGORY = (*COLUMNS["category"], "concept", "head")


class FieldTable(NamedTuple):
    store: Store
    """A lexicon with a synset for each meaning, with its field as its `lexname`."""
    traits: list[list[str]]
    """Those of each synset. One from a column of its own reads "heading: value"."""
    trait_columns: list[str]
    paragraphs: dict[int, list[str]]


@dataclass
class _Meaning:
    synset: DraftSynset
    traits: list[str]
    paragraphs: list[str] = field(default_factory=list)


def read(path: Path, language: str | None, encoding: str | None) -> FieldTable:
    """With no `language`, the table is Arabic if most of its words are, and else English."""
    # Windows-1256 also has the accents and quotes that English uses, at the same places.
    tables = _tables(
        path, "fields", HEADINGS["field"], HEADINGS["word"], language or "ar", encoding
    )
    draft = Draft(name_of(path), "", format="glossary")
    meanings, columns, synsets = list[_Meaning](), list[str](), draft.synsets
    for table in tables:
        header, rows = _below_header(table)
        columns += (cell for cell in header if cell and fold(cell) not in _PARTS)
        meanings += _meanings(draft, table.name, header, rows)
    for synset, name in zip(synsets, distinct(synset.name for synset in synsets), strict=True):
        synset.name = name
    if not synsets:
        raise InputError(f"{path} has no words below its header. Add a row for each meaning.")
    arabic = sum(bool(_ARABIC.search(synset.senses[0].lemma)) for synset in synsets)
    draft.language = language_code(language or ("ar" if 2 * arabic > len(synsets) else "en"))
    return FieldTable(
        compile_draft(draft),
        [meaning.traits for meaning in meanings],
        list(dict.fromkeys(columns)),
        {number: found.paragraphs for number, found in enumerate(meanings) if found.paragraphs},
    )


def _tables(
    path: Path,
    holding: str,
    groups: Sequence[str],
    words: Sequence[str],
    language: str,
    encoding: str | None,
) -> list[Table]:
    """Of the file's table or a workbook's sheets, those with columns of groups and of words."""
    tables = read_tables(path, [*groups, *words], encoding=encoding, language=language)
    whole = [table for table in tables if None not in (table.find(*groups), table.find(*words))]
    if not whole:  # One of these says what is missing.
        tables[0].column(*groups, holding=holding)
        tables[0].column(*words, holding="words")
    return whole


def _below_header(table: Table) -> tuple[list[str], Iterator[Row]]:
    """The traits may be named on a second row, under one heading that spans them."""
    rows, word = iter(table), table.find(*HEADINGS["word"])
    first = list(islice(rows, 1))
    if not first or first[0].cell(word) not in ("", table.header[word or 0]):
        return table.header, chain(first, rows)
    if first[0].cell(table.find(*HEADINGS["field"])) not in ("", *table.header):
        return table.header, chain(first, rows)
    pairs = zip_longest(table.header, first[0].cells, fillvalue="")
    return [upper if _NOTHING.fullmatch(lower) else lower for upper, lower in pairs], rows


def _meanings(draft: Draft, name: str, header: list[str], rows: Iterator[Row]) -> list[_Meaning]:
    parts = [_PARTS.get(fold(heading), "") for heading in header]
    meanings: list[_Meaning] = []
    labelled: dict[tuple[str, str], list[_Meaning]] = {}
    spellings: dict[str, str] = {}
    field_name, words = "", list[str]()
    for row in rows:
        cells, traits = _sorted_cells(name, header, parts, row)
        if [_PARTS.get(fold(cells[part])) for part in ("field", "word")] == ["field", "word"]:
            continue  # A long table may repeat its header.
        # An empty cell continues the one above, as a merged cell does.
        if cells["field"]:
            spelling = spellings.setdefault(fold(cells["field"]), " ".join(cells["field"].split()))
            field_name, words = spelling, words if spelling == field_name else []
        if not (cells["word"] or cells["meaning"] or cells["definition"] or traits):
            continue
        words = list_items(cells["word"], _SEPARATORS) or words
        if not field_name or not words:
            missing = "word" if field_name else "field"
            raise InputError(f"{name}, row {row.line}: the {missing} is missing. Fill it in.")
        # Rows with one label are synonyms, unless their traits tell them apart.
        label = fold(cells["meaning"]) or f"word {fold(words[0])} {fold(cells['definition'])}"
        namesakes, keys = labelled.setdefault((field_name, label), []), set(map(fold, traits))
        is_told = bool(keys) or not cells["meaning"]
        same = (m for m in namesakes if not is_told or keys == set(map(fold, m.traits)))
        if (meaning := next(same, None)) is None:
            synset = draft.add(pos_named(cells["pos"]), [], cells["definition"])
            synset.name, synset.lexname = cells["meaning"] or words[0], field_name
            meanings.append(meaning := _Meaning(synset, traits))
            namesakes.append(meaning)
        meaning.synset.senses += map(DraftSense, words + list_items(cells["synonyms"], _SEPARATORS))
        meaning.paragraphs += list_items(cells["paragraphs"], _SEPARATORS)
    return meanings


def _sorted_cells(
    name: str, header: list[str], parts: list[str], row: Row
) -> tuple[dict[str, str], list[str]]:
    """The cell of each part, and the traits. A dash or dots stand for nothing."""
    cells, traits = dict.fromkeys(HEADINGS, ""), []
    for column, cell in enumerate(row.cells):
        if _NOTHING.fullmatch(cell):
            continue
        is_headed = column < len(header) and header[column]
        # The columns that one merged heading spans have none of their own.
        if not is_headed and "traits" not in parts[:column]:
            raise InputError(
                f'{name}, row {row.line}: "{cell[:40]}" is in a column with no heading. '
                "Head the column, or quote cells that hold the separator."
            )
        if not is_headed or parts[column] == "traits":
            traits += list_items(cell, _SEPARATORS)
        elif parts[column]:
            cells[parts[column]] = cells[parts[column]] or cell
        else:
            traits += (
                f"{header[column]}: {value.rstrip('.')}" for value in list_items(cell, _SEPARATORS)
            )
    return cells, traits


def read_categories(path: Path, language: str, encoding: str | None) -> Store | None:
    """A thesaurus from a table of categories and words. None if it has definitions too."""
    words = COLUMNS["word"]
    first = read_tables(path, [*_CATEGORY, *words], encoding=encoding, language=language)[0]
    if first.find(*COLUMNS["definition"]) is not None:
        return None
    spellings: dict[str, str] = {}
    categories: dict[str, list[str]] = {}
    for table in _tables(path, "categories", _CATEGORY, words, language, encoding):
        category, category_column, word_column = "", table.find(*_CATEGORY), table.find(*words)
        for row in table:
            # An empty cell continues the category above, as a merged one does.
            category = " ".join(row.cell(category_column).split()) or category
            if not category:
                raise InputError(
                    f"{table.name}, row {row.line}: the category is missing. Fill it in."
                )
            members = categories.setdefault(spellings.setdefault(fold(category), category), [])
            for cell in (row.cell(word_column), *row.cells[len(table.header) :]):
                members += re.split("[\n|;,]", cell)
    return compile_categories(categories, name_of(path), language)


def compile_categories(categories: Mapping[str, Iterable[str]], name: str, language: str) -> Store:
    """A synset for each category, under the category's name."""
    draft = Draft(name, language_code(language), format="glossary")
    for category, words in categories.items():
        if isinstance(words, str):
            raise InputError(f'The words of "{category}" must be a list, not one string.')
        if lemmas := dict.fromkeys(" ".join(word.split()) for word in words if word.strip()):
            synset = draft.add("u", map(DraftSense, lemmas))
            synset.name = synset.lexname = category
    if not draft.synsets:
        raise InputError(f"The thesaurus {name} has no words. List some under each category.")
    return compile_draft(draft)
