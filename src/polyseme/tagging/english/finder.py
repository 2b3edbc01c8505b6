"""The finder for English and the bundled WordNet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from polyseme.lexicon import wordnet
from polyseme.tagging.candidates import Batch, Candidates, Mark
from polyseme.tagging.english.reading import KnownSpan, Reading
from polyseme.tagging.english.targets import GUESS, Targets
from polyseme.tagging.english.weights import Weights
from polyseme.tagging.word_classes import NOUN, PERSON, PROPN
from polyseme.text.tokens import CASE, LOWER_CASE, UPPER_CASE

_COMMON_WORDS, _FUNCTION_WORDS = 2000, 40
_FEWEST_LETTERS = 12


@dataclass(frozen=True)
class EnglishCandidates(Candidates):
    reading: Reading
    targets: Targets


class EnglishFinder:
    def __init__(self, weights: Weights) -> None:
        self.lexicon = wordnet()
        self._weights = weights
        self._form_number = lru_cache(1 << 16)(self.lexicon.form_number)

    def read(self, texts: Sequence[str]) -> Reading:
        return Reading(texts, self._weights.syntax)

    def find(self, batch: Batch) -> EnglishCandidates:
        assert isinstance(batch, Reading)
        return _candidates(batch, batch.all_targets(self._weights.phrases), is_marked=False)

    def find_marked(self, batch: Batch, marks: Sequence[Mark]) -> EnglishCandidates:
        assert isinstance(batch, Reading)
        known = [self._known(batch.texts[mark.text], mark) for mark in marks]
        return _candidates(batch, batch.marked_targets(known), is_marked=True)

    def find_all_readings(self, batch: Batch, mark: Mark) -> EnglishCandidates:
        found = self.find_marked(batch, [mark._replace(word_class=pos) for pos in range(4)])
        probabilities = found.reading.syntax.probabilities
        shares = probabilities[found.firsts] + probabilities[found.lasts]
        shares[:, NOUN] += shares[:, PROPN] + shares[:, PERSON]
        certainties = shares[np.arange(len(shares)), found.targets.pos] + 1e-6
        return replace(found, certainties=certainties / certainties.sum())

    def looks_foreign(self, batch: Batch) -> bool:
        """Most letters, names aside, are in words that are not in the English vocabulary."""
        assert isinstance(batch, Reading)
        tokens, rows = batch.tokens, batch.words.rows
        case, is_listed = tokens.shapes & CASE, rows >= 0
        letters = (tokens.ends - tokens.starts) * ((case == LOWER_CASE) | (case == UPPER_CASE))
        is_known = is_listed & ((rows < _COMMON_WORDS) | (letters > 3))
        # Text with a "the" or an "and" is given more room for names and jargon in lower case.
        has_function_word = (is_listed & (rows < _FUNCTION_WORDS) & (letters > 2)).any()
        total, least_share = letters.sum(), 0.35 if has_function_word else 0.6
        return bool(total >= _FEWEST_LETTERS and letters[is_known].sum() < least_share * total)

    def _known(self, text: str, mark: Mark) -> KnownSpan:
        """A given lemma that WordNet lacks, such as a pronoun's, gives way to the written form."""
        lexicon, word = self.lexicon, GUESS
        word_class = GUESS if mark.word_class is None else mark.word_class
        form = self._form_number(mark.lemma) if mark.lemma else -1
        if form < 0:
            form = self._form_number(text[mark.start : mark.end])
        elif mark.lemma:
            lemma, tables = "_".join(mark.lemma.lower().split()), lexicon.tables
            for number in tables.form_words.row(form).tolist():
                if tables.word_pos[number] == word_class and tables.word_lemmas[number] == lemma:
                    word = number
        return KnownSpan(mark.text, mark.start, mark.end, form, word_class, word)


def _candidates(reading: Reading, targets: Targets, *, is_marked: bool) -> EnglishCandidates:
    words = targets.firsts, targets.lasts, targets.certainties, targets.bounds, targets.senses
    marks = targets.spans if is_marked else None
    return EnglishCandidates(reading.texts, reading.layout, *words, marks, reading, targets)
