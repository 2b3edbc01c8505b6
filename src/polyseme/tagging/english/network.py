"""The `fast` method's network.

A few attention heads pick the neighbours that matter to a word, such as a verb's object. With the
word and its syntactic state they go through one hidden layer, which asks for a meaning: a query.
A small scorer then weighs how each candidate answers that query against the rest of its evidence.
"""

from typing import NamedTuple

import numpy as np

from polyseme.kernels import inner, kernel
from polyseme.tagging.english.evidence import FEATURES, LOCAL, OWN, QUERY_HABITS, Contexts
from polyseme.tagging.english.inventory import Inventory
from polyseme.tagging.english.layers import layer, padded, rectify, softmax
from polyseme.tagging.english.targets import Targets

HEADS = 3
REACH = 6
"""A head looks at this many tokens to each side, or at nothing."""
CHOICES = 2 * REACH + 1
AXES = 96
"""The network reads only the leading axes of a word's vector."""


class QueryNetwork(NamedTuple):
    attention: np.ndarray
    attention_bias: np.ndarray
    """From a token's state: its appeal to each head of each part of speech, then its own heads'
    liking for each of their `CHOICES`."""
    hidden: np.ndarray
    hidden_bias: np.ndarray
    query: np.ndarray
    query_bias: np.ndarray


class Judge(NamedTuple):
    habits: np.ndarray
    habit_rows: np.ndarray
    """What training learned of each synset's contexts. Row 0 stands for those that it never saw."""
    kind_habits: np.ndarray
    scorer: np.ndarray
    scorer_bias: np.ndarray
    verdict: np.ndarray
    """Weights of the features, then of the scorer's units."""


@kernel
def ask(
    vectors: np.ndarray,
    states: np.ndarray,
    targets: Targets,
    contexts: Contexts,
    network: QueryNetwork,
) -> np.ndarray:
    """The query of each of the contexts' targets."""
    size, width = states.shape[1], network.hidden.shape[1]
    appeal = layer(states.ravel(), size, network.attention, network.attention_bias, len(states))
    rows = padded(len(contexts.targets))
    inputs, shares = np.zeros(rows * width, np.float32), np.empty(CHOICES, np.float32)
    for number, target in enumerate(contexts.targets):
        first, last, row = targets.firsts[target], targets.lasts[target], inputs[number * width :]
        for axis in range(AXES):
            row[axis] = contexts.vectors[number, OWN, axis]
            row[AXES + axis] = contexts.vectors[number, LOCAL, axis]
        for axis in range(size):
            row[2 * AXES + axis] = states[first, axis]
        for head in range(HEADS):
            for choice in range(CHOICES):
                token = neighbour(first, last, choice)
                shares[choice] = appeal[first, 4 * HEADS + head * CHOICES + choice]
                if not contexts.openings[number] <= token < contexts.closings[number]:
                    shares[choice] = -1e9
                elif choice != REACH:
                    shares[choice] += appeal[token, targets.pos[target] * HEADS + head]
            softmax(shares, 0, CHOICES)
            pooled = row[(2 + head) * AXES + size :]
            for choice in range(CHOICES):
                token, share = neighbour(first, last, choice), shares[choice]
                if choice != REACH and share > 0.004:
                    for axis in range(AXES):
                        pooled[axis] += share * vectors[token, axis]
    hidden = layer(inputs, width, network.hidden, network.hidden_bias, rows).ravel()
    rectify(hidden)
    return layer(hidden, len(network.hidden), network.query, network.query_bias, rows)


@inner
def neighbour(first: int, last: int, choice: int) -> int:
    return (first if choice < REACH else last) + choice - REACH


@kernel
def weigh(
    features: np.ndarray,
    queries: np.ndarray,
    targets: Targets,
    contexts: Contexts,
    inventory: Inventory,
    judge: Judge,
) -> np.ndarray:
    """The probability of each candidate, given its target's span and part of speech."""
    habits, kind_habits, verdict = judge.habits, judge.kind_habits, judge.verdict
    row = 0
    for number, target in enumerate(contexts.targets):
        query = queries[number, queries.shape[1] - habits.shape[1] :]
        for place in range(targets.bounds[target], targets.bounds[target + 1]):
            sense, total = targets.senses[place], np.float32(0)
            own = judge.habit_rows[inventory.sense_synsets[sense]]
            kind = inventory.sense_kinds[sense]
            for axis in range(len(query)):
                total += query[axis] * (habits[own, axis] + kind_habits[kind, axis])
            features[row, QUERY_HABITS] = total
            row += 1
    units = layer(features.ravel(), FEATURES, judge.scorer, judge.scorer_bias, len(features))
    probabilities = np.ones(len(targets.senses), np.float32)
    row = 0
    for target in contexts.targets:
        for place in range(targets.bounds[target], targets.bounds[target + 1]):
            total = np.float32(0)
            for feature in range(FEATURES):
                total += verdict[feature] * features[row, feature]
            for unit in range(units.shape[1]):
                total += verdict[FEATURES + unit] * max(units[row, unit], np.float32(0))
            probabilities[place] = total
            row += 1
        softmax(probabilities, targets.bounds[target], targets.bounds[target + 1])
    return probabilities
