"""`accurate` for the glossaries, dictionaries and induced senses of other languages."""

from typing import NamedTuple

import numpy as np

from polyseme.arrays import Ragged
from polyseme.dense import dots
from polyseme.encoders import Encoder, get_encoder
from polyseme.lexicon import Synset
from polyseme.parameters import fitted
from polyseme.tagging.candidates import Candidates, Finder
from polyseme.tagging.lesk import Lesk
from polyseme.text.doc import Spans
from polyseme.text.languages import get_language
from polyseme.vectors import SCALE, unit

_MOST_EXAMPLES = 20


class GlossWeights(NamedTuple):
    lesk: float
    """Shared terms, and the order of the senses."""
    word: float
    sentence: float
    """The cosines of the gloss with the word in its context, and with its whole sentence."""
    examples: float
    """That of the word with its uses in the sense's examples."""


class GlossSimilarity:
    def __init__(
        self,
        finder: Finder,
        encoder: Encoder,
        weights: GlossWeights | None = None,
        lesk: Lesk | None = None,
    ) -> None:
        self._finder, self._lexicon, self._encoder = finder, finder.lexicon, encoder
        self._weights = weights or fitted(GlossWeights, "glosses", encoder.name)
        self._lesk = lesk or Lesk(self._lexicon, get_encoder())
        self._uses: dict[int, np.ndarray] = {}
        """Filled in as synsets are met. Threads can only write the same values."""

    def __call__(self, found: Candidates) -> np.ndarray:
        return found.softmax(np.einsum("ij,j->i", self.features(found), self._weights))

    def features(self, found: Candidates) -> np.ndarray:
        """A row for each candidate. The encoder reads only the words that have several."""
        features = np.zeros((len(found.senses), len(GlossWeights._fields)), np.float32)
        features[:, 0] = self._lesk.scores(found)
        targets = np.flatnonzero(np.diff(found.bounds) > 1)
        if not len(targets):
            return features
        places = Ragged(found.bounds, np.arange(len(found.senses))).take(targets)
        owners, rows = places.owners(), np.arange(len(places.values), dtype=np.int32)
        synsets = self._lexicon.tables.sense_synsets[found.senses[places.values]]
        spans = _spans(found, targets)
        words, glosses = self._encoder.words(spans), self._encoder.glosses(self._lexicon, synsets)
        uses = np.array(list(map(self._mean_use, synsets.tolist())))
        cosines, has_uses = dots(uses, rows, words, owners), uses.any(1)
        # A sense with no examples neither gains nor loses by them.
        means = np.bincount(owners, cosines) / np.bincount(owners, has_uses).clip(1)
        features[places.values, 1:] = np.c_[
            dots(glosses, rows, words, owners) / SCALE,
            dots(glosses, rows, self._sentences(spans), owners) / SCALE,
            (cosines - means[owners]) * has_uses,
        ]
        return features

    def _sentences(self, spans: Spans) -> np.ndarray:
        doc = spans.doc
        numbers = doc.sentence_starts.searchsorted(spans.firsts, "right") - 1
        numbers, places = np.unique(numbers, return_inverse=True)
        sentences = map(doc.sentences().__getitem__, numbers.tolist())
        return self._encoder.texts(doc.texts[text][a:b] for text, a, b in sentences)[places]

    def _mean_use(self, synset: int) -> np.ndarray:
        if synset not in self._uses:
            total = np.zeros(self._encoder.dimensions, np.float32)
            if examples := Synset(self._lexicon, synset).examples[:_MOST_EXAMPLES]:
                found = self._finder.find(get_language(self._lexicon.language).read(examples))
                is_it = self._lexicon.tables.sense_synsets[found.senses] == synset
                total = self._encoder.words(_spans(found, np.unique(found.owners()[is_it]))).sum(0)
            self._uses[synset] = unit(total)
        return self._uses[synset]


def _spans(found: Candidates, words: np.ndarray) -> Spans:
    return Spans(found.doc, found.firsts[words], found.lasts[words], np.zeros(len(words)))
