"""Finding a query's candidates, scoring them, and putting their documents in order.

Candidates come from the postings and from the nearest vectors, a few hundred at a time. Each is
then scored exactly. The rounds do not depend on how many hits are wanted, so pages never overlap.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from tantivy import Occur, Query

from polyseme.documents.store import ParagraphStore, all_of
from polyseme.search.catalog import K1, Catalog, Vectors
from polyseme.search.query import ParsedQuery, QueryTerm
from polyseme.vectors import unit

RELATIVE_WEIGHT = 0.5
"""What another word with the same stem counts for, beside the word itself."""
SYNONYM_WEIGHT = 0.75
WRONG_SENSE_WEIGHT = 0.25
_MOST_NEIGHBOURS = 0.8
"""Any number of owls and swallows is worth less than one heron, to a query for herons."""
_NEARBY_WEIGHT = 0.5
_NEARBY_PARAGRAPHS = 3

WORDS_WEIGHT = 0.65
WHOLE_WEIGHT = 0.5
WHOLE_POWER = 4
"""Holding all of a query is worth far more than holding most of it: that finds a known item."""
WORDING_WEIGHT = 0.5
GENERAL_WEIGHT = 0.2
CONFIDENCE_WEIGHT = 8
"""Of the tagger's confidence in a sense of the user's own lexicon."""
FEEDBACK_WEIGHT = 0.75
FEEDBACK_PARAGRAPHS = 5
_FEEDBACK_SOFTNESS = 0.3
_USUAL_SHARE = 0.4
"""How much of a query on the collection's own subject the learned space can express."""
_LEAST_COSINE = 0.35
"""A paragraph that shares no word or sense with the query must be this near it in some space."""

_FIRST_ROUND = 200
_MOST_POSTINGS = 600_000


class PostingList(NamedTuple):
    """One that is worth reading for a query."""

    field: str
    term: str
    weight: float
    frequency: int


class WordScores(NamedTuple):
    bm25: np.ndarray
    shares: np.ndarray
    """How much of the query each paragraph holds, with its words weighed by their idf."""
    has_all: np.ndarray
    """Whether it has every word itself."""


