"""The evidence for a candidate sense that needs no training: its count, and its context's fit."""

from typing import NamedTuple

import numpy as np

from polyseme.kernels import inner, kernel
from polyseme.spaces.quantizing import SCALE
from polyseme.tagging.english.inventory import CAPITALISED, Inventory
from polyseme.tagging.english.layers import dense, padded
from polyseme.tagging.english.syntax import Words
from polyseme.tagging.english.targets import Targets
from polyseme.text.tokens import CASE, LOWER_CASE, OPENS_SENTENCE, TITLE_CASE, Tokens

FEATURES = 32
QUERY_GLOSS, QUERY_USAGE, QUERY_HABITS = range(3)
"""The features that hold the network's own scores."""

OWN, LOCAL, TOPIC, QUERY = range(4)
_PROBES = 12
"""A candidate's vectors are compared with those four, and with the nearest content words."""
_LOCAL_REACH = 14
_CONTENT_WEIGHT = 0.35
_STRETCH, _TOPIC_REACH = 16, 14
"""The topic is summed over stretches of 16 tokens, 14 of them to each side."""


class Contexts(NamedTuple):
    """One row for each target that has several candidates."""

    targets: np.ndarray
    openings: np.ndarray
    closings: np.ndarray
    """The first token of the target's sentence, and the one after its last."""
    vectors: np.ndarray
    """Unit vectors by `OWN`, `LOCAL` and `TOPIC`."""
    breadths: np.ndarray
    """How much text the topic rests on."""


@kernel
def find_contexts(tokens: Tokens, words: Words, targets: Targets) -> Contexts:
    shapes, vectors, weights = tokens.shapes, words.vectors, words.weights
    count, size = vectors.shape
    openings, closings = np.zeros(count, np.int32), np.full(count, count, np.int32)
    for token in range(1, count):
        openings[token] = token if shapes[token] & OPENS_SENTENCE else openings[token - 1]
        back = count - token
        closings[back - 1] = back if shapes[back] & OPENS_SENTENCE else closings[back]
    stretches, topics, breadths = _topics(tokens.text_starts, vectors, weights)

    ambiguous = np.flatnonzero(targets.bounds[1:] - targets.bounds[:-1] > 1)
    firsts, lasts = targets.firsts[ambiguous], targets.lasts[ambiguous]
    found = np.zeros((len(ambiguous), 3, size), np.float32)
    rows = found.reshape(-1, size)
    for number, first in enumerate(firsts):
        last, row = lasts[number], 3 * number
        start = max(openings[first], first - _LOCAL_REACH)
        for token in range(start, min(closings[last], last + 1 + _LOCAL_REACH)):
            distance = max(first - token, token - last)
            if distance <= 0:
                _add(rows, row + OWN, vectors, token, weights[token] + 0.01)
            elif weights[token] > 0.1 and words.rows[token] != words.rows[last]:
                _add(rows, row + LOCAL, vectors, token, weights[token] / (1 + 0.3 * distance))
        _add(rows, row + TOPIC, topics, stretches[first], 1.0)
        _normalize(rows, row + OWN)
        _normalize(rows, row + LOCAL)
    return Contexts(
        ambiguous, openings[firsts], closings[lasts], found, breadths[stretches[firsts]]
    )


@kernel
def _topics(
    text_starts: np.ndarray, vectors: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each token's stretch, and each stretch's topic and breadth."""
    room = len(vectors) // _STRETCH + len(text_starts)
    sums, topics = np.zeros((2, room, vectors.shape[1]), np.float32)
    stretches, breadths = np.empty(len(vectors), np.int32), np.zeros(room, np.float32)
    end = 0
    for text in range(len(text_starts) - 1):
        start = end
        for token in range(text_starts[text], text_starts[text + 1]):
            end = start + (token - text_starts[text]) // _STRETCH + 1
            stretches[token] = end - 1
            _add(sums, end - 1, vectors, token, weights[token])
        for stretch in range(start, end):
            for other in range(
                max(start, stretch - _TOPIC_REACH), min(end, stretch + _TOPIC_REACH + 1)
            ):
                share = 1 / (1 + 0.15 * abs(other - stretch))
                _add(topics, stretch, sums, other, share)
                breadths[stretch] += share
            _normalize(topics, stretch)
    return stretches, topics, breadths


@inner
def _add(sums: np.ndarray, row: int, vectors: np.ndarray, other: int, weight: float) -> None:
    share = np.float32(weight)
    for axis in range(sums.shape[1]):
        sums[row, axis] += share * vectors[other, axis]


@inner
def _normalize(vectors: np.ndarray, row: int) -> None:
    squares = np.float32(1e-12)
    for axis in range(vectors.shape[1]):
        squares += vectors[row, axis] * vectors[row, axis]
    share = np.float32(1) / np.sqrt(squares)
    for axis in range(vectors.shape[1]):
        vectors[row, axis] *= share


@kernel
def gather_evidence(
    tokens: Tokens,
    words: Words,
    targets: Targets,
    counts: np.ndarray,
    contexts: Contexts,
    queries: np.ndarray,
    glosses: np.ndarray,
    inventory: Inventory,
) -> np.ndarray:
    """`FEATURES` numbers for each candidate of each of the contexts' targets, in turn."""
    size, bounds, usages = glosses.shape[1], targets.bounds, inventory.usages
    sizes = bounds[contexts.targets + 1] - bounds[contexts.targets]
    features = np.zeros((padded(sizes.sum()), FEATURES), np.float32)
    probes = np.empty((_PROBES, size), np.float32)
    candidates = np.zeros((padded(2 * sizes.max() if len(sizes) else 0), size), np.float32)
    fits, flat = np.empty((len(candidates), _PROBES), np.float32), candidates.ravel()
    row = 0
    for number, target in enumerate(contexts.targets):
        first, last, start = targets.firsts[target], targets.lasts[target], bounds[target]
        for axis in range(size):
            for probe in range(QUERY):
                probes[probe, axis] = contexts.vectors[number, probe, axis]
            probes[QUERY, axis] = queries[number, axis]
        used = QUERY + 1
        for step in range(2, 2 * _LOCAL_REACH):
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

        shape = tokens.shapes[first]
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
            features[row, 16] = form == words.forms[last]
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
