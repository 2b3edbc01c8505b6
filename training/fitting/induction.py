"""The linkage that merges groups of paragraphs into senses, for each encoder and for none.

A logistic regression on whether two groups' paragraphs share a sense gives a start, from which an
evolution strategy climbs to the best mean ARI. Each set is then scored by the whole clustering,
with weights that were fitted on the other sets alone. The transformers take about half an hour.
"""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.sorted_senses import (
    ALONE,
    FEW,
    GERMAN_ALONE,
    LANGUAGES,
    LARGE,
    PSEUDO,
    UNLISTED,
    alone,
    german_sets,
    made_up_sets,
    read_sets,
    sampled,
)
from polyseme.encoders import get_encoder
from polyseme.evaluation.induction import Problem, agreement
from polyseme.induction import contexts
from polyseme.induction.clustering import Blocks, SenseModel, Weights
from polyseme.induction.linkage import average_link
from polyseme.kernels import kernel
from polyseme.kernels.signatures import Float64Rows, Int64Rows
from polyseme.text.languages import get_language
from polyseme.text.occurrences import Target
from training.fitting import Fit

# Of a set, where it is not 1. Those that count all or nothing, or are made up, have less.
IMPORTANCE = {ALONE: 0.4, "Task 13": 0.4, "DWUG": 0.5, GERMAN_ALONE: 0.4, FEW: 0.1, UNLISTED: 0.1}
IMPORTANCE |= {"Task 11": 1.5, "NorDiaChange": 1.3}
MADE_UP = {FEW, UNLISTED, PSEUDO, LARGE, GERMAN_ALONE}
"""These are never left out."""
GENERATIONS, OFFSPRING, STEP, PULL = 30, 12, 0.25, 0.3


class Case(NamedTuple):
    """One word, with all that does not depend on the weights worked out."""

    model: SenseModel
    senses: list[str | None]
    blocks: Blocks
    kinds: np.ndarray
    table: np.ndarray
    """How many paragraphs each of the first groups has of each sense."""

    def quick_ari(self, weights: Weights) -> float:
        """Before any paragraph moves."""
        merges = self.blocks.merged(weights, self.kinds, self.model.evidence.least_size)
        return _ari(self.table.copy(), merges.pairs[merges.links >= 0])

    def ari(self, weights: Weights) -> float:
        self.model.cluster(weights)
        found = dict(zip((use.source for use in self.model.uses), self.model.senses, strict=True))
        judged = [(sense, found[n]) for n, sense in enumerate(self.senses) if sense is not None]
        return agreement("", *zip(*judged, strict=True)).ari


Sets = dict[str, list[Case]]


def fit(data: Path) -> list[Fit]:
    problems = read_sets(data) | german_sets(data)
    return [fit_for(problems, name) for name in (None, "static", "english", "multilingual")]


def _english_sample(sets: dict[str, list[Problem]]) -> dict[str, list[Problem]]:
    coarse = [Problem(word, texts[:120], senses[:120]) for word, texts, senses in sets["CoarseWSD"]]
    fewer = {"AMBIENT": sets["AMBIENT"][::2], "Task 13": sets["Task 13"][::3]}
    return sets | fewer | {"CoarseWSD": coarse, ALONE: alone(coarse)}


def _multilingual_sample(sets: dict[str, list[Problem]]) -> dict[str, list[Problem]]:
    corpus = [sampled(problem, 50) for problem in sets["RUSSE corpus"]]
    wikipedia = [sampled(problem, 70) for problem in sets["RUSSE Wikipedia"]]
    kept = {name: own for name, own in sets.items() if name not in MADE_UP}
    return kept | {
        "RUSSE corpus": corpus,
        "RUSSE Wikipedia": wikipedia,
        "NorDiaChange": sets["NorDiaChange"][::2],
    }


SAMPLED = {"english": _english_sample, "multilingual": _multilingual_sample}
"""The transformers read only a part of the larger sets."""


def fit_for(
    problems: dict[str, list[Problem]], encoder: str | None, *, held_out: bool = True
) -> Fit:
    """None stands for a language without vectors."""
    is_english = encoder in ("static", "english")
    if encoder in SAMPLED:
        problems = SAMPLED[encoder](problems)
    else:
        problems = problems | made_up_sets(problems["CoarseWSD"])
    sets = {
        name: [case_of(problem, LANGUAGES.get(name, "en"), encoder) for problem in own]
        for name, own in problems.items()
        if (name in LANGUAGES) != is_english
    }
    pairs = {name: examples(cases) for name, cases in sets.items()}
    best, scores = train(sets, pairs, None), {}
    for name, cases in sets.items():
        is_left_out = held_out and name not in MADE_UP
        weights = train(sets, pairs, name) if is_left_out else best
        title = f"ARI, {name}" + ", fitted on the others" * is_left_out
        scores[title] = float(np.mean([case.ari(weights) for case in cases]))
    return Fit(best, ", ".join(sets), scores, encoder)


