"""From contexts to features: the items that are mined, and the vectors that are compared."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from polyseme.encoders import Encoder
from polyseme.induction.contexts import ContextWords, term_of, word_tokens
from polyseme.induction.linking import linker, specific
from polyseme.induction.similarity import ContextVectors
from polyseme.tagging.candidates import Mark
from polyseme.tagging.tagger import Tagger, warn_of_language
from polyseme.text.characters import CASE, LOWER_CASE, TITLE_CASE, UPPER_CASE
from polyseme.text.doc import Doc
from polyseme.text.languages import Language, looks_foreign
from polyseme.text.occurrences import Occurrences, Target
from polyseme.text.pos import ADJ, NOUN, PERSON, PROPN
from polyseme.vectors import unit

BOILERPLATE = 6
"""A run of so many words counts only in the first text that has it."""

_TEXTS_A_BATCH = 128
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_TARGET = "\0target"

_NEAR = 3.5
"""A word at a distance of d words from the target weighs 1 + _NEAR / (d + 1)."""
_NOT_NOMINAL = 0.7
_IDF_POWER, _IDF_POWER_ALONE = 0.35, 1.0
"""The power of a term's IDF, beside the encoder's own weights and without them."""
_KINSHIP_BONUS, _FULL_KINSHIP = 3, 0.4
_RUN_BONUS = 0.6
"""Of a phrase and a word of it that cover nearly the same paragraphs, the phrase reads better."""
_CENTRING = 0.1
_LEAST_FRESH_SHARE = 0.3
_DENSE_SHARE = 0.38
"""Of the similarity of two paragraphs. The rest is for the very words that they share."""
_NOT_CAPITALISED = 0.4
"""The weight of a word without a vector or a capital, where every noun has a capital."""
_TARGET_SHARES = 0.03, 0.11, 0.03
"""What each of `TargetFeatures` adds to a similarity, to which the other words add up to 1."""

_BITS = 21
"""A run of up to three terms is one key, with so many bits for each. No term has the number 0."""
_PAIR, _TRIPLE = 0.7, 0.3
_COMPOUND = 2.0
"""A pair with the target in it, such as "apple pie", nearly always has one sense."""
_BESIDE = 1.0
"""The little word beside the target tells "in Java" from "the Java", but makes no label."""


class TargetFeatures(NamedTuple):
    """How the target itself is used: a row for each text, of zeros where it is not found."""

    states: np.ndarray
    """The target's syntactic state, which tells a name from a noun, and a verb from both."""
    senses: np.ndarray
    """The probability of each of its synsets in the tagger's lexicon."""
    capitals: np.ndarray
    """Two columns: whether it is a name by itself, as "Apple" is and "Hudson River" is not, and
    whether it is in lower case."""

    @classmethod
    def read(cls, doc: Doc, found: Occurrences, word: str, encoder: Encoder) -> Self:
        """`found` has one occurrence for a text at most."""
        tagger, states, texts = (
            tagger_of(doc.language.code),
            encoder.language.states(doc),
            found.texts,
        )
        synsets = np.array(linker(tagger.lexicon, encoder).synset_numbers(word), int)
        widths = states.shape[1], len(synsets), 2
        features = cls._make(np.zeros((len(doc.texts), width), np.float32) for width in widths)
        features.states[texts] = states[found.lasts]
        is_lower = doc.shapes[found.lasts] & CASE == LOWER_CASE
        features.capitals[texts] = np.c_[is_lone_name(doc, found.firsts, found.lasts), is_lower]
        if len(synsets) > 1:
            decided = tagger.decide(doc, [Mark(*span) for span in np.transpose(found[:3]).tolist()])
            rows = np.repeat(np.arange(len(doc.texts)), np.diff(decided.text_starts))
            rows = np.repeat(rows, decided.candidate_ends - decided.candidate_starts)
            # The shares are of the senses of the part of speech that was chosen, sure or not.
            shares = decided.probabilities / np.bincount(rows, decided.probabilities)[rows].clip(
                1e-30
            )
            is_it = tagger.lexicon.tables.synsets_of(decided.candidates)[:, None] == synsets
            np.add.at(features.senses, rows, shares[:, None] * is_it)
        return features

    def of(self, rows: np.ndarray) -> Self:
        """Those rows, with the mean of the others in place of each empty one."""
        return type(self)(*(_filled(table[rows]) for table in self))

    def columns(self) -> np.ndarray:
        """How each text differs from the usual."""
        tables = self.states, np.sqrt(self.senses), self.capitals
        states, senses, capitals = (table - table.sum(0) / max(len(table), 1) for table in tables)
        states = np.where(np.abs(states) > 1e-4, states, 0)  # What is left of a mean is no feature.
        parts = zip((unit(states), senses, capitals), _TARGET_SHARES, strict=True)
        return np.hstack([part * share**0.5 for part, share in parts])


