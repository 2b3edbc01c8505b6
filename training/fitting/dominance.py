"""The weights of `dominance`, on pseudo-words: two nouns' uses, mixed in known shares."""

from pathlib import Path
from statistics import mean

from benchmarks import usage
from benchmarks.guard.jobs import _english_profiles, _english_texts
from polyseme.usage.shares import DominanceWeights
from training.fitting import Fit, Range, maximize, trying
from training.fitting.vector import STRONG_PULL

DATA = "Pseudo-words in the sentences of CoarseWSD's train part that the profiles have not counted"
START = DominanceWeights(encoder=20, profiles=0.25)
RANGES = {"encoder": Range(5, 0), "profiles": Range(0.125, 0.125)}


def fit(data: Path) -> Fit:
    profiles = _english_profiles(data)
    _, uses = usage.pseudo_words(_english_texts(data)[1], fewest=20)

    def accuracy(weights: DominanceWeights) -> float:
        with trying(weights, "dominance", "static"):
            return mean(mean(usage.dominant_senses(profiles, uses, half)) for half in (0, 1))

    best = maximize(accuracy, START, RANGES, STRONG_PULL)
    return Fit(best, DATA, {"Accuracy of the dominant sense": accuracy(best)}, "static")
