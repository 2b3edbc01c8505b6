"""Finding a query's candidates, and putting their documents in order.

Candidates come from the postings and from the nearest vectors, a few hundred at a time. Each is
then scored exactly. The rounds do not depend on how many hits are wanted, so pages never overlap.
"""

from collections.abc import Iterator

import numpy as np
from tantivy import Occur, Query

from polyseme.documents.store import ParagraphStore, all_of
from polyseme.search.catalog import K1, Catalog
from polyseme.search.query import Request
from polyseme.search.scoring import WordScorer
from polyseme.search.vectors import Vectors
from polyseme.vectors import unit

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


class WordRanking:
    """Plain BM25, among the paragraphs that meet some conditions."""

    def __init__(
        self, request: Request, conditions: list[Query], store: ParagraphStore, catalog: Catalog
    ) -> None:
        self.request, self.store, self.catalog = request, store, catalog
        self.condition = all_of(conditions) if conditions else None
        self.words = WordScorer(request, catalog)
        self.keys = self.words.keys
        """The posting lists that candidates come from."""

    def __iter__(self) -> Iterator[tuple[int, float]]:
        """The best row of each document with its score, best first."""
        documents = self.catalog.documents
        given: list[int] = []
        limit, ceiling = _FIRST_ROUND, np.inf
        while len(given) < len(self.catalog.firsts):
            rows, is_last = self._candidates(limit, given)
            if own := self.request.own:
                confidences = own.confidences(self.catalog.numbers[rows].tolist())
                rows, confidences = rows[confidences > 0], confidences[confidences > 0]
                if not is_last and 2 * len(rows) < _FIRST_ROUND:
                    limit *= 3
                    continue
            scores, is_hit = self._score(rows)
            if own:
                scores += CONFIDENCE_WEIGHT * confidences
            order = np.argsort(-scores, kind="stable")
            order = order[is_hit[order] | self.request.is_strict]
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
            (Occur.Should, Query.boost_query(store.term(key.field, key.term), key.weight))
            for key in self.keys
        ]
        if self.condition or self.request.is_strict:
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
    """Words and senses, plus nearness in the learned space and in the general one."""

    def __init__(
        self, request: Request, conditions: list[Query], store: ParagraphStore, vectors: Vectors
    ) -> None:
        super().__init__(request, conditions, store, vectors.catalog)
        self.vectors, self.general = vectors, request.vector(is_indexed=bool(self.keys))
        learned = self.vectors.space.project_one(self.words.terms, self.words.term_weights)
        # The space knows nothing of rare names and codes, so a query for them must not lean on it.
        self._trust = min(float(np.linalg.norm(learned)) / _USUAL_SHARE, 1.25) ** 2
        self._learned = unit(learned)
        self._vector = np.r_[self._trust * self._learned, GENERAL_WEIGHT * self.general].astype("f")
        self._has_feedback = False
        # The rarest, as far as a budget goes. The others decide little, and are still scored.
        keys = sorted(self.keys, key=lambda key: key.frequency / key.weight)
        costs = np.cumsum([key.frequency for key in keys])
        self.keys = keys[: max(2, int(costs.searchsorted(_MOST_POSTINGS)))]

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
        if len(self.request.wording) > 1 and found.has_all.any():
            worded = self._meeting(self.store.phrase(self.request.wording), rows[found.has_all])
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
