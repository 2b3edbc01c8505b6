"""Finding real words in the wrong place: a noisy channel, with one edit as the noise."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from scipy.sparse import csr_array

from polyseme.arrays import Ragged
from polyseme.dense import dots
from polyseme.documents import Document
from polyseme.documents.decoding import AnyPath
from polyseme.encoders import Encoder, get_encoder
from polyseme.errors import InputError
from polyseme.notebook import Table
from polyseme.parameters import fitted
from polyseme.spaces.kmeans import fit_centres, nearest_centres
from polyseme.spaces.profiles import Profiles
from polyseme.spaces.profiles.counts import NONE, Counts
from polyseme.spaces.profiles.inventory import form_of
from polyseme.spaces.profiles.profiles import ContextWords, around
from polyseme.text.characters import ATTACHED
from polyseme.text.doc import Doc
from polyseme.usage.passages import Paragraphs, as_document, batches_of, context_sums
from polyseme.vectors import unit

MIN_CONFIDENCE = 0.25

_MOST_SUGGESTIONS, _MOST_LESS_LIKELY = 4, 100
_UNLISTED_RANK = 60_000

_FUNCTION_WORD_ODDS = -3.0
"""A function word is taken to be mistyped a twentieth as often. The fit's errors have none."""
_OFF_TOPIC_GAINS = np.array([[0.5], [5.0]])
"""A rival must gain so much cosine and PMI, for the written word to count as off the topic."""
HOPELESS = -9
"""At lower log odds, the encoder is not worth its time."""

_FEWEST_USES = 3
_OWN_TERM_USES = 20
"""A form that the lexicon lacks is a real word if the corpus has it so often."""
_MOST_RARER = 30
"""A rival may be so many times rarer than the written word."""

_COMMONEST = 150
"""So many forms are each a class of their own."""
_CLASSES, _SAMPLE, _ROUNDS = 100, 12_000, 6

_REPETITION_REACH = 300
"""In tokens on each side."""


class ProofreadingWeights(NamedTuple):
    """A logistic model of whether a rival was meant, where one content word in 200 is wrong.

    A gain is the rival's value less the written word's. The last six weigh the encoder's features.
    """

    bias: float
    rival_count: float
    written_count: float
    adjacent_gain: float
    skip_gain: float
    repetition_gain: float
    cosine_gain: float
    pmi_gain: float
    is_off_topic: float
    is_function_word: float
    is_unseen: float
    encoder_bias: float
    encoder_rival_count: float
    rival_cosine: float
    written_cosine: float
    rival_rank: float
    written_rank: float


class Suspect(NamedTuple):
    """`start` and `end` count code points."""

    start: int
    end: int
    text: str
    suggestion: str
    confidence: float
    """The estimated probability that the word is wrong."""
    alternatives: list[str]
    """The next likeliest few."""

    def to_dict(self) -> dict[str, Any]:
        """The record that `polyseme proofread --json` prints."""
        return self._asdict() | {"confidence": round(self.confidence, 3)}


class Candidates(NamedTuple):
    """The forms that may have been meant in place of a passage's tokens."""

    text: np.ndarray
    """The form of every token."""
    tokens: np.ndarray
    is_stop: np.ndarray
    """The tokens that have rivals, and whether each is a stop word."""
    owners: np.ndarray
    places: np.ndarray
    forms: np.ndarray
    """For each rival: its place in `tokens`, that token, and its own form."""


