"""A second opinion on two terms of which the lexicon puts neither within the other.

Their words are aligned by the probability that they say the same, which a logistic model takes
from the encoder and the lexicon. A log-linear model then chooses the terms' relation.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polyseme.arrays import numbered
from polyseme.encoders import Encoder
from polyseme.matching.hierarchy import Hierarchy
from polyseme.matching.relations import (
    BROADER,
    DISJOINT,
    EQUIVALENT,
    NARROWER,
    OVERLAPPING,
    PairRelations,
    antonyms,
)
from polyseme.matching.terms import ParsedTerm, spelled_out
from polyseme.measures.taxonomy import taxonomy_of
from polyseme.parameters import fitted
from polyseme.text.languages import any_language
from polyseme.vectors import SCALE

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_LEAST_COSINE, _LEAST_SENSE_COSINE = 0.3, 0.5
"""Terms that are further apart are not looked at, which keeps long lists quick."""
_FLATTENING = 0.125
"""The power to which a sense's likelihood is raised: a shared rare sense still says something."""
_ROWS_A_BATCH = 1000
_RELATED = ("the same as", "a kind of", "broader than", "partly the same as", "other than")


class AlignmentWeights(NamedTuple):
    words: tuple[float, ...]
    """Of `word_features`, for the two words saying the same."""
    equivalent: tuple[float, ...]
    narrower: tuple[float, ...]
    overlapping: tuple[float, ...]
    """Of `term_features`. Disjoint scores 0, and broader as narrower does the other way round."""


class _Word(NamedTuple):
    lemma: str
    stem: str
    senses: dict[int, float]
    parents: dict[int, float]
    """Each with how usual it is, from 0 to 1."""
    is_noun: bool
    depth: int


class _Link(NamedTuple):
    """What one word is to another."""

    same: float
    within: float
    cosine: float
    is_opposed: bool


