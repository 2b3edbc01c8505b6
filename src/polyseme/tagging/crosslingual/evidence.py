"""A foreign word's candidates, and what speaks for each before its context is read.

A wordnet often lacks the right sense. But a word's listed senses show which English words it
translates, and it shares most of their other senses too, at about their frequencies.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import distance, process

from polyseme.arrays import Ragged, group_maxima, starts_of
from polyseme.lexicon import wordnet
from polyseme.storage import PACKAGE_DATA, bundled
from polyseme.tagging.crosslingual.entries import (
    COMMON,
    HEAD,
    HUMAN,
    LISTED,
    NEAR,
    Entries,
    Entry,
    english_lemmas,
)
from polyseme.text.folding import without_accents

PRIORS, PRIORS_KIND = PACKAGE_DATA / "priors.store", "priors"

_MOST_UNLISTED = 8
_FLOOR = 0.003
"""A share below this is as good as none."""
_COGNATE_ODDS = 10


class Features(NamedTuple):
    """Each is a column of numbers, or the weight of that column."""

    bias: float
    listed: float
    head: float
    near: float
    """Whose sense it is."""
    guessed: float
    """The word itself is not listed."""
    agreed: float
    """The logarithm of the number of files that list the sense."""
    taken: float
    """The synset has words in this language, and this is none of them."""
    ambiguity: float
    translated: float
    """The log probability of the synset among the senses of the word's English translations."""
    cognate: float
    semcor: float
    """Its count there."""
    frequency: float
    """As estimated for present-day English."""
    languages: float
    """How many of Wiktionary's have a word for it."""
    capital: float
    """A proper noun's, for a word that has a capital in mid-sentence."""


class Table(NamedTuple):
    """The candidates of some entries."""

    bounds: np.ndarray
    senses: np.ndarray
    """Listed or not, as `Tables.synsets_of` takes them."""
    synsets: np.ndarray
    features: np.ndarray
    shares: np.ndarray
    """A rough probability, which no weight has a part in."""


