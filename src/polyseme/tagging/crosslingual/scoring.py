"""Finding a text's words, and weighing their candidates with one log-linear model.

That no candidate is right is an outcome of the model too, with a score of 0. So a word with one
listed sense is not sure to have it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from polyseme.arrays import Ragged, group_maxima, starts_of
from polyseme.dense import dots
from polyseme.encoders import get_encoder
from polyseme.kernels import kernel
from polyseme.kernels.signatures import Float32Rows, Int32s
from polyseme.lexicon import Lexicon, wordnet
from polyseme.parameters import fitted
from polyseme.tagging.candidates import Candidates, Mark
from polyseme.tagging.crosslingual.entries import (
    CAPITAL,
    COMMON,
    OPENING,
    SMALL,
    Entries,
    Entry,
)
from polyseme.tagging.crosslingual.evidence import Evidence, Features, Table
from polyseme.text.characters import CASE, NUMBER
from polyseme.text.doc import Doc
from polyseme.text.pos import ADJ, ADV, FUNCTION_CLASSES, NOUN, NUM, OTHER, PERSON, PROPN
from polyseme.vectors import SCALE, row_sums

if TYPE_CHECKING:
    from polyseme.encoders.multilingual import MultilingualEncoder

CONTEXT = ("sentence", "text")
"""The cosines of a sense with the other words of its sentence, and of its text."""
ENCODED = ("query", "discourse", "pos")
"""The log probabilities that the encoder gives to a sense for this use and for all uses of the
word in the text, and to its part of speech."""

_NEAREST, _LONGEST_NAME = 5, 4
_LEAST_GUESS = 0.2
"""A word that is neither listed nor attested is tagged only with a sense this likely."""
_PEOPLE = ("PER", "PERSON", "persName")
"""Their labels in spaCy's pipelines."""
_SURE = 0.9
"""The encoder overrules the list of function words only if it is this sure of a noun."""


class CrosslingualWeights(NamedTuple):
    weights: dict[str, float]
    """For each of the `Features`, `CONTEXT`, and with the multilingual encoder `ENCODED`."""


def columns_of(*, is_accurate: bool) -> tuple[str, ...]:
    return *Features._fields, *CONTEXT, *ENCODED * is_accurate


class Words(NamedTuple):
    doc: Doc
    firsts: np.ndarray
    lasts: np.ndarray
    ids: np.ndarray
    """The place of each in `entries`."""
    entries: list[Entry]
    marks: np.ndarray | None = None

    def take(self, kept: np.ndarray) -> "Words":
        marks = None if self.marks is None else self.marks[kept]
        used, ids = np.unique(self.ids[kept], return_inverse=True)
        entries = [self.entries[number] for number in used.tolist()]
        return Words(self.doc, self.firsts[kept], self.lasts[kept], ids, entries, marks)

    def flags(self, name: str) -> np.ndarray:
        return np.fromiter(map(bool, map(attrgetter(name), self.entries)), bool)[self.ids]


@dataclass(frozen=True)
class Scored(Candidates):
    probabilities: np.ndarray


