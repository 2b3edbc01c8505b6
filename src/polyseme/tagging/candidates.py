"""What a finder hands to a method: the words of a `Doc`, with the senses each may have."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from polyseme.lexicon import Lexicon
from polyseme.text.doc import Doc


class Mark(NamedTuple):
    """A span that the caller wants a sense for, with what the caller knows of it."""

    text: int
    start: int
    end: int
    lemma: str | None = None
    pos: int | None = None
    """A place in `POS_TAGS`."""
    is_target: bool = True
    """It must be answered. A mere token, like a word of raw text, may be left with no sense."""
    entity: str | None = None
    """The label of the named entity that it is."""


@dataclass(frozen=True)
class Candidates:
    """Word `i` spans tokens `firsts[i]` to `lasts[i]`, and may be `senses[bounds[i]:bounds[i+1]]`.

    Words are in the order of the texts, and each word's senses in the lexicon's order.
    """

    doc: Doc
    firsts: np.ndarray
    lasts: np.ndarray
    certainties: np.ndarray
    """The probability that a word's span and part of speech are right."""
    bounds: np.ndarray
    senses: np.ndarray
    marks: np.ndarray | None
    """Each word's place among the marks that were given."""
    particles: np.ndarray | None = field(default=None, kw_only=True)
    """The token that completes each word from a distance, as in "laid them off", or -1."""

    def owners(self) -> np.ndarray:
        """The word of each candidate."""
        return np.repeat(np.arange(len(self.firsts)), np.diff(self.bounds))

    def ranks(self) -> np.ndarray:
        """Each candidate's place among its word's, from 0."""
        return np.arange(len(self.senses)) - self.bounds[self.owners()]

    def normalized(self, weights: np.ndarray) -> np.ndarray:
        """Probabilities in proportion to the candidates' positive weights."""
        owners = self.owners()
        return (weights / np.bincount(owners, weights)[owners]).astype(np.float32)

    def softmax(self, scores: np.ndarray) -> np.ndarray:
        """Probabilities whose logarithms differ as the candidates' scores do."""
        tops = np.maximum.reduceat(scores, self.bounds[:-1])
        return self.normalized(np.exp(scores - tops[self.owners()]))


class Finder(Protocol):
    lexicon: Lexicon

    def find(self, doc: Doc) -> Candidates:
        """Every content word and phrase that the lexicon has."""

    def find_marked(self, doc: Doc, marks: Sequence[Mark]) -> Candidates:
        """The marks that the lexicon has, less function words."""

    def find_every_pos(self, doc: Doc, mark: Mark) -> Candidates:
        """One span, as one word for each part of speech that the lexicon has it in."""


Method = Callable[[Candidates], np.ndarray]
"""Gives each candidate a float32 probability. Threads share it.

What those of one word leave of 1 is the probability that none of its senses fits.
"""


class FirstSense:
    """The baseline method. Confidence is the first sense's share of the word's smoothed counts."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._counts = lexicon.tables.sense_counts

    def __call__(self, found: Candidates) -> np.ndarray:
        counts, starts = self._counts[found.senses], found.bounds[:-1]
        counts[starts] = np.maximum.reduceat(counts, starts)  # Counts need not follow the order.
        return found.normalized(counts + 2 / (1 + found.ranks()))