class Ngrams(NamedTuple):
    """The terms, and the short runs of terms, that stand around the target."""

    keys: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    """Places among the words."""
    weights: np.ndarray
    is_item: np.ndarray
    """It is a noun phrase or a name, and so is mined."""

    def where(self, is_kept: np.ndarray) -> Self:
        return type(self)(*(column[is_kept] for column in self))


class _Counts(NamedTuple):
    ngrams: Ngrams
    rows: np.ndarray
    """The text of each n-gram."""
    table: csr_array
    """The weight of each spelling in each text."""
    embeddings: np.ndarray
    is_fresh: np.ndarray
    """The text has content words, and is not mostly a copy of earlier ones."""


class FeatureSpace:
    """The features of a sample of texts. Other texts can then be placed among them."""

    def __init__(self, target: Target, texts: Sequence[str], encoder: Encoder) -> None:
        self._target, self._language, self._texts = target, target.language, texts
        self._encoder, self.has_vectors = encoder, encoder.reads(target.language.code)
        self._terms: dict[str, int] = defaultdict(count(1).__next__)
        self._target_term = self._terms[_TARGET]
        for word in [*target.words, target.solid]:
            if len(target.words) == 1 or not self._language.lexeme(word).is_stop:
                self._terms[term_of(word, self._language)[0]] = self._target_term
        self._words, self._spans, pos, usage = self._read(texts)
        ngrams, owners, self._table, embeddings, is_fresh = self._count(self._words, pos)
        self.fresh = np.flatnonzero(is_fresh)
        """The texts to learn from. `vectors`, `embeddings` and `items` have a row for each."""
        self.embeddings = embeddings[self.fresh]
        self.usage = usage.of(self.fresh)
        self._centre = _CENTRING * self.embeddings.sum(0) / max(len(self.fresh), 1)

        ngrams = ngrams.where(is_fresh[owners])
        rows = (is_fresh.cumsum() - 1)[owners[is_fresh[owners]]]
        keys, columns = np.unique(ngrams.keys, return_inverse=True)
        table = _table(ngrams.weights, rows, columns, (len(self.fresh), len(keys)))
        frequencies = np.bincount(table.indices, minlength=len(keys))
        idf = np.log((len(self.fresh) + 1) / (np.append(frequencies, 1) + 0.5)) + 0.5
        idf = (idf / idf[-1]) ** (_IDF_POWER if embeddings.shape[1] else _IDF_POWER_ALONE)
        is_shared = frequencies > 1
        self._keys, self._idf = keys[is_shared], idf[:-1][is_shared].astype(np.float32)
        self._runs = self._keys[:, None] >> _BITS * np.arange(3) & (1 << _BITS) - 1
        """The three terms of each key, with 0 in the places that a shorter run leaves empty."""
        self.vectors = self._vectors(self.embeddings, self.usage.columns(), ngrams, rows)

        is_item = ngrams.is_item & is_shared[columns]
        self._items = ngrams.where(is_item)
        self._item_columns = (is_shared.cumsum() - 1)[columns[is_item]]
        ones = np.ones(is_item.sum(), np.float32)
        self.items = _table(
            ones, rows[is_item], self._item_columns, self.vectors.sparse.shape
        ).sign()
        """Which text has which noun phrase or name. Only those that texts share are kept."""

    def place(self, words: ContextWords) -> ContextVectors:
        """Tagging would take most of the time, so here any word may be part of a noun phrase."""
        ngrams, rows, _, embeddings, _ = self._count(words, None)
        width = self.vectors.dense.shape[1] - embeddings.shape[1]
        return self._vectors(
            embeddings, np.zeros((len(embeddings), width), np.float32), ngrams, rows
        )

    def embeddings_by(self, encoder: Encoder) -> np.ndarray:
        """`embeddings` from other word vectors, for a language that has none of its own."""
        return specific(self._table[self.fresh] @ encoder.lexemes(self._words.spellings), encoder)

    def item_merits(self) -> np.ndarray:
        """How well each item would name a sense: a telling word akin to the target, or a phrase."""
        spellings, forms, items = self._words.spellings, self._words.types, self._items
        vectors, weights = self._embed([*spellings, self._target.text])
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
        firsts, lasts = (
            self._spans[self._items.firsts[places]],
            self._spans[self._items.lasts[places]],
        )
        spans = np.c_[firsts[:, :2], lasts[:, 2]].tolist()
        found = [" ".join(self._texts[text][start:end].split()) for text, start, end in spans]
        return max(found, key=lambda text: found.count(text) * (1 + 2 * text.islower()))

    def _read(
        self, texts: Sequence[str]
    ) -> tuple[ContextWords, np.ndarray, np.ndarray, TargetFeatures]:
        """The words, with the text, start, end and part of speech of each."""
        target, language, words, batches = self._target, self._language, [], []
        for first in range(0, len(texts), _TEXTS_A_BATCH):
            doc = language.read(texts[first : first + _TEXTS_A_BATCH])
            if not first and looks_foreign(language, doc):
                warn_of_language(language.code)
            found, rows = (
                target.find(doc),
                word_tokens(doc, doc.text_starts[:-1], doc.text_starts[1:]),
            )
            words.append(ContextWords.read(doc, target, found, rows))
            usage = TargetFeatures(*np.zeros((3, len(doc.texts), 0), np.float32))
            if language.has_pos and self.has_vectors:
                usage = TargetFeatures.read(
                    doc, target.one_each(doc, found), target.text, self._encoder
                )
            spans = np.c_[first + doc.owners, doc.starts, doc.ends][rows.values]
            pos = doc.pos[rows.values] if language.has_pos else np.full(len(spans), NOUN)
            batches.append((spans, pos, *usage))
        spans, pos, *tables = map(np.concatenate, zip(*batches, strict=True))
        return ContextWords.joined(words, language), spans, pos, TargetFeatures(*tables)

    def _count(self, words: ContextWords, pos: np.ndarray | None) -> _Counts:
        """Only the sample has parts of speech, and is rid of boilerplate."""
        kinds = [term_of(spelling, self._language) for spelling in words.spellings]
        terms = np.array([self._terms[term] for term, _ in kinds], np.int64)
        is_content = np.array([is_content for _, is_content in kinds], bool)
        is_content &= terms != self._target_term
        vectors, lengths = self._embed(words.spellings)

        owners, types, height = words.owners(), words.types, len(words.lengths)
        terms, is_content = terms[types], is_content[types]
        is_target, is_fresh = terms == self._target_term, np.ones(height, bool)
        is_nominal = is_modifier = np.ones(len(types), bool)
        if pos is not None:
            is_nominal = (pos == NOUN) | (pos == PROPN) | (pos == PERSON)
            is_modifier = is_nominal | (pos == ADJ)
            before = np.bincount(owners, is_content, height)
            is_content &= ~repeated(owners, terms)
            after = np.bincount(owners, is_content, height)
            is_fresh = after >= np.maximum(_LEAST_FRESH_SHARE * before, 1)
        emphasis = 1 + _NEAR / (_distances(owners, is_target) + 1)
        emphasis *= np.where(is_nominal, 1, _NOT_NOMINAL)

        shape = height, len(vectors)
        table = _table(emphasis[is_content], owners[is_content], types[is_content], shape)
        marks = words.is_joined, is_nominal, is_modifier, is_content, is_target
        ngrams = _ngrams(terms, emphasis * lengths[types], *marks)
        embeddings = specific(table @ vectors, self._encoder)
        return _Counts(ngrams, owners[ngrams.firsts], table, embeddings, is_fresh)

    def _embed(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """A vector is as long as its word is telling. If the language has none, they are empty."""
        vectors = (
            self._encoder.lexemes(words)
            if self.has_vectors
            else np.zeros((len(words), 0), np.float32)
        )
        weights = np.linalg.norm(vectors, axis=1)
        unknown = np.flatnonzero(weights == 0).tolist()
        weights[unknown] = [_weight_by_length(words[number], self._language) for number in unknown]
        return vectors, weights

    def _vectors(
        self, embeddings: np.ndarray, usage: np.ndarray, ngrams: Ngrams, rows: np.ndarray
    ) -> ContextVectors:
        """A term that no two texts of the sample share only adds to its text's length."""
        count, keys = len(embeddings), self._keys
        columns = np.searchsorted(keys, ngrams.keys)
        is_known = np.append(keys, -1)[columns] == ngrams.keys
        weights = ngrams.weights * np.where(is_known, np.append(self._idf, 1)[columns], 1)
        share = 1 - _DENSE_SHARE if embeddings.shape[1] else 1.0
        scales = np.sqrt(share / np.maximum(np.bincount(rows, weights**2, count), 1e-9))
        weights = (weights * scales[rows])[is_known]
        sparse = _table(weights, rows[is_known], columns[is_known], (count, len(keys)))
        embeddings = unit(embeddings - self._centre) * np.float32((1 - share) ** 0.5)
        return ContextVectors(np.hstack([embeddings, usage]), sparse)


@cache
def tagger_of(language: str) -> Tagger:
    return Tagger("fast", language=language)


def is_lone_name(doc: Doc, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
    """Whether each span has a capital that no sentence's opening or longer name explains."""
    has_capital = capitals_of(doc)
    is_alone = ~(has_capital[firsts - 1] | has_capital[lasts + 1])
    return has_capital[lasts] & is_alone & ~doc.opens_sentence[firsts]


def capitals_of(doc: Doc) -> np.ndarray:
    """Whether each token has a capital, and then a False for what lies past either end."""
    cases = doc.shapes & CASE
    return np.append((cases == TITLE_CASE) | (cases == UPPER_CASE), False)


def repeated(owners: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Whether each word is in boilerplate, given each word's text and its number."""
    count = max(len(words) - BOILERPLATE + 1, 0)
    hashes = np.zeros(count, np.uint64)
    for step in range(BOILERPLATE):
        hashes = (hashes ^ words[step : step + count].astype(np.uint64)) * _MULTIPLIER
    starts = np.flatnonzero(owners[:count] == owners[BOILERPLATE - 1 :])
    distinct, runs = np.unique(hashes[starts], return_inverse=True)
    first_owners = np.full(len(distinct), np.iinfo(np.int32).max, np.int32)
    np.minimum.at(first_owners, runs, owners[starts])
    later = starts[first_owners[runs] != owners[starts]]
    is_repeated = np.zeros(len(words), bool)
    is_repeated[later[:, None] + np.arange(BOILERPLATE)] = True
    return is_repeated


def _ngrams(
    terms: np.ndarray,
    weights: np.ndarray,
    is_joined: np.ndarray,
    is_nominal: np.ndarray,
    is_modifier: np.ndarray,
    is_content: np.ndarray,
    is_target: np.ndarray,
) -> Ngrams:
    """Each has a value for a word. A nominal may end a noun phrase, and a modifier open one."""
    singles = np.flatnonzero(is_content)
    # Each of `joints` is a word that goes on from the one before it.
    joints = np.flatnonzero(is_joined)
    is_part = is_content | is_target
    is_run = is_part[joints - 1] & is_part[joints] & is_modifier[joints - 1]
    is_run &= is_content[joints - 1] | is_content[joints]
    runs = joints[is_run]
    pairs = runs[is_nominal[runs]]
    triples = pairs[np.isin(pairs - 1, runs, kind="table")]
    is_beside = is_target[joints - 1] ^ is_target[joints]
    beside = joints[is_beside & ~(is_part[joints - 1] & is_part[joints])]

    def kind(lasts: np.ndarray, size: int, *rest: np.ndarray | float) -> list[np.ndarray]:
        keys = sum(terms[lasts - step] << step * _BITS for step in range(size))
        return list(np.broadcast_arrays(keys, lasts + 1 - size, lasts, *rest))

    kinds = (
        kind(singles, 1, weights[singles], is_nominal[singles]),
        kind(pairs, 2, np.where(is_target[pairs] | is_target[pairs - 1], _COMPOUND, _PAIR), True),
        kind(triples, 3, _TRIPLE, True),
        kind(beside, 2, _BESIDE, False),
    )
    return Ngrams._make(map(np.concatenate, zip(*kinds, strict=True)))


def _weight_by_length(word: str, language: Language) -> float:
    """For want of a vector: short words are common ones, and nouns say more than others."""
    weight = min(1, len(word) / language.long_word)
    return weight * _NOT_CAPITALISED if language.capitalises_nouns and word.islower() else weight


def _filled(table: np.ndarray) -> np.ndarray:
    is_known = table.any(1, keepdims=True)
    return np.where(is_known, table, table.sum(0) / max(int(is_known.sum()), 1))


def _distances(owners: np.ndarray, is_target: np.ndarray) -> np.ndarray:
    """How many words each word is from the nearest target in its text, or else very many."""
    places = np.arange(len(owners)) + (owners.astype(np.int64) << 20)
    marks = np.concatenate([[-1 << 20], places[is_target], [1 << 60]])
    after = np.cumsum(is_target) + 1
    return np.minimum(marks[after] - places, places - marks[after - 1])


def _table(
    weights: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]
) -> csr_array:
    """Repeats add up as squares do, so that four ngrams count twice as much as one."""
    table = csr_array((np.square(weights, dtype=np.float32), (rows, columns)), shape)
    np.sqrt(table.data, out=table.data)
    return table
