"""Other English wordnets, which use WordNet 3.0's trained methods through their sense keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polyseme.arrays import Ragged, starts_of
from polyseme.encoders import Encoder
from polyseme.lexicon import Lexicon, wordnet
from polyseme.lexicon.headwords import Headwords
from polyseme.parameters import fitted
from polyseme.tagging.candidates import Candidates, Finder, Mark, Method
from polyseme.tagging.lookup import LookupFinder
from polyseme.tagging.windows import context_windows
from polyseme.text.doc import Doc


class LinkedWeights(NamedTuple):
    similarity: float
    new_sense: float
    """A sense that WordNet 3.0 lacks is taken to be rare, and needs a context that plainly fits."""


@dataclass(frozen=True)
class LinkedCandidates(Candidates):
    princeton: Candidates
    origins: np.ndarray
    """Each candidate's place among Princeton's, or -1 for a new sense."""


class LinkedFinder:
    """Finds words as `english` does, and looks up those that WordNet 3.0 lacks."""

    def __init__(self, lexicon: Lexicon, english: Finder) -> None:
        self.lexicon, self._english = lexicon, english
        tables = lexicon.tables
        self._words = _word_links(lexicon)
        self._senses = _sense_links(lexicon, self._words)
        new = np.setdiff1d(np.arange(len(tables.sense_words), dtype=np.int32), self._senses)
        # The last row is empty, for the words that have no link.
        self._new_senses = Ragged.grouped(tables.sense_words[new], new, len(tables.word_pos) + 1)
        self._is_new_word = ~np.isin(np.arange(len(tables.word_pos)), self._words)
        forms = tables.form_words.owners()[self._is_new_word[tables.form_words.values]]
        self._lookup = LookupFinder(Headwords(lexicon, only=np.unique(forms).tolist()))

    def find(self, doc: Doc) -> LinkedCandidates:
        return self._linked(self._english.find(doc), self._lookup.find(doc))

    def find_marked(self, doc: Doc, marks: Sequence[Mark]) -> LinkedCandidates:
        found = self._english.find_marked(doc, marks)
        return self._linked(found, self._lookup.find_marked(doc, marks))

    def find_every_pos(self, doc: Doc, mark: Mark) -> LinkedCandidates:
        found = self._english.find_every_pos(doc, mark)
        return self._linked(found, self._lookup.find_every_pos(doc, mark))

    def _linked(self, old: Candidates, new: Candidates) -> LinkedCandidates:
        """Candidates are gathered with their words' numbers: `old`'s words first, then `new`'s."""
        owners, senses = old.owners(), self._senses[old.senses]
        pairs = np.unique(owners << 32 | wordnet().tables.sense_words[old.senses])
        words = self._words[pairs & 0xFFFFFFFF] % (len(self._new_senses.starts) - 1)
        added = self._new_senses.take(words)
        origins = np.r_[np.arange(len(senses)), np.full(len(added.values) + len(new.senses), -1)]
        owners = np.r_[owners, (pairs >> 32)[added.owners()], len(old.firsts) + new.owners()]
        senses = np.r_[senses, added.values, new.senses]

        is_kept = (senses >= 0) & self._prevailing(old, new)[owners]
        firsts = np.r_[old.firsts, new.firsts]
        places = np.flatnonzero(is_kept)
        places = places[np.lexsort((owners[places], firsts[owners[places]]))]
        starts = np.flatnonzero(np.diff(owners[places], prepend=-1))
        kept = owners[places][starts]
        return LinkedCandidates(
            old.doc,
            firsts[kept],
            np.r_[old.lasts, new.lasts][kept],
            np.r_[old.certainties, new.certainties][kept],
            starts_of(np.diff(starts, append=len(places))),
            senses[places],
            None if old.marks is None else np.r_[old.marks, new.marks][kept],
            old,
            origins[places],
        )

    def _prevailing(self, old: Candidates, new: Candidates) -> np.ndarray:
        """A new word or phrase replaces the old words inside it, unless one reaches beyond it."""
        is_new = self._is_new_word[self.lexicon.tables.sense_words[new.senses]]
        keeps_old = np.ones(len(old.firsts), np.bool_)
        keeps_new = np.logical_and.reduceat(is_new, new.bounds[:-1])
        for word in np.flatnonzero(keeps_new).tolist():
            first, last = new.firsts[word], new.lasts[word]
            met = slice(old.lasts.searchsorted(first), old.firsts.searchsorted(last, "right"))
            keeps_new[word] = (old.firsts[met] >= first).all() and (old.lasts[met] <= last).all()
            keeps_old[met] &= not keeps_new[word]
        return np.r_[keeps_old, keeps_new]


