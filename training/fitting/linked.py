"""How a sense that WordNet 3.0 lacks competes with a word's old senses.

No text is tagged with such senses. A word's last sense stands in for one: it is rare too.
"""

from pathlib import Path

import numpy as np

from polyseme.encoders import get_encoder
from polyseme.tagging.linking import LinkedWeights
from polyseme.tagging.windows import context_windows
from training.fitting import Fit
from training.fitting.lesk import likeliest, semeval2007

START = LinkedWeights(similarity=12, new_sense=-1.5)
STEPS = {"similarity": 1, "new_sense": 0.25}


def fit(data: Path) -> Fit:
    """Only the choice between new and old is scored. The trained method divides the old."""
    encoder, sample = get_encoder(), semeval2007(data)
    found, owners = sample.found, sample.found.owners()
    cosines = context_windows(found, encoder.language).cosines(found, sample.lexicon, encoder)
    is_new = np.diff(owners, append=-1) != 0
    sides = sample._replace(is_right=is_new == sample.is_right[is_new][owners])

    def likelihood(weights: LinkedWeights) -> float:
        scores = weights.similarity * cosines + weights.new_sense * is_new
        return sides.likelihood(found.softmax(scores))

    best, score = likeliest(likelihood, START, STEPS)
    return Fit(best, "SemEval-2007", {"log likelihood": score}, encoder.name)
