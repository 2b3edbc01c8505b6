"""What the English tagger makes of the target itself in each text."""

from functools import cache
from typing import NamedTuple, Self

import numpy as np

from polyseme.induction.linking import linker
from polyseme.induction.target import Target
from polyseme.lexicon import wordnet
from polyseme.tagging.candidates import Mark
from polyseme.tagging.english.finder import EnglishFinder
from polyseme.tagging.english.head import Trained
from polyseme.tagging.tagger import warn_of_language
from polyseme.text.characters import CASE, LOWER_CASE, TITLE_CASE, UPPER_CASE
from polyseme.text.doc import Doc
from polyseme.text.languages.en.syntax import syntax_of
from polyseme.vectors import unit

_SHARES = 0.03, 0.11, 0.03
"""What each field adds to the likeness of two paragraphs, whose other words add up to 1."""


class Usage(NamedTuple):
    """A row for each text, of zeros where there is nothing to say."""

    states: np.ndarray
    """The target's syntactic state, which tells a name from a noun, and a verb from both."""
    senses: np.ndarray
    """The probability of each of its synsets in WordNet."""
    capitals: np.ndarray
    """Two columns: whether it is a name by itself, as "Apple" is and "Hudson River" is not, and
    whether it is in lower case."""

    @classmethod
    def unknown(cls, count: int) -> Self:
        return cls(*np.zeros((3, count, 0), np.float32))

    @classmethod
    def read(cls, doc: Doc, target: Target) -> Self:
        finder, method = _tagger()
        if target.language.looks_foreign(doc):
            warn_of_language("en")
        spans = enumerate(map(target.find, doc.texts))
        marks = [Mark(text, *span) for text, span in spans if span]
        texts, states = np.array([mark.text for mark in marks], int), doc.derived(syntax_of).states
        synsets = np.array(linker(wordnet()).synset_numbers(target.text), int)
        shapes = [(len(doc.texts), width) for width in (states.shape[1], len(synsets), 2)]
        usage = cls._make(np.zeros(shape, np.float32) for shape in shapes)
        firsts, lasts = doc.covered(marks)
        usage.states[texts] = states[lasts]
        cases = doc.shapes & CASE
        has_capital = np.append(np.isin(cases, (TITLE_CASE, UPPER_CASE)), False)
        is_alone = ~(has_capital[firsts - 1] | has_capital[lasts + 1])
        is_name = has_capital[lasts] & is_alone & ~doc.opens_sentence[firsts]
        usage.capitals[texts] = np.c_[is_name, cases[lasts] == LOWER_CASE]
        if len(synsets) > 1:
            found = finder.find_marked(doc, marks)
            rows = texts[found.marks][found.owners()]
            is_it = wordnet().tables.sense_synsets[found.senses, None] == synsets
            np.add.at(usage.senses, rows, method(found)[:, None] * is_it)
        return usage

    def of(self, rows: np.ndarray) -> Self:
        """Those rows, with the mean of the others in place of each empty one."""
        return type(self)(*(_filled(table[rows]) for table in self))

    def features(self) -> np.ndarray:
        """How each text differs from the usual, as columns for `Points`."""
        tables = self.states, np.sqrt(self.senses), self.capitals
        states, senses, capitals = (table - table.sum(0) / max(len(table), 1) for table in tables)
        states = np.where(np.abs(states) > 1e-4, states, 0)  # What is left of a mean is no feature.
        parts = zip((unit(states), senses, capitals), _SHARES, strict=True)
        return np.hstack([part * share**0.5 for part, share in parts])


def _filled(table: np.ndarray) -> np.ndarray:
    is_known = table.any(1, keepdims=True)
    return np.where(is_known, table, table.sum(0) / max(int(is_known.sum()), 1))


@cache
def _tagger() -> tuple[EnglishFinder, Trained]:
    return EnglishFinder(), Trained("fast")