class Linked:
    """Glosses divide a word between its old and new senses, and `trained` divides the old."""

    def __init__(self, lexicon: Lexicon, encoder: Encoder, trained: Method) -> None:
        self._lexicon, self._encoder, self._trained = lexicon, encoder, trained
        self._weights = fitted(LinkedWeights, "linked", encoder.name)

    def __call__(self, found: Candidates) -> np.ndarray:
        assert isinstance(found, LinkedCandidates)
        is_new, owners = found.origins < 0, found.owners()
        old, princeton = self._trained(found.princeton), found.princeton.owners()
        trained = np.append(old, 0)[found.origins] + 1e-9
        # What the trained method leaves to no sense stays so, unless the word has a new sense.
        fitting = np.append(np.bincount(princeton, old)[princeton], 1)[found.origins]
        fitting = np.maximum.reduceat(fitting, found.bounds[:-1]).astype(np.float32)[owners]
        targets = np.unique(owners[is_new])
        if not len(targets):
            return fitting * found.normalized(trained)
        windows = context_windows(found, self._encoder.language, targets)
        cosines = windows.cosines(found, self._lexicon, self._encoder)
        shares = found.softmax(
            self._weights.similarity * cosines + self._weights.new_sense * is_new
        )
        old_shares = np.bincount(owners, shares * ~is_new)[owners]
        mixed = np.where(is_new, shares, old_shares * found.normalized(trained))
        return fitting * found.normalized(mixed)


def _word_links(lexicon: Lexicon) -> np.ndarray:
    """For each of Princeton's words, the lexicon's of that lemma and part of speech, or -1."""
    theirs, ours = wordnet().tables, lexicon.tables
    if lexicon.includes(wordnet()):
        return np.arange(len(theirs.word_pos), dtype=np.int32)
    words = zip(ours.word_lemmas, ours.word_pos.tolist(), strict=True)
    numbers = {word: number for number, word in enumerate(words)}
    words = zip(theirs.word_lemmas, theirs.word_pos.tolist(), strict=True)
    return np.array([numbers.get(word, -1) for word in words], np.int32)


def _sense_links(lexicon: Lexicon, words: np.ndarray) -> np.ndarray:
    """For each of Princeton's senses, the lexicon's with its key, or else its word and meaning."""
    theirs, ours = wordnet().tables, lexicon.tables
    if lexicon.includes(wordnet()):
        return np.arange(len(theirs.sense_words), dtype=np.int32)
    numbers = {key: number for number, key in enumerate(ours.sense_keys)}
    senses = np.array([numbers.get(key, -1) for key in theirs.sense_keys], np.int32)
    unclaimed = np.setdiff1d(np.arange(len(ours.sense_words)), senses)
    meanings = lexicon.counterparts()[ours.sense_synsets[unclaimed]].tolist()
    pairs = zip(ours.sense_words[unclaimed].tolist(), meanings, strict=True)
    rekeyed = dict(zip(pairs, unclaimed.tolist(), strict=True))
    for sense in np.flatnonzero(senses < 0).tolist():
        pair = words.item(theirs.sense_words[sense]), theirs.sense_synsets.item(sense)
        senses[sense] = rekeyed.get(pair, -1)
    return senses
