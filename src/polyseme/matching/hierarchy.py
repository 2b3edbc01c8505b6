"""Matching in a lexicon with a hierarchy: which senses words have, how likely, and why."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import log
from typing import TYPE_CHECKING

import numpy as np

from polyseme.arrays import Ragged, starts_of
from polyseme.lattice.labels import listing
from polyseme.lexicon import Lexicon
from polyseme.lexicon.layout import pos_number
from polyseme.matching.comparing import Order, Senses, compare_senses
from polyseme.matching.relations import (
    BROADER,
    DISJOINT,
    EQUIVALENT,
    NARROWER,
    OVERLAPPING,
    Verdicts,
)
from polyseme.measures.taxonomy import taxonomy_of
from polyseme.spaces.embedder import embedder
from polyseme.spaces.quantizing import SCALE
from polyseme.spaces.senses import sense_vectors

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Most senses have no count. A word's own vector lies near the ones that it is mostly used in.
_ODDS_PER_WORD_COSINE = 6.7
_ODDS_OF_A_NOUN = 2.0
# Where a word is mostly not a person, its sense for one is a figure of speech: pig, fox, rat.
_ODDS_OF_A_FIGURE = -4.2
# Words of other languages have no vectors, so every pair is taken to go together this well.
_USUAL_COSINE = 0.3
# The adjectives with more satellites are lists: cardinal, ordinal, chromatic.
_LARGEST_CLUSTER = 60
_IN_GENERAL = re.compile(rb"in general|collectively")


class Hierarchy:
    """A sense's attributes are itself and everything below it."""

    def __init__(self, lexicon: Lexicon, pos: str | None, all_senses: bool) -> None:
        self.lexicon, self._pos, self._all_senses = lexicon, pos, all_senses
        self._taxonomy = taxonomy_of(lexicon)
        self._order, self._vectors = _order_of(lexicon), sense_vectors(lexicon)
        self._restated = {} if all_senses else _restatements(lexicon)
        lexnames = list(lexicon.lexnames)
        self._person = lexnames.index("noun.person") if "noun.person" in lexnames else -1
        self._counted = lru_cache(1 << 16)(self._counts)
        self._senses_of_word = lru_cache(1 << 14)(lambda word: self._senses([word], None))

    def knows(self, word: str) -> bool:
        return bool(self._counted(word))

    def compare(
        self, words: Sequence[str], left: np.ndarray, right: np.ndarray, context: str | None
    ) -> Verdicts:
        if len(words) == 2 and not context:  # Single matches come often, with the same words.
            first, second = map(self._senses_of_word, words)
            starts = np.array([0, len(first.odds), len(first.odds) + len(second.odds)], np.int32)
            senses = Senses(starts, *map(np.concatenate, zip(first[1:], second[1:], strict=True)))
        else:
            senses = self._senses(words, context)
        likeliest, strict, scores, chosen = compare_senses(
            self._order, self._vectors, senses, left, right
        )
        if self._all_senses:
            return Verdicts(strict, scores, np.full_like(chosen, -1))
        return Verdicts(likeliest, scores, chosen)

    def sharing(self, lefts: Sequence[str], rights: Sequence[str]) -> "csr_array":
        size, order = len(self._taxonomy.depths), self._order
        heads, clusters = (
            Ragged(starts_of(links >= 0), links[links >= 0]).matrix(size, bool)
            for links in (order.heads, order.clusters)
        )
        ours, theirs = (
            Ragged.of(list(map(self._readings, side))).matrix(len(self.lexicon), bool)
            for side in (lefts, rights)
        )
        above = (self._taxonomy.ancestors.matrix(size, bool) + heads)[:, : len(self.lexicon)]
        found = (ours @ above) @ theirs.T + ours @ (theirs @ above).T
        for common in (self._forks.matrix(size, bool)[: len(self.lexicon)], clusters):
            found += (ours @ common) @ (theirs @ common).T
        return found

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
            above = [
                up for up in self._taxonomy.steps_up(one) if up in self._taxonomy.steps_up(two)
            ]
            above = [up for up in above if up < len(self.lexicon)]
            lowest = names[max(above, key=self._taxonomy.depths.item)] if above else ""
            kin = f", though each is a kind of {lowest}" if lowest else ""
            return f"No synset is under both {names[one]} and {names[two]}{kin}."
        lower, upper = (two, one) if relation == BROADER else (one, two)
        if self._order.heads[lower] == upper:
            return f"{names[lower]} is a shade of {names[upper]}."
        between = [names[synset] for synset in self._taxonomy.climb(lower, upper)[1:-1]]
        route = f", through {', '.join(between)}" if between else ""
        loop = ", and the other way round" if relation == EQUIVALENT else ""
        return f"{names[lower]} is a kind of {names[upper]}{route}{loop}."

    def neighbours(self, word: str, relation: int) -> list[str]:
        own = self._readings(word)
        near = self._above(own) if relation <= NARROWER else self._below(own)
        if relation >= OVERLAPPING:
            heads = self._order.heads[own]
            near = np.r_[self._above(near), self._below(heads[heads >= 0].tolist())]
        near = np.r_[near, [a for a, b in self._restated.items() if b in near]].astype(int)
        tables = self.lexicon.tables
        # A lemma is also read as a form of other words: "glasses" has the senses of "glass".
        is_near = np.zeros(len(self.lexicon), bool)
        is_near[near] = True
        forms = np.unique(tables.form_synsets.owners()[is_near[tables.form_synsets.values]])
        words = np.unique(tables.form_words.take(forms).values).tolist()
        return list(dict.fromkeys(tables.word_lemmas[n].replace("_", " ") for n in words))

    def _readings(self, word: str) -> list[int]:
        """Every synset that the word may be taken for."""
        own = self._counted(word)
        return [*own, *(self._restated[synset] for synset in own if synset in self._restated)]

    def _counts(self, word: str) -> dict[int, float]:
        """The log of each synset's count, smoothed by its rank. A synset's name means just it."""
        tables, counts = self.lexicon.tables, dict[int, float]()
        for number in self.lexicon.word_numbers(word, self._pos):
            for rank, sense in enumerate(tables.word_senses.row(number).tolist(), 1):
                count = log(tables.sense_counts.data[sense] + 1 / rank)
                counts.setdefault(tables.sense_synsets.data[sense], count)
        if not counts and (named := self.lexicon.synset_number(word)) >= 0:
            return {named: 0.0}
        return counts

    def _senses(self, words: Sequence[str], context: str | None) -> Senses:
        counts = list(map(self._counted, words))
        starts = starts_of(list(map(len, counts)))
        synsets = np.array([synset for senses in counts for synset in senses], np.int32)
        odds = np.array([count for senses in counts for count in senses.values()])
        owners, tables = Ragged(starts, synsets).owners(), self.lexicon.tables
        odds += _ODDS_OF_A_NOUN * (tables.synset_pos[synsets] == pos_number("n"))
        if self.lexicon.language == "en":
            vectors = embedder().embed(words)
            cosines = np.einsum("ij,ij->i", self._vectors[synsets], vectors[owners]) / SCALE
            odds += _ODDS_PER_WORD_COSINE * cosines
        else:
            vectors = np.full((len(words), 1), _USUAL_COSINE**0.5, np.float32)
        odds = _relative(odds, owners, len(words))
        is_person = tables.synset_lexnames[synsets] == self._person
        if is_person.any():
            is_literal = np.bincount(owners[is_person & (odds == 0)], minlength=len(words)) > 0
            odds[is_person & ~is_literal[owners]] += _ODDS_OF_A_FIGURE
        if context:
            from polyseme.matching.selecting import odds_in_context

            odds = odds_in_context(self.lexicon, words, Ragged(starts, synsets), odds, context)
            odds = _relative(odds, owners, len(words))
        for at, synset in enumerate(synsets.tolist()):
            if synset in self._restated and odds[at] == 0:
                synsets[at] = self._restated[synset]
        vagueness = np.log(np.bincount(owners, np.exp(odds), len(words)).clip(1.0))
        return Senses(starts, synsets, odds, vagueness, vectors)

    def _explain_words(self, a: str, b: str, relation: int) -> str:
        if relation == DISJOINT:
            return f"No sense of {a} has anything in common with a sense of {b}."
        parts = ["They have something in common."] if relation == OVERLAPPING else []
        for word, other in ((a, b), (b, a)):
            theirs = list(self._counted(other))
            outside = [
                self.lexicon.tables.names[synset]
                for synset in self._counted(word)
                if not np.isin(self._above([synset]), theirs).any()
            ]
            parts.append(
                f"Of the senses of {word}, {other} lacks {listing(outside, 3)}."
                if outside
                else f"Every sense of {word} is a sense of {other}, or below one."
            )
        return " ".join(parts)

    def _above(self, synsets: Sequence[int] | np.ndarray) -> np.ndarray:
        found = np.r_[
            self._taxonomy.ancestors.take(np.asarray(synsets)).values, self._order.heads[synsets]
        ]
        return np.unique(found[(found >= 0) & (found < len(self.lexicon))])

    def _below(self, synsets: Sequence[int]) -> np.ndarray:
        ancestors = self._taxonomy.ancestors
        satellites = np.flatnonzero(np.isin(self._order.heads, synsets))
        return np.union1d(ancestors.owners()[np.isin(ancestors.values, synsets)], satellites)

    @cached_property
    def _forks(self) -> Ragged:
        return Ragged(self._order.fork_starts, self._order.forks)


def _relative(odds: np.ndarray, owners: np.ndarray, count: int) -> np.ndarray:
    """Each sense's odds beside those of its word's likeliest."""
    likeliest = np.full(count, -np.inf)
    np.maximum.at(likeliest, owners, odds)
    return odds - likeliest[owners]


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


@lru_cache(maxsize=8)
def _restatements(lexicon: Lexicon) -> dict[int, int]:
    """Synsets that only restate their hypernym, each with it: apparel is "clothing in general"."""
    starts, utf8, _ = lexicon.tables.definitions.arrays
    ends = [found.end() for found in _IN_GENERAL.finditer(utf8.data)]
    restated = {}
    for number in np.flatnonzero(np.isin(starts[1:], ends)).tolist():
        synset = lexicon.synset(number)
        subject = synset.definition.removesuffix(" in general").removesuffix(" collectively")
        for hypernym in synset.hypernyms():
            if hypernym.index in lexicon.synset_numbers(subject):
                restated[number] = hypernym.index
    return restated
