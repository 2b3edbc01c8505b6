"""How well a paragraph's words and senses answer a query's."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.search.catalog import Catalog
from polyseme.search.query import Clue, Request

SYNONYM_WORTH = 0.75
WRONG_SENSE_WORTH = 0.25
_MOST_NEIGHBOURS = 0.8
"""Any number of owls and swallows is worth less than one heron, to a query for herons."""
_NEARBY_WORTH = 0.5
_NEARBY_PARAGRAPHS = 3


class Key(NamedTuple):
    """A posting list that is worth reading for a query."""

    field: str
    term: str
    weight: float
    frequency: int


class WordScores(NamedTuple):
    bm25: np.ndarray
    shares: np.ndarray
    """How much of the query each paragraph holds, with its words weighed by their rarity."""
    has_all: np.ndarray
    """Whether it has every word itself."""


class WordScorer:
    """BM25, where a near sense can stand in for a word, and a wrong sense counts less."""

    def __init__(self, request: Request, catalog: Catalog) -> None:
        clues, nearness, frequencies = request.clues, request.nearness, catalog.frequencies
        self._catalog, self._nearness = catalog, nearness
        terms = [catalog.term_feature(clue.term) if clue.term else None for clue in clues]
        held = {sense for clue in clues for sense in clue.senses if frequencies[sense]}
        self._features = np.array(sorted(held.union(filter(None, terms))), np.int64)
        row = {feature: place for place, feature in enumerate(self._features.tolist())}
        # Each has a row for a feature and a column for a clue.
        matrices = np.zeros((4, len(row), len(clues)), np.float32)
        self._words, self._synonyms, self._candidates, self._agreements = matrices
        with_word, with_sense = np.zeros((2, len(clues)))
        has_context = len({clue.word for clue in clues}) > 1
        self.keys: list[Key] = []
        for number, clue in enumerate(clues):
            term, meant = terms[number], nearness.meant[number]
            if term:
                self._words[row[term], number], with_word[number] = 1, frequencies[term]
                self.keys.append(Key("lemmas", str(clue.term), clue.weight, frequencies[term]))
            for sense, agreement in nearness.agreements(clue.senses).items() if has_context else ():
                if sense in row:
                    self._candidates[row[sense], number] = 1
                    self._agreements[row[sense], number] = agreement
            for sense in sorted(held.intersection(meant)):
                self._synonyms[row[sense], number] = meant[sense]
                with_sense[number] += meant[sense] * frequencies[sense]
                weight = clue.weight * meant[sense] * SYNONYM_WORTH
                self.keys.append(Key("senses", str(sense), weight, frequencies[sense]))
        self.terms = np.array([term or 0 for term in terms], np.int64)
        self._weigh(clues, with_word, with_sense)

    def _weigh(self, clues: list[Clue], with_word: np.ndarray, with_sense: np.ndarray) -> None:
        """By the numbers of paragraphs that have each clue's word, and its sense."""
        catalog, weights = self._catalog, np.array([clue.weight for clue in clues], np.float32)
        self._word_idf = weights * catalog.idf(with_word) * (with_word > 0)
        # A sense that the tagger seldom gives must not outweigh the word itself.
        sense_idf = weights * catalog.idf(np.maximum(with_word, with_sense).clip(1, len(catalog)))
        sense_idf *= np.array(list(map(bool, self._nearness.meant)))
        self._sense_idf = SYNONYM_WORTH * sense_idf
        self._idf = np.maximum(self._word_idf, sense_idf)
        self.most = float(self._idf.sum()) or 1.0
        """No paragraph scores more."""
        idf = np.where(with_word, self._word_idf, sense_idf) * [bool(clue.term) for clue in clues]
        self.term_weights = idf * np.log1p(weights) / weights
        """For the learned space. A word that the collection lacks is one that it cannot express."""

    def __call__(self, rows: np.ndarray, *, with_nearby: bool = False) -> WordScores:
        """The scores of ascending rows. `with_nearby`, words a few paragraphs away count half."""
        catalog, (counts, stand_ins) = self._catalog, self._counts(rows)
        lengths = catalog.lengths[rows, None]
        tagged = counts @ self._candidates
        agreement = np.where(tagged > 0, counts @ self._agreements / np.maximum(tagged, 1), 1)
        uses = counts @ self._words
        words = catalog.saturated(uses, lengths) * self._word_idf
        words *= WRONG_SENSE_WORTH + (1 - WRONG_SENSE_WORTH) * agreement
        stand_ins = np.minimum(stand_ins, counts @ self._synonyms + _MOST_NEIGHBOURS)
        own = np.maximum(words, catalog.saturated(stand_ins, lengths) * self._sense_idf)
        best = own.copy()
        for step in range(1, _NEARBY_PARAGRAPHS + 1 if with_nearby else 1):
            is_near = catalog.documents[rows[step:]] == catalog.documents[rows[:-step]]
            first = np.flatnonzero(is_near & (rows[step:] - rows[:-step] <= _NEARBY_PARAGRAPHS))
            best[first] = np.maximum(best[first], own[first + step])
            best[first + step] = np.maximum(best[first + step], own[first])
        total = own.sum(axis=1)
        held = np.maximum(uses > 0, SYNONYM_WORTH * np.minimum(stand_ins, 1))
        return WordScores(
            total + _NEARBY_WORTH * (best.sum(axis=1) - total) * (total > 0),
            held @ self._idf / self.most,
            (uses[:, self.terms > 0] > 0).all(axis=1),
        )

    def _counts(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How often each paragraph has each feature, and how often something for each clue."""
        (starts, features), counts = self._catalog.entries(rows)
        places = np.flatnonzero(np.isin(features, self._features, kind="table"))
        owners = starts.searchsorted(places, side="right") - 1
        matrix = np.zeros((len(rows), len(self._features)), np.float32)
        matrix[owners, self._features.searchsorted(features[places])] = counts[places]
        places = np.flatnonzero(features < (self._catalog.sense_count if self._nearness else 0))
        synsets, columns = np.unique(features[places], return_inverse=True)
        arrays = (counts[places].astype(np.float32), columns, places.searchsorted(starts))
        return matrix, csr_array(arrays, (len(rows), len(synsets))) @ self._nearness(synsets)
