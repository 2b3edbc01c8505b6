"""The methods `fast` and `accurate`: an encoder's query for each word, and a scoring head.

The head weighs how each candidate answers the query against the rest of its evidence: its count,
and how it fits the sentence and the wider topic.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from polyseme.dense import dense, layer, padded, softmax
from polyseme.encoders import get_encoder
from polyseme.encoders.contexts import LOCAL_REACH, Contexts, contexts_of
from polyseme.encoders.static import StaticEncoder
from polyseme.encoders.word_vectors import TokenVectors, token_vectors
from polyseme.kernels import kernel
from polyseme.kernels.signatures import (
    Float32Rows,
    Float32s,
    Int8Rows,
    Int32s,
    Int64s,
    UInt8s,
    UInt16s,
)
from polyseme.lexicon import wordnet
from polyseme.tagging.candidates import Candidates
from polyseme.tagging.english.finder import EnglishCandidates
from polyseme.tagging.english.inventory import CAPITALISED, Inventory, inventory
from polyseme.tagging.english.targets import Targets
from polyseme.text.characters import CASE, LOWER_CASE, OPENS_SENTENCE, TITLE_CASE
from polyseme.text.doc import Doc, Spans
from polyseme.text.languages.en.syntax import entries_of
from polyseme.vectors import SCALE
from polyseme.weights import FAST_WEIGHTS, TRANSFORMER_WEIGHTS, read_arrays

FEATURES = 32
QUERY_GLOSS, QUERY_USAGE, QUERY_EMBEDDING = range(3)
"""The features that hold the encoder's own scores."""
STORED = ("habits", "habit_rows", "kind_habits", "scorer", "scorer_bias", "verdict")
"""What the weights' files call the fields of a `Head`."""

QUERY, _PROBES = 3, 12
"""A candidate is compared with a context's three sums, the query and the nearest content words."""
_CONTENT_WEIGHT = 0.35
_HEADS = {"static": FAST_WEIGHTS, "english": TRANSFORMER_WEIGHTS}
_VOTES = {"fast": {"static": 1.0}, "accurate": {"english": 0.8, "static": 0.2}}
"""The static encoder makes other mistakes, and costs little beside the transformer."""


class Head(NamedTuple):
    embeddings: Float32Rows
    embedding_rows: UInt16s
    """What training learned of each synset's contexts. Row 0 stands for those that it never saw."""
    kind_embeddings: Float32Rows
    hidden: Float32Rows
    hidden_bias: Float32s
    output: Float32s
    """Weights of the features, then of the hidden units."""


class Trained:
    def __init__(self, method: str) -> None:
        self._votes = [(*_encoder(name), vote) for name, vote in _VOTES[method].items()]

    def __call__(self, found: Candidates) -> np.ndarray:
        assert isinstance(found, EnglishCandidates)
        targets, known = found.targets, inventory()
        ambiguous, spans = ambiguous_spans(found.doc, targets)
        counts, product = known.sense_counts[targets.senses], 1.0
        for encoder, head, vote in self._votes:
            queries = encoder.queries(spans)
            features = evidence(spans, targets, ambiguous, counts, queries)
            probabilities = _score(features, queries, targets, ambiguous, known, head)
            if vote == 1:
                return probabilities
            product = product * probabilities**vote
        return found.normalized(np.add(product, 1e-12))


def ambiguous_spans(doc: Doc, targets: Targets) -> tuple[np.ndarray, Spans]:
    """The targets that have several candidates."""
    kept = np.flatnonzero(targets.bounds[1:] - targets.bounds[:-1] > 1)
    return kept, Spans(doc, targets.firsts[kept], targets.lasts[kept], targets.pos[kept])


def evidence(
    spans: Spans, targets: Targets, ambiguous: np.ndarray, counts: np.ndarray, queries: np.ndarray
) -> np.ndarray:
    """`FEATURES` numbers for each candidate of each of the ambiguous targets, in turn."""
    doc, glosses = spans.doc, get_encoder().senses(wordnet())
    tokens = doc.shapes, doc.derived(token_vectors), doc.derived(entries_of).forms
    contexts = spans.derived(contexts_of)
    return _gather(*tokens, targets, ambiguous, counts, contexts, queries, glosses, inventory())


@cache
def _encoder(name: str) -> tuple[StaticEncoder, Head]:
    encoder = get_encoder(name)
    assert isinstance(encoder, StaticEncoder)
    return encoder, Head(*read_arrays(_HEADS[name], STORED))


