"""The measure `blend`, on profiles of English and of German text.

It needs NLTK's corpora and Debian's dict-freedict-deu-eng, as the benchmarks of profiles do.
"""

import tempfile
from pathlib import Path
from statistics import mean

from benchmarks.corpora import english_documents
from benchmarks.suites.profiles_languages import DICTD
from polyseme.evaluation.word_choice import evaluate_word_choice
from polyseme.measures import read_pairs
from polyseme.measures.functions import scorer_of
from polyseme.measures.profiles import BlendWeights
from polyseme.spaces.profiles import profile
from training.fitting import Fit, Range, maximize
from training.fitting.vector import MEN, STRONG_PULL, spearman

DATA = "MEN's development part, and the odd-numbered items of Gur350 and German word choice"
START = BlendWeights(closest_share=0.2, prior_power=0.3, compound_part=0.5)
RANGES = {
    "closest_share": Range(0.05, 0, 1),
    "prior_power": Range(0.1, 0),
    "compound_part": Range(0.25, 0, 1),
}


def fit(data: Path) -> Fit:
    english = profile(english_documents())
    german = profile(data / "corpora/dewiki.tar.gz", bilingual=DICTD / "freedict-deu-eng.index")
    scorers = [scorer_of("blend", {"profiles": profiles}) for profiles in (english, german)]
    men = list(read_pairs(data / MEN))
    gur350 = list(read_pairs(data / "similarity/de/wortpaare350.gold.pos.txt", language="de"))[::2]
    lines = (data / "wordchoice/readersDigestDataset.txt").read_bytes().splitlines(keepends=True)

    def scores(weights: BlendWeights) -> dict[str, float]:
        for scorer in scorers:  # These are the ones that the library keeps for the profiles.
            scorer.measure.weights = weights
        return {
            "Spearman, MEN": spearman(scorers[0], men),
            "Spearman, Gur350": spearman(scorers[1], gur350),
            "Accuracy, word choice": evaluate_word_choice(
                choices, "blend", profiles=german
            ).accuracy,
        }

    with tempfile.TemporaryDirectory() as folder:
        choices = Path(folder, "choices.txt")
        choices.write_bytes(b"".join([line for line in lines if not line.startswith(b"#")][::2]))
        best = maximize(lambda weights: mean(scores(weights).values()), START, RANGES, STRONG_PULL)
        return Fit(best, DATA, scores(best), "static")