class Proofreader:
    """Reports the words that it doubts with at least `min_confidence`. Threads can share one."""

    def __init__(
        self,
        profiles: Profiles | AnyPath,
        *,
        min_confidence: float = MIN_CONFIDENCE,
        encoder: Encoder | str | None = None,
    ) -> None:
        if not 0 < min_confidence <= 1:
            raise InputError(f"The least confidence must be over 0 and up to 1: {min_confidence}.")
        self.profiles, self.min_confidence = Profiles.open(profiles), min_confidence
        self._encoder = get_encoder(encoder)
        self._weights = np.array(fitted(ProofreadingWeights, "proofread", self._encoder.name))
        self._bigrams, self._topics = _Bigrams(self.profiles), _Topics(self.profiles)
        self.confusion_sets = ConfusionSets(self.profiles, self._bigrams.counts)

    def stream(self, documents: Iterable[Document]) -> Iterator[tuple[Document, Suspect]]:
        """Each suspect with its document. Short ones share a batch, which is far quicker."""
        for batch in batches_of(documents):
            yield from self._suspects(batch)

    def _suspects(self, batch: Paragraphs) -> Iterator[tuple[Document, Suspect]]:
        contexts = batch.read(self.profiles)
        doc, rivals = contexts.doc, self.confusion_sets.rivals(contexts.doc)
        if not len(rivals.tokens):
            return
        odds, features = self.features(contexts, batch, rivals)
        odds += self._weights[: len(features)] @ features
        if self._encoder.reads(self.profiles.language):
            hopeful = np.flatnonzero(odds > HOPELESS)
            more = self.encoder_features(doc, rivals.places[hopeful], rivals.forms[hopeful])
            odds[hopeful] += self._weights[len(features) :] @ more
        chances, forms = np.exp(odds.clip(max=30)), self.confusion_sets.forms
        confidences = 1 - 1 / (1 + np.bincount(rivals.owners, chances))
        doubted = np.flatnonzero(confidences >= self.min_confidence)
        tokens = rivals.tokens[doubted]
        offsets = batch.offsets(doc, tokens)
        for number, token, start, end in zip(doubted, tokens, *offsets, strict=True):
            cut = slice(*rivals.owners.searchsorted([number, number + 1]))
            text = batch.texts[doc.owners[token]][doc.starts[token] : doc.ends[token]]
            ranked = _likeliest(chances[cut])
            best, *rest = (_cased(forms[n], text) for n in rivals.forms[cut][ranked])
            suspect = Suspect(start, end, text, best, float(confidences[number]), rest)
            yield batch.documents[doc.owners[token]], suspect

    def features(
        self, contexts: ContextWords, batch: Paragraphs, rivals: Candidates
    ) -> tuple[np.ndarray, np.ndarray]:
        """The channel's log odds of each rival, and a row for each of the profiles' weights."""
        text, tokens, is_stop, owners, places, others = rivals
        bigrams, topics, paragraphs = self._bigrams, self._topics, contexts.doc.owners
        passages, forms = np.array(batch.passages)[paragraphs], text[tokens]
        distinct, order = np.unique(others, return_inverse=True)
        facts = np.array(list(map(self.confusion_sets.facts, distinct.tolist())))
        words, slips, to_stop = facts[order].T
        neighbours = bigrams.fits(text, paragraphs, places, others)
        neighbours -= bigrams.fits(text, paragraphs, tokens, forms)[:, owners]
        repetition = topics.repetition(contexts, passages, places, words) * (to_stop == 0)
        repetition -= (topics.repetition(contexts, passages, tokens) * ~is_stop)[owners]
        gains = topics.fits(contexts, places, words)
        gains -= topics.fits(contexts, tokens, contexts.token_words[tokens])[:, owners]
        is_off_topic = (gains > _OFF_TOPIC_GAINS).all(axis=0) & ~is_stop[owners]
        counts = np.log(bigrams.counts[others]), np.log(bigrams.counts[forms] + 0.3)[owners]
        flags = is_off_topic, is_stop[owners], forms[owners] == NONE
        features = np.vstack([np.ones(len(others)), *counts, neighbours, repetition, gains, *flags])
        return _FUNCTION_WORD_ODDS * to_stop - np.log(slips), features

    def encoder_features(self, doc: Doc, places: np.ndarray, forms: np.ndarray) -> np.ndarray:
        """What the language at large says of the rivals `forms`, at the tokens `places`."""
        numbers, rivals = np.unique(forms, return_inverse=True)
        words = doc.spellings.strings + [self.confusion_sets.forms[n] for n in numbers.tolist()]
        vectors, ranks = self._encoder.lexemes(words), self._encoder.ranks(words)
        tokens, owners = np.unique(places, return_inverse=True)
        topics, vectors = unit(context_sums(doc, tokens, vectors)), unit(vectors)
        both = np.array([len(doc.spellings.strings) + rivals, doc.spellings.ids[places]], np.int32)
        cosines = [dots(vectors, side, topics, owners.astype(np.int32)) for side in both]
        # Mandelbrot's form of Zipf's law, so that the first few ranks do not stand out.
        log_ranks = np.log(np.where(ranks < 0, _UNLISTED_RANK, ranks) + 50)[both]
        counts = np.log(self._bigrams.counts[forms])
        return np.vstack([np.ones(len(forms)), counts, *cosines, log_ranks])


