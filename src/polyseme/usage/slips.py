"""The real words of a corpus that one slip of the hand turns into each other."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from polyseme.arrays import Ragged
from polyseme.spaces.profiles import Profiles
from polyseme.spaces.profiles.counts import NONE
from polyseme.spaces.profiles.vocabulary import form_of
from polyseme.text.doc import Doc

_FEWEST_USES = 3
_OWN_TERM_USES = 20
"""A form that the lexicon lacks is a real word if the corpus has it so often."""
_MOST_RARER = 30
"""A rival may be so many times rarer than the written word."""


class Rivals(NamedTuple):
    """The forms that may have been meant in place of a passage's tokens."""

    text: np.ndarray
    """The form of every token."""
    tokens: np.ndarray
    is_stop: np.ndarray
    """The tokens that have rivals, and whether each is a stop word."""
    owners: np.ndarray
    places: np.ndarray
    forms: np.ndarray
    """For each rival: its place in `tokens`, that token, and its own form."""


class Slips:
    """A form's number is its place in `forms`, or `NONE`."""

    def __init__(self, profiles: Profiles, counts: np.ndarray) -> None:
        self._profiles, self._counts = profiles, counts
        self._language = profiles.inventory.language
        self.forms = list(profiles.store.strings("forms"))
        self._numbers = {form: number for number, form in enumerate(self.forms)}
        self._by_deletion = defaultdict(list)
        for number in np.flatnonzero(counts >= _FEWEST_USES).tolist():
            if self._is_real(self.forms[number]):
                for key in _deletions(self.forms[number]):
                    self._by_deletion[key].append(number)
        self._near = lru_cache(2**17)(self._find_near)
        """The numbers of the real words one edit from a real word."""
        self.facts = lru_cache(2**17)(self._facts)
        """A numbered form's word, in how many ways it can be mistyped, and if it is a stop word."""

    def rivals(self, doc: Doc) -> Rivals:
        spelled = [form_of(spelling, self._language) for spelling in doc.spellings.strings]
        text = np.array([self._numbers.get(form, NONE) for form in spelled], int)[doc.spellings.ids]
        checked = np.flatnonzero(self._is_checked(doc))
        options = Ragged.of(list(map(self._near, spelled))).take(doc.spellings.ids[checked])
        places, forms = checked[options.owners()], options.values
        is_likely = self._counts[forms] * _MOST_RARER > self._counts[text[places]]
        places, forms = places[is_likely], forms[is_likely]
        tokens, owners = np.unique(places, return_inverse=True)
        is_stop = np.array(list(map(self._is_stop, spelled)), bool)[doc.spellings.ids[tokens]]
        return Rivals(text, tokens, is_stop, owners, places, forms)

    def _is_checked(self, doc: Doc) -> np.ndarray:
        """Whole words, less names: capitals in mid-sentence, save where every noun has one."""
        is_lower, is_title = (
            np.array(list(map(test, doc.spellings.strings)), bool)[doc.spellings.ids]
            for test in (str.islower, str.istitle)
        )
        is_word = np.array([s[0].isalnum() or s[0] in "-'’" for s in doc.spellings.strings], bool)
        is_word = is_word[doc.spellings.ids]
        joins = (doc.ends[:-1] == doc.starts[1:]) & is_word[:-1] & is_word[1:]
        is_whole = ~(np.r_[joins, False] | np.r_[False, joins])
        return is_whole & (is_lower | (is_title & self._language.capitalises_nouns))

    def _is_stop(self, form: str) -> bool:
        return self._language.normal(form) in self._language.stop_words

    def _find_near(self, form: str) -> list[int]:
        if not self._is_real(form):
            return []
        near = {number for key in _deletions(form) for number in self._by_deletion.get(key, ())}
        return [number for number in sorted(near) if OSA.distance(form, self.forms[number]) == 1]

    def _facts(self, number: int) -> tuple[int, int, bool]:
        form = self.forms[number]
        word = self._profiles.token_number(form)
        return word & NONE, max(len(self._near(form)), 1), self._is_stop(form)

    def _is_real(self, form: str) -> bool:
        if len(form) < 2 or not form.isalpha():
            return False
        is_own_term = bool(self._counts[self._numbers.get(form, NONE)] >= _OWN_TERM_USES)
        return is_own_term or self._is_stop(form) or form in self._profiles.inventory.lexicon


def _deletions(form: str) -> set[str]:
    """Any two forms one edit apart have one of these in common."""
    return {form, *(form[:place] + form[place + 1 :] for place in range(len(form)))}
