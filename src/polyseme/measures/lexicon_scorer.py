"""Scoring by the measures of a lexicon."""

from collections.abc import Iterator

import numpy as np

from polyseme.errors import InputError
from polyseme.lexicon import Lexicon, wordnet
from polyseme.measures.catalogue import named_measure
from polyseme.measures.information import InformationContent
from polyseme.measures.measure import Measure
from polyseme.measures.neighbours import candidates
from polyseme.measures.scorer import LEFT, PAIRS_A_PART, RIGHT, Scorer, Side
from polyseme.measures.terms import Item, Items, Terms
from polyseme.measures.vocabulary import Vocabulary
from polyseme.parallel import ordered_map
from polyseme.progress import progress

_WORD_PAIRS_A_PART = 2**11
"""Two words can have thousands of pairs of senses."""
_SENSES_A_BLOCK = 96
"""With every noun as a column that is under 32 MiB, the most that the C allocator reuses."""
# A tile's scores stay in the processor's cache while the measure's formula goes over them.
_SENSES_ACROSS_A_TILE = 256
_CELLS_A_TILE = 2**19


class LexiconScorer(Scorer):
    """The first of each pair is looked up in `lexicon`, and the second in `other_lexicon`."""

    measure: Measure

    def __init__(
        self,
        measure: str,
        *,
        pos: str | None = None,
        lexicon: Lexicon | None = None,
        other_lexicon: Lexicon | None = None,
        ic: InformationContent | None = None,
        jobs: int | None = None,
    ) -> None:
        if not all(isinstance(given, Lexicon | None) for given in (lexicon, other_lexicon)):
            raise InputError("A lexicon must be a Lexicon. Open one with Lexicon.load.")
        lexicon = wordnet() if lexicon is None else lexicon
        other = lexicon if other_lexicon is None else other_lexicon
        named = named_measure(measure, lexicon, ic)
        super().__init__(named, lexicon.language, jobs, are_alike=other is lexicon)
        self._vocabularies = Vocabulary(lexicon, lexicon, pos), Vocabulary(other, lexicon, pos)

    def score(self, a: Item, b: Item) -> float:
        left, right = self._vocabularies
        first, second = left.synset_number(a), right.synset_number(b)
        return super().score(a, b) if first < 0 or second < 0 else self.measure.pair(first, second)

    def side(self, items: Items, side: int) -> Side:
        return self._side_of(*self._vocabularies[side].numbered(items))

    def _side_of(self, terms: Terms, order: np.ndarray) -> Side:
        if terms.words is None:
            return Side(terms, order, np.ones(len(terms), bool), [])
        is_known = terms.senses.lengths() > 0
        unknown = terms.words[~is_known][:5].tolist()
        return Side(self.measure.prepare(terms), order, is_known, unknown)

    def _single(self, item: Item, side: int) -> Side:
        if not (found := self.side([item], side)).is_known[0]:
            raise self._vocabularies[side].not_found(item)
        return found

    def phrases(self, texts: list[str], side: int) -> Side:
        return self._side_of(*self._vocabularies[side].phrases(texts))

    def candidates(self, item: Item, top: int) -> tuple[Side, list[str]]:
        term = self.single(item, LEFT).terms
        items, names = candidates(*self._vocabularies, term, self.measure.screen(term), top)
        return self.side(items, RIGHT), names

    def _part_size(self, a: Side, b: Side) -> int:
        are_synsets = a.terms.words is None and b.terms.words is None
        return PAIRS_A_PART if are_synsets else _WORD_PAIRS_A_PART

    def fill(self, matrix: np.ndarray, down: Side, across: Side) -> None:
        many, few = self._spread(down), self._spread(across)
        if len(few) > len(many) < _SENSES_ACROSS_A_TILE:
            many, few, matrix = few, many, matrix.T
        for cut in progress("Scoring", _cuts(few, _SENSES_ACROSS_A_TILE)):
            self._tiles(many, few.take(cut), matrix[:, cut])

    def blocks(self, down: Side, across: Side) -> Iterator[tuple[slice, np.ndarray]]:
        rows, many = self._spread(down), self._spread(across)
        for cut in _cuts(rows, _SENSES_A_BLOCK):
            block = np.empty((len(many), cut.stop - cut.start), np.float32)
            self._tiles(many, rows.take(cut), block)
            yield cut, block.T

    def _spread(self, side: Side) -> Terms:
        return self.measure.prepare(side.terms.take(side.order))

    def _tiles(self, many: Terms, few: Terms, out: np.ndarray) -> None:
        def tile(cut: slice) -> None:
            out[cut] = self.measure.block(many.take(cut), few)

        cuts = _cuts(many, _CELLS_A_TILE // max(len(few.senses.values), 16) or 1)
        list(ordered_map(tile, cuts, self._jobs if len(cuts) > 2 else 1))


def _cuts(terms: Terms, senses: int) -> list[slice]:
    """Runs of terms that have about this many senses in all."""
    if terms.words is None:
        bounds = list(range(0, len(terms), senses))
    else:
        sizes = np.maximum(terms.senses.lengths(), 1)
        runs = (np.cumsum(sizes) - sizes) // senses
        bounds = np.flatnonzero(np.diff(runs, prepend=-1)).tolist()
    return list(map(slice, bounds, [*bounds[1:], len(terms)]))