def case_of(problem: Problem, language: str, encoder: str | None) -> Case:
    target = Target(problem.word, get_language(language))
    found = contexts.find_contexts(target, contexts.sources(problem.texts, target), None, False)
    with warnings.catch_warnings(action="ignore"):
        model = SenseModel(target, found, get_encoder(encoder), None)
    evidence, known = model.evidence, sorted(set(filter(None, problem.senses)))
    table = np.zeros((evidence.groups.max() + 1, len(known)))
    for group, number in zip(evidence.groups, model.learned, strict=True):
        if (sense := problem.senses[model.uses[number].source]) is not None:
            table[group, known.index(sense)] += 1
    return Case(
        model, problem.senses, evidence.blocks(evidence.groups), evidence.group_kinds, table
    )


def examples(cases: list[Case], count: int = 3000) -> np.ndarray:
    """Pairs of groups, drawn by their pairs of paragraphs: features, and the share of one sense."""
    draw, rows = np.random.default_rng(0), []
    for case in cases:
        pairs = np.vstack(list(_pairs(case)))
        if total := pairs[:, -1].sum():
            rows.append(draw.choice(pairs[:, :-1], count // len(cases), p=pairs[:, -1] / total))
    return np.vstack(rows)


def train(sets: Sets, pairs: dict[str, np.ndarray], left_out: str | None) -> Weights:
    sets = {name: cases for name, cases in sets.items() if name != left_out}
    rows = np.vstack([pairs[name] for name in sets])
    is_used = np.append(True, rows[:, 1:-1].std(0) > 1e-6)
    features, shares = rows[:, :-1][:, is_used], rows[:, -1]
    regression = LogisticRegression(C=20, fit_intercept=False, solver="newton-cholesky")
    answers = np.repeat([1, 0], len(rows))
    start = regression.fit(np.r_[features, features], answers, np.r_[shares, 1 - shares]).coef_[0]
    # A step of length 1 in any of these directions moves the links by about 1.
    axes = np.linalg.cholesky(
        np.linalg.inv(features.T @ features / len(rows) + 1e-5 * np.eye(len(start)))
    )

    def weights(move: np.ndarray) -> Weights:
        values = np.zeros(len(is_used))
        values[is_used] = start + axes @ move
        return Weights(*values.round(2).tolist())

    def merit(move: np.ndarray) -> float:
        tried = weights(move)
        scores = [np.mean([case.quick_ari(tried) for case in cases]) for cases in sets.values()]
        mean = np.average(scores, weights=[IMPORTANCE.get(name, 1) for name in sets])
        return float(100 * mean - PULL * move @ move)

    draw, path = np.random.default_rng(0), [np.zeros(len(start))]
    for generation in range(GENERATIONS):
        steps = draw.normal(
            0, STEP * (1 - generation / GENERATIONS / 2), (OFFSPRING // 2, len(start))
        )
        moves = sorted(path[-1] + np.r_[steps, -steps], key=merit)
        path.append(np.mean(moves[-OFFSPRING // 3 :], 0))
    return weights(np.mean(path[-GENERATIONS // 3 :], 0))


def _pairs(case: Case) -> Iterator[np.ndarray]:
    """At ever coarser cuts by average link, a row for each two groups. It ends in their weight."""
    evidence = case.model.evidence
    merges, count = average_link(evidence.neighbours, evidence.groups), len(case.table)
    for size in np.geomspace(2, max(count, 2), 5).round().astype(int):
        joined = np.unique(merges.groups(size), return_inverse=True)[1]
        blocks, table = (
            evidence.blocks(joined[evidence.groups]),
            np.eye(joined.max() + 1)[joined].T @ case.table,
        )
        a, b = np.triu_indices(len(table), 1)
        sizes, judged = blocks.sizes[[a, b]], table.sum(1)[a] * table.sum(1)[b]
        columns = Weights(
            np.ones(len(a)),
            *(t[a, b] / np.sqrt(t[a, a] * t[b, b]) for t in (blocks.neighbours, blocks.terms)),
            *(t[a, b] / sizes.prod(0) for t in (blocks.word, blocks.readings)),
            *np.log(np.sort(sizes, 0)),
            *(np.full(len(a), value) for value in (blocks.density, blocks.usual)),
        )
        yield np.c_[*columns, (table[a] * table[b]).sum(1) / judged.clip(1), judged]


@kernel
def _ari(table: Float64Rows, merges: Int64Rows) -> float:
    """As `agreement` gives it, for a contingency table whose rows are first merged."""
    for step in range(len(merges)):
        for sense in range(table.shape[1]):
            table[merges[step, 0], sense] += table[merges[step, 1], sense]
            table[merges[step, 1], sense] = 0
    total, senses, groups = table.sum(), table.sum(0), table.sum(1)
    both = (table * table).sum() - total
    true, found = (senses * senses).sum() - total, (groups * groups).sum() - total
    chance = true * found / (total * (total - 1))
    return 1.0 if 2 * both == true + found else (both - chance) / ((true + found) / 2 - chance)
