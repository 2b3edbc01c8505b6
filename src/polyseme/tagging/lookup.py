"""The finder for any lexicon in any language: it looks words and phrases up."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polyseme.arrays import Ragged
from polyseme.lexicon import Lexicon, wordnet
from polyseme.lexicon.layout import PARTS_OF_SPEECH
from polyseme.tagging.candidates import Batch, Candidates, Layout, Mark
from polyseme.tagging.headwords import Headwords
from polyseme.tagging.layouts import lay_out, parted
from polyseme.tagging.word_classes import NOUN, OTHER, PERSON, PROPN, PUNCT
from polyseme.text.languages import get_language

_ANY_POS = PARTS_OF_SPEECH.index("u")
_LANGUAGES = ("ar", "de", "en", "hr", "zh")
_SAMPLE, _FEWEST_STOP_WORDS = 1500, 4


class _Word(NamedTuple):
    first: int
    last: int
    senses: tuple[int, ...]


class LookupFinder:
    def __init__(self, lexicon: Lexicon, only_forms: Sequence[int] | None = None) -> None:
        self.lexicon = lexicon
        self.headwords = Headwords(lexicon, only_forms)
        self._language = self.headwords.language
        self._senses = lru_cache(1 << 18)(self._find_senses)
        self._cuts = lru_cache(1 << 18)(self.headwords.cuts)
        self._is_term = lru_cache(1 << 18)(self._can_be_term)

    def read(self, texts: Sequence[str]) -> Batch:
        return Batch(texts, lay_out(texts, self._language))

    def find(self, batch: Batch) -> Candidates:
        texts, layout = batch.texts, batch.layout
        if self._language.code == "zh":
            layout = parted(layout, Ragged.of(list(map(self._cuts, layout.words(texts)))))
        return _candidates(texts, layout, list(self._scan(layout.words(texts), layout)), None)

    def find_marked(self, batch: Batch, marks: Sequence[Mark]) -> Candidates:
        return self._marked(batch, marks, is_any_class=False)

    def find_all_readings(self, batch: Batch, mark: Mark) -> Candidates:
        """Nothing here can weigh the parts of speech, so one word has the senses of all."""
        return self._marked(batch, [mark], is_any_class=True)

    def looks_foreign(self, batch: Batch) -> bool:
        """Another language's function words are far commoner than this one's."""
        if self._language.code not in _LANGUAGES:
            return False
        texts = " ".join(batch.texts)[:_SAMPLE]
        sample = {word.lower() for word in self._language.split(texts)}
        hits = {code: len(sample & get_language(code).stop_words) for code in _LANGUAGES}
        return max(hits.values()) >= _FEWEST_STOP_WORDS + 2 * hits[self._language.code]

    def _scan(self, words: list[str], layout: Layout) -> Iterator[_Word]:
        """From left to right, the longest phrase, or else one token that the lexicon has."""
        headwords, phrases = self.headwords, self.headwords.phrases
        keys = list(map(headwords.key, words)) if phrases else words
        classes, opens = layout.classes.tolist(), layout.opens_sentence.tolist()
        openings = np.append(np.flatnonzero(layout.opens_sentence), len(words))
        limits = np.repeat(openings[1:], np.diff(openings)).tolist()
        last = -1
        for first, form in enumerate(map(headwords.word, words)):
            if first <= last:
                continue
            if keys[first] in phrases:
                phrase, last = headwords.longest_phrase(keys, first, limits[first])
                if phrase >= 0 and not self._is_chance(words[first : last + 1]):
                    yield _Word(first, last, self._senses(phrase, OTHER, None))
                    continue
                last = first
            if form >= 0 and self._is_term(words[first], form, classes[first]):
                is_capital = None if opens[first] else words[first][0].isupper()
                yield _Word(first, first, self._senses(form, classes[first], is_capital))

    def _marked(self, batch: Batch, marks: Sequence[Mark], is_any_class: bool) -> Candidates:
        texts, layout, headwords = batch.texts, batch.layout, self.headwords
        words, found, places = layout.words(texts), [], []
        firsts, lasts = (column.tolist() for column in layout.covered(marks))
        for place, (mark, first, last) in enumerate(zip(marks, firsts, lasts, strict=True)):
            written = texts[mark.text][mark.start : mark.end].strip()
            form = headwords.word(mark.lemma) if mark.lemma else -1
            form = headwords.word(written) if form < 0 else form
            if form < 0 and first < last:
                keys = map(headwords.key, words[first : last + 1])
                form = headwords.phrases.get("".join(keys), -1)
            if form < 0 or last < first:
                continue
            word_class = int(layout.classes[last]) if mark.word_class is None else mark.word_class
            if is_any_class or first < last or self._is_term(written, form, word_class):
                senses = self._senses(form, OTHER if is_any_class else word_class, None)
                found.append(_Word(first, last, senses))
                places.append(place)
        return _candidates(texts, layout, found, np.array(places, np.int32))

    def _can_be_term(self, written: str, form: int, word_class: int) -> bool:
        """Function words are not tagged, and "it" or "cat" is not the acronym IT or CAT."""
        lemmas = [self.lexicon.tables.sense_lemmas[s] for s in self._senses(form, OTHER, None)]
        is_stop = self._language.form(written).is_stop
        if written.isupper() and written in lemmas and len(written) > 1:
            return True
        if all(lemma.isupper() for lemma in lemmas) and not written[:2].isupper():
            return not is_stop and not (self._language.code == "en" and _is_plain_word(written))
        if is_stop:
            return word_class <= PERSON
        return word_class != PUNCT or written.isalnum()

    def _is_chance(self, words: list[str]) -> bool:
        """Chinese words are joined over no function word, but for an adjective's own particle."""
        if self._language.code != "zh" or (len(words[0]) > 1 and words[1:] in (["的"], ["地"])):
            return False
        return any(self._language.form(word).is_stop for word in words)

    def _find_senses(self, form: int, word_class: int, is_capital: bool | None) -> tuple[int, ...]:
        """Those that fit the word's class, or all of them if none does."""
        tables = self.lexicon.tables
        words = tables.form_words.row(form).tolist()
        pos = NOUN if word_class in (PROPN, PERSON) else word_class
        if pos < _ANY_POS:
            words = [word for word in words if tables.word_pos[word] in (pos, _ANY_POS)] or words
        senses = [sense for word in words for sense in tables.word_senses.row(word).tolist()]
        if self._language.code == "de" and is_capital is not None:  # Only nouns have capitals.
            lemmas = tables.sense_lemmas
            senses = [s for s in senses if lemmas[s][0].isupper() == is_capital] or senses
        # Two spellings of one form may share a synset.
        firsts: dict[int, int] = {}
        for sense in senses:
            firsts.setdefault(tables.sense_synsets.item(sense), sense)
        return tuple(firsts.values())


def _candidates(
    texts: Sequence[str], layout: Layout, found: list[_Word], marks: np.ndarray | None
) -> Candidates:
    firsts = np.array([word.first for word in found], np.int32)
    lasts = np.array([word.last for word in found], np.int32)
    bounds, senses = Ragged.of([word.senses for word in found])
    certainties = np.ones(len(found), np.float32)
    return Candidates(texts, layout, firsts, lasts, certainties, bounds, senses, marks)


def _is_plain_word(written: str) -> bool:
    return any(not sense.lemma.isupper() for sense in wordnet().senses(written))
