"""Scoring by the profiles of a corpus."""

from collections.abc import Iterator, Sequence

import numpy as np

from polyseme.errors import InputError
from polyseme.measures.profile_terms import ProfileTerms, corpus_terms, profile_terms
from polyseme.measures.profiles import profile_measure
from polyseme.measures.scorer import LEFT, Scorer, Side
from polyseme.measures.terms import Item, Items, label, numbered
from polyseme.spaces.profiles import Profiles
from polyseme.text.languages import get_language

_CELLS_A_BLOCK = 2**20
_CANDIDATES = 500
_FEWEST_USES = 20
"""Of a neighbour that has no category, and so only its own contexts to go by."""


class ProfileScorer(Scorer):
    """The first of each pair is a word of `language`, and the second of `other_language`."""

    def __init__(
        self,
        measure: str,
        *,
        profiles: Profiles,
        association: str | None = None,
        language: str | None = None,
        other_language: str | None = None,
        jobs: int | None = None,
    ) -> None:
        first = get_language(language or profiles.language).code
        codes = (first, get_language(other_language or first).code)
        known = dict.fromkeys([profiles.language, profiles.thesaurus.language])
        if strange := [code for code in codes if code not in known]:
            raise InputError(f"The profiles know words of {' and '.join(known)}, not {strange[0]}.")
        named = profile_measure(profiles, measure, association)
        super().__init__(named, first, jobs, are_alike=first == codes[1])
        self._profiles = profiles
        self._translated = [code != profiles.language for code in codes]

    def side(self, items: Items, side: int) -> Side:
        distinct, order = numbered(items)
        terms = profile_terms(self._profiles, distinct, translated=self._translated[side])
        return self._side_of(terms, order, distinct)

    def _side_of(self, terms: ProfileTerms, order: np.ndarray, items: Sequence[Item]) -> Side:
        is_known = self.measure.knows(terms)
        unknown = [label(items[number]) for number in np.flatnonzero(~is_known)[:5]]
        return Side(terms, order, is_known, unknown)

    def candidates(self, item: Item, top: int) -> tuple[Side, list[str]]:
        """The corpus's words. The blend finds them for any measure, and breaks its ties."""
        profiles, term = self._profiles, self.single(item, LEFT)
        if not term.is_known[0]:
            raise profiles.not_found(label(item))
        is_sure = profiles.store.array("word_counts") >= _FEWEST_USES
        is_sure |= np.diff(profiles.shares.indptr) > 0
        words = np.flatnonzero(is_sure & (np.arange(len(is_sure)) != term.terms.words[0]))
        nearness = (profiles.vectors @ term.terms.vectors[0])[words]
        words = words[np.argsort(-nearness, kind="stable")[: top + _CANDIDATES]].astype(np.int32)
        names = list(map(profiles.store.strings("lemmas").__getitem__, words.tolist()))
        order = np.arange(len(words), dtype=np.int32)
        return self._side_of(corpus_terms(profiles, words), order, names), names

    def blocks(self, down: Side, across: Side) -> Iterator[tuple[slice, np.ndarray]]:
        width = len(across.order)
        height = _CELLS_A_BLOCK // (width + 1) + 1
        for start in range(0, len(down.order), height):
            rows = down.order[start : start + height]
            a = down._replace(order=np.repeat(rows, width))
            scored = self.pairs(a, across._replace(order=np.tile(across.order, len(rows))))
            yield slice(start, start + len(rows)), scored.scores.reshape(len(rows), width)
