"""What a finder hands to a method: the words of a batch of texts, with the senses each may have."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from polyseme.arrays import Ragged
from polyseme.lexicon import Lexicon


class Mark(NamedTuple):
    """A span that the caller wants a sense for, with what the caller knows of it."""

    text: int
    start: int
    end: int
    lemma: str | None = None
    word_class: int | None = None
    """A place in `WORD_CLASSES`."""


class Layout(NamedTuple):
    """Every token of a batch, function words and punctuation included."""

    text_starts: np.ndarray
    """The first token of each text, and the number of tokens."""
    starts: np.ndarray
    ends: np.ndarray
    """In code points from the start of the token's own text."""
    opens_sentence: np.ndarray
    classes: np.ndarray
    """Places in `WORD_CLASSES`."""

    def words(self, texts: Sequence[str]) -> list[str]:
        """Each token as it is written."""
        starts, ends, bounds = self.starts.tolist(), self.ends.tolist(), self.text_starts.tolist()
        return [
            text[starts[token] : ends[token]]
            for number, text in enumerate(texts)
            for token in range(bounds[number], bounds[number + 1])
        ]

    def owners(self) -> np.ndarray:
        """The text of each token."""
        return Ragged(self.text_starts, self.starts).owners()

    def covered(self, marks: Sequence[tuple[Any, ...]]) -> tuple[np.ndarray, np.ndarray]:
        """Each mark's first and last token. The last is the lower if the mark has none."""
        texts, starts, ends = np.array([mark[:3] for mark in marks], np.int64).reshape(-1, 3).T
        owners = self.owners().astype(np.int64) << 32
        firsts = np.searchsorted(owners + self.ends, (texts << 32) + starts, "right")
        return firsts, np.searchsorted(owners + self.starts, (texts << 32) + ends) - 1


@dataclass(frozen=True)
class Batch:
    """Texts that a finder has read."""

    texts: Sequence[str]
    layout: Layout


@dataclass(frozen=True)
class Candidates(Batch):
    """Word `i` spans tokens `firsts[i]` to `lasts[i]`, and may be `senses[bounds[i]:bounds[i+1]]`.

    Words are in the order of the texts, and each word's senses in the lexicon's order.
    """

    firsts: np.ndarray
    lasts: np.ndarray
    certainties: np.ndarray
    """The probability that a word's span and part of speech are right."""
    bounds: np.ndarray
    senses: np.ndarray
    marks: np.ndarray | None
    """Each word's place among the marks that were given."""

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

    def read(self, texts: Sequence[str]) -> Batch:
        """What the other methods take."""

    def find(self, batch: Batch) -> Candidates:
        """Every content word and phrase that the lexicon has."""

    def find_marked(self, batch: Batch, marks: Sequence[Mark]) -> Candidates:
        """The marks that the lexicon has, less function words."""

    def find_all_readings(self, batch: Batch, mark: Mark) -> Candidates:
        """One span, as one word for each part of speech that the lexicon has it in."""

    def looks_foreign(self, batch: Batch) -> bool:
        """Whether the texts are plainly not in the lexicon's language."""


Method = Callable[[Candidates], np.ndarray]
"""Gives each candidate a float32 probability. Those of one word add up to 1. Threads share it."""
