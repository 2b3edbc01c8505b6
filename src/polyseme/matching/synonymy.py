"""Meštrović's context: a word's attributes are itself, its synonyms and its private marks."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import count, pairwise
from typing import TYPE_CHECKING

import numpy as np

from polyseme.arrays import Ragged
from polyseme.errors import LimitError
from polyseme.lattice.labels import listing
from polyseme.lexicon import Lexicon
from polyseme.lexicon.layout import pos_number
from polyseme.matching.relations import DISJOINT, EQUIVALENT, Verdicts, relation_of
from polyseme.text.folding import fold

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_CROSSES = 50_000_000


class Synonymy:
    """Words are numbered by spelling, whatever their part of speech. Marks are numbered after them.

    Two words are synonyms if a synset has both, or if their synsets are similar adjectives. In a
    plain dictionary a sense joins only its headword to each of the others.
    """

    def __init__(self, lexicon: Lexicon, pos: str | None = None, transitive: bool = False) -> None:
        self.lexicon, self._transitive = lexicon, transitive
        tables = lexicon.tables
        senses = np.arange(len(tables.sense_words))
        if pos is not None:
            senses = senses[tables.word_pos[tables.sense_words] == pos_number(pos)]
        used, places = np.unique(tables.sense_words[senses], return_inverse=True)
        lemmas = [lemma.replace("_", " ") for lemma in tables.word_lemmas]
        numbers: dict[str, int] = defaultdict(count().__next__)
        spelled = np.array([numbers[lemmas[word]] for word in used.tolist()], np.int32)
        self._numbers, self.words = dict(numbers), list(numbers)
        words, synsets = spelled[places], tables.sense_synsets[senses]
        self._members = Ragged.grouped(synsets, words, len(lexicon))
        self._synsets = Ragged.grouped(words, synsets, len(self.words))

        is_alone = self._members.lengths() == 1
        is_described = np.diff(tables.definitions.arrays[0]) > 0
        self.marked = np.flatnonzero(is_alone & is_described)
        """The synset that each mark stands for: one with a description and no synonym."""
        owners = self._members.values[self._members.starts[self.marked]]
        marks = len(self.words) + np.arange(len(self.marked), dtype=np.int32)
        self._marks = Ragged.grouped(owners, marks, len(self.words))

    def number(self, word: str) -> int:
        """The word as it is spelled, or else the lemma that it is a form of, or -1."""
        lemmas = [lemma.replace("_", " ") for lemma in self.lexicon.lemmas(word)]
        lemmas.sort(key=lambda lemma: (lemma != word.lower(), fold(lemma) != fold(word)))
        return next((self._numbers[lemma] for lemma in lemmas if lemma in self._numbers), -1)

    def names(self, attributes: np.ndarray) -> list[str]:
        """Marks are named for their word, and counted: `big#1`, `big#2`."""
        names, size = [], len(self.words)
        for number in attributes.tolist():
            names.append(self.words[number] if number < size else self._mark_names[number - size])
        return names

    def rows(self, words: np.ndarray) -> Ragged:
        """The attributes of these words, ascending."""
        places = np.arange(len(words))
        if self._transitive:
            labels, components = self._components
            owners, others = self._followed(places, labels[words], components)
        else:
            owners, others = self._synonyms(words)
        holders, marks = self._followed(places, words, self._marks)
        pairs = np.sort(np.r_[owners, holders] << 32 | np.r_[others, marks])
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        return Ragged.grouped(pairs >> 32, pairs.astype(np.int32), len(words))

    def knows(self, word: str) -> bool:
        return self.number(word) >= 0

    def compare(
        self, words: Sequence[str], left: np.ndarray, right: np.ndarray, context: str | None
    ) -> Verdicts:
        sets = self._sets(words)
        relations, scores = [], []
        for one, two in zip(left.tolist(), right.tolist(), strict=True):
            a, b = sets[one], sets[two]
            shared = len(a & b)
            relations.append(
                relation_of(shared == len(a), shared == len(b), True) if shared else DISJOINT
            )
            scores.append(shared / len(a) if shared else 0.0)
        return Verdicts(np.array(relations, np.int8), np.array(scores), np.full((len(left), 2), -1))

    def sharing(self, lefts: Sequence[str], rights: Sequence[str]) -> "csr_array":
        width = len(self.words) + len(self.marked)
        ours, theirs = (Ragged.of(list(map(list, self._sets(side)))) for side in (lefts, rights))
        return ours.matrix(width, bool) @ theirs.matrix(width, bool).T

    def explain(self, a: str, b: str, relation: int, synsets: Sequence[int]) -> str:
        ours, theirs = self._sets([a, b])
        if relation == DISJOINT:
            return "They have no synonym in common."
        parts = {"Both have": ours & theirs}
        if relation != EQUIVALENT:
            parts |= {f"Only {a} has": ours - theirs, f"Only {b} has": theirs - ours}
        ending = "" if relation != EQUIVALENT else ", and nothing else"
        return " ".join(
            f"{start} {listing(self.names(np.array(sorted(part))))}{ending}."
            for start, part in parts.items()
            if part
        )

    def neighbours(self, word: str, relation: int) -> list[str]:
        near = self.rows(np.array([self.number(word)])).values
        further = np.unique(self.rows(near[near < len(self.words)]).values)
        return self.names(further[further < len(self.words)])

    def _sets(self, words: Sequence[str]) -> list[frozenset[int]]:
        numbers = np.array([self.number(word) for word in words], np.int64)
        starts, values = self.rows(numbers[numbers >= 0])
        known = (frozenset(values[start:end].tolist()) for start, end in pairwise(starts))
        return [next(known) if number >= 0 else frozenset() for number in numbers]

    def _synonyms(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of a place in `words` and a synonym, the word itself among them."""
        places, members = np.arange(len(words)), self._members
        owners, synsets = self._followed(places, words, self._synsets)
        if self.lexicon.format == "dictionary":
            heads = members.values[members.starts[synsets]]
            is_own = heads == words[owners]
            leaders, listed = self._followed(owners[is_own], synsets[is_own], members)
            return np.r_[places, owners, leaders], np.r_[words, heads, listed]
        more, similar = self._followed(owners, synsets, self._similar)
        return self._followed(np.r_[owners, more], np.r_[synsets, similar], members)

    def _followed(
        self, owners: np.ndarray, rows: np.ndarray, table: Ragged
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each owner with each value of its row."""
        if (table.starts[rows + 1] - table.starts[rows]).sum(dtype=np.int64) > MAX_CROSSES:
            fix = "Leave --transitive out" if self._transitive else "Name fewer with --words"
            raise LimitError(
                f"These words of {self.lexicon.name} have over {MAX_CROSSES:,} synonyms in all, "
                f"which is the most for a context. {fix}."
            )
        taken = table.take(rows)
        return owners[taken.owners()], taken.values

    @cached_property
    def _similar(self) -> Ragged:
        links = self.lexicon.graph("similar_tos")
        ends = links.owners(), links.values
        return Ragged.grouped(np.r_[ends], np.r_[ends[::-1]], len(self.lexicon))

    @cached_property
    def _components(self) -> tuple[np.ndarray, Ragged]:
        """Each word's group of words joined by chains of synonyms, and each group's words."""
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        words = np.arange(len(self.words))
        ends = self._synonyms(words)
        links = coo_array((np.ones(len(ends[0]), bool), ends), shape=(len(words), len(words)))
        groups, labels = connected_components(links, directed=False)
        return labels, Ragged.grouped(labels, words, groups)

    @cached_property
    def _mark_names(self) -> list[str]:
        owners = self._marks.owners()
        order = np.argsort(self._marks.values)
        places = np.arange(len(owners)) - self._marks.starts[owners] + 1
        pairs = zip(owners[order].tolist(), places[order].tolist(), strict=True)
        return [f"{self.words[word]}#{place}" for word, place in pairs]
