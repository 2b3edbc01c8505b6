"""The terms that a word's surroundings share with each sense's extended gloss, weighted by TF-IDF.

A gloss is extended with those of the related senses, as in Banerjee and Pedersen (2003).
"""

import numpy as np
from scipy.sparse import csr_array

from polyseme.arrays import Ragged
from polyseme.kernels import kernel
from polyseme.lexicon import Lexicon
from polyseme.lexicon.headwords import headwords
from polyseme.tagging.candidates import Candidates
from polyseme.tagging.glosses import gloss_terms
from polyseme.tagging.surroundings import Surroundings

_RELATED = 0.4
"""What a related sense's gloss weighs beside a sense's own."""


class Overlap:
    def __init__(self, lexicon: Lexicon) -> None:
        self._terms = terms = gloss_terms(lexicon)
        self._headwords, self._is_wordnet = headwords(lexicon), lexicon.is_linked
        self._sense_rows = terms.rows[lexicon.tables.sense_synsets]
        own = terms.definitions + terms.examples
        uses = np.bincount(own.indices, minlength=own.shape[1])
        self._rarity = np.log((own.shape[0] + 1) / uses.clip(1), dtype=np.float32)
        self._rarest = float(self._rarity.max(initial=1e-6))
        starts, related = terms.source.graph(*terms.source.relations)
        shares = np.full(len(related), _RELATED, np.float32)
        extended = own + csr_array((shares, related, starts), (own.shape[0],) * 2) @ own
        self._glosses = Ragged.of_matrix(extended)
        weights = np.sqrt(extended.data) * self._rarity[extended.indices]
        owners = self._glosses.owners()
        lengths = np.sqrt(np.bincount(owners, weights**2))
        self._weights = (weights / lengths[owners]).astype(np.float32)

    def sizes(self, senses: np.ndarray) -> np.ndarray:
        """The number of terms in each extended gloss."""
        starts, rows = self._glosses.starts, self._sense_rows[senses]
        return np.where(rows >= 0, starts[rows + 1] - starts[rows], 0)

    def __call__(self, found: Candidates, around: Surroundings) -> np.ndarray:
        """The cosine of each candidate's extended gloss and its word's surroundings."""
        words = self._word_terms(around.words)
        return _cosines(
            found.bounds,
            self._sense_rows[found.senses],
            around.targets,
            around.neighbours,
            around.weights,
            Ragged.of_matrix(words),
            (words.data * self._rarity[words.indices]).astype(np.float32),
            self._glosses,
            self._weights,
            self._rarest,
            np.zeros(len(self._rarity), np.float32),
        )

    def _word_terms(self, words: list[str]) -> csr_array:
        """A word also stands for its own definitions, unless it is in a wordnet's language.

        There related glosses give enough to match, and the definitions would add only noise.
        """
        terms = self._terms
        if self._is_wordnet and not terms.is_translated:
            return terms.of_words(words)
        synsets = self._headwords.synsets(words)
        rows = terms.rows[synsets.values]
        shares = ((rows >= 0) / synsets.lengths()[synsets.owners()]).astype(np.float32)
        cells = shares, rows.clip(0), synsets.starts
        defined = csr_array(cells, (len(words), len(terms.source))) @ terms.definitions
        return defined if terms.is_translated else _RELATED * defined + terms.of_words(words)


@kernel
def _cosines(
    bounds: np.ndarray,
    rows: np.ndarray,
    targets: np.ndarray,
    neighbours: np.ndarray,
    nearness: np.ndarray,
    words: Ragged,
    word_weights: np.ndarray,
    glosses: Ragged,
    gloss_weights: np.ndarray,
    rarest: float,
    context: np.ndarray,
) -> np.ndarray:
    """`context` is room for one weight a term, and is left all zeros.

    A context's length counts one more term, of the weight `rarest`, for the words that no gloss
    has. Otherwise a single shared word, however far away, would be a perfect match.
    """
    cosines = np.zeros(len(rows), np.float32)
    for number, target in enumerate(targets):
        for place, word in enumerate(neighbours[number]):
            if nearness[number, place]:
                for entry in range(words.starts[word], words.starts[word + 1]):
                    context[words.values[entry]] += nearness[number, place] * word_weights[entry]
        for candidate in range(bounds[target], bounds[target + 1]):
            row, total = rows[candidate], np.float32(0)
            if row >= 0:
                for entry in range(glosses.starts[row], glosses.starts[row + 1]):
                    total += context[glosses.values[entry]] * gloss_weights[entry]
            cosines[candidate] = total
        squares = np.float32(rarest * rarest)
        for place, word in enumerate(neighbours[number]):
            if nearness[number, place]:
                for entry in range(words.starts[word], words.starts[word + 1]):
                    squares += context[words.values[entry]] ** 2
                    context[words.values[entry]] = 0
        for candidate in range(bounds[target], bounds[target + 1]):
            cosines[candidate] /= np.sqrt(squares)
    return cosines
