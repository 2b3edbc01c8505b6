"""Finding real words in the wrong place: a noisy channel, with one edit as the noise."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from polyseme.arrays import Ragged
from polyseme.documents import Document
from polyseme.documents.decoding import AnyPath
from polyseme.errors import InputError
from polyseme.notebook import Table
from polyseme.spaces.profiles import Profiles
from polyseme.spaces.profiles.contexts import Contexts
from polyseme.spaces.profiles.counts import NONE
from polyseme.spaces.profiles.scanning import Scan
from polyseme.spaces.profiles.vocabulary import form_of
from polyseme.spaces.quantizing import unit
from polyseme.tagging.nearness import english_vectors
from polyseme.usage.general import context_sums, rarities
from polyseme.usage.passages import Paragraphs, as_document, batches_of
from polyseme.usage.phrasing import Phrasing
from polyseme.usage.slips import Slips
from polyseme.usage.topics import Topics

MIN_CONFIDENCE = 0.25

_MOST_SUGGESTIONS, _MOST_LESS_LIKELY = 4, 100
_MOST_RARER = 30
"""A suggestion may be so many times rarer than the written word."""

# The terms of the log odds that a suggestion is right, where one content word in 200 is wrong.
_ODDS = -6.3
_SUGGESTED_COUNT_SAY, _WRITTEN_COUNT_SAY = 0.87, 0.65
_COSINE_SAY, _PMI_SAY, _REPETITION_SAY = 2.4, 0.07, 0.5
_TO_FUNCTION_WORD, _FROM_FUNCTION_WORD, _FROM_UNSEEN = -3.0, -1.3, -1.4
_OFF_TOPIC, _OFF_TOPIC_GAINS = 2.3, np.array([[0.5], [5.0]])
"""For a word that is foreign to a context in which the suggestion is at home, by both measures."""

# What English at large adds to those odds, where they are not hopeless.
_HOPELESS, _GENERAL_ODDS, _GENERAL_COUNT_SAY = -9, 4.2, -0.32
_SUGGESTED_FIT_SAY, _WRITTEN_FIT_SAY = 2.8, -4.9
_SUGGESTED_RARITY_SAY, _WRITTEN_RARITY_SAY = -0.45, 0.15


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


class _Rivals(NamedTuple):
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
        self, profiles: Profiles | AnyPath, *, min_confidence: float = MIN_CONFIDENCE
    ) -> None:
        if not 0 < min_confidence <= 1:
            raise InputError(f"The least confidence must be over 0 and up to 1: {min_confidence}.")
        self.profiles, self.min_confidence = Profiles.open(profiles), min_confidence
        self._language = self.profiles.inventory.language
        self._phrasing, self._topics = Phrasing(self.profiles), Topics(self.profiles)
        self._slips = Slips(self.profiles, self._phrasing.counts)

    def __call__(self, text: str | Document) -> Table[Suspect]:
        return Table(suspect for _, suspect in self.stream([as_document(text)]))

    def stream(self, documents: Iterable[Document]) -> Iterator[tuple[Document, Suspect]]:
        """Each suspect with its document. For many short ones it is far quicker than calls."""
        for batch in batches_of(documents):
            yield from self._suspects(batch)

    def _suspects(self, batch: Paragraphs) -> Iterator[tuple[Document, Suspect]]:
        contexts = Contexts(self.profiles, batch.texts)
        found, rivals = contexts.scan, self._rivals(contexts)
        if not len(rivals.tokens):
            return
        odds = self._odds(contexts, np.array(batch.passages)[found.owners()], rivals)
        if self._language.code == "en":
            hopeful = np.flatnonzero(odds > _HOPELESS)
            odds[hopeful] += self._general_odds(
                found, rivals.places[hopeful], rivals.forms[hopeful]
            )
        chances = np.exp(odds.clip(max=30))
        confidences = 1 - 1 / (1 + np.bincount(rivals.owners, chances))
        doubted = np.flatnonzero(confidences >= self.min_confidence)
        tokens = rivals.tokens[doubted]
        owners = found.owners()[tokens]
        spans = batch.spans(owners, found.starts[tokens], found.ends[tokens])
        for number, token, owner, start, end in zip(doubted, tokens, owners, *spans, strict=True):
            cut = slice(*rivals.owners.searchsorted([number, number + 1]))
            text, ranked = found.spellings[found.tokens[token]], _likeliest(chances[cut])
            best, *rest = (_cased(self._slips.forms[n], text) for n in rivals.forms[cut][ranked])
            suspect = Suspect(start, end, text, best, float(confidences[number]), rest)
            yield batch.documents[owner], suspect

    def _rivals(self, contexts: Contexts) -> _Rivals:
        found, counts, slips = contexts.scan, self._phrasing.counts, self._slips
        spelled = [form_of(spelling, self._language) for spelling in found.spellings]
        text = np.array(list(map(slips.number, spelled)), int)[found.tokens]
        checked = np.flatnonzero(self._is_checked(found))
        options = Ragged.of(list(map(slips.near, spelled))).take(found.tokens[checked])
        places, forms = checked[options.owners()], options.values
        is_likely = counts[forms] * _MOST_RARER > counts[text[places]]
        places, forms = places[is_likely], forms[is_likely]
        tokens, owners = np.unique(places, return_inverse=True)
        is_stop = np.array(list(map(slips.is_stop, spelled)), bool)[found.tokens[tokens]]
        return _Rivals(text, tokens, is_stop, owners, places, forms)

    def _is_checked(self, found: Scan) -> np.ndarray:
        """Whole words, less names: capitals in mid-sentence, save where every noun has one."""
        is_lower, is_title = (
            np.array(list(map(test, found.spellings)), bool)[found.tokens]
            for test in (str.islower, str.istitle)
        )
        is_word = np.array([s[0].isalnum() or s[0] in "-'’" for s in found.spellings], bool)
        is_word = is_word[found.tokens]
        joins = (found.ends[:-1] == found.starts[1:]) & is_word[:-1] & is_word[1:]
        is_whole = ~(np.r_[joins, False] | np.r_[False, joins])
        return is_whole & (is_lower | (is_title & (self._language.code == "de")))

    def _odds(self, contexts: Contexts, passages: np.ndarray, rivals: _Rivals) -> np.ndarray:
        """The log odds that each rival was meant. `passages` has that of each token."""
        text, tokens, is_stop, owners, places, others = rivals
        counts, topics, forms = self._phrasing.counts, self._topics, text[tokens]
        distinct, order = np.unique(others, return_inverse=True)
        words, slips, to_stop = np.array(list(map(self._slips.facts, distinct.tolist())))[order].T
        written = (
            _WRITTEN_COUNT_SAY * np.log(counts[forms] + 0.3)
            + self._phrasing_fit(contexts, text, tokens, forms)
            + np.where(
                is_stop,
                -_FROM_FUNCTION_WORD,
                _REPETITION_SAY * topics.repetition(contexts, passages, tokens),
            )
            - _FROM_UNSEEN * (forms == NONE)
        )
        suggested = (
            _SUGGESTED_COUNT_SAY * np.log(counts[others])
            + self._phrasing_fit(contexts, text, places, others)
            + np.where(
                to_stop,
                _TO_FUNCTION_WORD,
                _REPETITION_SAY * topics.repetition(contexts, passages, places, words),
            )
            - np.log(slips)
        )
        gains = topics.fits(contexts, places, words)
        gains -= topics.fits(contexts, tokens, contexts.token_words[tokens])[:, owners]
        is_off_topic = (gains > _OFF_TOPIC_GAINS).all(axis=0) & ~is_stop[owners]
        topical = _COSINE_SAY * gains[0] + _PMI_SAY * gains[1] + _OFF_TOPIC * is_off_topic
        return _ODDS + suggested - written[owners] + topical

    def _general_odds(self, found: Scan, places: np.ndarray, forms: np.ndarray) -> np.ndarray:
        numbers, rivals = np.unique(forms, return_inverse=True)
        words = found.spellings + [self._slips.forms[number] for number in numbers.tolist()]
        vectors, rarity = english_vectors(words), rarities(words)
        tokens, owners = np.unique(places, return_inverse=True)
        topics, vectors = unit(context_sums(found, tokens, vectors))[owners], unit(vectors)
        written, suggested = found.tokens[places], len(found.spellings) + rivals
        meaning = _WRITTEN_FIT_SAY * vectors[written] + _SUGGESTED_FIT_SAY * vectors[suggested]
        return (
            _GENERAL_ODDS
            + (meaning * topics).sum(axis=1)
            + _WRITTEN_RARITY_SAY * rarity[written]
            + _SUGGESTED_RARITY_SAY * rarity[suggested]
            + _GENERAL_COUNT_SAY * np.log(self._phrasing.counts[forms])
        )

    def _phrasing_fit(
        self, contexts: Contexts, text: np.ndarray, tokens: np.ndarray, forms: np.ndarray
    ) -> np.ndarray:
        fit = np.zeros(len(tokens))
        owners = contexts.scan.owners()
        for gap in (-2, -1, 1, 2):
            places = (tokens + gap).clip(0, len(text) - 1)
            is_there = (places == tokens + gap) & (owners[places] == owners[tokens])
            fit += is_there * self._phrasing.fit(forms, gap, text[places])
        return fit


def proofread(
    text: str | Document, profiles: Profiles | AnyPath, *, min_confidence: float = MIN_CONFIDENCE
) -> Table[Suspect]:
    """The real words of a text that were probably meant to be others, one edit away."""
    return _proofreader(Profiles.open(profiles), min_confidence=min_confidence)(text)


_proofreader = lru_cache(4)(Proofreader)


def _likeliest(chances: np.ndarray) -> np.ndarray:
    ranked = np.argsort(-chances, kind="stable")[:_MOST_SUGGESTIONS]
    return ranked[chances[ranked] * _MOST_LESS_LIKELY >= chances.max()]


def _cased(form: str, like: str) -> str:
    return form.capitalize() if like.istitle() else form
