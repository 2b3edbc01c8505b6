"""How the tagging method `profiles` weighs the lexicon and the corpus. It uses no vectors."""

from pathlib import Path

import polyseme as ps
from benchmarks import coarsewsd, corpora
from polyseme.tagging.profiles import ProfileMethod, ProfileWeights
from training.fitting import Fit
from training.fitting.lesk import ODD, likeliest, semeval2007

START = ProfileWeights(lexicon_power=0.5, corpus_power=0.5, smoothing=0.02)
STEPS = {"lexicon_power": 0.1, "corpus_power": 0.1, "smoothing": 0.005}


def fit(data: Path) -> Fit:
    sentences = [example.text for example in coarsewsd.read_part(data, "train")][ODD]
    profiles = ps.profile(corpora.documents(corpora.wordnet_glosses() + sentences))
    sample = semeval2007(data)

    def likelihood(weights: ProfileWeights) -> float:
        return sample.likelihood(ProfileMethod(profiles, sample.lexicon, weights)(sample.found))

    best, score = likeliest(likelihood, START, STEPS)
    chosen_on = (
        "SemEval-2007, with profiles of WordNet's glosses and half of CoarseWSD's train part"
    )
    return Fit(best, chosen_on, {"log likelihood": score})
