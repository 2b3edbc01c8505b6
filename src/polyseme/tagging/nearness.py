"""How near a word's surroundings lie to each of its senses, in the space of the sense vectors."""

from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from polyseme.arrays import Ragged, starts_of
from polyseme.kernels import kernel
from polyseme.lexicon import Lexicon, Synset
from polyseme.spaces.embedder import embedder
from polyseme.spaces.products import dots
from polyseme.spaces.quantizing import SCALE, quantized, unit
from polyseme.spaces.senses import sense_vectors
from polyseme.tagging.candidates import Candidates
from polyseme.tagging.english.inventory import inventory
from polyseme.tagging.english.syntax import look_up
from polyseme.tagging.headwords import Headwords
from polyseme.tagging.surroundings import Surroundings
from polyseme.text.tokens import tokenize

_DEFINITION = 4


class Nearness:
    """For a lexicon whose glosses are English."""

    def __init__(self, lexicon: Lexicon, *, priors: bool = True) -> None:
        self._lexicon, self._headwords, self._priors = lexicon, Headwords(lexicon), priors
        is_wordnet, shape = lexicon.is_linked, (len(lexicon), embedder().dimensions)
        self._vectors = sense_vectors(lexicon) if is_wordnet else np.zeros(shape, np.int8)
        self._is_embedded = np.full(len(lexicon), is_wordnet)

    def __call__(self, found: Candidates, around: Surroundings) -> np.ndarray:
        """The cosine of each candidate's vector and its word's surroundings."""
        places = Ragged(found.bounds, np.arange(len(found.senses))).take(around.targets)
        vectors = self._of(self._lexicon.tables.sense_synsets[found.senses[places.values]])
        contexts = context_vectors(around, self._word_vectors(around.words))
        cosines, rows = np.zeros(len(found.senses), np.float32), np.arange(len(vectors))
        cosines[places.values] = dots(vectors, rows, contexts, places.owners()) / SCALE
        return cosines

    def typicality(self, senses: np.ndarray) -> np.ndarray:
        """The cosine of each sense's vector and its lemma's, which lies near its usual meaning."""
        tables = self._lexicon.tables
        words = self._word_vectors([tables.sense_lemmas[sense] for sense in senses.tolist()])
        return (unit(words) * self._of(tables.sense_synsets[senses])).sum(1) / SCALE

    def _word_vectors(self, words: list[str]) -> np.ndarray:
        """A foreign word lies amid its senses, and says less the more they differ."""
        if self._lexicon.language == "en":
            return english_vectors(words)
        synsets = self._headwords.synsets(words)
        owners = synsets.owners()
        weights = 1 / (1 + self._priors * (np.arange(len(owners)) - synsets.starts[owners]))
        shares = weights / np.bincount(owners, weights)[owners] / SCALE
        return row_sums(synsets, shares, self._of(synsets.values))

    def _of(self, synsets: np.ndarray) -> np.ndarray:
        """Glosses are embedded as they are met. Threads can only write the same values."""
        if len(new := synsets[~self._is_embedded[synsets]]):
            new = np.unique(new)
            self._vectors[new] = _gloss_vectors([Synset(self._lexicon, n) for n in new.tolist()])
            self._is_embedded[new] = True
        return self._vectors[synsets]


def english_vectors(words: list[str]) -> np.ndarray:
    """Each is as long as its word is telling."""
    tokens = tokenize(words)
    known = look_up(tokens, embedder().tables, inventory())
    return row_sums(Ragged(tokens.text_starts, known.rows), known.weights, known.vectors)


def context_vectors(around: Surroundings, words: np.ndarray) -> np.ndarray:
    """A unit row for each target, given a vector for each of the surroundings' words."""
    return unit(_weighted_sums(around.neighbours, around.weights, words))


def _gloss_vectors(synsets: list[Synset]) -> np.ndarray:
    """A definition counts as much as a few examples, and each example counts the same."""
    embed = embedder().embed
    if synsets[0].lexicon.language != "en":  # Only these are English in a bilingual dictionary.
        return quantized(embed(" ".join([*s.translations, s.definition]) for s in synsets))
    # A sense's first word is left out, since the senses that compete all have it.
    definitions = embed(" ".join([*s.lemmas[1:], s.definition, s.lexname]) for s in synsets)
    examples = [synset.examples for synset in synsets]
    rows = Ragged(starts_of(list(map(len, examples))), np.empty(0))
    uses = embed(chain.from_iterable(examples))
    return quantized(_DEFINITION * definitions + row_sums(rows, np.ones(len(uses)), uses))


def row_sums(rows: Ragged, weights: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """For each of `rows`, the weighted sum of its run of `vectors`."""
    cells = weights.astype(np.float32), np.arange(len(vectors)), rows.starts
    return csr_array(cells, (len(rows.starts) - 1, len(vectors))) @ vectors


@kernel
def _weighted_sums(neighbours: np.ndarray, weights: np.ndarray, words: np.ndarray) -> np.ndarray:
    sums = np.zeros((len(neighbours), words.shape[1]), np.float32)
    for target in range(len(sums)):
        for place in range(neighbours.shape[1]):
            weight, word = weights[target, place], neighbours[target, place]
            if weight:
                for axis in range(sums.shape[1]):
                    sums[target, axis] += weight * words[word, axis]
    return sums
