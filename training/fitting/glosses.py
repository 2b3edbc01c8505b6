"""The weights of `accurate` for glossaries outside English. It needs the multilingual model.

No glossary of another language has labelled text, so English stands in, with the evidence that
other languages have.
"""

from pathlib import Path

import numpy as np

from benchmarks import coarsewsd
from polyseme.encoders import get_encoder
from polyseme.lexicon.headwords import headwords
from polyseme.parameters import fitted
from polyseme.tagging.crosslingual.glosses import GlossSimilarity, GlossWeights
from polyseme.tagging.lesk import Lesk, LeskWeights, Weights
from polyseme.tagging.lookup import LookupFinder
from training.fitting import Fit
from training.fitting.lesk import coarse, likeliest

ITEMS, EXAMPLES = 250, 3
START, STEPS = GlossWeights(0.5, 10, 10, 10), GlossWeights(0.1, 2, 2, 2)


def fit(data: Path) -> Fit:
    learned, scored = coarsewsd.halves(data)
    foreign = Weights(**fitted(LeskWeights, "lesk", "static").foreign_glossary)
    encoder, tables, step = get_encoder("multilingual"), {}, len(scored) // ITEMS
    for shift, size in enumerate((0, EXAMPLES)):
        lexicon = coarsewsd.glossary(learned, size)
        lesk = Lesk(lexicon, get_encoder(), weights=foreign)
        method = GlossSimilarity(LookupFinder(headwords(lexicon)), encoder, START, lesk)
        sample = coarse(lexicon, scored[shift::step])
        tables[size] = sample, method.features(sample.found)

    def likelihood(weights: GlossWeights) -> float:
        return np.mean([s.likelihood(s.found.softmax(t @ weights)) for s, t in tables.values()])

    best, _ = likeliest(likelihood, START, STEPS._asdict())
    scores = {
        f"{name}, {size} examples a sense": np.mean(
            sample.chances(sample.found.softmax(1e3 * (table @ weights))) > 0.5
        )
        for size, (sample, table) in tables.items()
        for name, weights in (("accuracy", best), ("without the encoder", (1, 0, 0, 0)))
    }
    return Fit(best, f"{2 * ITEMS} uses from CoarseWSD's train part", scores, encoder.name)
