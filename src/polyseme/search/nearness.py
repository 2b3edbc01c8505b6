"""How near the senses in a paragraph are to those that a query means."""

import numpy as np

from polyseme.encoders import get_encoder
from polyseme.lexicon import Lexicon
from polyseme.vectors import SCALE

LIKELY = 0.3
"""A sense counts as meant if it is at least this probable, as a share of the likeliest."""
NEIGHBOUR_WORTH = 0.7
_NEAR = (0.55, 0.9)
_SAME = (0.45, 0.75)


class Nearness:
    def __init__(self, clues: list[dict[int, float]], inventory: Lexicon) -> None:
        """`clues` has the senses of each clue of a query, with their shares."""
        self._inventory = inventory
        self.meant = [{s: p for s, p in senses.items() if p >= LIKELY} for senses in clues]
        """For each clue, its likely synsets."""
        self._synsets = np.array([synset for senses in self.meant for synset in senses], np.int64)
        self._shares = np.array([p for senses in self.meant for p in senses.values()], np.float32)
        self._owners = np.repeat(np.arange(len(clues)), list(map(len, self.meant)))

    def __bool__(self) -> bool:
        return bool(len(self._synsets))

    def __call__(self, synsets: np.ndarray) -> np.ndarray:
        """From 0 to 1, how well each synset stands in for each clue."""
        worths = np.zeros((len(self.meant), len(synsets)), np.float32)
        if self:
            near = NEIGHBOUR_WORTH * _ramp(self._cosines(self._synsets, synsets), *_NEAR)
            near[self._synsets[:, None] == synsets] = 1
            for clue, share, row in zip(self._owners, self._shares, near, strict=True):
                np.maximum(worths[clue], share * row, out=worths[clue])
        return worths.T

    def agreements(self, senses: dict[int, float]) -> dict[int, float]:
        """From 0 to 1, whether each sense of a word is the one that is meant.

        WordNet's senses are finer than a tagger can tell apart, so a close one is as good.
        """
        if min(senses.values(), default=1) == 1:
            return senses
        synsets, shares = np.array(list(senses)), np.array(list(senses.values()))
        same = _ramp(self._cosines(synsets, synsets), *_SAME) * np.minimum(shares / LIKELY, 1)
        return dict(zip(senses, same.max(axis=1).tolist(), strict=True))

    def _cosines(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        vectors = get_encoder().senses(self._inventory)
        left = vectors[rows] / np.float32(SCALE**2)
        return left @ vectors.take(columns, axis=0).astype(np.float32).T


def _ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return np.clip((values - low) / (high - low), 0, 1)
