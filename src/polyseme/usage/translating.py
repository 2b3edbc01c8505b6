"""Choosing among a dictionary's translations of a word by the word's context."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.arrays import Ragged, starts_of
from polyseme.documents import Document
from polyseme.documents.decoding import AnyPath
from polyseme.errors import InputError
from polyseme.lexicon.layout import pos_number
from polyseme.notebook import Table
from polyseme.spaces.profiles import Profiles
from polyseme.spaces.profiles.contexts import Contexts
from polyseme.spaces.profiles.inventory import sense_weights, summing
from polyseme.spaces.profiles.vocabulary import lemma_of
from polyseme.usage.passages import Paragraphs, as_document, batches_of

_COMMONNESS_SAY = 0.8
"""The power of a translation's count in the thesaurus's lexicon."""
_CONTEXT_SAY = 0.25
_OTHER_LEMMA_WEIGHT = 0.1
_ALTERNATIVES = 4


class Translation(NamedTuple):
    """`start` and `end` count code points."""

    start: int
    end: int
    text: str
    translation: str
    confidence: float
    """Its share of the probability of all the dictionary's translations."""
    alternatives: list[str]
    """The next best few."""

    def to_dict(self) -> dict[str, Any]:
        """The record that `polyseme translate --json` prints."""
        return self._asdict() | {"confidence": round(self.confidence, 3)}


class _Readings(NamedTuple):
    """The translations of some words. Word `i` has the rows from `starts[i]` to `starts[i + 1]`."""

    starts: np.ndarray
    translations: list[str]
    priors: np.ndarray
    joint: csr_array
    """P(translation, category), but for a factor."""


class Translator:
    """Translates each content word that the profiles' dictionary has. Threads can share one."""

    def __init__(self, profiles: Profiles | AnyPath) -> None:
        self.profiles = Profiles.open(profiles)
        if self.profiles.inventory.bilingual is None:
            raise InputError(
                "These profiles have no dictionary to translate with. Make them from text in the "
                "source language, with `polyseme profile --bilingual`."
            )
        self._entries = lru_cache(2**16)(self._look_up)

    def stream(self, documents: Iterable[Document]) -> Iterator[tuple[Document, Translation]]:
        """Each word with its document. Short ones share a batch, which is far quicker."""
        for batch in batches_of(documents):
            yield from self._translations(batch)

    def _translations(self, batch: Paragraphs) -> Iterator[tuple[Document, Translation]]:
        contexts = Contexts(self.profiles, self.profiles.inventory.language.read(batch.texts))
        doc = contexts.doc
        readings = self._readings(doc.spellings.strings)
        tokens = np.flatnonzero(np.diff(readings.starts)[doc.spellings.ids])
        spellings, owners = doc.spellings.ids[tokens], doc.owners[tokens]
        options = Ragged(readings.starts, np.arange(len(readings.priors))).take(spellings)
        (bounds, rows), words = options, options.owners()
        windows = contexts.token_windows(tokens)
        chances = contexts.posteriors(windows, readings.joint[rows], bounds, _CONTEXT_SAY)
        # A word none of whose translations has a category still gets its likeliest.
        chances += 1e-6 * readings.priors[rows]
        order = np.lexsort((-chances, words))
        ranked = [readings.translations[row] for row in rows[order].tolist()]
        confidences = (chances[order[bounds[:-1]]] / np.bincount(words, chances)).tolist()
        spans = batch.spans(owners, doc.starts[tokens], doc.ends[tokens])
        for owner, spelling, start, end, confidence, (first, last) in zip(
            owners.tolist(),
            spellings.tolist(),
            *spans,
            confidences,
            pairwise(bounds.tolist()),
            strict=True,
        ):
            best, *others = ranked[first : min(last, first + 1 + _ALTERNATIVES)]
            word = Translation(
                start, end, doc.spellings.strings[spelling], best, confidence, others
            )
            yield batch.documents[owner], word

    def _readings(self, spellings: list[str]) -> _Readings:
        inventory = self.profiles.inventory
        entries = list(map(self._entries, spellings))
        listed = [(word, by_pos) for entry in entries for word, by_pos in entry.items()]
        words = [word for word, by_pos in listed for _ in by_pos]
        pos = np.array([pos for _, by_pos in listed for pos in by_pos], int)
        weights = np.array([weight for _, by_pos in listed for weight in by_pos.values()])
        counts = sense_weights(inventory.thesaurus.lexicon, words, pos).sum(axis=1)
        weights *= (counts + 0.1) ** _COMMONNESS_SAY
        merged = summing([len(by_pos) for _, by_pos in listed])
        joint = csr_array(merged @ inventory.of_translations(words, pos).multiply(weights[:, None]))
        sizes = list(map(len, entries))
        return _Readings(starts_of(sizes), [word for word, _ in listed], merged @ weights, joint)

    def _look_up(self, spelling: str) -> dict[str, dict[int, float]]:
        """Each translation, with the weight of the entries that list it in each part of speech."""
        inventory = self.profiles.inventory
        lemma = lemma_of(spelling, inventory.language, inventory.lexicon)
        senses = lemma and (inventory.lexicon.senses(spelling) or inventory.lexicon.senses(lemma))
        found: dict[str, dict[int, float]] = {}
        for sense in senses or ():
            weight = 1.0 if sense.lemma in (lemma, spelling) else _OTHER_LEMMA_WEIGHT
            words, pos = inventory.words_of(sense.synset), pos_number(sense.synset.pos)
            for place, word in enumerate(words, 1):
                by_pos = found.setdefault(word.replace("_", " "), {})
                by_pos[pos] = by_pos.get(pos, 0) + weight / place**0.5
        return found


def translate(text: str | Document, profiles: Profiles | AnyPath) -> Table[Translation]:
    """The likeliest translation of each content word of a text, in its context."""
    translator = _translator(Profiles.open(profiles))
    return Table(word for _, word in translator.stream([as_document(text)]))


_translator = lru_cache(4)(Translator)
