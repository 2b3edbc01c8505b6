"""The measures on sense vectors, which work across parts of speech.

A score mixes the cosine of the two words' own vectors with the score of their best pair of senses,
in which rare senses count for less. The constants were chosen on the development parts of
SimVerb-3500 and MEN.
"""

from functools import cached_property
from typing import Any

import numpy as np

from polyseme.arrays import Ragged
from polyseme.lexicon import Lexicon
from polyseme.measures.hierarchy import RouteMeasure
from polyseme.measures.measure import Measure, Scored, best_of_groups
from polyseme.measures.opposites import opposites_of
from polyseme.measures.taxonomy import taxonomy_of
from polyseme.measures.terms import Terms
from polyseme.measures.vector_pairs import Space, synset_pair, synset_pairs, word_pairs
from polyseme.measures.word_vectors import with_vectors
from polyseme.spaces.products import dots
from polyseme.spaces.quantizing import unit
from polyseme.spaces.senses import sense_vectors

HIERARCHY_SHARE = 0.4
OPPOSITE_FACTOR = 0.3

# The digits past these are noise.
_DIGITS = 6


class Relatedness(Measure):
    """How much two things have to do with each other: car and road, hot and cold."""

    name = "relatedness"
    _spelling, _usage, _best_pair_share = 1.2, 0.65, 0.1

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._senses, self._pos = sense_vectors(lexicon), lexicon.tables.synset_pos
        # Read-only like stored tables, so that both measures share one compiled kernel.
        wide, narrow = np.frombuffer(b"", np.int32), np.frombuffer(b"", np.uint8)
        unused = wide, wide, narrow, wide, wide, wide
        self._space = Space(self._senses, self._pos, *unused, 0.0, self._best_pair_share, 1.0)

    def prepare(self, terms: Terms) -> Terms:
        if terms.vectors is not None:
            return terms
        return with_vectors(terms, self._senses, self._spelling, self._usage)

    def pair(self, a: int, b: int) -> float:
        return round(synset_pair(self._space, a, b) * 10**_DIGITS) / 10**_DIGITS

    def pairs(self, a: Terms, b: Terms, left: np.ndarray, right: np.ndarray) -> Scored:
        if a.words is None and b.words is None:
            left, right = a.senses.values[left], b.senses.values[right]
            return Scored(synset_pairs(self._space, left, right).round(_DIGITS), left, right)
        if a.vectors is None:
            a, left = self.prepare(a.take(left)), np.arange(len(left), dtype=np.int32)
        if b.vectors is None:
            b, right = self.prepare(b.take(right)), np.arange(len(right), dtype=np.int32)
        first, second = (*a.senses, a.weights, a.vectors), (*b.senses, b.weights, b.vectors)
        scores, ours, theirs = word_pairs(self._space, first, second, left, right)  # type: ignore[arg-type]
        return Scored(scores.round(_DIGITS), ours, theirs)

    def block(self, many: Terms, few: Terms) -> np.ndarray:
        assert many.vectors is not None and few.vectors is not None
        down, across = many.senses.values, few.senses.values
        whole = many.vectors @ few.vectors.T
        are_synsets = many.words is None and few.words is None
        scores = whole if are_synsets else unit(self._senses[down]) @ unit(self._senses[across]).T
        scores[_equal(down, across)] = 1
        best = self._sense_block(scores, down, across)
        if not are_synsets:
            best *= np.outer(np.float32(many.weights), np.float32(few.weights))
            best = best_of_groups(best, many.senses.starts, few.senses.starts)
        return np.minimum(whole + self._best_pair_share * (best - whole), 1)

    def screen(self, term: Terms) -> np.ndarray:
        synsets = np.arange(len(self.lexicon), dtype=np.int32)
        vectors = self.prepare(term).vectors
        assert vectors is not None
        nearness = dots(self._senses, synsets, vectors, np.zeros_like(synsets))
        nearness[term.senses.values] = nearness.max()
        return nearness

    def evidence(self, a: int, b: int) -> dict[str, Any]:
        first, second = unit(self._senses[[a, b]])
        return {"cosine": 1.0 if a == b else float(first @ second)}

    def _sense_block(self, cosines: np.ndarray, many: np.ndarray, few: np.ndarray) -> np.ndarray:
        return cosines


class Similarity(Relatedness):
    """How far one can stand for the other. It heeds the hierarchy, and antonyms are far."""

    name = "vector"
    _spelling, _usage, _best_pair_share = 0.7, 0.0, 0.45

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon)
        taxonomy, self._opposites = taxonomy_of(lexicon), opposites_of(lexicon)
        tables = *taxonomy.ancestors, taxonomy.distances, taxonomy.depths, *self._opposites
        shares = HIERARCHY_SHARE, self._best_pair_share, OPPOSITE_FACTOR
        self._space = Space(self._senses, self._pos, *tables, *shares)

    def block(self, many: Terms, few: Terms) -> np.ndarray:
        scores = super().block(many, few)
        opposed = self._opposites.take(few.senses.values)
        opposed = Ragged(opposed.starts[few.senses.starts], opposed.values)
        cells = np.setdiff1d(_sharing(many.senses, opposed), _sharing(many.senses, few.senses))
        scores[np.divmod(cells, len(few))] *= OPPOSITE_FACTOR
        return scores

    def evidence(self, a: int, b: int) -> dict[str, Any]:
        return super().evidence(a, b) | {"opposed": bool(b in self._opposites.row(a))}

    @cached_property
    def _routes(self) -> list[RouteMeasure]:
        return [RouteMeasure(name, self.lexicon) for name in ("wup", "path")]

    def _sense_block(self, cosines: np.ndarray, many: np.ndarray, few: np.ndarray) -> np.ndarray:
        """What the kernels of `vector_pairs` do for one pair."""
        both = np.add(*(measure.sense_block(many, few) for measure in self._routes))
        is_alike = self._pos[many, None] == self._pos[few]
        closeness = np.where(np.isnan(both), cosines * is_alike, both / 2)
        return cosines + HIERARCHY_SHARE * (closeness - cosines)


def _equal(many: np.ndarray, few: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The place in each of every two values that are the same."""
    candidates = np.flatnonzero(np.isin(many, few))
    rows, columns = np.nonzero(many[candidates, None] == few)
    return candidates[rows], columns


def _sharing(down: Ragged, across: Ragged) -> np.ndarray:
    """The numbers of the matrix's cells whose row and column have a value in common."""
    rows, columns = _equal(down.values, across.values)
    return down.owners()[rows] * np.int64(len(across.starts) - 1) + across.owners()[columns]
