"""The powers of the factors of the tagging method `bayes`."""

from pathlib import Path

import numpy as np

import polyseme as ps
from benchmarks import coarsewsd
from polyseme.tagging.bayes import Bayes, BayesWeights, Model
from polyseme.tagging.lesk import Lesk
from training.fitting import Fit
from training.fitting.lesk import coarse, likeliest

START = BayesWeights(prior=0.45, vector=20, features=0.35, features_alone=0.6)
STEPS = {"prior": 0.05, "vector": 2, "features": 0.05, "features_alone": 0.05}


def fit(data: Path) -> Fit:
    """Vectors of zeros stand for a language that has none."""
    (learned, scored), lexicon = coarsewsd.halves(data), coarsewsd.glossary([])
    model, sample = ps.train(learned, lexicon=lexicon), coarse(lexicon, scored)
    plain = Model(lexicon, model.counts._replace(means=0 * model.counts.means))
    before = Lesk(lexicon, model.encoder)(sample.found)

    def likelihood(weights: BayesWeights) -> float:
        methods = (
            Bayes(model, lambda _: before, weights),
            Bayes(plain, lambda _: before, weights._replace(features=weights.features_alone)),
        )
        return np.mean([sample.likelihood(method(sample.found)) for method in methods])

    best, score = likeliest(likelihood, START, STEPS)
    return Fit(
        best, "CoarseWSD's train part, halved", {"log likelihood": score}, model.encoder.name
    )