class Evidence:
    def __init__(self, entries: Entries) -> None:
        self._entries, self._tables, english = entries, entries.lexicon.tables, wordnet().tables
        self.from_english = np.full(len(wordnet()) + 1, -1)
        self.from_english[entries.to_english] = np.arange(len(entries.to_english))
        self.from_english[-1] = -1
        priors = bundled(PRIORS, PRIORS_KIND)
        self.counts = np.append(english.synset_counts(), 0).astype(np.float32)
        self.languages, self.frequencies = (
            np.append(priors.array(name), 0).astype(np.float32)
            for name in ("languages", "frequencies")
        )

    def table(self, entries: Sequence[Entry], further: Ragged | None = None) -> Table:
        """`further` has more synsets of WordNet 3.0 for each entry."""
        tables, to_english = self._tables, self._entries.to_english
        seeds = Ragged.of([entry.senses for entry in entries])
        seed_owners, seed_synsets = seeds.owners(), tables.sense_synsets[seeds.values]
        seed_keys = _keys(seed_owners, seed_synsets)
        reached, shares = self._translated(entries, seeds)
        order = np.lexsort((-shares, reached >> 32))
        places = np.arange(len(order)) - (reached >> 32).searchsorted(reached >> 32)
        parts = [seed_keys, reached[order[places < _MOST_UNLISTED]]]
        if further is not None:
            own = self.from_english[further.values]
            parts.append(_keys(further.owners(), own)[own >= 0])
        keys, origins = np.unique(np.concatenate(parts), return_index=True)
        owners, synsets = keys >> 32, keys & 0xFFFFFFFF
        english, is_seed = to_english[synsets], origins < len(seed_keys)
        sources, are_names = (
            np.array([(e.source, e.is_capital) for e in entries], int).reshape(-1, 2)[owners].T
        )
        is_listed = is_seed & (sources == LISTED)
        seed = np.append(seeds.values, 0)[np.where(is_seed, origins, -1)]
        place = reached.searchsorted(keys)
        shares = np.append(shares, 0)[place] * (np.append(reached, -1)[place] == keys)
        sizes = tables.synset_senses.starts[synsets + 1] - tables.synset_senses.starts[synsets]
        spellings = np.array([entry.spelling for entry in entries], object)
        is_proper = self._entries.kinds[english] != COMMON
        ambiguity = seeds.lengths()[owners]
        columns = Features._make(
            [
                np.ones(len(keys)),
                is_listed,
                is_seed & (sources == HEAD),
                is_seed & (sources == NEAR),
                (sources != LISTED) | (ambiguity == 0),
                is_listed * np.log(tables.sense_sources[seed].astype(np.float32)),
                ~is_seed & (sizes > 0),
                is_seed * np.log(ambiguity.clip(1)),
                np.log1p(shares / _FLOOR),
                self._cognates(spellings, owners, english),
                np.log1p(self.counts[english]),
                self.frequencies[english] / 16,
                np.log1p(self.languages[english]),
                is_proper & (are_names > 0),
            ]
        )
        return Table(
            starts_of(np.bincount(owners, minlength=len(entries))),
            np.where(is_listed, seed, len(tables.sense_words) + synsets).astype(np.int32),
            synsets.astype(np.int32),
            np.array(columns, np.float32).T,
            shares.astype(np.float32),
        )

    def _translated(self, entries: Sequence[Entry], seeds: Ragged) -> tuple[np.ndarray, np.ndarray]:
        """Ascending keys of an entry and a synset, and the sum of P(word | entry) P(synset | word)
        over English words."""
        english, tables = wordnet().tables, self._tables
        synsets = self._entries.to_english[tables.sense_synsets[seeds.values]]
        known = np.flatnonzero(synsets >= 0)
        senses = english.synset_senses.take(synsets[known])
        rows = known[senses.owners()]
        # A word is likely as far as it is usual for a likely synset.
        weights = _normalized(english.sense_counts[senses.values] + 0.5, rows)
        priors = np.sqrt((1 + self.counts[synsets]) * (1 + self.languages[synsets]))
        weights *= (priors * tables.sense_sources[seeds.values])[rows]
        given = Ragged.of([entry.translations for entry in entries])
        ranks = np.arange(len(given.values)) - given.starts[given.owners()]
        pairs = np.r_[
            _keys(seeds.owners()[rows], english.sense_words[senses.values]),
            _keys(given.owners(), given.values),
        ]
        weights = np.r_[
            _normalized(weights, seeds.owners()[rows]),
            _normalized(1 / (2 + ranks), given.owners()),
        ]
        pairs, places = np.unique(pairs, return_inverse=True)
        owners, words = pairs >> 32, pairs & 0xFFFFFFFF
        spellings = np.array([entry.spelling for entry in entries], object)
        odds = _COGNATE_ODDS ** self._similarities(spellings, owners, words)
        weights = _normalized(np.bincount(places, weights, len(pairs)) * odds, owners)

        senses = english.word_senses.take(words)
        rows, synsets = senses.owners(), english.sense_synsets[senses.values]
        ranks = np.arange(len(rows)) - senses.starts[rows]
        shares = weights[rows] * _normalized(
            english.sense_counts[senses.values] + 2 / (1 + ranks), rows
        )
        # Only a name leads to a name, and only a whole name to a person.
        kinds = self._entries.kinds[synsets]
        flags = np.array([(e.is_capital, " " in e.spelling) for e in entries], bool).reshape(-1, 2)
        is_capital, is_phrase = flags[owners[rows]].T
        is_listed = np.isin(
            _keys(owners[rows], synsets),
            _keys(seeds.owners(), self._entries.to_english[tables.sense_synsets[seeds.values]]),
        )
        is_kept = (kinds == COMMON) | is_listed | is_capital & (is_phrase | (kinds != HUMAN))
        is_kept &= self.from_english[synsets] >= 0
        keys = _keys(owners[rows], self.from_english[synsets])[is_kept]
        keys, places = np.unique(keys, return_inverse=True)
        return keys, np.bincount(places, shares[is_kept], len(keys))

    def _cognates(
        self, spellings: np.ndarray, owners: np.ndarray, english: np.ndarray
    ) -> np.ndarray:
        """How like the word is to the likest English word of the synset."""
        tables, known = wordnet().tables, np.flatnonzero(english >= 0)
        senses = tables.synset_senses.take(english[known])
        rows, found = known[senses.owners()], np.zeros(len(owners), np.float32)
        similarities = self._similarities(
            spellings, owners[rows], tables.sense_words[senses.values]
        )
        found[rows] = group_maxima(similarities, rows)
        return found

    def _similarities(
        self, spellings: np.ndarray, owners: np.ndarray, words: np.ndarray
    ) -> np.ndarray:
        """From 0, where half the letters or fewer are shared, to 1."""
        plain = np.array([s if s.isascii() else without_accents(s) for s in spellings], object)
        lemmas = english_lemmas()
        pairs = plain[owners].tolist(), [lemmas[word] for word in words.tolist()]
        shared = process.cpdist(*pairs, scorer=distance.Indel.normalized_similarity)
        return (2 * shared - 1).clip(0).astype(np.float32)


def _keys(owners: np.ndarray, values: np.ndarray) -> np.ndarray:
    return owners.astype(np.int64) << 32 | values


def _normalized(weights: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return weights / np.bincount(groups, weights)[groups]
