"""The weights of `fast` and `accurate` in other languages, by maximum likelihood.

The wordnets of Spanish and Italian are read from NLTK's corpora omw-1.4 and extended_omw.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

import polyseme as ps
from benchmarks import languages
from benchmarks.corpora import json_lines
from polyseme.arrays import Ragged
from polyseme.encoders import get_encoder
from polyseme.tagging.crosslingual.scoring import Crosslingual, CrosslingualWeights
from polyseme.text.doc import Doc
from training.fitting import Fit

PULL = 2e-3
SHARES = {"de": 1, "es": 1, "it": 1, "sl": 0.25, "gl": 0.25}
"""A wordnet's own examples always have a listed sense, and rare ones as often as common ones. They
count less than running text."""


class Sample(NamedTuple):
    """The candidates of the gold spans that the finder found."""

    owners: np.ndarray
    features: np.ndarray
    is_right: np.ndarray


class _Zeros(dict):
    def __missing__(self, _: str) -> float:
        return 0.0

    def __bool__(self) -> bool:
        return True


def unweighted(lexicon: ps.Lexicon, encoder: str | None) -> Crosslingual:
    return Crosslingual(lexicon, is_accurate=bool(encoder), weights=_Zeros())


def sample(finder: Crosslingual, rows: list[dict], doc: Doc | None = None) -> Sample:
    lexicon = finder.lexicon
    words = finder.words(doc or finder.language.read([row["text"] for row in rows]))
    doc, (candidates, features) = words.doc, finder.features(words)
    spans = doc.owners[words.firsts], doc.starts[words.firsts], doc.ends[words.lasts]
    places = {span: n for n, span in enumerate(zip(*(c.tolist() for c in spans), strict=True))}
    gold = {
        places[span]: set(map(lexicon.synset_number, word["synsets"]))
        for number, row in enumerate(rows)
        for word in row["words"]
        if (span := (number, word["start"], word["end"])) in places
    }
    kept = np.array([place for place in gold if len(candidates.row(place))])
    taken = Ragged(candidates.starts, np.arange(len(features))).take(kept)
    synsets = lexicon.tables.synsets_of(candidates.values[taken.values]).tolist()
    is_right = [s in gold[place] for s, place in zip(synsets, kept[taken.owners()], strict=True)]
    return Sample(taken.owners(), features[taken.values].astype(float), np.array(is_right))


def likeliest(samples: Mapping[str, Sample]) -> tuple[np.ndarray, float]:
    """The weights, and their mean log likelihood. Where no candidate is right, "none" is."""
    total = sum(SHARES[code] for code in samples)

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = PULL * weights @ weights / 2, PULL * weights
        for code, (owners, features, is_right) in samples.items():
            odds, share = np.exp(features @ weights), SHARES[code] / total / (owners[-1] + 1)
            whole, right = 1 + np.bincount(owners, odds), np.bincount(owners, odds * is_right)
            right[right == 0] = 1
            loss += share * np.log(whole / right).sum()
            gradient = (
                gradient
                + share * (odds * (1 / whole[owners] - is_right / right[owners])) @ features
            )
        return loss, gradient

    start = np.zeros(next(iter(samples.values())).features.shape[1])
    best = minimize(cost, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-12})
    return best.x.round(2), -best.fun


def fit(data: Path, encoder: str | None = None) -> Fit:
    samples, nltk_data = {}, Path(os.environ["NLTK_DATA"])
    for code in SHARES:
        finder = unweighted(languages.wordnet(data, nltk_data, code), encoder)
        samples[code] = sample(finder, list(json_lines(languages.gold(data, code))))
    weights, likelihood = likeliest(samples)
    return Fit(
        CrosslingualWeights(dict(zip(finder.columns, weights.tolist(), strict=True))),
        "SemEval-2013 in German, Spanish and Italian, and the Slovene and Galician examples",
        {"log likelihood": likelihood},
        get_encoder(encoder).name,
    )