def proofread(
    text: str | Document, profiles: Profiles | AnyPath, *, min_confidence: float = MIN_CONFIDENCE
) -> Table[Suspect]:
    """The real words of a text that were probably meant to be others, one edit away."""
    reader = _proofreader(Profiles.open(profiles), min_confidence=min_confidence)
    return Table(suspect for _, suspect in reader.stream([as_document(text)]))


_proofreader = lru_cache(4)(Proofreader)


def _likeliest(chances: np.ndarray) -> np.ndarray:
    ranked = np.argsort(-chances, kind="stable")[:_MOST_SUGGESTIONS]
    return ranked[chances[ranked] * _MOST_LESS_LIKELY >= chances.max()]


def _cased(form: str, like: str) -> str:
    return form.capitalize() if like.istitle() else form


class ConfusionSets:
    """The real words that one edit turns into each other.

    A form's number is its place in `forms`, or `NONE`.
    """

    def __init__(self, profiles: Profiles, counts: np.ndarray) -> None:
        self._profiles, self._counts = profiles, counts
        self._language = profiles.inventory.language
        self.forms = list(profiles.store.strings("forms"))
        self._numbers = {form: number for number, form in enumerate(self.forms)}
        self._by_deletion = defaultdict(list)
        for number in np.flatnonzero(counts >= _FEWEST_USES).tolist():
            if self._is_real(self.forms[number]):
                for key in _deletions(self.forms[number]):
                    self._by_deletion[key].append(number)
        self._near = lru_cache(2**17)(self._find_near)
        """The numbers of the real words one edit from a real word."""
        self.facts = lru_cache(2**17)(self._facts)
        """A numbered form's word, in how many ways it can be mistyped, and if it is a stop word."""

    def rivals(self, doc: Doc) -> Candidates:
        spelled = [form_of(spelling, self._language) for spelling in doc.spellings.strings]
        text = np.array([self._numbers.get(form, NONE) for form in spelled], int)[doc.spellings.ids]
        checked = np.flatnonzero(self._is_checked(doc))
        options = Ragged.of(list(map(self._near, spelled))).take(doc.spellings.ids[checked])
        places, forms = checked[options.owners()], options.values
        is_likely = self._counts[forms] * _MOST_RARER > self._counts[text[places]]
        places, forms = places[is_likely], forms[is_likely]
        tokens, owners = np.unique(places, return_inverse=True)
        is_stop = np.array(list(map(self._is_stop, spelled)), bool)[doc.spellings.ids[tokens]]
        return Candidates(text, tokens, is_stop, owners, places, forms)

    def _is_checked(self, doc: Doc) -> np.ndarray:
        """Whole words, less names: capitals in mid-sentence, save where every noun has one."""
        is_checked = doc.spellings.map(str.islower, bool)
        if self._language.capitalises_nouns:
            is_checked |= doc.spellings.map(str.istitle, bool)
        is_word = ~doc.is_punctuation | doc.spellings.map({*"-‐'’"}.__contains__, bool)
        joins = (doc.shapes[1:] & ATTACHED > 0) & is_word[:-1] & is_word[1:]
        return is_checked & ~(np.r_[joins, False] | np.r_[False, joins])

    def _is_stop(self, form: str) -> bool:
        return self._language.normal(form) in self._language.stop_words

    def _find_near(self, form: str) -> list[int]:
        if not self._is_real(form):
            return []
        near = {number for key in _deletions(form) for number in self._by_deletion.get(key, ())}
        return [number for number in sorted(near) if OSA.distance(form, self.forms[number]) == 1]

    def _facts(self, number: int) -> tuple[int, int, bool]:
        form = self.forms[number]
        word = self._profiles.token_number(form)
        return word & NONE, max(len(self._near(form)), 1), self._is_stop(form)

    def _is_real(self, form: str) -> bool:
        if len(form) < 2 or not form.isalpha():
            return False
        is_own_term = bool(self._counts[self._numbers.get(form, NONE)] >= _OWN_TERM_USES)
        return is_own_term or self._is_stop(form) or form in self._profiles.inventory.lexicon


