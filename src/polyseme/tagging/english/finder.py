"""The finder for English and the bundled WordNet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from polyseme.lexicon import wordnet
from polyseme.tagging.candidates import Candidates, Mark
from polyseme.tagging.english.inventory import inventory
from polyseme.tagging.english.phrases import find_phrases, phrase_probabilities, with_split_verbs
from polyseme.tagging.english.targets import GUESS, Targets, Units, choose_targets, segment
from polyseme.text.doc import Doc
from polyseme.text.languages.en.syntax import entries_of, syntax_of
from polyseme.text.pos import NOUN, PERSON, PROPN
from polyseme.weights import FAST_WEIGHTS, read_arrays


class KnownSpan(NamedTuple):
    """A span of characters, with its form, and its class and word where they are given."""

    text: int
    start: int
    end: int
    form: int
    word_class: int = GUESS
    word: int = GUESS


@dataclass(frozen=True)
class EnglishCandidates(Candidates):
    targets: Targets


class EnglishFinder:
    def __init__(self) -> None:
        self.lexicon = wordnet()
        self._form_number = lru_cache(1 << 16)(self.lexicon.form_number)

    def find(self, doc: Doc) -> EnglishCandidates:
        return _candidates(doc, all_targets(doc), is_marked=False)

    def find_marked(self, doc: Doc, marks: Sequence[Mark]) -> EnglishCandidates:
        known = [self._known(doc.texts[mark.text], mark) for mark in marks]
        return _candidates(doc, marked_targets(doc, known), is_marked=True)

    def find_every_pos(self, doc: Doc, mark: Mark) -> EnglishCandidates:
        found = self.find_marked(doc, [mark._replace(pos=pos) for pos in range(4)])
        probabilities = doc.derived(syntax_of).probabilities
        shares = probabilities[found.firsts] + probabilities[found.lasts]
        shares[:, NOUN] += shares[:, PROPN] + shares[:, PERSON]
        certainties = shares[np.arange(len(shares)), found.targets.pos] + 1e-6
        return replace(found, certainties=certainties / certainties.sum())

    def _known(self, text: str, mark: Mark) -> KnownSpan:
        """A given lemma that WordNet lacks, such as a pronoun's, gives way to the written form."""
        lexicon, word = self.lexicon, GUESS
        word_class = GUESS if mark.pos is None else mark.pos
        form = self._form_number(mark.lemma) if mark.lemma else -1
        if form < 0:
            form = self._form_number(text[mark.start : mark.end])
        elif mark.lemma:
            lemma, tables = "_".join(mark.lemma.lower().split()), lexicon.tables
            for number in tables.form_words.row(form).tolist():
                if tables.word_pos[number] == word_class and tables.word_lemmas[number] == lemma:
                    word = number
        return KnownSpan(mark.text, mark.start, mark.end, form, word_class, word)


def all_targets(doc: Doc) -> Targets:
    """Every content word and phrase that WordNet has."""
    phrases = find_phrases(doc)
    probabilities = phrase_probabilities(phrases, _phrase_weights())
    judged = with_split_verbs(phrases, probabilities, doc.tokens, doc.pos)
    units = segment(doc.tokens, doc.derived(entries_of).forms, *judged)
    return choose_targets(units, doc.shapes, doc.derived(syntax_of), inventory())


def marked_targets(doc: Doc, marks: Sequence[KnownSpan]) -> Targets:
    """The marks that have candidates. The targets' `spans` are places in `marks`."""
    forms, classes, words = np.array(marks, np.int64).reshape(-1, 6).T[3:]
    firsts, lasts = doc.covered(marks)
    kept = np.flatnonzero((firsts <= lasts) & (forms >= 0))
    columns = (column[kept].astype(np.int32) for column in (firsts, lasts, forms, classes, words))
    units = Units._make([*columns, np.ones(len(kept), np.float32)])
    targets = choose_targets(units, doc.shapes, doc.derived(syntax_of), inventory())
    return targets._replace(spans=kept[targets.spans].astype(np.int32))


def _candidates(doc: Doc, targets: Targets, *, is_marked: bool) -> EnglishCandidates:
    words = targets.firsts, targets.lasts, targets.certainties, targets.bounds, targets.senses
    return EnglishCandidates(doc, *words, targets.spans if is_marked else None, targets)


@cache
def _phrase_weights() -> np.ndarray:
    return read_arrays(FAST_WEIGHTS, ["phrases"])[0]
