"""The three counts over parts of a corpus. They are pure, and all they take or give pickles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.arrays import starts_of
from polyseme.kernels import kernel
from polyseme.spaces.profiles.association import Rows, summed
from polyseme.spaces.profiles.counts import NONE, Counts
from polyseme.text.languages import get_language


class Part(NamedTuple):
    """Whole paragraphs as numbers. No window reaches from one paragraph into the next."""

    spellings: np.ndarray
    """Its distinct spellings, as places among those of the corpus."""
    tokens: np.ndarray
    """Places in `spellings`, which mostly fit in two bytes."""
    text_starts: np.ndarray


class Numbering(NamedTuple):
    """What each spelling of the corpus is counted as, or `NONE`."""

    words: np.ndarray
    forms: np.ndarray


def count_spellings(
    language: str, texts: Sequence[str]
) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
    """The vocabulary pass: the spellings, their counts, and a `Part`'s tokens and text starts."""
    doc = get_language(language).read(texts)
    tokens, spellings = doc.spellings
    narrow = tokens.astype(np.min_scalar_type(len(spellings)))
    return spellings, np.bincount(tokens), narrow, doc.text_starts


def count_pairs(
    numbering: Numbering, window: int, parts: list[Part]
) -> tuple[Counts, Counts, Counts]:
    """The base pass: each word with those after it in a window, and forms one and two places apart.

    The base matrix is the first table, with each word credited to its categories.
    """
    words, starts = _content(parts, numbering)
    forms, form_starts = _numbered(parts, numbering.forms)
    return (
        Counts.of_neighbours(words, words, starts, 1, window),
        Counts.of_neighbours(forms, forms, form_starts, 1, 1),
        Counts.of_neighbours(forms, forms, form_starts, 2, 2),
    )


def count_concepts(
    numbering: Numbering, window: int, priors: Rows, evidence: np.ndarray, parts: list[Part]
) -> tuple[Counts, Counts]:
    """The bootstrap pass: words with the categories chosen around them, and chosen for them."""
    words, starts = _content(parts, numbering)
    chosen = _choose(words, starts, window, priors, evidence)
    own = (words.astype(np.uint32) << 16 | chosen)[chosen != NONE]
    return Counts.of_neighbours(words, chosen, starts, -window, window), Counts.of(own)


def _numbered(parts: list[Part], numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The number of each token's spelling, and where each text starts."""
    tokens = np.concatenate([numbers[part.spellings].take(part.tokens) for part in parts])
    return tokens, starts_of(np.concatenate([np.diff(part.text_starts) for part in parts]))


def _content(parts: list[Part], numbering: Numbering) -> tuple[np.ndarray, np.ndarray]:
    """The same for words, without the tokens that are none."""
    words, starts = _numbered(parts, numbering.words)
    kept = np.flatnonzero(words != NONE)
    return words[kept], kept.searchsorted(starts).astype(np.int32)


@kernel
def _choose(
    words: np.ndarray, text_starts: np.ndarray, window: int, priors: Rows, evidence: np.ndarray
) -> np.ndarray:
    starts, categories, head_starts = priors
    chosen = np.empty(len(words), np.uint16)
    for text in range(len(text_starts) - 1):
        first, last = text_starts[text], text_starts[text + 1]
        for token in range(first, last):
            start, end = starts[words[token]], starts[words[token] + 1]
            best, highest = NONE, -np.inf
            for place in range(start, end):
                category, score = categories[place], head_starts[place]
                if end - start > 1:
                    score += summed(evidence, words, max(first, token - window), token, category)
                    after = min(last, token + window + 1)
                    score += summed(evidence, words, token + 1, after, category)
                if score > highest:
                    best, highest = category, score
            chosen[token] = best
    return chosen
