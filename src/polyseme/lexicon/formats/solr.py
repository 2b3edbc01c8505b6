"""Synonym files, as Solr, Elasticsearch and OpenSearch read them. Each line is a synset.

couch, sofa, divan
teh, hte => the
"""

import re
from collections.abc import Iterable, Iterator

from polyseme.errors import InputError
from polyseme.lexicon.draft import Draft, DraftSense
from polyseme.lexicon.formats.source import Source
from polyseme.lexicon.layout import items_of
from polyseme.lexicon.lexicon import Lexicon

_TOKEN = re.compile(r"\\.?|=>|[^\\=,]+|.")
_SPECIAL = re.compile(r"[\\,=]|^#")
_LANGUAGE = "# language: "


def read(source: Source) -> Draft:
    draft = Draft(source.name, source.language or "en", format="solr")
    for number, line in source.lines():
        if number == 1 and line.startswith(_LANGUAGE):
            draft.language = source.language_given(line.removeprefix(_LANGUAGE))
        if not line.strip(", \t") or line.lstrip().startswith("#"):
            continue
        sides = _sides(line)
        if len(sides) > 2 or not all(sides):
            raise source.broken(number, line, 'words with commas between, and at most one "=>"')
        draft.add("u", (DraftSense(word) for side in reversed(sides) for word in side))
    return draft


def lines(lexicon: Lexicon) -> Iterator[str]:
    """A line for each set of two or more synonyms."""
    synonyms = [items_of(lemmas.replace("_", " ")) for lemmas in lexicon.tables.lemmas]
    if all(len(words) < 2 for words in synonyms):
        raise InputError(f"{lexicon.name} has no synonyms to list. Export it as .csv or .json.")
    if lexicon.language != "en":
        yield f"{_LANGUAGE}{lexicon.language}\n"
    yield from lines_of(synonyms)


def lines_of(synonyms: Iterable[list[str]]) -> Iterator[str]:
    groups: dict[frozenset[str], list[str]] = {}
    for words in synonyms:
        groups.setdefault(frozenset(words), words)
    for words in groups.values():
        if len(words) > 1:
            yield ", ".join(_SPECIAL.sub(r"\\\g<0>", word) for word in words) + "\n"


def _sides(line: str) -> list[list[str]]:
    """The words on each side of the arrow."""
    sides = [[list[str]()]]
    for token in _TOKEN.findall(line):
        if token == "=>":
            sides.append([[]])
        elif token == ",":
            sides[-1].append([])
        else:
            sides[-1][-1].append(token.removeprefix("\\"))
    return [[word for parts in side if (word := "".join(parts).strip())] for side in sides]