class Aligner:
    def __init__(self, hierarchy: Hierarchy, encoder: Encoder) -> None:
        self._hierarchy, self._lexicon, self._encoder = hierarchy, hierarchy.lexicon, encoder
        self._language = any_language(self._lexicon.language)
        self._taxonomy, self._senses = taxonomy_of(self._lexicon), encoder.senses(self._lexicon)
        self._weights = fitted(AlignmentWeights, "names", encoder.name)
        self.grades = hierarchy.equivalent_grade, 1.0, 0.0, 0.0, 0.0
        """A match's score, for each relation."""
        self._hyponyms = self._lexicon.graph("hyponyms").lengths()
        self._word = lru_cache(1 << 16)(self._describe)
        self._vector = lru_cache(1 << 16)(lambda text: encoder.texts([text])[0])

    def revise(
        self,
        terms: list[ParsedTerm],
        left: np.ndarray,
        right: np.ndarray,
        relations: np.ndarray,
        heads: PairRelations,
    ) -> dict[int, tuple[int, float]]:
        """The relation that it finds, and its probability, for each pair where that is another."""
        rows = self.doubtful(terms, left, right, relations, heads)
        pairs = [(terms[left[row]], terms[right[row]]) for row in rows]
        probabilities = self.probabilities(pairs, relations[rows]) if rows else ()
        revised = {}
        for row, own in zip(rows, probabilities, strict=True):
            if (best := int(own.argmax())) != relations[row] and own[best] > 0.5:
                revised[row] = best, round(float(own[best]), 2)
        return revised

    def explain(self, a: ParsedTerm, b: ParsedTerm, relation: int, probability: float) -> str:
        one, two = map(" ".join, self._read(a, b))
        if one == two:
            return f'Both read as "{one}".'
        return (
            f'The encoder takes "{one}" to be {_RELATED[relation]} "{two}", '
            f"with a probability of {probability:.2f}."
        )

    def doubtful(
        self,
        terms: list[ParsedTerm],
        left: np.ndarray,
        right: np.ndarray,
        relations: np.ndarray,
        heads: PairRelations,
    ) -> list[int]:
        """The pairs that deserve a second opinion."""
        rows = np.flatnonzero(relations >= OVERLAPPING)
        if not len(rows):
            return []
        is_open, is_listed = np.array([(bool(t.words), t.is_listed) for t in terms]).T
        one, two = (self._senses[column] / np.float32(SCALE) for column in heads.synsets[rows].T)
        is_alike = (relations[rows] == DISJOINT) & ((one * two).sum(1) >= _LEAST_SENSE_COSINE)
        a, b = left[rows], right[rows]
        rows = rows[is_open[a] & is_open[b] & (is_alike | ~(is_listed[a] & is_listed[b]))]
        if not len(rows):
            return []
        used, places = np.unique([left[rows], right[rows]], return_inverse=True)
        (a, b), terms = places.reshape(2, -1), [terms[n] for n in used.tolist()]
        vectors, (initials, is_short) = self._vectors(terms), _initials(terms)
        is_near = (vectors[a] * vectors[b]).sum(1) >= _LEAST_COSINE
        is_near |= (initials[a] == initials[b]) & (is_short[a] | is_short[b])
        return rows[is_near].tolist()

    def sharing(self, lefts: list[ParsedTerm], rights: list[ParsedTerm]) -> "csr_array":
        """A boolean matrix that has at least every pair that is `doubtful`."""
        from scipy.sparse import csr_array, vstack

        ours, theirs = self._vectors(lefts), self._vectors(rights)
        (initials, is_short), (their_initials, are_short) = _initials(lefts), _initials(rights)

        def near(rows: slice) -> "csr_array":
            is_alike = initials[rows, None] == their_initials
            is_alike &= is_short[rows, None] | are_short
            return csr_array(is_alike | (ours[rows] @ theirs.T >= _LEAST_COSINE - 1e-4))

        starts = range(0, len(lefts), _ROWS_A_BATCH)
        return vstack([near(slice(start, start + _ROWS_A_BATCH)) for start in starts], "csr")

    def probabilities(
        self, pairs: Sequence[tuple[ParsedTerm, ParsedTerm]], relations: np.ndarray
    ) -> np.ndarray:
        """Of each of `RELATIONS`, for pairs to which the lexicon gives these."""
        features, settled = self.term_features(pairs, relations)
        scores = relation_scores(features, self._weights)
        odds = np.exp(scores - scores.max(1, keepdims=True))
        probabilities = odds / odds.sum(1, keepdims=True)
        for row, same in settled.items():
            probabilities[row] = 0
            probabilities[row, [EQUIVALENT, relations[row]]] = same, 1 - same
        return probabilities

    def term_features(
        self, pairs: Sequence[tuple[ParsedTerm, ParsedTerm]], relations: np.ndarray
    ) -> tuple[np.ndarray, dict[int, float]]:
        """Two rows for each pair, one for each way round.

        Single words, and terms of the same words, need no model but that of words: for those, the
        probability that they are equivalent.
        """
        read = [self._read(a, b) for a, b in pairs]
        wholes = [(" ".join(a), " ".join(b)) for a, b in read]
        heads = [(a.head, b.head) for a, b in pairs]
        links = self._links({*wholes, *heads, *(p for a, b in read for p in product(a, b))})
        features, settled = [], {}
        for row, ((a, b), whole, head) in enumerate(zip(read, wholes, heads, strict=True)):
            if a == b or len(a) == len(b) == 1:
                settled[row] = links[whole].same
            shared = [1, relations[row] == OVERLAPPING, links[whole].cosine, links[whole].same]
            there = self._one_way(a, b, pairs[row], links)
            back = self._one_way(b, a, pairs[row][::-1], links)
            has_twin = any(links[pair].same == 1 for pair in product(a, b))
            shared += [links[head].same, has_twin, links[whole].cosine * (not has_twin)]
            shared += [links[whole].same * (not has_twin)]
            shared += [min(there[1], back[1])]
            features.append([[*shared, *there, *back], [*shared, *back, *there]])
        return np.array(features, float), settled

    def word_features(self, pairs: Sequence[tuple[str, str]]) -> tuple[np.ndarray, np.ndarray]:
        """A row for each pair, which is the same either way round, and the lexicon's relation."""
        words, places = numbered(word for pair in pairs for word in pair)
        left, right = places.astype(np.int64).reshape(-1, 2).T.copy()
        found, vectors = self._hierarchy.compare(words, left, right, None), self._texts(words)
        one, two = (self._senses[column] / SCALE for column in found.synsets.T)
        is_known = found.synsets[:, 0] >= 0
        rows = []
        for a, b in pairs:
            ours, theirs = self._word(a), self._word(b)
            rows.append(
                [
                    theirs.lemma in antonyms(self._lexicon, a)
                    or ours.lemma in antonyms(self._lexicon, b),
                    _shared(ours.senses, theirs.senses),
                    max(_shared(ours.senses, theirs.parents), _shared(ours.parents, theirs.senses)),
                    _shared(ours.parents, theirs.parents),
                ]
            )
        cosines = (vectors[left] * vectors[right]).sum(1)
        sense_cosines = np.where(is_known, (one * two).sum(1), cosines)
        across = ((vectors[left] * two).sum(1) + (vectors[right] * one).sum(1)) / 2
        is_kind = np.isin(found.relations, (NARROWER, BROADER))
        columns = sense_cosines, np.where(is_known, across, cosines), is_kind, np.ones(len(rows))
        # A sense with many kinds is a class, and none of them its synonym.
        uppers = np.where(found.relations == NARROWER, *found.synsets.T[::-1])
        breadth = is_kind * np.log1p(self._hyponyms[uppers])
        return np.c_[cosines, rows, *columns, breadth], found.relations

    def _read(self, a: ParsedTerm, b: ParsedTerm) -> tuple[list[str], list[str]]:
        return spelled_out(a, b, self._language), spelled_out(b, a, self._language)

    def _links(self, wanted: set[tuple[str, str]]) -> dict[tuple[str, str], _Link]:
        pairs = sorted({(min(pair), max(pair)) for pair in wanted})
        features, relations = self.word_features(pairs)
        chances = 1 / (1 + np.exp(-features @ self._weights.words))
        # The lexicon sets Monday beside Tuesday to say that they differ, however near they lie.
        _, is_opposed, shared, _, beside = features.T[:5]
        chances[
            (relations == DISJOINT) & ((is_opposed > 0) | (beside > 0.5) & (beside > shared))
        ] = 0
        links = {}
        columns = relations.tolist(), chances.tolist(), *features.T[:2].tolist()
        for (a, b), relation, same, cosine, opposed in zip(pairs, *columns, strict=True):
            if relation == EQUIVALENT or self._word(a).stem == self._word(b).stem:
                same = 1.0
            links[a, b] = _Link(same, max(same, relation == NARROWER), cosine, opposed)
            links[b, a] = _Link(same, max(same, relation == BROADER), cosine, opposed)
        return links

    def _one_way(
        self,
        ours: list[str],
        theirs: list[str],
        terms: tuple[ParsedTerm, ...],
        links: dict[tuple[str, str], _Link],
    ) -> list[float]:
        """How far `ours` says all that `theirs` does, and what is left of that."""
        within = [max(links[a, b].within for a in ours) for b in theirs]
        left = [b for b, own in zip(theirs, within, strict=True) if own < 0.5]
        spare = [a for a in ours if max(links[a, b].same for b in theirs) < 0.5]
        rivals = [links[pair] for pair in product(spare, left)]
        head, their_head = terms[0].head, terms[1].head
        return [
            sum(within) / len(within),
            min(within),
            min(max(links[a, b].cosine for a in ours) for b in theirs),
            links[head, their_head].within,
            min(len(left), 2),
            bool(left) and not spare,
            any(link.is_opposed for link in rivals),
            max((link.cosine for link in rivals), default=0),
            bool(rivals) and all(self._word(word).is_noun for word in left),
            # A coffee table is no coffee, and a date of birth no birth.
            their_head.lower().rpartition(" ")[2] in set(left) - self._language.generic_nouns,
            bool(left) and self._language.generic_nouns.issuperset(left),
            len(ours) > len(theirs),
            np.tanh((self._word(head).depth - self._word(their_head).depth) / 3),
        ]

    def _describe(self, word: str) -> _Word:
        likelihoods = self._hierarchy.likelihoods(word)
        senses = sorted(likelihoods, key=likelihoods.__getitem__)
        usual = {sense: likelihoods[sense] ** _FLATTENING for sense in senses}
        kinds = [self._lexicon.synset(sense).pos for sense in senses]
        return _Word(
            self._language.lexeme(word).lemma,
            self._language.phrase_key(word),
            usual,
            {up: usual[sense] for sense in senses for up in self._hierarchy.parents(sense)},
            "a" not in kinds,
            int(self._taxonomy.depths[senses[-1]]) if senses else 0,
        )

    def _vectors(self, terms: list[ParsedTerm]) -> np.ndarray:
        return self._texts([" ".join(readings[0] for readings in term.words) for term in terms])

    def _texts(self, texts: list[str]) -> np.ndarray:
        if len(texts) > 2:
            return self._encoder.texts(texts)
        return np.array(list(map(self._vector, texts)))  # Single matches have the same words often.


def relation_scores(features: np.ndarray, weights: AlignmentWeights) -> np.ndarray:
    """A column for each of `RELATIONS`. Swapping the terms swaps only narrower and broader."""
    both = features.mean(1)
    scores = both @ weights.equivalent, features @ weights.narrower, both @ weights.overlapping
    return np.c_[*scores, np.zeros(len(both))]


def _shared(ours: dict[int, float], theirs: dict[int, float]) -> float:
    return max((ours[synset] * theirs[synset] for synset in ours.keys() & theirs), default=0.0)


def _initials(terms: list[ParsedTerm]) -> tuple[np.ndarray, np.ndarray]:
    """Each term's first letter, and whether the term may be short for words that start with it."""
    initials = [ord(term.words[0][0][0]) if term.words else -1 for term in terms]
    return np.array(initials), np.array([term.may_be_short for term in terms])