def _deletions(form: str) -> set[str]:
    """Any two forms one edit apart have one of these in common."""
    return {form, *(form[:place] + form[place + 1 :] for place in range(len(form)))}


class _Bigrams:
    """How well a form fits between its neighbours, from the corpus's counts of forms in a row.

    Most pairs are never seen, so each count is weighed against what the classes of the two forms
    lead one to expect. The classes are learned: they are much like parts of speech.
    """

    def __init__(self, profiles: Profiles) -> None:
        counted = profiles.store.array("form_counts")
        self.counts = np.pad(counted.astype(np.float32), (0, NONE + 1 - len(counted)))
        tables = [Counts(*profiles.store.ragged(name)) for name in ("next", "later")]
        classes = _classes(tables[0].matrix(len(counted), len(counted)))
        classes = np.pad(classes, (0, NONE + 1 - len(counted)), constant_values=classes.max() + 1)
        self._pairs = [_Pairs(table, self.counts, classes) for table in tables]

    def fits(
        self, text: np.ndarray, paragraphs: np.ndarray, tokens: np.ndarray, forms: np.ndarray
    ) -> np.ndarray:
        """The log of how much likelier each form is for the tokens 1 away (a row), and 2 away.

        `text` and `paragraphs` have the form and the paragraph of every token.
        """
        fits = np.zeros((2, len(tokens)))
        for gap in (-2, -1, 1, 2):
            places = (tokens + gap).clip(0, len(text) - 1)
            is_there = (places == tokens + gap) & (paragraphs[places] == paragraphs[tokens])
            pair = (forms, text[places]) if gap > 0 else (text[places], forms)
            fits[abs(gap) - 1] += is_there * self._pairs[abs(gap) - 1].log_lift(*pair)
        return fits