class WordScorer:
    """BM25, where a near sense can stand in for a word, and a wrong sense counts less."""

    def __init__(self, query: ParsedQuery, catalog: Catalog) -> None:
        terms, similarity, frequencies = query.terms, query.similarity, catalog.frequencies
        self._catalog, self._similarity = catalog, similarity
        stems = [catalog.term_features(term.stems) for term in terms]
        exact = [catalog.term_features(term.exact) for term in terms]
        held = {sense for term in terms for sense in term.senses if frequencies[sense]}
        self._features = np.array(sorted(held.union(*stems, *exact)), np.int64)
        row = {feature: place for place, feature in enumerate(self._features.tolist())}
        self._stems = _padded([[row[feature] for feature in each] for each in stems])
        # Where the collection has only relatives of a word, they count in full.
        self._exact = _padded(
            [list(map(row.get, a or b)) for a, b in zip(exact, stems, strict=True)]
        )
        # Each has a row for a feature and a column for a term.
        matrices = np.zeros((3, len(row) + 1, len(terms)), np.float32)
        self._synonyms, self._candidates, self._agreements = matrices
        self.features = np.zeros(len(terms), np.int64)
        """The commonest stem of each term, or 0."""
        with_word, with_sense = np.zeros((2, len(terms)))
        has_context = len({term.word for term in terms}) > 1
        self.lists: list[PostingList] = []
        for number, term in enumerate(terms):
            if words := stems[number]:
                self.features[number] = commonest = max(words, key=frequencies.__getitem__)
                with_word[number] = frequencies[commonest]
                # A word that is rare among its relatives would be lost in their list.
                rare = (f for f in exact[number] if 2 * frequencies[f] < with_word[number])
                for feature, key in (words | {f: exact[number][f] for f in rare}).items():
                    self.lists.append(PostingList("lemmas", key, term.weight, frequencies[feature]))
            for sense, agreement in (
                similarity.agreements(term.senses).items() if has_context else ()
            ):
                if sense in row:
                    self._candidates[row[sense], number] = 1
                    self._agreements[row[sense], number] = agreement
            meant = similarity.meant[number]
            for sense in sorted(held.intersection(meant)):
                self._synonyms[row[sense], number] = meant[sense]
                with_sense[number] += meant[sense] * frequencies[sense]
                weight = term.weight * meant[sense] * SYNONYM_WEIGHT
                self.lists.append(PostingList("senses", str(sense), weight, frequencies[sense]))
        self._weigh(terms, with_word, with_sense)

    def _weigh(self, terms: list[QueryTerm], with_word: np.ndarray, with_sense: np.ndarray) -> None:
        """By the numbers of paragraphs that have each term's word, and its sense."""
        catalog, weights = self._catalog, np.array([term.weight for term in terms], np.float32)
        self._word_idf = weights * catalog.idf(with_word) * (with_word > 0)
        # A sense that the tagger seldom gives must not outweigh the word itself.
        sense_idf = weights * catalog.idf(np.maximum(with_word, with_sense).clip(1, len(catalog)))
        sense_idf *= np.array(list(map(bool, self._similarity.meant)))
        self._sense_idf = SYNONYM_WEIGHT * sense_idf
        self._idf = np.maximum(self._word_idf, sense_idf)
        self.most = float(self._idf.sum()) or 1.0
        """No paragraph scores more."""
        idf = np.where(with_word, self._word_idf, sense_idf) * [bool(term.stems) for term in terms]
        self.term_weights = idf * np.log1p(weights) / weights
        """For the learned space. A word that the collection lacks is one that it cannot express."""

    def __call__(self, rows: np.ndarray, *, with_nearby: bool = False) -> WordScores:
        """The scores of ascending rows. `with_nearby`, words a few paragraphs away count half."""
        catalog, (counts, stand_ins) = self._catalog, self._counts(rows)
        lengths = catalog.lengths[rows, None]
        tagged = counts @ self._candidates
        agreement = np.where(tagged > 0, counts @ self._agreements / np.maximum(tagged, 1), 1)
        uses = counts[:, self._stems].max(axis=2)
        exact = np.minimum(counts[:, self._exact].max(axis=2), uses)
        words = RELATIVE_WEIGHT * catalog.saturated(uses, lengths)
        words = (words + (1 - RELATIVE_WEIGHT) * catalog.saturated(exact, lengths)) * self._word_idf
        words *= WRONG_SENSE_WEIGHT + (1 - WRONG_SENSE_WEIGHT) * agreement
        stand_ins = np.minimum(stand_ins, counts @ self._synonyms + _MOST_NEIGHBOURS)
        own = np.maximum(words, catalog.saturated(stand_ins, lengths) * self._sense_idf)
        best = own.copy()
        for step in range(1, _NEARBY_PARAGRAPHS + 1 if with_nearby else 1):
            is_near = catalog.documents[rows[step:]] == catalog.documents[rows[:-step]]
            first = np.flatnonzero(is_near & (rows[step:] - rows[:-step] <= _NEARBY_PARAGRAPHS))
            best[first] = np.maximum(best[first], own[first + step])
            best[first + step] = np.maximum(best[first + step], own[first])
        total = own.sum(axis=1)
        held = np.maximum(exact > 0, RELATIVE_WEIGHT * (uses > 0))
        held = np.maximum(held, SYNONYM_WEIGHT * np.minimum(stand_ins, 1))
        return WordScores(
            total + _NEARBY_WEIGHT * (best.sum(axis=1) - total) * (total > 0),
            held @ self._idf / self.most,
            (uses[:, self.features > 0] > 0).all(axis=1),
        )

    def _counts(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How often each paragraph has each feature, and how often something for each term.

        A last column of zeros stands for no feature.
        """
        (starts, features), counts = self._catalog.entries(rows)
        places = np.flatnonzero(np.isin(features, self._features, kind="table"))
        owners = starts.searchsorted(places, side="right") - 1
        matrix = np.zeros((len(rows), len(self._features) + 1), np.float32)
        matrix[owners, self._features.searchsorted(features[places])] = counts[places]
        places = np.flatnonzero(features < (self._catalog.sense_count if self._similarity else 0))
        synsets, columns = np.unique(features[places], return_inverse=True)
        arrays = (counts[places].astype(np.float32), columns, places.searchsorted(starts))
        return matrix, csr_array(arrays, (len(rows), len(synsets))) @ self._similarity(synsets)


class WordRanking:
    """Plain BM25, among the paragraphs that meet some conditions."""

    def __init__(
        self, query: ParsedQuery, conditions: list[Query], store: ParagraphStore, catalog: Catalog
    ) -> None:
        self.query, self.store, self.catalog = query, store, catalog
        self.condition = all_of(conditions) if conditions else None
        self.words = WordScorer(query, catalog)
        self.lists = self.words.lists
        """The posting lists that candidates come from."""

    def __iter__(self) -> Iterator[tuple[int, float]]:
        """The best row of each document with its score, best first."""
        documents = self.catalog.documents
        given: list[int] = []
        limit, ceiling = _FIRST_ROUND, np.inf
        while len(given) < len(self.catalog.firsts):
            rows, is_last = self._candidates(limit, given)
            if own := self.query.own:
                confidences = own.confidences(self.catalog.numbers[rows].tolist())
                rows, confidences = rows[confidences > 0], confidences[confidences > 0]
                if not is_last and 2 * len(rows) < _FIRST_ROUND:
                    limit *= 3
                    continue
            scores, is_hit = self._score(rows)
            if own:
                scores += CONFIDENCE_WEIGHT * confidences
            order = np.argsort(-scores, kind="stable")
            order = order[is_hit[order] | self.query.is_strict]
            best = order[np.sort(np.unique(documents[rows[order]], return_index=True)[1])]
            if not is_last:  # The next round may hold better ones than the tail of this one.
                best = best[: len(best) // 3 + 1]
            for row, score in zip(rows[best].tolist(), scores[best].tolist(), strict=True):
                ceiling = min(ceiling, score)
                yield row, ceiling
            if is_last or not len(best):
                return
            given += documents[rows[best]].tolist()
            # Where a few long documents fill the candidates, leaving them out is enough.
            limit *= 3 if 20 * len(best) > limit else 1

    def _candidates(self, limit: int, given: list[int]) -> tuple[np.ndarray, bool]:
        """Ascending rows outside the given documents, and whether there are no more."""
        store = self.store
        clauses = [
            (Occur.Should, Query.boost_query(store.term(field, term), weight))
            for field, term, weight, _ in self.lists
        ]
        if self.condition or self.query.is_strict:
            condition = self.condition or Query.all_query()
            clauses.append((Occur.Must, Query.const_score_query(condition, 0)))
        if given:
            clauses.append((Occur.MustNot, store.any_term("document", given)))
        numbers = store.best(Query.boolean_query(clauses), limit)
        return np.sort(self.catalog.numbers.searchsorted(numbers)), len(numbers) < limit

    def _score(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's score, and whether it has to do with the query at all."""
        scores = self.words(rows).bm25 * (K1 + 1)
        return scores, scores > 0


class MeaningRanking(WordRanking):
    """Words and senses, plus the cosines in the learned space and in the general one."""

    def __init__(
        self, query: ParsedQuery, conditions: list[Query], store: ParagraphStore, vectors: Vectors
    ) -> None:
        super().__init__(query, conditions, store, vectors.catalog)
        self.vectors, self.general = vectors, query.vector(is_indexed=bool(self.lists))
        learned = self.vectors.space.project_one(self.words.features, self.words.term_weights)
        # The space knows nothing of rare names and codes, so a query for them must not lean on it.
        self._trust = min(float(np.linalg.norm(learned)) / _USUAL_SHARE, 1.25) ** 2
        self._learned = unit(learned)
        self._vector = np.r_[self._trust * self._learned, GENERAL_WEIGHT * self.general].astype("f")
        self._has_feedback = False
        # The rarest, as far as a budget goes. The others decide little, and are still scored.
        lists = sorted(self.lists, key=lambda each: each.frequency / each.weight)
        costs = np.cumsum([each.frequency for each in lists])
        self.lists = lists[: max(2, int(costs.searchsorted(_MOST_POSTINGS)))]

    def _candidates(self, limit: int, given: list[int]) -> tuple[np.ndarray, bool]:
        rows, is_last = super()._candidates(limit, given)
        if not self._vector.any() or (self.condition and is_last):
            return rows, is_last
        near, products = self.vectors.near(self._vector)
        if given:
            is_new = ~np.isin(self.catalog.documents[near], given)
            near, products = near[is_new], products[is_new]
        if len(near) > limit:
            near = near[np.argpartition(-products * self._fullness(near), limit)[:limit]]
            is_last = False
        near = self._meeting(self.condition, near) if self.condition else near
        return np.union1d(rows, near), is_last

    def _score(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        words, fullness = self._word_scores(rows), self._fullness(rows)
        vectors, width = self.vectors.of(rows), len(self._learned)
        learned, general = vectors[:, :width], vectors[:, width:]
        cosines = np.maximum(learned @ self._learned * min(self._trust, 1), general @ self.general)
        if not self._has_feedback and len(rows):
            # Rocchio: move the query towards its best hits, once.
            scores = words + vectors @ self._vector * fullness
            best = np.argsort(-scores, kind="stable")[:FEEDBACK_PARAGRAPHS]
            shares = np.exp((scores[best] - scores[best[0]]) / _FEEDBACK_SOFTNESS)
            centre = shares @ learned[best] / shares.sum()
            self._vector[:width] += FEEDBACK_WEIGHT * self._trust * centre
            self._has_feedback = True
        return words + vectors @ self._vector * fullness, (words > 0) | (cosines >= _LEAST_COSINE)

    def _word_scores(self, rows: np.ndarray) -> np.ndarray:
        found = self.words(rows, with_nearby=True)
        scores = WORDS_WEIGHT * found.bm25 / self.words.most
        scores += WHOLE_WEIGHT * found.shares**WHOLE_POWER
        if self.query.word_count > 1 and found.has_all.any():
            worded = self._meeting(self.store.phrase(self.query.wording), rows[found.has_all])
            scores[rows.searchsorted(worded)] += WORDING_WEIGHT
        return scores

    def _meeting(self, condition: Query, rows: np.ndarray) -> np.ndarray:
        among = self.store.any_term("number", self.catalog.numbers[rows].tolist())
        numbers = self.store.best(all_of([among, condition]), len(rows))
        return self.catalog.numbers.searchsorted(numbers)

    def _fullness(self, rows: np.ndarray) -> np.ndarray:
        """A heading of two words says less than its cosine makes out."""
        lengths = self.catalog.lengths[rows].astype(np.float32)
        return np.sqrt(lengths / (lengths + 4))


def _padded(rows: list[list[int]]) -> np.ndarray:
    """A matrix, with -1 where a row is short."""
    width = max([1, *map(len, rows)])
    return np.array([row + [-1] * (width - len(row)) for row in rows], np.intp).reshape(-1, width)
