"""The measure `relatedness`: `vector` without the hierarchy and antonyms, and with usage."""

from pathlib import Path

from polyseme import wordnet
from polyseme.measures import read_pairs
from polyseme.measures.vectors import VectorMeasure, VectorWeights
from training.fitting import Fit, Range, maximize, vector

START = vector.START._replace(
    spelling=1.0, usage=0.5, best_pair_share=0.1, hierarchy_share=0.0, opposite_factor=1.0
)
RANGES = {
    "spelling": Range(0.1, 0),
    "usage": Range(0.1, 0),
    "typicality": Range(0.5, 0),
    "best_pair_share": Range(0.05, 0, 1),
}


def fit(data: Path) -> Fit:
    pairs = list(read_pairs(data / vector.MEN))

    def score(weights: VectorWeights) -> float:
        measure = VectorMeasure("relatedness", wordnet(), weights)
        return vector.spearman(vector.scorer_with(measure), pairs)

    best = maximize(score, START, RANGES)
    return Fit(best, "MEN's development part", {"Spearman": score(best)}, "static")
