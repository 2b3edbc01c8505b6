"""What the words around a span say about its category: the naive Bayes classifier."""

import numpy as np
from scipy.sparse import csr_array

from polyseme.arrays import Ragged
from polyseme.kernels import kernel
from polyseme.spaces.profiles.association import STEPS, summed
from polyseme.spaces.profiles.counts import NONE
from polyseme.spaces.profiles.profiles import Profiles
from polyseme.text.doc import Doc

REACH = 10
"""Content words on each side. More than are counted: here a far word still beats none."""
TEMPERING = 0.5
"""The words of a context are not independent, so their summed evidence is overconfident."""


class Contexts:
    """Some texts, as the words that the profiles count. A span is a text, a start and an end."""

    def __init__(self, profiles: Profiles, doc: Doc) -> None:
        self.profiles, self.doc = profiles, doc
        self.token_words = doc.spellings.map(profiles.token_number, np.int32).astype(np.uint16)
        """For each token, its place in `Profiles.words`, or `NONE`."""
        is_content = self.token_words != NONE
        self.words = self.token_words[is_content]
        self._places = (doc.owners.astype(np.int64) << 32 | doc.starts)[is_content]

    def windows(
        self, texts: np.ndarray, starts: np.ndarray, ends: np.ndarray, reach: int = REACH
    ) -> np.ndarray:
        """Four places in `words` a span: its context is from 0 to 1, and from 2 to 3."""
        texts = texts.astype(np.int64) << 32
        first, start, end, last = (
            np.searchsorted(self._places, texts + offset) for offset in (0, starts, ends, 1 << 32)
        )
        return np.c_[np.maximum(first, start - reach), start, end, np.minimum(last, end + reach)]

    def token_windows(self, tokens: np.ndarray, reach: int = REACH) -> np.ndarray:
        found = self.doc
        return self.windows(found.owners[tokens], found.starts[tokens], found.ends[tokens], reach)

    def posteriors(
        self, windows: np.ndarray, priors: csr_array, groups: np.ndarray, say: float = TEMPERING
    ) -> np.ndarray:
        """The probability of each row of `priors`, among those that share a window.

        A row is one reading of a span, and its cells are P(reading, category). The readings of
        window `i` are the rows from `groups[i]` to `groups[i + 1]`.
        """
        cells = priors.indptr[groups].astype(np.int64)
        categories = priors.indices.astype(np.int64)
        fits = _fits(self.profiles.evidence, self.words, windows, cells, categories)
        weights = priors.data * np.exp(fits * (say / STEPS))
        rows = csr_array((weights, priors.indices, priors.indptr), priors.shape).sum(axis=1)
        owners = Ragged(groups, rows).owners()
        return rows / np.bincount(owners, rows)[owners].clip(1e-300)


def around(windows: np.ndarray, tokens: np.ndarray) -> Ragged:
    """The tokens of each window, from its place 0 to 1 and from 2 to 3."""
    sides = Ragged(windows.ravel(), tokens).take(np.arange(0, windows.size, 2))
    return Ragged(sides.starts[::2], sides.values)


@kernel
def _fits(
    evidence: np.ndarray,
    words: np.ndarray,
    windows: np.ndarray,
    cells: np.ndarray,
    categories: np.ndarray,
) -> np.ndarray:
    fits = np.empty(len(categories), np.int64)
    for span in range(len(windows)):
        first, start, end, last = windows[span]
        for cell in range(cells[span], cells[span + 1]):
            fits[cell] = summed(evidence, words, first, start, categories[cell])
            fits[cell] += summed(evidence, words, end, last, categories[cell])
    return fits
