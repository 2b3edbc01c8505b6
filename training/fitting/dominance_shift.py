"""How `dominance` moves the tagger's probabilities, by the distance from CoarseWSD's shares."""

from pathlib import Path
from statistics import mean

import numpy as np

import polyseme as ps
from benchmarks import coarsewsd, usage
from polyseme.text.occurrences import Target
from polyseme.usage.shares import PriorShift, sense_counts, shifted_shares, tagged_uses, use_table
from training.fitting import Fit, Range, maximize, trying

DATA = "CoarseWSD's train part, in its own shares and with each word's rarer senses made common"
START = PriorShift(sharpness=1, feedback=0.5, count_power=0.5, no_sense=1)
RANGES = {
    "sharpness": Range(0.25, 0.5, 3),
    "feedback": Range(0.1, 0, 1),
    "count_power": Range(0.25, 0, 1.5),
    "no_sense": Range(0.25, 0.25, 4),
}
SIZE = 150


def fit(data: Path) -> Fit:
    tagger, examples, cases = ps.Tagger(), coarsewsd.halves(data)[0], []
    for word in sorted({example.word for example in examples}):
        own, synsets = (
            [each for each in examples if each.word == word],
            tagger.lexicon.synsets(word),
        )
        doc, target = (
            tagger.language.read([each.text for each in own]),
            Target(word, tagger.language),
        )
        found = target.one_each(doc, target.find(doc))
        chances, own = (
            use_table(tagged_uses(tagger, doc, found), synsets),
            [own[n] for n in found.texts],
        )
        names = [*(synset.name for synset in synsets), None]
        counts = np.r_[sense_counts(word, tagger.lexicon, synsets), 0]
        senses = np.unique([each.sense for each in own], return_inverse=True)[1]
        for power in (0, 1.5):
            odds = np.bincount(senses)[senses] ** -float(power)
            rows = np.random.default_rng(0).choice(len(own), SIZE, p=odds / odds.sum())
            cases.append((chances[rows], counts, names, [own[row] for row in rows]))

    def closeness(shift: PriorShift) -> float:
        distances = []
        with trying(shift, "dominance_shift"):
            for chances, counts, names, gold in cases:
                factors = np.r_[np.ones(len(counts) - 1), shift.no_sense]
                shares = dict(zip(names, shifted_shares(chances * factors, counts), strict=True))
                distances.append(usage.share_distance(shares, gold))
        return -mean(distances)

    best = maximize(closeness, START, RANGES)
    return Fit(best, DATA, {"Total variation": -closeness(best)})
