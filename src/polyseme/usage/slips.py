"""The real words of a corpus that one slip of the hand turns into each other."""

from collections import defaultdict
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import OSA

from polyseme.spaces.profiles import Profiles
from polyseme.spaces.profiles.counts import NONE

_FEWEST_USES = 3
_OWN_TERM_USES = 20
"""A form that the lexicon lacks is a real word if the corpus has it so often."""


class Slips:
    """A form's number is its place in `forms`, or `NONE`."""

    def __init__(self, profiles: Profiles, counts: np.ndarray) -> None:
        self._profiles, self._counts = profiles, counts
        self.forms = list(profiles.store.strings("forms"))
        self._numbers = {form: number for number, form in enumerate(self.forms)}
        self._by_deletion = defaultdict(list)
        for number in np.flatnonzero(counts >= _FEWEST_USES).tolist():
            if self._is_real(self.forms[number]):
                for key in _deletions(self.forms[number]):
                    self._by_deletion[key].append(number)
        self.near = lru_cache(2**17)(self._near)
        """The numbers of the real words one edit from a real word."""
        self.facts = lru_cache(2**17)(self._facts)
        """A numbered form's word, in how many ways it can be mistyped, and if it is a stop word."""

    def number(self, form: str) -> int:
        return self._numbers.get(form, NONE)

    def is_stop(self, form: str) -> bool:
        language = self._profiles.inventory.language
        return language.normal(form) in language.stop_words

    def _near(self, form: str) -> list[int]:
        if not self._is_real(form):
            return []
        near = {number for key in _deletions(form) for number in self._by_deletion.get(key, ())}
        return [number for number in sorted(near) if OSA.distance(form, self.forms[number]) == 1]

    def _facts(self, number: int) -> tuple[int, int, bool]:
        form = self.forms[number]
        word = self._profiles.token_number(form)
        return word & NONE, max(len(self.near(form)), 1), self.is_stop(form)

    def _is_real(self, form: str) -> bool:
        if len(form) < 2 or not form.isalpha():
            return False
        is_own_term = bool(self._counts[self.number(form)] >= _OWN_TERM_USES)
        return is_own_term or self.is_stop(form) or form in self._profiles.inventory.lexicon


def _deletions(form: str) -> set[str]:
    """Any two forms one edit apart have one of these in common."""
    return {form, *(form[:place] + form[place + 1 :] for place in range(len(form)))}
