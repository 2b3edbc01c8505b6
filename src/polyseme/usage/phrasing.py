"""How well a form fits between its neighbours, from the corpus's counts of forms in a row.

Most pairs of forms are never seen, so each count is weighed against what the classes of the two
forms lead one to expect. The classes are learned: they are much like parts of speech.
"""

import numpy as np
from scipy.sparse import csr_array

from polyseme.spaces.kmeans import fit_centres, nearest_centres
from polyseme.spaces.profiles import Profiles
from polyseme.spaces.profiles.counts import NONE, Counts
from polyseme.vectors import unit

_COMMONEST = 150
"""So many forms are each a class of their own."""
_CLASSES, _SAMPLE, _ROUNDS = 100, 12_000, 6
_WEIGHTS = {1: ("next", 0.5), 2: ("later", 0.25)}
"""By distance: the table, and the say of its log ratios, which overlap."""


class Phrasing:
    """Forms are places in the profiles' list of forms, or `NONE` for one that the corpus lacks."""

    def __init__(self, profiles: Profiles) -> None:
        counted = profiles.store.array("form_counts")
        self.counts = np.pad(counted.astype(np.float32), (0, NONE + 1 - len(counted)))
        tables = {gap: Counts(*profiles.store.ragged(name)) for gap, (name, _) in _WEIGHTS.items()}
        classes = _classes(tables[1].matrix(len(counted), len(counted)))
        classes = np.pad(classes, (0, NONE + 1 - len(counted)), constant_values=classes.max() + 1)
        self._pairs = {gap: _Pairs(table, self.counts, classes) for gap, table in tables.items()}

    def fit(
        self, text: np.ndarray, paragraphs: np.ndarray, tokens: np.ndarray, forms: np.ndarray
    ) -> np.ndarray:
        """The log of how much likelier each form is for the neighbours of its token.

        `text` and `paragraphs` have the form and the paragraph of every token.
        """
        fit = np.zeros(len(tokens))
        for gap in (-2, -1, 1, 2):
            places = (tokens + gap).clip(0, len(text) - 1)
            is_there = (places == tokens + gap) & (paragraphs[places] == paragraphs[tokens])
            pair = (forms, text[places]) if gap > 0 else (text[places], forms)
            fit += is_there * _WEIGHTS[abs(gap)][1] * self._pairs[abs(gap)].log_lift(*pair)
        return fit


class _Pairs:
    def __init__(self, table: Counts, counts: np.ndarray, classes: np.ndarray) -> None:
        self._table, self._classes = table, classes
        size = int(np.count_nonzero(counts))
        members = csr_array((np.ones(size, np.float32), (np.arange(size), classes[:size])))
        members.resize(size, classes.max() + 1)
        pairs = table.matrix(size, size)
        before, after = pairs @ members, csr_array(pairs.T) @ members
        self._before, self._after = Counts.of_matrix(before), Counts.of_matrix(after)
        together = (members.T @ before).toarray()
        self._total, self._counts = counts.sum(), counts + 0.3
        self._class_shares = counts[:size] @ members / self._total
        expected = np.outer(self._class_shares, self._class_shares) * self._total
        self._class_lifts = (together + 0.5) / (expected + 0.5)

    def log_lift(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """P(first, second) / P(first) P(second): by class, by each form with a class, and as is."""
        a, b = self._classes[first], self._classes[second]
        lift = by_classes = self._class_lifts[a, b]
        for forms, table, others in ((first, self._before, b), (second, self._after, a)):
            expected = self._counts[forms] * self._class_shares[others] * by_classes
            lift = lift * np.where(
                forms < _COMMONEST, 1, (table.at(forms, others) + 1) / (expected + 1)
            )
        expected = self._counts[first] * self._counts[second] / self._total * lift
        return np.log(lift * (self._table.at(first, second) + 0.2) / (expected + 0.2))


def _classes(pairs: csr_array) -> np.ndarray:
    """K-means over which of the commonest forms stand before and after each of the others."""
    classes = np.arange(pairs.shape[0])
    if len(classes) <= _COMMONEST + _CLASSES:
        return classes
    sides = pairs[_COMMONEST:, :_COMMONEST].toarray(), pairs[:_COMMONEST, _COMMONEST:].T.toarray()
    points = unit(np.sqrt(np.hstack(sides)))
    centres = fit_centres(points[:_SAMPLE], _CLASSES, _ROUNDS)
    classes[_COMMONEST:] = _COMMONEST + nearest_centres(points, centres)
    return classes