@kernel
def _gather(
    shapes: UInt8s,
    words: TokenVectors,
    forms: Int32s,
    targets: Targets,
    ambiguous: Int64s,
    counts: Int32s,
    contexts: Contexts,
    queries: Float32Rows,
    glosses: Int8Rows,
    inventory: Inventory,
) -> np.ndarray:
    size, bounds, usages = glosses.shape[1], targets.bounds, inventory.usages
    sizes = bounds[ambiguous + 1] - bounds[ambiguous]
    features = np.zeros((padded(sizes.sum()), FEATURES), np.float32)
    probes = np.empty((_PROBES, size), np.float32)
    candidates = np.zeros((padded(2 * sizes.max() if len(sizes) else 0), size), np.float32)
    fits, flat = np.empty((len(candidates), _PROBES), np.float32), candidates.ravel()
    row = 0
    for number, target in enumerate(ambiguous):
        first, last, start = targets.firsts[target], targets.lasts[target], bounds[target]
        for axis in range(size):
            for probe in range(QUERY):
                probes[probe, axis] = contexts.vectors[number, probe, axis]
            probes[QUERY, axis] = queries[number, axis]
        used = QUERY + 1
        for step in range(2, 2 * LOCAL_REACH):
            token = last + step // 2 if step % 2 else first - step // 2
            is_inside = contexts.openings[number] <= token < contexts.closings[number]
            if used == _PROBES or not is_inside:
                continue
            if words.weights[token] > _CONTENT_WEIGHT and words.rows[token] != words.rows[last]:
                share = np.float32(1 / (1 + 0.03 * step))
                for axis in range(size):
                    probes[used, axis] = share * words.vectors[token, axis]
                used += 1
        total = 0
        for place in range(sizes[number]):
            synset = inventory.sense_synsets[targets.senses[start + place]]
            total += counts[start + place]
            for axis in range(size):
                candidates[2 * place, axis] = glosses[synset, axis] * np.float32(1 / SCALE)
                candidates[2 * place + 1, axis] = usages[synset, axis] * np.float32(1 / SCALE)
        compared = fits[: padded(2 * sizes[number])]
        compared.fill(0)
        dense(flat, size, probes[: padded(used)], compared)

        shape = shapes[first]
        is_lower = shape & CASE == LOWER_CASE
        is_title = shape & (CASE | OPENS_SENTENCE) == TITLE_CASE
        log_total, log_size = np.log1p(np.float32(total)), np.log(np.float32(sizes[number]))
        for place in range(sizes[number]):
            sense, count = targets.senses[start + place], counts[start + place]
            is_name = inventory.sense_flags[sense] & CAPITALISED > 0
            form = inventory.word_forms[inventory.sense_words[sense]]
            for side in range(2):
                fit, best = 2 * place + side, np.float32(0)
                for probe in range(QUERY + 1, used):
                    best = max(best, fits[fit, probe])
                features[row, QUERY_GLOSS + side] = fits[fit, QUERY]
                features[row, 3 + side] = 4 * best
                for probe in range(QUERY):
                    features[row, 5 + 2 * probe + side] = 4 * fits[fit, probe]
            log_count = np.log1p(np.float32(count)) if count else np.float32(0)
            features[row, 11] = log_count / 2
            features[row, 12] = (log_count - log_total) / 2
            features[row, 13] = (count + 0.2) / (total + 0.2 * sizes[number])
            features[row, 14] = count == 0
            features[row, 15] = 1 / (1 + targets.ranks[start + place])
            features[row, 16] = form == forms[last]
            features[row, 17] = is_name and is_lower
            features[row, 18] = is_name and is_title
            features[row, 19] = is_title
            features[row, 20] = log_size / 2
            features[row, 21] = contexts.breadths[number] / 8
            features[row, 22] = total == 0
            features[row, 23] = is_name
            features[row, 24 + targets.pos[target]] = 1
            row += 1
    return features


@kernel
def _score(
    features: Float32Rows,
    queries: Float32Rows,
    targets: Targets,
    ambiguous: Int64s,
    inventory: Inventory,
    head: Head,
) -> np.ndarray:
    """The probability of each candidate, given its target's span and part of speech."""
    embeddings, embedding_rows, kind_embeddings, hidden, hidden_bias, output = head
    row = 0
    for number, target in enumerate(ambiguous):
        query = queries[number, queries.shape[1] - embeddings.shape[1] :]
        for place in range(targets.bounds[target], targets.bounds[target + 1]):
            sense, total = targets.senses[place], np.float32(0)
            own = embedding_rows[inventory.sense_synsets[sense]]
            kind = inventory.sense_kinds[sense]
            for axis in range(len(query)):
                total += query[axis] * (embeddings[own, axis] + kind_embeddings[kind, axis])
            features[row, QUERY_EMBEDDING] = total
            row += 1
    units = layer(features.ravel(), FEATURES, hidden, hidden_bias, len(features))
    probabilities = np.ones(len(targets.senses), np.float32)
    row = 0
    for target in ambiguous:
        for place in range(targets.bounds[target], targets.bounds[target + 1]):
            total = np.float32(0)
            for feature in range(FEATURES):
                total += output[feature] * features[row, feature]
            for unit in range(units.shape[1]):
                total += output[FEATURES + unit] * max(units[row, unit], np.float32(0))
            probabilities[place] = total
            row += 1
        softmax(probabilities, targets.bounds[target], targets.bounds[target + 1])
    return probabilities
