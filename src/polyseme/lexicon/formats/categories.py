"""A user's own thesaurus: a table with a category and one or more of its words in each row."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from polyseme.documents.tables import read_table
from polyseme.errors import InputError
from polyseme.lexicon.draft import Draft, DraftSense
from polyseme.lexicon.formats.glossary import COLUMNS
from polyseme.lexicon.lexicon import Lexicon
from polyseme.lexicon.loading import compiled
from polyseme.lexicon.stores import name_of
from polyseme.text.codes import language_code
from polyseme.text.folding import fold

_CATEGORY = (*COLUMNS["category"], "concept", "head")


def read(path: Path, language: str, encoding: str | None) -> Lexicon:
    """A table that has definitions is read as a glossary, and so keeps them."""
    table = read_table(path, [*_CATEGORY, *COLUMNS["word"]], encoding=encoding, language=language)
    if table.find(*COLUMNS["definition"]) is not None:
        return Lexicon.load(path, language=language, encoding=encoding)
    category_column = table.column(*_CATEGORY, holding="categories")
    word_column = table.column(*COLUMNS["word"], holding="words")
    spellings: dict[str, str] = {}
    categories: dict[str, list[str]] = {}
    category = ""
    for row in table:
        # An empty cell continues the category above, as a merged one does.
        category = " ".join(row.cell(category_column).split()) or category
        if not category:
            raise InputError(f"{table.name}, row {row.line}: the category is missing. Fill it in.")
        words = categories.setdefault(spellings.setdefault(fold(category), category), [])
        for cell in (row.cell(word_column), *row.cells[len(table.header) :]):
            words += re.split("[\n|;,]", cell)
    return lexicon_of(categories, name_of(path), language)


def lexicon_of(categories: Mapping[str, Iterable[str]], name: str, language: str) -> Lexicon:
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
    return compiled(draft)
