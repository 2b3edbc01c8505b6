"""Turning what users compare into what profiles know of it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from polyseme.columns import is_missing
from polyseme.errors import InputError
from polyseme.lexicon import Category, Sense, Synset
from polyseme.lexicon.layout import pos_number
from polyseme.spaces.profiles.association import Rows, arrays_of
from polyseme.spaces.profiles.inventory import likeliest, normalized, summing
from polyseme.spaces.profiles.profiles import Profiles
from polyseme.spaces.profiles.space import blended

_PART_WEIGHT = 0.5
"""Of each part's contexts, for a compound that the corpus lacks."""
_PREFERENCE = 0.3
"""A category's weight is its share, beside the word's largest, to this power."""


class ProfileTerms(NamedTuple):
    """A row for each of some distinct words, phrases or concepts."""

    categories: Rows
    """With a weight of 1 for the commonest."""
    vectors: np.ndarray
    words: np.ndarray
    """Places in `Profiles.words`, or -1."""


def corpus_terms(profiles: Profiles, words: np.ndarray) -> ProfileTerms:
    return ProfileTerms(_weighted(profiles.shares[words]), profiles.vectors[words], words)


def profile_terms(profiles: Profiles, items: Sequence[Any], *, translated: bool) -> ProfileTerms:
    """With `translated`, words are of the thesaurus's language, and not of the corpus's."""
    items = [item[0] if isinstance(item, tuple) and len(item) == 2 else item for item in items]
    numbers = [
        profiles.word_number(item) if isinstance(item, str) and not translated else -1
        for item in items
    ]
    words = np.array(numbers, np.int32)
    others = np.flatnonzero(words < 0)
    if not len(others):
        return corpus_terms(profiles, words)
    shares, contexts = _described(profiles, [items[n] for n in others.tolist()], translated)
    vectors = profiles.vectors[words]
    vectors[others] = blended(shares, profiles.store.array("category_vectors"), contexts)
    rows = np.arange(len(words))
    rows[others] = len(words) + np.arange(len(others))
    every = csr_array(vstack([profiles.shares[words], shares], format="csr"))
    return ProfileTerms(_weighted(every[rows]), vectors, words)


def _described(
    profiles: Profiles, items: list[Any], translated: bool
) -> tuple[csr_array, np.ndarray]:
    """The shares and context vectors of items that are not among the corpus's words."""
    inventory, contexts = profiles.inventory, profiles.store.array("context_vectors")
    concepts = [_concept(profiles, item) for item in items]
    texts = [
        item if isinstance(item, str) and concept is None else ""
        for item, concept in zip(items, concepts, strict=True)
    ]
    vectors = np.zeros((len(items), contexts.shape[1]), np.float32)
    if translated:
        shares = inventory.of_translations(texts, np.full(len(texts), pos_number("u")))
    else:
        pieces = [_content_words(profiles, text) for text in texts]
        found = inventory.of_words([piece for row in pieces for piece in row])
        shares = summing(list(map(len, pieces))) @ found
        for vector, row in zip(vectors, pieces, strict=True):
            for number, weight in _counted(profiles, row):
                vector += weight * contexts[number]
    shares = normalized(shares) if inventory.plain else likeliest(shares)
    if named := [(n, concept) for n, concept in enumerate(concepts) if concept is not None]:
        rows = np.concatenate([np.full(concept.nnz, n) for n, concept in named])
        cells = csr_array(vstack([concept for _, concept in named], format="csr"))
        shares = shares + csr_array((cells.data, (rows, cells.indices)), shares.shape)
    return shares, vectors


def _concept(profiles: Profiles, item: Any) -> csr_array | None:
    """The shares of a category, or of a synset or its name, index or sense. None for a word."""
    thesaurus = profiles.thesaurus
    lexicon, is_text = thesaurus.lexicon, isinstance(item, str)
    if is_missing(item):
        return None
    if isinstance(item, Category) or (is_text and item in thesaurus.names and item not in lexicon):
        number = thesaurus.category(str(item)).index
        return csr_array(([np.float32(1)], [number], [0, 1]), (1, len(thesaurus)))
    if is_text and (item in lexicon or lexicon.synset_number(item) < 0):
        return None
    if not isinstance(item, str | int | Synset | Sense):
        raise InputError(f"Expected a word, a synset or a category, not {item!r}.")
    synset = item.synset if isinstance(item, Sense) else item
    synset = synset if isinstance(synset, Synset) else lexicon.synset(synset)
    return likeliest(profiles.inventory.of_synsets(synset.lexicon, np.array([synset.index])))


def _content_words(profiles: Profiles, text: str) -> list[str]:
    language = profiles.inventory.language
    if text in profiles.inventory.lexicon:
        return [text]
    return [word for word in language.split(text) if not language.form(word).is_stop]


def _counted(profiles: Profiles, words: list[str]) -> Iterable[tuple[int, float]]:
    """The corpus's words that stand for these, each with its weight."""
    for word in words:
        if (number := profiles.word_number(word)) >= 0:
            yield number, 1
        elif not profiles.inventory.plain:
            parts = map(profiles.word_number, profiles.inventory.language.form(word).parts)
            yield from ((part, _PART_WEIGHT) for part in parts if part >= 0)


def _weighted(shares: csr_array) -> Rows:
    starts, categories, values = arrays_of(shares)
    sizes = np.diff(starts)
    largest = np.repeat(np.maximum.reduceat(values, starts[:-1][sizes > 0]), sizes[sizes > 0])
    return starts, categories, (values / largest) ** np.float32(_PREFERENCE)
