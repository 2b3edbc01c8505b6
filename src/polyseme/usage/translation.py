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
from polyseme.parameters import fitted
from polyseme.spaces.profiles import Profiles
from polyseme.spaces.profiles.inventory import lemma_of, sense_weights, whole_of
from polyseme.sparse import summing
from polyseme.usage.passages import Paragraphs, as_document, batches_of

_ALTERNATIVES = 4


class TranslationWeights(NamedTuple):
    frequency: float
    """The power of a translation's count in the thesaurus's lexicon."""
    rank: float
    """The power of its place in its entry."""
    other_lemma: float
    """Of an entry whose headword is not the word's likeliest lemma."""
    context: float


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


class _Candidates(NamedTuple):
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
                "source language, with `polyseme profile` and a bilingual dictionary."
            )
        self._weights = fitted(TranslationWeights, "translate")
        self._entries = lru_cache(2**16)(self._look_up)

    def stream(self, documents: Iterable[Document]) -> Iterator[tuple[Document, Translation]]:
        """Each word with its document. Short ones share a batch, which is far quicker."""
        for batch in batches_of(documents):
            yield from self._translations(batch)

    def _translations(self, batch: Paragraphs) -> Iterator[tuple[Document, Translation]]:
        contexts = batch.read(self.profiles)
        doc, (ids, strings) = contexts.doc, contexts.spellings
        candidates = self._candidates(strings)
        tokens = np.flatnonzero(np.diff(candidates.starts)[ids])
        options = Ragged(candidates.starts, np.arange(len(candidates.priors))).take(ids[tokens])
        (bounds, rows), words = options, options.owners()
        windows = contexts.token_windows(tokens)
        chances = contexts.posteriors(
            windows, candidates.joint[rows], bounds, self._weights.context
        )
        # A word none of whose translations has a category still gets its likeliest.
        chances += 1e-6 * candidates.priors[rows]
        order = np.lexsort((-chances, words))
        ranked = [candidates.translations[row] for row in rows[order].tolist()]
        confidences = (chances[order[bounds[:-1]]] / np.bincount(words, chances)).tolist()
        for owner, start, end, confidence, (first, last) in zip(
            doc.owners[tokens].tolist(),
            *batch.offsets(doc, tokens),
            confidences,
            pairwise(bounds.tolist()),
            strict=True,
        ):
            best, *others = ranked[first : min(last, first + 1 + _ALTERNATIVES)]
            offset = batch.starts[owner]
            text = batch.texts[owner][start - offset : end - offset]
            word = Translation(start, end, text, best, confidence, others)
            yield batch.documents[owner], word

    def _candidates(self, spellings: list[str]) -> _Candidates:
        inventory = self.profiles.inventory
        entries = list(map(self._entries, spellings))
        listed = [(word, by_pos) for entry in entries for word, by_pos in entry.items()]
        words = [word for word, by_pos in listed for _ in by_pos]
        pos = np.array([pos for _, by_pos in listed for pos in by_pos], int)
        weights = np.array([weight for _, by_pos in listed for weight in by_pos.values()])
        counts = sense_weights(inventory.thesaurus.lexicon, words, pos).sum(axis=1)
        weights *= (counts + 0.1) ** self._weights.frequency
        merged = summing([len(by_pos) for _, by_pos in listed])
        joint = csr_array(merged @ inventory.of_translations(words, pos).multiply(weights[:, None]))
        sizes = list(map(len, entries))
        return _Candidates(starts_of(sizes), [word for word, _ in listed], merged @ weights, joint)

    def _look_up(self, spelling: str) -> dict[str, dict[int, float]]:
        """Each translation, with the weight of the entries that list it in each part of speech."""
        inventory = self.profiles.inventory
        spelling = whole_of(spelling)
        lemma = lemma_of(spelling, inventory.language, inventory.lexicon)
        senses = lemma and (inventory.lexicon.senses(spelling) or inventory.lexicon.senses(lemma))
        found: dict[str, dict[int, float]] = {}
        for sense in senses or ():
            weight = 1.0 if sense.lemma in (lemma, spelling) else self._weights.other_lemma
            words, pos = inventory.words_of(sense.synset), pos_number(sense.synset.pos)
            for place, word in enumerate(words, 1):
                by_pos = found.setdefault(word.replace("_", " "), {})
                by_pos[pos] = by_pos.get(pos, 0) + weight / place**self._weights.rank
        return found


def translate(text: str | Document, profiles: Profiles | AnyPath) -> Table[Translation]:
    """The likeliest translation of each content word of a text, in its context."""
    translator = _translator(Profiles.open(profiles))
    return Table(word for _, word in translator.stream([as_document(text)]))


_translator = lru_cache(4)(Translator)
