"""Reducing paragraphs to contexts: the items that are mined, and the points that are compared."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.induction.meanings import specific
from polyseme.induction.mentions import Mentions, find_mentions, terms_in
from polyseme.induction.points import Points
from polyseme.induction.repeats import repeated
from polyseme.induction.target import Target
from polyseme.induction.terms import term_of, vectors_and_weights
from polyseme.induction.words import Words, read_words
from polyseme.vectors import unit

_TARGET = "\0target"

_NEAR = 3.5
"""A word at a distance of d words from the target weighs 1 + _NEAR / (d + 1)."""
_NOT_NOMINAL = 0.7
_RARITY, _RARITY_ALONE = 0.35, 1.0
"""The power of a term's IDF, beside the embedder's own weights and without them."""
_KINSHIP_BONUS, _FULL_KINSHIP = 3, 0.4
_RUN_BONUS = 0.6
"""Of a phrase and a word of it that cover nearly the same paragraphs, the phrase reads better."""
_CENTRING = 0.1
_LEAST_FRESH_SHARE = 0.3
_MEANING_SHARE = 0.38
"""Of the likeness of two paragraphs. The rest is for the very words that they share."""


class Reduced(NamedTuple):
    words: Words
    mentions: Mentions
    table: csr_array
    """The weight of each spelling in each text."""
    meanings: np.ndarray
    is_fresh: np.ndarray
    """The text has content words, and is not mostly a copy of earlier ones."""


class Contexts:
    """The contexts of a sample of texts. Other texts can then be placed among them."""

    def __init__(self, target: Target, texts: Sequence[str]) -> None:
        self._target, self._language, self._texts = target, target.language, texts
        self._terms: dict[str, int] = defaultdict(count(1).__next__)
        self._target_term = self._terms[_TARGET]
        for word in target.words:
            if len(target.words) == 1 or not self._language.lexeme(word).is_stop:
                self._terms[term_of(word, self._language).name] = self._target_term
        self._words, mentions, self._table, meanings, is_fresh = self._reduce(texts, is_sample=True)
        self.fresh = np.flatnonzero(is_fresh)
        """The texts to learn from. `points`, `meanings` and `items` have a row for each."""
        self.meanings = meanings[self.fresh]
        self.usage = self._words.usage.of(self.fresh)
        self._centre = _CENTRING * self.meanings.sum(0) / max(len(self.fresh), 1)

        owners = self._words.owners[mentions.firsts]
        mentions = mentions.where(is_fresh[owners])
        rows = (is_fresh.cumsum() - 1)[owners[is_fresh[owners]]]
        keys, columns = np.unique(mentions.keys, return_inverse=True)
        table = _table(mentions.weights, rows, columns, (len(self.fresh), len(keys)))
        frequencies = np.bincount(table.indices, minlength=len(keys))
        rarity = np.log((len(self.fresh) + 1) / (np.append(frequencies, 1) + 0.5)) + 0.5
        rarity = (rarity / rarity[-1]) ** (_RARITY if meanings.shape[1] else _RARITY_ALONE)
        is_shared = frequencies > 1
        self._keys, self._rarity = keys[is_shared], rarity[:-1][is_shared].astype(np.float32)
        self._runs = terms_in(self._keys)
        self.points = self._points(self.meanings, self.usage.features(), mentions, rows)

        is_item = mentions.is_item & is_shared[columns]
        self._items = mentions.where(is_item)
        self._item_columns = (is_shared.cumsum() - 1)[columns[is_item]]
        ones = np.ones(is_item.sum(), np.float32)
        self.items = _table(
            ones, rows[is_item], self._item_columns, self.points.sparse.shape
        ).sign()
        """Which text has which noun phrase or name. Only those that texts share are kept."""

    def place(self, texts: Sequence[str]) -> Points:
        words, mentions, _, meanings, _ = self._reduce(texts, is_sample=False)
        usual = np.zeros((len(texts), self.points.dense.shape[1] - meanings.shape[1]), np.float32)
        return self._points(meanings, usual, mentions, words.owners[mentions.firsts])

    def meanings_by(self, embed: Callable[[list[str]], np.ndarray]) -> np.ndarray:
        """`meanings` from other word vectors, for a language that has none of its own."""
        return specific(self._table[self.fresh] @ embed(self._words.spellings))

    def item_merits(self) -> np.ndarray:
        """How well each item would name a sense: a telling word akin to the target, or a phrase."""
        spellings, forms, items = self._words.spellings, self._words.forms, self._items
        vectors, weights = vectors_and_weights([*spellings, self._target.text], self._language)
        kinships = (unit(vectors[:-1]) @ unit(vectors[-1])).clip(0, _FULL_KINSHIP) / _FULL_KINSHIP
        merits = np.minimum(weights[:-1], 1) * (1 + _KINSHIP_BONUS * kinships)
        ends = (merits[forms[items.firsts]] + merits[forms[items.lasts]]) / 2
        columns, width = self._item_columns, len(self._keys)
        means = np.bincount(columns, ends, width) / np.bincount(columns, minlength=width).clip(1)
        return means * (1 + _RUN_BONUS * np.log2(np.count_nonzero(self._runs, axis=1)))

    def terms_of(self, item: int) -> set[int]:
        """The terms of an item, apart from the target."""
        return set(self._runs[item].tolist()) - {0, self._target_term}

    def spelling(self, item: int) -> str:
        """The commonest way to write an item. Lower case wins if a good part of them have it."""
        places = np.flatnonzero(self._item_columns == item)[:20]
        words, firsts, lasts = self._words, self._items.firsts[places], self._items.lasts[places]
        spans = words.owners[firsts], words.starts[firsts], words.ends[lasts]
        found = [
            " ".join(self._texts[owner][start:end].split())
            for owner, start, end in zip(*(column.tolist() for column in spans), strict=True)
        ]
        return max(found, key=lambda text: found.count(text) * (1 + 2 * text.islower()))

    def _reduce(self, texts: Sequence[str], *, is_sample: bool) -> Reduced:
        language = self._language
        words = read_words(texts, self._target, with_syntax=is_sample)
        kinds = [term_of(spelling, language) for spelling in words.spellings]
        terms = np.array([self._terms[kind.name] for kind in kinds], np.int64)
        is_content = np.array([kind.is_content for kind in kinds], bool)
        is_content &= terms != self._target_term
        vectors, lengths = vectors_and_weights(words.spellings, language)

        terms, is_content = terms[words.forms], is_content[words.forms]
        is_target, is_fresh = terms == self._target_term, np.ones(len(texts), bool)
        if is_sample:
            before = np.bincount(words.owners, is_content, len(texts))
            is_content &= ~repeated(words.owners, terms)
            after = np.bincount(words.owners, is_content, len(texts))
            is_fresh = after >= np.maximum(_LEAST_FRESH_SHARE * before, 1)
        emphasis = 1 + _NEAR / (_distances(words.owners, is_target) + 1)
        emphasis *= np.where(words.is_nominal, 1, _NOT_NOMINAL)

        shape = len(texts), len(vectors)
        table = _table(
            emphasis[is_content], words.owners[is_content], words.forms[is_content], shape
        )
        weights = emphasis * lengths[words.forms]
        mentions = find_mentions(words, terms, weights, is_content, is_target)
        return Reduced(words, mentions, table, specific(table @ vectors), is_fresh)

    def _points(
        self, meanings: np.ndarray, usage: np.ndarray, mentions: Mentions, rows: np.ndarray
    ) -> Points:
        """A term that no two texts of the sample share only adds to its text's length."""
        count, keys = len(meanings), self._keys
        columns = np.searchsorted(keys, mentions.keys)
        is_known = np.append(keys, -1)[columns] == mentions.keys
        weights = mentions.weights * np.where(is_known, np.append(self._rarity, 1)[columns], 1)
        share = 1 - _MEANING_SHARE if meanings.shape[1] else 1.0
        scales = np.sqrt(share / np.maximum(np.bincount(rows, weights**2, count), 1e-9))
        weights = (weights * scales[rows])[is_known]
        sparse = _table(weights, rows[is_known], columns[is_known], (count, len(keys)))
        meanings = unit(meanings - self._centre) * np.float32((1 - share) ** 0.5)
        return Points(np.hstack([meanings, usage]), sparse)


def _distances(owners: np.ndarray, is_target: np.ndarray) -> np.ndarray:
    """How many words each word is from the nearest target in its text, or else very many."""
    places = np.arange(len(owners)) + (owners.astype(np.int64) << 20)
    marks = np.concatenate([[-1 << 20], places[is_target], [1 << 60]])
    after = np.cumsum(is_target) + 1
    return np.minimum(marks[after] - places, places - marks[after - 1])


def _table(
    weights: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]
) -> csr_array:
    """Repeats add up as squares do, so that four mentions count twice as much as one."""
    table = csr_array((np.square(weights, dtype=np.float32), (rows, columns)), shape)
    np.sqrt(table.data, out=table.data)
    return table
