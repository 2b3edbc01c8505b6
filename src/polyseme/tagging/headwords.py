"""Recognising a lexicon's words and phrases among tokens, however they are inflected or spelled."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

import numpy as np

from polyseme.arrays import Ragged
from polyseme.lexicon import Lexicon
from polyseme.progress import progress
from polyseme.tagging.layouts import lay_out
from polyseme.text.folding import fold
from polyseme.text.languages import get_language

_PHRASES_A_BATCH = 5000
_LONGEST_CUT = 12


class Headwords:
    """Gives rows of the lexicon's `tables.forms`, or -1.

    A phrase is known by the keys of its tokens, run together. English lexicons list the inflections
    of their phrases; elsewhere a key is a stem, so that every word of a phrase may be inflected.
    """

    def __init__(self, lexicon: Lexicon, only: Sequence[int] | None = None) -> None:
        """`only` names the forms to recognise, where not all are wanted."""
        self.lexicon = lexicon
        self._wanted = range(len(lexicon.tables.forms)) if only is None else dict.fromkeys(only)
        self.language = get_language(lexicon.language)
        self.word = lru_cache(1 << 18)(self._word)
        """The form of one token."""
        self.key = lru_cache(1 << 18)(self._key)

    def longest_phrase(self, keys: Sequence[str], first: int, limit: int) -> tuple[int, int]:
        """The form of the longest phrase that starts `keys[first:limit]`, and its last token."""
        phrases, found, joined = self.phrases, (-1, first), keys[first]
        for last in range(first + 1, limit):
            joined += keys[last]
            if (form := phrases.get(joined)) is None:
                break
            if form >= 0 and keys[last]:
                found = form, last
        return found

    def cuts(self, written: str) -> list[int]:
        """Where to part a Chinese token that the lexicon lacks, to free a word that it has.

        One character is a word by chance too often, unless all beside it are function words.
        """
        if written.isascii() or len(written) > _LONGEST_CUT or self.word(written) >= 0:
            return []
        for length in range(len(written) - 1, 0, -1):
            for start in range(len(written) - length + 1):
                end = start + length
                rest = {written[:start], written[end:]} - {""}
                is_plausible = length > 1 or rest <= self.language.stop_words
                if is_plausible and self.word(written[start:end]) >= 0:
                    return [cut for cut in (start, end) if 0 < cut < len(written)]
        return []

    def synsets(self, words: Sequence[str]) -> Ragged:
        """All that each word may mean."""
        forms = np.fromiter(map(self.word, words), np.int32, len(words))
        known = np.flatnonzero(forms >= 0)
        rows = self.lexicon.tables.form_synsets.take(forms[known])
        return Ragged.grouped(known[rows.owners()], rows.values, len(words))

    @cached_property
    def phrases(self) -> dict[str, int]:
        """The joined keys of each phrase, with its form, and those of each beginning, with -1."""
        # Chinese has no spaces, and a text may be cut in the middle of any listed word.
        is_unspaced = self.language.code == "zh"
        listed = {
            form: number
            for number, form in enumerate(self.lexicon.tables.forms)
            if (not form.isalpha() or (is_unspaced and not form.isascii()))
            and number in self._wanted
        }
        phrases: dict[str, int] = {}
        spelled = listed if is_unspaced else self._keys(list(listed))
        for form, keys in zip(listed, spelled, strict=True):
            beginnings = list(accumulate(key for key in keys if key.strip()))
            for beginning in beginnings:
                phrases.setdefault(beginning, -1)
            if len(beginnings) > 1 and phrases[beginnings[-1]] < 0:
                phrases[beginnings[-1]] = listed[form]
        return phrases

    def _keys(self, forms: list[str]) -> list[list[str]]:
        rows: list[list[str]] = []
        for start in progress("Reading phrases", range(0, len(forms), _PHRASES_A_BATCH)):
            batch = forms[start : start + _PHRASES_A_BATCH]
            layout = lay_out(batch, self.language)
            keys = list(map(self.key, layout.words(batch)))
            rows += (keys[first:end] for first, end in pairwise(layout.text_starts.tolist()))
        return rows

    def _word(self, written: str) -> int:
        form = self.lexicon.form_number(written)
        if form < 0:
            form = self.lexicon.form_number(self.language.form(written).lemma)
        return form if form in self._wanted else -1

    def _key(self, written: str) -> str:
        """A hyphen has an empty key, so that it is as good as a space."""
        language, key = self.language, fold(written)
        if language.code in ("en", "zh") or not key.isalpha():
            return key.rstrip(".") or key
        word = language.tidy(key)
        return language.stem(word, language.lemma(word)) if word else key