class Crosslingual:
    """A `Finder` and its `Method`. `accurate` is `fast` with the encoder's evidence too."""

    def __init__(
        self,
        lexicon: Lexicon,
        dictionaries: Sequence[Lexicon] = (),
        *,
        is_accurate: bool = False,
        weights: dict[str, float] | None = None,
    ) -> None:
        encoder = cast("MultilingualEncoder", get_encoder("multilingual")) if is_accurate else None
        self.lexicon, self._encoder = lexicon, encoder
        self._entries = Entries(lexicon, dictionaries)
        self._evidence, self._headwords = Evidence(self._entries), self._entries.headwords
        self.language = self._headwords.language
        self._word, self._phrase, self._english_name = (
            lru_cache(1 << 17)(getattr(self._entries, name))
            for name in ("word", "phrase", "english_name")
        )
        self.columns = columns_of(is_accurate=is_accurate)
        name = encoder.name if encoder else get_encoder().name
        weights = weights or fitted(CrosslingualWeights, "crosslingual", name).weights
        self._weights = np.array([weights[column] for column in self.columns], np.float32)
        self._vectors = get_encoder().senses(lexicon)

    def __call__(self, found: Candidates) -> np.ndarray:
        assert isinstance(found, Scored)
        return found.probabilities.copy()

    def find(self, doc: Doc) -> Scored:
        return self._scored(self.words(doc), _LEAST_GUESS)

    def find_marked(self, doc: Doc, marks: Sequence[Mark]) -> Scored:
        return self._scored(*self._marked(doc, marks, is_any_pos=False))

    def find_every_pos(self, doc: Doc, mark: Mark) -> Scored:
        """One word has the senses of every part of speech, since one model weighs them all."""
        return self._scored(*self._marked(doc, [mark], is_any_pos=True))

    # Finding words

    def words(self, doc: Doc, *, is_cut: bool = False) -> Words:
        """From left to right, the longest phrase, or else one token that is no function word."""
        doc = doc if is_cut else self._headwords.cut(doc)
        tokens, lasts = self._tokens(doc), np.arange(len(doc))
        is_function = tokens.flags("is_function")
        is_kept, is_free = self._is_content(tokens), np.ones(len(doc), bool)
        ids, entries = tokens.ids.copy(), tokens.entries.copy()
        phrases = zip(*(c.tolist() for c in self._headwords.phrases(doc).longest()), strict=True)
        spans = [(a, b, self._phrase(form)) for a, b, form in phrases]
        for first, last, entry in spans + self._english_names(tokens):
            if is_free[first : last + 1].all() and not is_function[first : last + 1].all():
                is_free[first : last + 1] = is_kept[first : last + 1] = False
                is_kept[first], lasts[first], ids[first] = True, last, len(entries)
                entries.append(entry)
        return Words(doc, tokens.firsts, lasts, ids, entries).take(np.flatnonzero(is_kept))

    def _tokens(self, doc: Doc) -> Words:
        cases, (ids, strings) = self._cases(doc), doc.spellings
        pairs, ids = np.unique(ids * 3 + cases, return_inverse=True)
        numbers, kinds = (column.tolist() for column in np.divmod(pairs, 3))
        entries = list(map(self._word, map(strings.__getitem__, numbers), kinds))
        for token, whole in doc.completions.items():
            ids[token] = len(entries)
            entries.append(self._word(whole, CAPITAL if whole[:1].isupper() else SMALL))
        return Words(doc, np.arange(len(doc)), np.arange(len(doc)), ids, entries)

    def _cases(self, doc: Doc) -> np.ndarray:
        """A sentence's first word opens it, after whatever marks, and so does a quotation's."""
        initials = doc.derived(_initials)
        is_capital, is_small = np.strings.isupper(initials), np.strings.islower(initials)
        is_word = doc.shapes & CASE < NUMBER
        breaks = np.cumsum(doc.opens_sentence | (initials == ":"))
        opens = np.zeros(len(doc), bool)
        opens[is_word] = np.diff(breaks[is_word], prepend=-1) > 0
        return np.where(is_capital & ~opens, CAPITAL, np.where(is_small, SMALL, OPENING))

    def _is_content(self, tokens: Words) -> np.ndarray:
        is_function, is_capital = tokens.flags("is_function"), tokens.flags("is_capital")
        is_person, is_word = tokens.flags("is_person"), tokens.flags("pos")
        if self._encoder:
            tags = tokens.doc.derived(self._encoder.read).tags
            is_long = tokens.doc.ends - tokens.doc.starts > 2
            is_function &= ~(is_long & (tags[:, NOUN] > _SURE))
            is_function |= tags[:, [*FUNCTION_CLASSES, NUM]].sum(1) > 0.5
            is_sign = tokens.doc.is_punctuation
            return is_word & (is_sign | ~(is_function | is_person | (tags[:, PERSON] > 0.5)))
        # What follows a first name or a title is a surname, whatever common word it spells.
        is_unknown = is_capital & is_word & ~(tokens.flags("senses") | tokens.flags("translations"))
        is_surname = is_capital & np.roll(is_person | is_unknown & ~is_function, 1)
        is_surname |= tokens.flags("is_name") & np.roll(tokens.flags("is_title"), 1)
        return is_word & ~(is_function | is_person | is_surname & ~tokens.flags("is_proper"))

    def _english_names(self, tokens: Words) -> list[tuple[int, int, Entry]]:
        doc, found = tokens.doc, []
        is_capital = np.strings.isupper(doc.derived(_initials))
        goes_on = np.append(is_capital & ~doc.opens_sentence, False)
        ids, strings = doc.spellings
        for first in np.flatnonzero(is_capital & goes_on[1:]).tolist():
            words, best = [strings[ids[first]]], None
            while goes_on[last := first + len(words)] and len(words) < _LONGEST_NAME:
                words.append(strings[ids[last]])
                best = (
                    (first, last, name) if (name := self._english_name(" ".join(words))) else best
                )
            found += [best] if best else []
        return found

    def _marked(self, doc: Doc, marks: Sequence[Mark], is_any_pos: bool) -> tuple[Words, float]:
        firsts, lasts = doc.covered(marks)
        tokens = self._tokens(doc)
        cases, is_content = self._cases(doc), self._is_content(tokens)
        found = (column.tolist() for column in self._headwords.phrases(doc))
        phrases = {(first, last): form for first, last, form in zip(*found, strict=True)}
        places, entries = [], []
        for place, (first, last) in enumerate(zip(firsts.tolist(), lasts.tolist(), strict=True)):
            text, start, end, lemma, pos = marks[place][:5]
            written = doc.texts[text][start:end].strip()
            pos = OTHER if pos is None or is_any_pos else pos
            if last < first or (marks[place].entity in _PEOPLE and not marks[place].is_target):
                continue
            if (form := phrases.get((first, last), -1)) >= 0:
                entry = self._phrase(form, pos)
            elif first < last or is_any_pos or pos <= PERSON or is_content[first]:
                written = doc.completions.get(first, written) if first == last else written
                case = OPENING if is_any_pos else cases.item(first)
                entry = self._word(written, case, pos, lemma)
                if not entry.senses and pos <= ADV and not entry.is_name:
                    other = self._word(written, case, OTHER, lemma)  # Tag sets differ.
                    entry = other if other.senses and not other.source else entry
            else:
                continue
            places.append(place)
            entries.append(entry)
        # The text's other words are the marks' context, and have the mark -1.
        kept, others = np.array(places, np.int32), self.words(doc, is_cut=True)
        is_marked = np.zeros(len(doc) + 1, int)
        np.add.at(is_marked, firsts[kept], 1)
        np.add.at(is_marked, lasts[kept] + 1, -1)
        others = others.take(np.flatnonzero(is_marked.cumsum()[others.lasts] == 0))
        words = Words(
            doc,
            np.r_[firsts[kept], others.firsts],
            np.r_[lasts[kept], others.lasts],
            np.r_[np.arange(len(kept)), len(kept) + others.ids],
            entries + others.entries,
            np.r_[kept, np.full(len(others.ids), -1, np.int32)],
        )
        least = 0 if all(mark.is_target for mark in marks) else _LEAST_GUESS
        return words.take(np.argsort(words.firsts, kind="stable")), least

    # Weighing candidates

    def features(self, words: Words) -> tuple[Ragged, np.ndarray]:
        """Each word's candidates, and a row of `columns` for each of those."""
        entries = [words.entries[number] for number in words.ids.tolist()]
        further, encoded = self._nearest(words) if self._encoder else (None, None)
        table = self._evidence.table(entries, further)
        owners = Ragged(table.bounds, table.senses).owners()
        meanings = np.zeros((len(words.entries), self._vectors.shape[1]), np.float32)
        meanings[words.ids] = self._meanings(table)
        rows = [
            dots(self._vectors, table.synsets, self._contexts(words, meanings, *weights), owners)
            for weights in ((1, 0), (0, 1))
        ]
        rows += self._encoded(words, table, owners, encoded) if encoded is not None else []
        return Ragged(table.bounds, table.senses), np.column_stack([table.features, *rows])

    def _scores(self, words: Words) -> tuple[Ragged, np.ndarray]:
        """What `features` and the weights give. For `fast`, an entry's own part is kept."""
        if self._encoder or not words.entries:
            candidates, features = self.features(words)
            return candidates, np.einsum("ij,j->i", features, self._weights)
        size = len(Features._fields)
        if new := [entry for entry in words.entries if entry.scored is None]:
            table = self._evidence.table(new)
            biases = np.einsum("ij,j->i", table.features, self._weights[:size])
            rows = np.c_[table.senses, table.synsets, biases.view(np.int32)]
            bounds, meanings = table.bounds.tolist(), self._meanings(table)
            for entry, start, end, meaning in zip(new, bounds, bounds[1:], meanings, strict=False):
                entry.scored = rows[start:end], meaning
        own, known = zip(*(entry.scored for entry in words.entries), strict=True)
        taken = Ragged(starts_of(list(map(len, own))), np.concatenate(own)).take(words.ids)
        senses, synsets, biases = np.ascontiguousarray(taken.values.T)
        contexts = self._contexts(words, np.array(known), *self._weights[size:].tolist())
        scores = biases.view(np.float32) + dots(self._vectors, synsets, contexts, taken.owners())
        return Ragged(taken.starts, senses), scores

    def _scored(self, words: Words, least: float) -> Scored:
        candidates, scores = self._scores(words)
        owners, odds = candidates.owners(), np.exp(scores.astype(np.float64))
        totals = np.bincount(owners, odds, len(words.ids))
        is_best = odds == group_maxima(odds, owners)
        is_listed = candidates.values < len(self.lexicon.tables.sense_words)
        is_attested = words.flags("is_attested")
        is_fair = is_listed | is_attested[owners] | is_best & (odds >= least * (1 + totals[owners]))
        kept = np.unique(owners[is_fair])
        kept = kept if words.marks is None else kept[words.marks[kept] >= 0]
        bounds, places = Ragged(candidates.starts, np.arange(len(odds))).take(kept)
        return Scored(
            words.doc,
            words.firsts[kept].astype(np.int32),
            words.lasts[kept].astype(np.int32),
            (totals / (1 + totals))[kept].astype(np.float32),
            bounds,
            candidates.values[places],
            None if words.marks is None else words.marks[kept],
            (odds / totals[owners])[places].astype(np.float32),
        )

    def _meanings(self, table: Table) -> np.ndarray:
        """Each entry's mean sense, less what all running text shares."""
        means = row_sums(Ragged(*table[:2]), table.shares / SCALE, self._vectors[table.synsets])
        common = get_encoder().common_direction
        return (means - np.einsum("ij,j->i", means, common)[:, None] * common).astype(np.float32)

    def _contexts(self, words: Words, meanings: np.ndarray, near: float, far: float) -> np.ndarray:
        doc = words.doc
        sentences = doc.sentence_starts.searchsorted(words.firsts, "right")
        spellings = map(attrgetter("spelling"), words.entries)
        same = list(map(dict[str, int]().setdefault, spellings, count()))
        columns = words.ids, np.array(same, int)[words.ids], sentences, doc.owners[words.firsts]
        ids, spelt, sentences, texts = np.array(columns, np.int32)
        return _contexts(ids, spelt, sentences, texts, meanings, near / SCALE, far / SCALE)

    # The encoder's part

    def _nearest(self, words: Words) -> tuple[Ragged, tuple[np.ndarray, ...]]:
        """The synsets that lie nearest to each word, and what `_encoded` needs."""
        assert self._encoder
        read, (pool, keys, priors) = words.doc.derived(self._encoder.read), self._pool
        queries, tags = (_span_means(rows, words.firsts, words.lasts) for rows in read)
        nearest, totals = np.empty((len(queries), _NEAREST), np.int32), np.empty(len(queries))
        for start in range(0, len(queries), 128):
            scores = queries[start : start + 128] @ keys.T + priors
            best = np.argpartition(scores, -_NEAREST, 1)[:, -_NEAREST:]
            tops = np.take_along_axis(scores, best, 1).max(1, keepdims=True)
            nearest[start : start + 128] = pool[best]
            totals[start : start + 128] = tops[:, 0] + np.log(np.exp(scores - tops).sum(1))
        classes = np.array([[p in e.pos for p in range(4)] for e in words.entries], bool)
        pos = wordnet().tables.synset_pos[nearest]
        is_kept = classes.reshape(-1, 4)[words.ids[:, None], pos]
        # A name is not what it resembles.
        is_unknown = ~(words.flags("senses") | words.flags("translations"))
        is_name = words.flags("is_name") | (tags[:, [PROPN, PERSON]].sum(1) > 0.5)
        is_kept &= ~(is_name & is_unknown | words.flags("is_person"))[:, None]
        return Ragged(starts_of(is_kept.sum(1)), nearest[is_kept]), (queries, tags, totals)

    def _encoded(
        self, words: Words, table: Table, owners: np.ndarray, encoded: tuple[np.ndarray, ...]
    ) -> list[np.ndarray]:
        assert self._encoder
        queries, tags, totals = encoded
        keys, rows = (
            self._encoder.keys(self.lexicon, table.synsets),
            np.arange(len(owners), dtype=np.int32),
        )
        lemmas = [self._entries.identity(entry) for entry in words.entries]
        same = np.unique(np.array(lemmas, object), return_inverse=True)[1][words.ids]
        groups = words.doc.owners[words.firsts].astype(np.int64) << 32 | same
        groups = np.unique(groups, return_inverse=True)[1]
        sums = np.zeros((len(queries), queries.shape[1] + 1), np.float32)
        np.add.at(sums, groups, np.c_[queries, totals])
        means = sums[groups] / np.bincount(groups)[groups, None].astype(np.float32)
        classes = tags[:, :4].copy()
        classes[:, NOUN] += tags[:, PROPN] + tags[:, PERSON]
        classes[:, ADJ] += tags[:, PROPN] / 4
        pos = self.lexicon.tables.synset_pos[table.synsets]
        chances = np.c_[classes, np.ones(len(classes))][owners, pos]
        return [
            dots(keys, rows, queries, owners) - totals[owners],
            dots(keys, rows, np.ascontiguousarray(means[:, :-1]), owners) - means[owners, -1],
            np.log(chances + 0.01),
        ]

    @cached_property
    def _pool(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The synsets that are in enough use to be worth a search, with their keys and priors."""
        assert self._encoder
        evidence = self._evidence
        is_used = (evidence.counts > 0) | (evidence.languages > 1)
        pool = np.flatnonzero(is_used & (self._entries.kinds == COMMON))
        priors = self._encoder.count_weight * np.log1p(evidence.counts[pool])
        return pool, self._encoder.keys(wordnet(), pool), priors


def _initials(doc: Doc) -> np.ndarray:
    return doc.tokens.codes.take(doc.tokens.code_starts, mode="clip").view("U1")


def _span_means(rows: np.ndarray, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
    means = rows[firsts]
    for place in np.flatnonzero(firsts < lasts).tolist():
        means[place] = rows[firsts[place] : lasts[place] + 1].mean(0)
    return means


@kernel
def _contexts(
    ids: Int32s,
    spellings: Int32s,
    sentences: Int32s,
    texts: Int32s,
    meanings: Float32Rows,
    near: float,
    far: float,
) -> np.ndarray:
    """For each word, the weighted directions of its sentence and of its text, less its own uses."""
    contexts = np.zeros((len(ids), meanings.shape[1]), np.float32)
    total, uses = np.empty(meanings.shape[1], np.float32), np.zeros(len(meanings), np.float32)
    for groups, weight in ((sentences, near), (texts, far)):
        start = 0
        while start < len(ids):
            end, total[:] = start, 0
            while end < len(ids) and groups[end] == groups[start]:
                uses[spellings[end]] += 1
                for axis in range(len(total)):
                    total[axis] += meanings[ids[end], axis]
                end += 1
            for word in range(start, end):
                own, repeats, squares = ids[word], uses[spellings[word]], np.float32(1)
                for axis in range(len(total)):
                    rest = total[axis] - repeats * meanings[own, axis]
                    squares += rest * rest
                share = np.float32(weight) / np.sqrt(squares)
                for axis in range(len(total)):
                    contexts[word, axis] += share * (total[axis] - repeats * meanings[own, axis])
            for word in range(start, end):
                uses[spellings[word]] = 0
            start = end
    return contexts
