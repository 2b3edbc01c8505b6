"""The unsupervised naive Bayes classifier of Mohammad, Hirst and Resnik (2007)."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.errors import InputError
from polyseme.lexicon import Lexicon
from polyseme.parameters import fitted
from polyseme.spaces.profiles import Profiles
from polyseme.spaces.profiles.inventory import likeliest
from polyseme.spaces.profiles.profiles import ContextWords
from polyseme.tagging.candidates import Candidates, FirstSense
from polyseme.text.languages import get_language


class ProfileWeights(NamedTuple):
    lexicon_power: float
    corpus_power: float
    """Of a sense's share in the lexicon, and of its category's share in the corpus."""
    smoothing: float
    """Added to the share in the corpus."""


class ProfileMethod:
    """Takes the sense whose category makes the words around it likeliest."""

    def __init__(
        self, profiles: Profiles, lexicon: Lexicon, weights: ProfileWeights | None = None
    ) -> None:
        self._weights = weights or fitted(ProfileWeights, "profile_tagging")
        self._profiles, self._lexicon = profiles, lexicon
        self._first_sense = FirstSense(lexicon)
        if get_language(lexicon.language).code != self._profiles.language:
            raise InputError(
                f'The profiles are of the language "{self._profiles.language}", and '
                f'{lexicon.name} of "{lexicon.language}". Give a `lexicon=` of their language.'
            )

    def __call__(self, found: Candidates) -> np.ndarray:
        profiles, tables, doc = self._profiles, self._lexicon.tables, found.doc
        senses, places = np.unique(found.senses, return_inverse=True)
        categories = profiles.inventory.of_synsets(self._lexicon, tables.sense_synsets[senses])
        categories = likeliest(categories)
        if not profiles.inventory.plain:
            categories = self._by_dominance(categories, senses)
        priors = self._first_sense(found) ** self._weights.lexicon_power
        joint = csr_array(categories[places].multiply(priors[:, None]))
        contexts = ContextWords(profiles, doc)
        windows = contexts.windows(
            doc.owners[found.firsts], doc.starts[found.firsts], doc.ends[found.lasts]
        )
        # Where no sense has a category, the lexicon's order is all that is left to go by.
        return found.normalized(contexts.posteriors(windows, joint, found.bounds) + 1e-6 * priors)

    def _by_dominance(self, categories: csr_array, senses: np.ndarray) -> csr_array:
        """Weigh each sense's categories by their shares of its word's use in the corpus."""
        tables, profiles = self._lexicon.tables, self._profiles
        lemmas, places = np.unique(tables.sense_words[senses], return_inverse=True)
        numbers = [profiles.word_number(tables.word_lemmas[lemma]) for lemma in lemmas.tolist()]
        words = np.repeat(np.array(numbers, int)[places], np.diff(categories.indptr))
        shares = profiles.shares[words, categories.indices] * (words >= 0) if len(words) else 0
        categories.data *= (shares + self._weights.smoothing) ** self._weights.corpus_power
        return categories
