"""Dominance: how a word's senses share a text (Mohammad and Hirst, 2006)."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.columns import filled
from polyseme.documents import Document
from polyseme.documents.decoding import AnyPath
from polyseme.encoders import Encoder, get_encoder
from polyseme.errors import InputError, NotFoundError
from polyseme.lexicon import Category, Synset
from polyseme.notebook import Table
from polyseme.parameters import fitted
from polyseme.spaces.profiles import Profiles
from polyseme.spaces.profiles.profiles import TEMPERING, ContextWords, around
from polyseme.text.doc import Doc
from polyseme.usage.passages import as_document, batches_of, context_sums
from polyseme.vectors import unit

METHODS = ("each", "pooled")


class DominanceWeights(NamedTuple):
    """Where the encoder reads the language. It knows the words that the corpus lacks."""

    encoder: float
    profiles: float


class SenseShare(NamedTuple):
    category: Category
    share: float
    synsets: list[Synset]
    """The word's senses that are in the category."""
    occurrences: int
    """Of the word, in any sense."""

    def to_dict(self) -> dict[str, Any]:
        """The record that `polyseme dominance --json` prints."""
        return {
            "category": self.category.name,
            "share": round(self.share, 4),
            "synsets": [synset.name for synset in self.synsets],
            "occurrences": self.occurrences,
        }


def dominance(
    word: str,
    texts: str | Iterable[str | Document],
    profiles: Profiles | AnyPath,
    *,
    method: str = "each",
    votes: bool = False,
    senses: Iterable[Category | Synset | str] = (),
    encoder: Encoder | str | None = None,
) -> Table[SenseShare]:
    """The share of each of a word's categories, or of the given `senses`, largest first.

    "each" decides every occurrence from its context, and "pooled" takes all context words at once.
    With `votes`, an occurrence or a context word counts wholly for its best sense.
    """
    if method not in METHODS:
        raise InputError(f'There is no method "{method}". Use {" or ".join(METHODS)}.')
    profiles, encoder = Profiles.open(profiles), get_encoder(encoder)
    if len(profiles.inventory.language.split(word.replace("-", " "))) != 1:
        raise InputError(f'Dominance is found for one word at a time, and "{word}" is not one.')
    priors = _priors(profiles, word, senses)
    numbers = np.array([category.index for category in priors])
    weights = np.array(list(priors.values()))
    totals, occurrences = np.zeros(len(priors)), 0
    listed = [texts] if isinstance(texts, str | Document) else filled(texts)
    for batch in batches_of(map(as_document, listed)):
        contexts = batch.read(profiles)
        tokens = _occurrences(contexts, word)
        occurrences += len(tokens)
        windows = contexts.token_windows(tokens)
        has_context = (windows[:, 0] < windows[:, 1]) | (windows[:, 2] < windows[:, 3])
        tokens, windows = tokens[has_context], windows[has_context]
        if method == "pooled":
            near = around(windows, contexts.words).values
            scores = profiles.evidence[near[:, None], numbers].clip(0)
        else:
            scores = _posteriors(contexts, encoder, tokens, windows, numbers, weights)
        totals += _votes(scores) if votes else scores.sum(axis=0)
    if not totals.any():
        where = "only with no known word near it" if occurrences else "nowhere"
        raise NotFoundError(f'"{word}" occurs {where} in the text. Give a text that uses it.')
    shares = [
        SenseShare(category, share, _synsets(profiles, word, category), occurrences)
        for category, share in zip(priors, (totals / totals.sum()).tolist(), strict=True)
    ]
    return Table(sorted(shares, key=lambda found: -found.share))


def _priors(
    profiles: Profiles, word: str, senses: Iterable[Category | Synset | str]
) -> dict[Category, float]:
    """Weaker than the corpus's own shares, since the point is to find where the text differs."""
    named = {profiles.thesaurus.category(str(sense)): 1.0 for sense in senses}
    priors = named or {found: share**0.5 for found, share in profiles.categories(word).items()}
    if not priors:
        raise profiles.not_found(word)
    return priors


def _occurrences(contexts: ContextWords, word: str) -> np.ndarray:
    """The tokens that are the word or a form of it."""
    profiles, language = contexts.profiles, contexts.profiles.inventory.language
    if (number := profiles.word_number(word)) >= 0:
        return np.flatnonzero(contexts.token_words == number)
    key, words = language.lexeme(word).normal, contexts.doc.words

    def is_form(spelling: str) -> bool:
        lexeme = language.lexeme(spelling)
        return key in (lexeme.normal, language.normal(lexeme.lemma))

    return words.tokens[words.spellings.map(is_form, bool)]


def _posteriors(
    contexts: ContextWords,
    encoder: Encoder,
    tokens: np.ndarray,
    windows: np.ndarray,
    categories: np.ndarray,
    shares: np.ndarray,
) -> np.ndarray:
    profiles, count, size = contexts.profiles, len(tokens), len(categories)
    shares, weight = np.tile(shares, (count, 1)), TEMPERING
    if encoder.reads(profiles.language) and not profiles.inventory.plain:
        weights = fitted(DominanceWeights, "dominance", encoder.name)
        cosines = _category_cosines(profiles, encoder, contexts.doc, tokens, categories)
        shares, weight = shares * np.exp(weights.encoder * cosines), weights.profiles
    cells = shares.ravel(), np.tile(categories, count), np.arange(count * size + 1)
    priors = csr_array(cells, (count * size, len(profiles.thesaurus)))
    groups = np.arange(count + 1) * size
    return contexts.posteriors(windows, priors, groups, weight).reshape(count, size)


def _votes(scores: np.ndarray) -> np.ndarray:
    """A tied vote is shared, and a row with no evidence casts none."""
    is_best = (scores == scores.max(axis=1, keepdims=True)) & (scores > 0)
    return (is_best / is_best.sum(axis=1, keepdims=True).clip(1)).sum(axis=0)


def _synsets(profiles: Profiles, word: str, category: Category) -> list[Synset]:
    lexicon = profiles.inventory.lexicon
    synsets = lexicon.synsets(word)
    shares = profiles.inventory.of_synsets(lexicon, np.array([s.index for s in synsets], int))
    return [synsets[row] for row in shares[:, [category.index]].nonzero()[0].tolist()]


def _category_cosines(
    profiles: Profiles, encoder: Encoder, doc: Doc, tokens: np.ndarray, categories: np.ndarray
) -> np.ndarray:
    """The cosine of each token's context (row) and the words of each category (column)."""
    usual, by_category = _directions(profiles, encoder)
    vectors = encoder.lexemes(doc.spellings.strings)
    # What every context of the corpus has would favour the categories that are like it.
    vectors -= np.linalg.norm(vectors, axis=1, keepdims=True) * usual
    return unit(context_sums(doc, tokens, vectors)) @ by_category[categories].T


@lru_cache(4)
def _directions(profiles: Profiles, encoder: Encoder) -> tuple[np.ndarray, np.ndarray]:
    """The mean direction of the corpus's words, and a unit vector for each category."""
    vectors = encoder.lexemes(list(profiles.store.strings("lemmas")))
    counts = profiles.store.array("word_counts").astype(np.float32)
    usual = counts @ vectors / (counts @ np.linalg.norm(vectors, axis=1))
    return usual, unit(profiles.shares.T @ (unit(vectors) * np.log1p(counts)[:, None]))
