"""Labelled words as the arrays that the sense network trains on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import polyseme as ps
from polyseme.arrays import Ragged, starts_of
from polyseme.spaces.senses import sense_vectors
from polyseme.tagging.english.evidence import LOCAL, OWN, find_contexts, gather_evidence
from polyseme.tagging.english.inventory import inventory
from polyseme.tagging.english.network import AXES, CHOICES, neighbour
from polyseme.tagging.english.pieces import split_tokens
from polyseme.tagging.english.reading import KnownSpan, Reading
from polyseme.tagging.english.syntax import SyntaxNetwork
from polyseme.tagging.english.targets import Targets
from polyseme.text.tokens import OPENS_SENTENCE
from training.corpora import Labelled
from training.encoder import piece_tables


class Examples(NamedTuple):
    # By token
    vectors: np.ndarray
    states: np.ndarray
    piece_counts: np.ndarray
    pieces: np.ndarray
    # By target
    bounds: np.ndarray
    """Its first and last token, its sentence's first, and the one after its sentence."""
    is_bare: np.ndarray
    """Only the query may decide it: its sentence is in its own gloss, and counts say nothing."""
    neighbours: np.ndarray
    """A token for each choice of an attention head, or -1 outside the sentence."""
    pos: np.ndarray
    contexts: np.ndarray
    sizes: np.ndarray
    # By candidate
    senses: np.ndarray
    truths: np.ndarray
    features: np.ndarray
    """As gathered in the whole document, and in the sentence alone."""

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        shifts = starts_of([len(part.vectors) for part in parts])
        shifted = [
            part._replace(
                bounds=part.bounds + shift,
                neighbours=np.where(part.neighbours < 0, -1, part.neighbours + shift),
            )
            for part, shift in zip(parts, shifts, strict=False)
        ]
        return cls(*map(np.concatenate, zip(*shifted, strict=True)))


def labelled_targets(
    document: Labelled, network: SyntaxNetwork
) -> tuple[Reading, Targets, np.ndarray]:
    """A document's labelled words, with the candidates that raw text gives, and which are right."""
    wordnet, known = ps.wordnet(), inventory()
    labels = [label for label in document.labels if label.senses]
    marks = []
    for start, end, senses in labels:
        word, written = known.sense_words[senses[0]], document.text[start:end]
        is_a_form = word in wordnet.word_numbers(written)
        form = wordnet.form_number(written) if is_a_form else known.word_forms[word]
        marks.append(KnownSpan(0, start, end, form, known.word_pos[word]))
    reading = Reading([document.text], network)
    targets = reading.marked_targets(marks)
    owners = targets.spans[Ragged(targets.bounds, targets.senses).owners()]
    pairs = zip(owners.tolist(), targets.senses.tolist(), strict=True)
    truths = np.array([sense in labels[owner].senses for owner, sense in pairs], np.float32)
    return reading, targets, truths


def unseen_priors(targets: Targets, truths: np.ndarray, seed: int) -> tuple[Targets, np.ndarray]:
    """Sense ranks and counts as if this document were not in SemCor, which WordNet's come from.

    Otherwise the network learns to trust them more than new text deserves.
    """
    known, random = inventory(), np.random.default_rng(seed)
    own = np.bincount(targets.senses, truths, len(known.sense_counts)).astype(np.int32)
    counts = np.maximum(known.sense_counts - own, 0)[targets.senses]
    owners = Ragged(targets.bounds, targets.senses).owners()
    words = known.sense_words[targets.senses]
    # A sense that owed its rank to this document falls back among those of an equal count.
    falls = np.where(own > 0, random.geometric(0.45, len(own)) - 1, 0)[targets.senses]
    order = np.lexsort((targets.ranks + 1.1 * falls, -counts, words, owners))
    by_word = np.lexsort((targets.ranks, words, owners))
    ranks = np.empty_like(targets.ranks)
    ranks[order] = targets.ranks[by_word]
    return targets._replace(ranks=ranks), counts


def examples_of(
    reading: Reading, targets: Targets, counts: np.ndarray, truths: np.ndarray
) -> Examples:
    tokens, words = reading.tokens, reading.words
    sentences = np.append(np.flatnonzero(tokens.shapes & OPENS_SENTENCE), len(tokens.shapes))
    glosses, features = sense_vectors(ps.wordnet()), []
    for view in (tokens, tokens._replace(text_starts=sentences.astype(np.int32))):
        contexts = find_contexts(view, words, targets)
        no_queries = np.zeros((len(contexts.targets), glosses.shape[1]), np.float32)
        features.append(
            gather_evidence(
                view, words, targets, counts, contexts, no_queries, glosses, inventory()
            )
        )
    chosen = contexts.targets
    places = Ragged(targets.bounds, np.arange(len(truths))).take(chosen)
    firsts, lasts = targets.firsts[chosen], targets.lasts[chosen]
    neighbours = np.stack([neighbour.py_func(firsts, lasts, c) for c in range(CHOICES)], 1)
    is_inside = (contexts.openings[:, None] <= neighbours) & (
        neighbours < contexts.closings[:, None]
    )
    pieces = Ragged(*split_tokens(tokens, *(table.arrays for table in piece_tables())))
    return Examples(
        words.vectors[:, :AXES].astype(np.float16),
        reading.syntax.states[: len(words.vectors)].astype(np.float16),
        pieces.lengths(),
        pieces.values,
        np.stack([firsts, lasts, contexts.openings, contexts.closings], 1),
        np.zeros(len(chosen), bool),
        np.where(is_inside, neighbours, -1),
        targets.pos[chosen],
        contexts.vectors[:, [OWN, LOCAL], :AXES].reshape(-1, 2 * AXES).astype(np.float16),
        places.lengths(),
        targets.senses[places.values],
        truths[places.values],
        np.stack(features, 1)[: len(places.values)].astype(np.float16),
    )


def from_semcor(document: Labelled, network: SyntaxNetwork, seed: int) -> Examples:
    reading, targets, truths = labelled_targets(document, network)
    return examples_of(reading, *unseen_priors(targets, truths, seed), truths)


def from_glosses(document: Labelled, network: SyntaxNetwork) -> Examples:
    reading, targets, truths = labelled_targets(document, network)
    examples = examples_of(reading, targets, inventory().sense_counts[targets.senses], truths)
    return examples._replace(is_bare=~examples.is_bare)


def from_plain_text(text: str, network: SyntaxNetwork, phrase_weights: np.ndarray) -> Examples:
    """Every ambiguous word, with `truths` left for a teacher to fill in."""
    reading = Reading([text], network)
    targets = reading.all_targets(phrase_weights)
    counts = inventory().sense_counts[targets.senses]
    return examples_of(reading, targets, counts, np.zeros(len(counts), np.float32))
