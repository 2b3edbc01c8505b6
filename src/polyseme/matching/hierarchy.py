"""Matching in a lexicon with a hierarchy, and the reason for each match."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from polyseme.arrays import Ragged, starts_of
from polyseme.errors import listing
from polyseme.lexicon import Lexicon
from polyseme.matching.comparing import Order, compare_senses
from polyseme.matching.odds import SenseOdds
from polyseme.matching.relations import (
    BROADER,
    DISJOINT,
    EQUIVALENT,
    OVERLAPPING,
    Verdicts,
)
from polyseme.measures.taxonomy import taxonomy_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# The adjectives with more satellites are lists: cardinal, ordinal, chromatic.
_LARGEST_CLUSTER = 60


class Hierarchy:
    """A sense's attributes are itself and everything below it."""

    def __init__(self, lexicon: Lexicon, pos: str | None, all_senses: bool) -> None:
        self.lexicon, self._all_senses = lexicon, all_senses
        self._taxonomy, self._order = taxonomy_of(lexicon), _order_of(lexicon)
        self._forks = Ragged(self._order.fork_starts, self._order.forks)
        self._odds = SenseOdds(lexicon, pos, restating=not all_senses)

    def knows(self, word: str) -> bool:
        return bool(self._odds.counts(word))

    def compare(
        self, words: Sequence[str], left: np.ndarray, right: np.ndarray, context: str | None
    ) -> Verdicts:
        likeliest, strict, scores, chosen = compare_senses(
            self._order, self._odds.vectors, self._odds.senses(words, context), left, right
        )
        if self._all_senses:
            return Verdicts(strict, scores, np.full_like(chosen, -1))
        return Verdicts(likeliest, scores, chosen)

    def sharing(self, lefts: Sequence[str], rights: Sequence[str]) -> "csr_array":
        return self._near(lefts, DISJOINT) @ self._synsets(rights).T

    def neighbours(self, word: str, relation: int) -> list[str]:
        tables, is_near = self.lexicon.tables, self._near([word], relation).toarray()[0]
        is_near[list(self._odds.restated)] |= is_near[list(self._odds.restated.values())]
        # A lemma is also read as a form of other words: "glasses" has the senses of "glass".
        forms = np.unique(tables.form_synsets.owners()[is_near[tables.form_synsets.values]])
        words = np.unique(tables.form_words.take(forms).values).tolist()
        return list(dict.fromkeys(tables.word_lemmas[n].replace("_", " ") for n in words))

    def explain(self, a: str, b: str, relation: int, synsets: Sequence[int]) -> str:
        if self._all_senses:
            return self._explain_words(a, b, relation)
        one, two = synsets
        names = self.lexicon.tables.names
        if one == two:
            definition = self.lexicon.tables.definitions[one]
            return f"Both mean {names[one]}" + (f": {definition}." if definition else ".")
        if relation == OVERLAPPING and self._order.heads[one] >= 0:
            head = names[self._order.heads[one]]
            return f"{names[one]} and {names[two]} are nearly the same shade of {head}."
        if relation == OVERLAPPING:
            shared = np.intersect1d(self._forks.row(one), self._forks.row(two))
            highest = shared[np.argmin(self._taxonomy.depths[shared])]
            return f"{names[highest]} is a kind of both {names[one]} and {names[two]}."
        if relation == DISJOINT:
            lowest = self._taxonomy.meeting_point(one, two)
            kin = ""
            if lowest is not None and lowest < len(self.lexicon):
                kin = f", though each is a kind of {names[lowest]}"
            return f"No synset is under both {names[one]} and {names[two]}{kin}."
        lower, upper = (two, one) if relation == BROADER else (one, two)
        if self._order.heads[lower] == upper:
            return f"{names[lower]} is a shade of {names[upper]}."
        between = [names[synset] for synset in self._taxonomy.climb(lower, upper)[1:-1]]
        route = f", through {', '.join(between)}" if between else ""
        loop = ", and the other way round" if relation == EQUIVALENT else ""
        return f"{names[lower]} is a kind of {names[upper]}{route}{loop}."

    def _explain_words(self, a: str, b: str, relation: int) -> str:
        if relation == DISJOINT:
            return f"No sense of {a} has anything in common with a sense of {b}."
        parts = ["They have something in common."] if relation == OVERLAPPING else []
        for word, other in ((a, b), (b, a)):
            theirs = self._odds.counts(other).keys()
            outside = [
                self.lexicon.tables.names[synset]
                for synset in self._odds.counts(word)
                if theirs.isdisjoint([*self._taxonomy.steps_up(synset), self._order.heads[synset]])
            ]
            parts.append(
                f"Of the senses of {word}, {other} lacks {listing(outside, 3)}."
                if outside
                else f"Every sense of {word} is a sense of {other}, or below one."
            )
        return " ".join(parts)

    def _near(self, words: Sequence[str], relation: int) -> "csr_array":
        """For each word, the synsets that it may have this relation to, or else any at all."""
        own, (up, down, siblings) = self._synsets(words), self._steps
        if relation < OVERLAPPING:
            return own @ (down if relation == BROADER else up)
        return own @ down @ up + own @ siblings

    def _synsets(self, words: Sequence[str]) -> "csr_array":
        return Ragged.of(list(map(self._odds.synsets, words))).matrix(len(self.lexicon), bool)

    @cached_property
    def _steps(self) -> tuple["csr_array", "csr_array", "csr_array"]:
        """From each synset to those above it, to those below it, and to its cluster's shades."""
        size = len(self.lexicon)
        heads, clusters = (
            Ragged(starts_of(links >= 0), links[links >= 0]).matrix(size, bool)
            for links in (self._order.heads, self._order.clusters)
        )
        up = self._taxonomy.ancestors.matrix(len(self._taxonomy.depths), bool)[:, :size] + heads
        return up, up.T.tocsr(), clusters @ clusters.T


@lru_cache(maxsize=8)
def _order_of(lexicon: Lexicon) -> Order:
    taxonomy, size = taxonomy_of(lexicon), len(lexicon)
    parents = np.bincount(taxonomy.ancestors.owners()[taxonomy.distances == 1], minlength=size)
    forks = np.flatnonzero(parents > 1).astype(np.int32)
    above = taxonomy.ancestors.take(forks)
    heads = np.full(size, -1, np.int32)
    satellites, similar = lexicon.tables.satellites, lexicon.graph("similar_tos")
    is_upward = satellites[similar.owners()] & ~satellites[similar.values]
    heads[similar.owners()[is_upward]] = similar.values[is_upward]
    below = Ragged.grouped(above.values, forks[above.owners()], size)
    clusters = np.where(similar.lengths()[heads] > _LARGEST_CLUSTER, np.int32(-1), heads)
    return Order(*taxonomy.ancestors, heads, clusters, *below)
