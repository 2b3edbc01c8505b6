"""The second opinion on terms: first whether two words say the same, then the terms' relation."""

import csv
import tomllib
import warnings
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from unittest import mock

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from polyseme.matching import RELATIONS, Matcher
from polyseme.matching.alignment import Aligner, AlignmentWeights, relation_scores
from polyseme.matching.relations import DISJOINT, EQUIVALENT, NARROWER
from training.fitting import Fit, trying

PENALTY = 0.3
COMPOSED = 0.4
"""What a name that is made up of a pair of words counts for."""
FOLDS = 5


def fit(data: Path) -> Fit:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    labels = {(a, b): RELATIONS.index(relation) for a, b, relation in rows}
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    words, composed = _fit_words(data, listed), dict(_composed(listed))
    with trying(AlignmentWeights(words, (), (), ()), "names", "static"):
        features, pairs = _term_features(list(composed | labels))
    wanted = np.array([labels[pair] if pair in labels else composed[pair] for pair in pairs])
    shares = np.array([1 if pair in labels else COMPOSED for pair in pairs])

    def right(weights: AlignmentWeights, chosen: list[tuple[str, str]]) -> int:
        with trying(weights, "names", "static"), warnings.catch_warnings(action="ignore"):
            return sum(RELATIONS[labels[m.a, m.b]] == m.relation for m in Matcher().pairs(chosen))

    held_out = 0
    for fold in range(FOLDS):
        chosen = list(labels)[fold::FOLDS]
        kept = shares * [pair not in chosen for pair in pairs]
        held_out += right(_fit_terms(words, features, wanted, kept), chosen)
    best = _fit_terms(words, features, wanted, shares)
    return Fit(
        best,
        "The model-labelled pairs of names.toml and names.tsv, and a fifth of WBLESS",
        {
            "Accuracy": right(best, list(labels)) / len(labels),
            "Accuracy, cross-validated": held_out / len(labels),
        },
        "static",
    )


def _pairs(listed: str, separator: str | None = None) -> list[tuple[str, ...]]:
    return [tuple(pair.strip().lower().split("/")) for pair in listed.split(separator)]


def _composed(listed: dict[str, str]) -> Iterator[tuple[tuple[str, str], int]]:
    """Names made of the pairs of words, whose relation follows from that of the words."""
    heads, modifiers = (cycle(listed[key].split()) for key in ("heads", "modifiers"))
    yield from ((pair, NARROWER) for pair in _pairs(listed["kinds"], ","))
    for key, relation in {"compounds": DISJOINT, "padded": EQUIVALENT}.items():
        yield from (((f"{a} {b}", a), relation) for a, b in _pairs(listed[key]))
    for key, relation in {"same": EQUIVALENT, "different": DISJOINT}.items():
        yield from ((pair, relation) for pair in _pairs(listed[f"{key}_terms"], ","))
        for number, (a, b) in enumerate(_pairs(listed[key])):
            head, modifier = next(heads), next(modifiers)
            yield (f"{a} {head}", f"{b} {head}"), relation
            yield (f"{modifier} {a}", f"{modifier} {b}"), relation
            if number % 3 == 0:
                yield (f"{modifier} {a}", b), NARROWER if relation == EQUIVALENT else DISJOINT
            elif number % 3 == 1:
                yield (f"{a} {head}", f"{a} {next(heads)}"), DISJOINT


def _fit_words(data: Path, listed: dict[str, str]) -> tuple[float, ...]:
    same, other = (
        _pairs(listed[key]) + _pairs(listed[f"{key}_terms"], ",") for key in ("same", "different")
    )
    with (data / "hypernymy/wbless.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))[::5]
    aligner = Matcher().aligner
    other += [(row["word1"], row["word2"]) for row in rows]  # None of them are synonyms.
    features, _ = aligner.word_features(same + other)
    model = LogisticRegression(C=30, fit_intercept=False, max_iter=1000)
    return tuple(
        model.fit(features, np.arange(len(features)) < len(same)).coef_[0].round(2).tolist()
    )


def _term_features(pairs: list[tuple[str, str]]) -> tuple[np.ndarray, tuple]:
    """Of the pairs that the matcher leaves to this model."""
    seen = []

    def record(aligner: Aligner, terms: list, relations: np.ndarray) -> np.ndarray:
        features, settled = aligner.term_features(terms, relations)
        rows = zip(features, ((a.text, b.text) for a, b in terms), strict=True)
        seen.extend(row for number, row in enumerate(rows) if number not in settled)
        return np.eye(len(RELATIONS))[relations]

    recording = mock.patch.object(Aligner, "probabilities", record)
    with recording, warnings.catch_warnings(action="ignore"):
        list(Matcher().pairs(pairs))
    features, found = zip(*seen, strict=True)
    return np.array(features), found


def _fit_terms(
    words: tuple[float, ...],
    features: np.ndarray,
    wanted: np.ndarray,
    shares: np.ndarray,
) -> AlignmentWeights:
    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        scores = relation_scores(features, AlignmentWeights(words, *flat.reshape(3, -1)))
        logs, both = log_softmax(scores, 1), features.mean(1)
        errors = (np.exp(logs) - np.eye(len(RELATIONS))[wanted]) * shares[:, None]
        slopes = (
            errors[:, 0] @ both,
            np.einsum("ij,ijk", errors[:, 1:3], features),
            errors[:, 3] @ both,
        )
        value = PENALTY / 2 * flat @ flat - logs[np.arange(len(wanted)), wanted] @ shares
        return value, np.concatenate(slopes) + PENALTY * flat

    best = minimize(loss, np.zeros(3 * features.shape[2]), jac=True, method="L-BFGS-B").x
    return AlignmentWeights(words, *map(tuple, best.round(2).reshape(3, -1).tolist()))