class _Pairs:
    def __init__(self, table: Counts, counts: np.ndarray, classes: np.ndarray) -> None:
        self._table, self._classes = table, classes
        size = int(np.count_nonzero(counts))
        members = csr_array((np.ones(size, np.float32), (np.arange(size), classes[:size])))
        members.resize(size, classes.max() + 1)
        pairs = table.matrix(size, size)
        before, after = pairs @ members, csr_array(pairs.T) @ members
        self._before, self._after = Counts.of_matrix(before), Counts.of_matrix(after)
        together = (members.T @ before).toarray()
        self._total, self._counts = counts.sum(), counts + 0.3
        self._class_shares = counts[:size] @ members / self._total
        expected = np.outer(self._class_shares, self._class_shares) * self._total
        self._class_lifts = (together + 0.5) / (expected + 0.5)

    def log_lift(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """P(first, second) / P(first) P(second): by class, by each form with a class, and as is."""
        a, b = self._classes[first], self._classes[second]
        lift = by_classes = self._class_lifts[a, b]
        for forms, table, others in ((first, self._before, b), (second, self._after, a)):
            expected = self._counts[forms] * self._class_shares[others] * by_classes
            lift = lift * np.where(
                forms < _COMMONEST, 1, (table.at(forms, others) + 1) / (expected + 1)
            )
        expected = self._counts[first] * self._counts[second] / self._total * lift
        return np.log(lift * (self._table.at(first, second) + 0.2) / (expected + 0.2))


def _classes(pairs: csr_array) -> np.ndarray:
    """K-means over which of the commonest forms stand before and after each of the others."""
    classes = np.arange(pairs.shape[0])
    if len(classes) <= _COMMONEST + _CLASSES:
        return classes
    sides = pairs[_COMMONEST:, :_COMMONEST].toarray(), pairs[:_COMMONEST, _COMMONEST:].T.toarray()
    points = unit(np.sqrt(np.hstack(sides)))
    centres = fit_centres(points[:_SAMPLE], _CLASSES, _ROUNDS)
    classes[_COMMONEST:] = _COMMONEST + nearest_centres(points, centres)
    return classes


class _Topics:
    """How well a word fits what a passage is about."""

    def __init__(self, profiles: Profiles) -> None:
        pairs = profiles.table("pairs", len(profiles.words))
        self._profiles, self._pairs = profiles, Counts.of_matrix(pairs)
        self._sums = pairs.sum(axis=0) + pairs.sum(axis=1)
        self._rates = profiles.store.array("word_counts") / profiles.store.meta["words"]

    def fits(self, contexts: ContextWords, tokens: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Two rows of evidence for each word in the place of its token, or 0 for `NONE`.

        They are its cosine with the words around, and the sum of its PMI with each of them.
        """
        fits, known = np.zeros((2, len(words))), np.flatnonzero(words != NONE)
        tokens, words = tokens[known], words[known].astype(np.int32)
        distinct, order = np.unique(tokens, return_inverse=True)
        near = around(contexts.token_windows(distinct, self._profiles.window), contexts.words)
        if len(near.values):
            vectors = self._profiles.vectors
            topics = unit(near.matrix(len(vectors), np.float32) @ vectors)
            fits[0, known] = dots(vectors, words, topics, order.astype(np.int32))
            near = near.take(order)
            lifts = self._log_lifts(words[near.owners()], near.values.astype(np.int32))
            fits[1, known] = np.bincount(near.owners(), lifts, len(words))
        return fits

    def _log_lifts(self, words: np.ndarray, others: np.ndarray) -> np.ndarray:
        together = self._pairs.at(words, others) + self._pairs.at(others, words)
        expected = self._sums[words] * self._sums[others] / max(self._sums.sum(), 1)
        return np.log((together + 0.5) / (expected + 0.5))

    def repetition(
        self,
        contexts: ContextWords,
        passages: np.ndarray,
        tokens: np.ndarray,
        words: np.ndarray | None = None,
    ) -> np.ndarray:
        """How much more often than expected each word, or each token's own, recurs near the token.

        Writers use their words again, and seldom make the same slip twice.
        """
        own = contexts.token_words.astype(np.int64)
        own = np.where(own == NONE, NONE + 1 + contexts.doc.spellings.ids, own)
        keys = own[tokens] if words is None else words.astype(np.int64)
        uses = np.sort(own << 32 | np.arange(len(own)))
        first = np.maximum(tokens - _REPETITION_REACH, passages.searchsorted(passages[tokens]))
        last = passages.searchsorted(passages[tokens], "right")
        last = np.minimum(tokens + _REPETITION_REACH, last)
        seen = np.searchsorted(uses, keys << 32 | last) - np.searchsorted(uses, keys << 32 | first)
        seen -= own[tokens] == keys
        rates = self._rates[np.where(keys < NONE, keys, 0)] * (keys < NONE)
        return np.log((seen + 0.1) / (rates * (last - first) + 0.1))
