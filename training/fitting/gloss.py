"""The measure `gloss`, which uses no vectors."""

from pathlib import Path
from statistics import mean

from polyseme import wordnet
from polyseme.measures import read_pairs
from polyseme.measures.glosses import GlossOverlap, GlossWeights
from training.fitting import Fit, Range, maximize
from training.fitting.vector import MEN, SIMVERB, scorer_with, spearman

START = GlossWeights(extension=0.5, max_document_frequency=0.05)
RANGES = {"extension": Range(0.1, 0), "max_document_frequency": Range(0.01, 0.01, 1)}


def fit(data: Path) -> Fit:
    sets = {"SimVerb": list(read_pairs(data / SIMVERB)), "MEN": list(read_pairs(data / MEN))}

    def scores(weights: GlossWeights) -> dict[str, float]:
        scorer = scorer_with(GlossOverlap(wordnet(), weights))
        return {f"Spearman, {name}": spearman(scorer, pairs) for name, pairs in sets.items()}

    best = maximize(lambda weights: mean(scores(weights).values()), START, RANGES)
    return Fit(best, "The development parts of SimVerb-3500 and MEN", scores(best))
