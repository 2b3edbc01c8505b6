"""Finding real words in the wrong place: a noisy channel, with one edit as the noise."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from polyseme.documents import Document
from polyseme.documents.decoding import AnyPath
from polyseme.encoders import get_encoder
from polyseme.errors import InputError
from polyseme.notebook import Table
from polyseme.spaces.profiles import Profiles
from polyseme.spaces.profiles.contexts import Contexts
from polyseme.spaces.profiles.counts import NONE
from polyseme.text.doc import Doc
from polyseme.usage.general import context_sums, rarities
from polyseme.usage.passages import Paragraphs, as_document, batches_of
from polyseme.usage.phrasing import Phrasing
from polyseme.usage.slips import Rivals, Slips
from polyseme.usage.topics import Topics
from polyseme.vectors import unit

MIN_CONFIDENCE = 0.25

_MOST_SUGGESTIONS, _MOST_LESS_LIKELY = 4, 100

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


class Proofreader:
    """Reports the words that it doubts with at least `min_confidence`. Threads can share one."""

    def __init__(
        self, profiles: Profiles | AnyPath, *, min_confidence: float = MIN_CONFIDENCE
    ) -> None:
        if not 0 < min_confidence <= 1:
            raise InputError(f"The least confidence must be over 0 and up to 1: {min_confidence}.")
        self.profiles, self.min_confidence = Profiles.open(profiles), min_confidence
        self._phrasing, self._topics = Phrasing(self.profiles), Topics(self.profiles)
        self._slips = Slips(self.profiles, self._phrasing.counts)

    def stream(self, documents: Iterable[Document]) -> Iterator[tuple[Document, Suspect]]:
        """Each suspect with its document. Short ones share a batch, which is far quicker."""
        for batch in batches_of(documents):
            yield from self._suspects(batch)

    def _suspects(self, batch: Paragraphs) -> Iterator[tuple[Document, Suspect]]:
        contexts = Contexts(self.profiles, self.profiles.inventory.language.read(batch.texts))
        doc, rivals = contexts.doc, self._slips.rivals(contexts.doc)
        if not len(rivals.tokens):
            return
        odds = self._odds(contexts, np.array(batch.passages)[doc.owners], rivals)
        if self.profiles.language == "en":
            hopeful = np.flatnonzero(odds > _HOPELESS)
            odds[hopeful] += self._general_odds(doc, rivals.places[hopeful], rivals.forms[hopeful])
        chances = np.exp(odds.clip(max=30))
        confidences = 1 - 1 / (1 + np.bincount(rivals.owners, chances))
        doubted = np.flatnonzero(confidences >= self.min_confidence)
        tokens = rivals.tokens[doubted]
        owners = doc.owners[tokens]
        spans = batch.spans(owners, doc.starts[tokens], doc.ends[tokens])
        for number, token, owner, start, end in zip(doubted, tokens, owners, *spans, strict=True):
            cut = slice(*rivals.owners.searchsorted([number, number + 1]))
            text, ranked = doc.spellings.strings[doc.spellings.ids[token]], _likeliest(chances[cut])
            best, *rest = (_cased(self._slips.forms[n], text) for n in rivals.forms[cut][ranked])
            suspect = Suspect(start, end, text, best, float(confidences[number]), rest)
            yield batch.documents[owner], suspect

    def _odds(self, contexts: Contexts, passages: np.ndarray, rivals: Rivals) -> np.ndarray:
        """The log odds that each rival was meant. `passages` has that of each token."""
        text, tokens, is_stop, owners, places, others = rivals
        counts, topics, forms = self._phrasing.counts, self._topics, text[tokens]
        paragraphs = contexts.doc.owners
        distinct, order = np.unique(others, return_inverse=True)
        words, slips, to_stop = np.array(list(map(self._slips.facts, distinct.tolist())))[order].T
        written = (
            _WRITTEN_COUNT_SAY * np.log(counts[forms] + 0.3)
            + self._phrasing.fit(text, paragraphs, tokens, forms)
            + np.where(
                is_stop,
                -_FROM_FUNCTION_WORD,
                _REPETITION_SAY * topics.repetition(contexts, passages, tokens),
            )
            - _FROM_UNSEEN * (forms == NONE)
        )
        suggested = (
            _SUGGESTED_COUNT_SAY * np.log(counts[others])
            + self._phrasing.fit(text, paragraphs, places, others)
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

    def _general_odds(self, doc: Doc, places: np.ndarray, forms: np.ndarray) -> np.ndarray:
        numbers, rivals = np.unique(forms, return_inverse=True)
        words = doc.spellings.strings + [self._slips.forms[number] for number in numbers.tolist()]
        vectors, rarity = get_encoder().lexemes(words), rarities(words)
        tokens, owners = np.unique(places, return_inverse=True)
        topics, vectors = unit(context_sums(doc, tokens, vectors))[owners], unit(vectors)
        written, suggested = doc.spellings.ids[places], len(doc.spellings.strings) + rivals
        meaning = _WRITTEN_FIT_SAY * vectors[written] + _SUGGESTED_FIT_SAY * vectors[suggested]
        return (
            _GENERAL_ODDS
            + (meaning * topics).sum(axis=1)
            + _WRITTEN_RARITY_SAY * rarity[written]
            + _SUGGESTED_RARITY_SAY * rarity[suggested]
            + _GENERAL_COUNT_SAY * np.log(self._phrasing.counts[forms])
        )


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
