"""The weights of `proofread`, by maximum likelihood on errors that are put into clean text.

The profiles' weights are fitted first, since they serve alone in a language that the encoder does
not read. DATA has little running English, so this also needs two of NLTK's public-domain corpora.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn.metrics import average_precision_score

import polyseme as ps
from benchmarks import corpora
from benchmarks.guard.jobs import _english_texts
from benchmarks.misspelling import Errors
from polyseme.usage.passages import batches_of
from polyseme.usage.proofreading import HOPELESS, Proofreader, ProofreadingWeights
from training.fitting import Fit, trying

DATA = (
    "Errors put into the even-numbered sentences of CoarseWSD's train part, and into the "
    "development part of NLTK's gutenberg and state_union"
)
RIDGE = 1.0


class Sample(NamedTuple):
    """A column for each rival."""

    channel: np.ndarray
    features: np.ndarray
    encoder_features: np.ndarray
    tokens: np.ndarray
    is_right: np.ndarray


def fit(data: Path) -> Fit:
    books, held_out, _ = corpora.english_split(("gutenberg", "state_union"))
    samples = [*_samples(*_english_texts(data), range(1, 3)), *_samples(books, held_out, range(6))]
    starts = np.cumsum([0, *(each.tokens.max() + 1 for each in samples)])
    samples = [s._replace(tokens=s.tokens + n) for s, n in zip(samples, starts, strict=False)]
    channel, features, more, tokens, is_right = map(np.hstack, zip(*samples, strict=True))
    first = _likeliest(channel, features, tokens, is_right)
    alone = channel + first @ features
    more *= alone > HOPELESS
    second = _likeliest(alone, more, tokens, is_right)
    is_wrong = np.bincount(tokens, is_right) > 0
    scores = {
        f"Average precision, {name}": average_precision_score(
            is_wrong, np.bincount(tokens, np.exp(odds))
        )
        for name, odds in (("profiles alone", alone), ("with the encoder", alone + second @ more))
    }
    return Fit(ProofreadingWeights(*first.tolist(), *second.tolist()), DATA, scores, "static")


def _samples(counted: list[str], clean: list[str], seeds: range) -> Iterator[Sample]:
    """One for each batch. Errors whose right word is not among the rivals count as no errors."""
    profiles, errors = ps.profile(corpora.documents(counted)), Errors(counted)
    with trying(
        ProofreadingWeights(*[0] * len(ProofreadingWeights._fields)), "proofread", "static"
    ):
        reader = Proofreader(profiles)
    numbers = {form: number for number, form in enumerate(reader.confusion_sets.forms)}
    for seed in seeds:
        text, answers = errors.put_into("\n\n".join(clean), seed)
        for batch in batches_of([ps.Document("", text)]):
            contexts = batch.read(profiles)
            rivals = reader.confusion_sets.rivals(contexts.doc)
            starts, _ = batch.offsets(contexts.doc, rivals.tokens)
            meant = np.array([numbers.get(answers.get(start), -1) for start in starts])
            yield Sample(
                *reader.features(contexts, batch, rivals),
                reader.encoder_features(contexts.doc, rivals.places, rivals.forms),
                rivals.owners,
                rivals.forms == meant[rivals.owners],
            )


def _likeliest(
    offsets: np.ndarray, features: np.ndarray, tokens: np.ndarray, is_right: np.ndarray
) -> np.ndarray:
    """Of a softmax over each token's rivals and the written word, whose log odds are 0."""
    # On decorrelated features, the optimiser needs far fewer steps.
    whitening = np.linalg.inv(np.linalg.cholesky(features @ features.T / len(tokens)))

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        weights = point @ whitening
        odds = offsets + weights @ features
        chances = np.exp(odds)
        totals = 1 + np.bincount(tokens, chances)
        value = np.log(totals).sum() - odds[is_right].sum() + RIDGE * weights @ weights / 2
        slope = features @ (chances / totals[tokens] - is_right) + RIDGE * weights
        return value, whitening @ slope

    found = minimize(loss, np.zeros(len(features)), jac=True, method="L-BFGS-B")
    return (found.x @ whitening).round(2)
