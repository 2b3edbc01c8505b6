"""The measures of profiles: of concepts, of words, and a blend of both."""

from abc import ABC, abstractmethod
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from polyseme.arrays import Ragged
from polyseme.errors import InputError
from polyseme.lexicon import Category
from polyseme.measures.catalogue import PROFILE_MEASURES, known_name
from polyseme.measures.measure import Scored
from polyseme.measures.profile_terms import ProfileTerms
from polyseme.spaces.products import dots
from polyseme.spaces.profiles.association import Rows
from polyseme.spaces.profiles.distances import DISTANCES, closeness, closest, prepared
from polyseme.spaces.profiles.profiles import Profiles

_CLOSEST_WEIGHT = np.float32(0.2)


class ProfileMeasure(ABC):
    """As a `Measure`, but its senses are the categories of a thesaurus."""

    sense_field = "category"

    def __init__(self, profiles: Profiles, name: str) -> None:
        self.profiles, self.name = profiles, name

    @abstractmethod
    def knows(self, terms: ProfileTerms) -> np.ndarray: ...

    @abstractmethod
    def pairs(
        self, a: ProfileTerms, b: ProfileTerms, left: np.ndarray, right: np.ndarray
    ) -> Scored: ...

    def sense(self, number: int) -> Category:
        return Category(self.profiles.thesaurus, number)

    def path(self, a: int, b: int) -> list[Any]:
        return []

    def explanation(self, a: int, b: int) -> dict[str, Any]:
        first, second = (self.profiles.concept(self.sense(number)).words for number in (a, b))
        return {"profile_a": list(dict(first)), "profile_b": list(dict(second))}


class Blend(ProfileMeasure):
    """The cosine of two words' vectors, with their closest categories, weighted by dominance."""

    def __init__(self, profiles: Profiles) -> None:
        super().__init__(profiles, "blend")
        vectors = profiles.store.array("category_vectors")
        self._matrix = vectors @ vectors.T
        self._matrix[np.isnan(profiles.matrix)] = np.nan

    def knows(self, terms: ProfileTerms) -> np.ndarray:
        return np.count_nonzero(terms.vectors, axis=1) > 0

    def pairs(
        self, a: ProfileTerms, b: ProfileTerms, left: np.ndarray, right: np.ndarray
    ) -> Scored:
        best, rows, columns = closest(self._matrix, a.categories, b.categories, left, right)
        cosines = dots(a.vectors, left, b.vectors, right)
        scores = cosines + _CLOSEST_WEIGHT * np.where(rows < 0, 0, best - cosines)
        return Scored(scores.clip(-1, 1), rows, columns)


class Distance(ProfileMeasure):
    """One distance between profiles."""

    def __init__(self, profiles: Profiles, name: str, association: str | None) -> None:
        super().__init__(profiles, name)
        self._distance = name.removeprefix("word-")
        self._association = association or DISTANCES[self._distance]

    @cached_property
    def _rows(self) -> Rows:
        strengths = self.profiles.strengths(self._association, of_words=self.name != self._distance)
        return prepared(strengths, self._distance)

    def _closeness(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        distance = list(DISTANCES).index(self._distance)
        scores = closeness(self._rows, distance, left.astype(np.int32), right.astype(np.int32))
        return scores.clip(0, 1)


class WordDistance(Distance):
    def knows(self, terms: ProfileTerms) -> np.ndarray:
        return (terms.words >= 0) & (np.diff(self._rows[0])[terms.words] > 0)

    def pairs(
        self, a: ProfileTerms, b: ProfileTerms, left: np.ndarray, right: np.ndarray
    ) -> Scored:
        scores = self._closeness(a.words[left].clip(0), b.words[right].clip(0))
        return Scored(scores, *np.full((2, len(left)), -1, np.int32))


class ConceptDistance(Distance):
    """Two words are as close as their closest categories."""

    def __init__(self, profiles: Profiles, name: str, association: str | None) -> None:
        super().__init__(profiles, name, association)
        self._matrix = profiles.matrix.copy()
        self._is_profiled = np.isfinite(self._matrix.diagonal())
        # Cosine over PMI is stored whole. Any other cell is worked out once, when first needed.
        self._is_due = np.isfinite(self._matrix) & ((name, self._association) != ("cosine", "pmi"))

    def knows(self, terms: ProfileTerms) -> np.ndarray:
        starts, categories, _ = terms.categories
        return np.diff(np.r_[0, np.cumsum(self._is_profiled[categories])][starts]) > 0

    def pairs(
        self, a: ProfileTerms, b: ProfileTerms, left: np.ndarray, right: np.ndarray
    ) -> Scored:
        first, second = ((*t.categories[:2], np.ones_like(t.categories[2])) for t in (a, b))
        if self._is_due.any():
            self._fill(first, second, left, right)
        return Scored(*closest(self._matrix, first, second, left, right))

    def _fill(self, first: Rows, second: Rows, left: np.ndarray, right: np.ndarray) -> None:
        a, b = (Ragged(*rows[:2]).matrix(len(self._matrix), np.float32) for rows in (first, second))
        is_needed = (a[left].T @ b[right]).toarray() > 0
        rows, columns = np.nonzero(np.triu(is_needed | is_needed.T) & self._is_due)
        self._matrix[rows, columns] = self._matrix[columns, rows] = self._closeness(rows, columns)
        self._is_due[rows, columns] = self._is_due[columns, rows] = False


@lru_cache(maxsize=8)
def profile_measure(profiles: Profiles, name: str, association: str | None) -> ProfileMeasure:
    key = known_name(name, PROFILE_MEASURES, "Profiles have")
    if key != "blend":
        return (ConceptDistance if key in DISTANCES else WordDistance)(profiles, key, association)
    if association is not None:
        raise InputError(f"blend has its own association. Choose one of {', '.join(DISTANCES)}.")
    return Blend(profiles)
