"""The measure `relatedness`: `vector` without the hierarchy and antonyms, and with usage."""

from pathlib import Path
from statistics import fmean

from polyseme import wordnet
from polyseme.encoders import get_encoder
from polyseme.measures import read_pairs
from polyseme.measures.vectors import VectorMeasure, VectorWeights
from training.fitting import Fit, Range, maximize
from training.fitting.vector import MEN, SIMVERB, STRONG_PULL, scorer_with, spearman

START = VectorWeights(
    spelling=1.2,
    usage=0.65,
    typicality=2.0,
    prior_power=0.2,
    best_pair_share=0.1,
    hierarchy_share=0.0,
    opposite_factor=1.0,
)
RANGES = {
    "spelling": Range(0.1, 0),
    "usage": Range(0.1, 0),
    "typicality": Range(0.5, 0),
    "best_pair_share": Range(0.05, 0.05, 1),
}


def fit(data: Path) -> Fit:
    sets = {"SimVerb": list(read_pairs(data / SIMVERB)), "MEN": list(read_pairs(data / MEN))}
    sizes = list(map(len, sets.values()))

    def scores(weights: VectorWeights) -> dict[str, float]:
        scorer = scorer_with(VectorMeasure("relatedness", wordnet(), get_encoder(), weights))
        return {f"Spearman, {name}": spearman(scorer, pairs) for name, pairs in sets.items()}

    best = maximize(
        lambda weights: fmean(scores(weights).values(), sizes), START, RANGES, STRONG_PULL
    )
    return Fit(best, "The development parts of SimVerb-3500 and MEN", scores(best), "static")
