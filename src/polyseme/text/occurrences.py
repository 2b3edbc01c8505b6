"""`Target`: finding one word or phrase in a `Doc`, however it is inflected, parted or spelled."""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from polyseme.arrays import starts_of
from polyseme.errors import InputError, LimitError
from polyseme.text.characters import INNER_HYPHEN
from polyseme.text.doc import Doc
from polyseme.text.language import Language
from polyseme.text.phrases import Matches, PhraseMatcher
from polyseme.text.pos import ADJ, ADV, NOUN, VERB

Span = tuple[int, int]

MOST_CHARACTERS = 200
_OTHER = "\n"
"""No token has it."""


class Occurrences(NamedTuple):
    """In order, and none overlaps another. A separable verb is found at its verb."""

    texts: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    """Tokens."""


class Target:
    def __init__(self, text: str, language: Language, *, is_certain: bool = False) -> None:
        """If it `is_certain` to be in the texts, whatever may be a form of it is taken for one."""
        if not isinstance(text, str):
            raise InputError(f"The word must be a string, not {type(text).__name__}.")
        if len(text) > MOST_CHARACTERS:
            raise LimitError(
                f"The word has {len(text):,} characters, past the limit of {MOST_CHARACTERS}. "
                "Give the word first, and then the texts."
            )
        self.text, self.language = " ".join(text.replace("_", " ").split()), language
        self._is_certain, self._doc = is_certain, language.read([self.text])
        doc = self._doc
        tokens = np.flatnonzero(~doc.is_punctuation).tolist()
        self.words = list(filter(None, (doc.completions.get(n, doc.spelling(n)) for n in tokens)))
        if not self.words:
            raise InputError(f'"{text}" holds no word. Give one.')
        self.solid = "".join(self.words)
        """As one word: B52 for B-52, and cooperate for co-operate."""
        self._solid_keys = self._keys(self.solid, any_pos=is_certain)
        self._is_form = lru_cache(1 << 17)(self._may_be_form)

    def find(self, doc: Doc) -> Occurrences:
        if not (self.language.is_spaced or self.solid.isascii()) and (
            len(self.solid) > 1 or self._is_certain
        ):
            return self._substrings(doc)
        tokens = self._single_tokens(doc)
        runs = [(first, last) for first, last, word in doc.hyphenated if self._is_form(word)]
        found = [np.array([tokens, tokens]), np.array(runs, int).reshape(-1, 2).T]
        if len(self.words) > 1:
            is_sentence = len(self._doc.sentence_starts) <= 2  # "Yahoo! Mail" looks like two.
            found.append(np.array(self._matcher(doc, within_sentences=is_sentence)[:2]))
        firsts, lasts = np.hstack(found)
        order = np.lexsort((lasts, firsts))
        firsts, lasts, _ = Matches(firsts[order], lasts[order], order).longest()
        return Occurrences(doc.owners[firsts], doc.starts[firsts], doc.ends[lasts], firsts, lasts)

    def one_each(self, doc: Doc, found: Occurrences) -> Occurrences:
        """For each text that holds it, the first place that has it as given, or else the first."""
        given, places = self.text.casefold(), zip(*(c.tolist() for c in found[:3]), strict=True)
        differs = [doc.texts[text][start:end].casefold() != given for text, start, end in places]
        order = np.lexsort((differs, found.texts))
        kept = order[np.diff(found.texts[order], prepend=-1) > 0]
        return Occurrences._make(column[kept] for column in found)

    def spans(self, text: str) -> list[Span]:
        """Every place in one text. For many, `find` it in a `Doc` of them all."""
        found = self.find(self.language.read([text]))
        return list(zip(found.starts.tolist(), found.ends.tolist(), strict=True))

    def _single_tokens(self, doc: Doc) -> np.ndarray:
        is_form = doc.spellings.map(self._is_form, bool)
        for token, whole in doc.completions.items():
            is_form[token] = self._is_form(whole) or (self._is_certain and is_form[token])
        tokens = np.flatnonzero(is_form)
        if self._is_certain or not self.language.has_pos:
            return tokens
        # "Leaves" is a form of leaf only as a noun. Just the texts with such a word are tagged.
        ids, strings = doc.spellings.ids[tokens], doc.spellings.strings
        unlikely = [n for n in set(ids.tolist()) if not self._keys(strings[n]) & self._solid_keys]
        if unlikely:
            doubtful = tokens[np.isin(ids, unlikely)]
            texts, rows = np.unique(doc.owners[doubtful], return_inverse=True)
            tagged = self.language.read([doc.texts[text] for text in texts])
            tags = tagged.pos[doubtful - doc.text_starts[texts][rows] + tagged.text_starts[rows]]
            for token, tag in zip(doubtful.tolist(), tags.tolist(), strict=True):
                lemma = self.language.lexeme_as(doc.spelling(token), tag).lemma
                is_form[token] = self.language.normal(lemma) in self._solid_keys
        return np.flatnonzero(is_form)

    def _substrings(self, doc: Doc) -> Occurrences:
        """Without spaces, a word may lie inside a longer token, as 苹果 does in 苹果公司."""
        key, (ids, strings) = self.language.phrase_key, doc.spellings
        keys = np.array(["" if key(s) in self._signs else key(s) for s in strings], object)[ids]
        opening = doc.text_starts[:-1][np.diff(doc.text_starts) > 0]
        keys[opening] = _OTHER + keys[opening]  # No match may reach from one text into the next.
        offsets = starts_of(list(map(len, keys)))
        matches = re.finditer(re.escape("".join(map(key, self.words))), "".join(keys))
        starts, ends = np.array([match.span() for match in matches], int).reshape(-1, 2).T
        firsts, lasts = (
            np.array([offsets.searchsorted(starts, "right"), offsets.searchsorted(ends)]) - 1
        )
        starts = np.maximum(doc.ends[firsts] - (offsets[firsts + 1] - starts), doc.starts[firsts])
        ends = doc.ends[lasts] - (offsets[lasts + 1] - ends)
        return Occurrences(doc.owners[firsts], starts, ends, firsts, lasts)

    @cached_property
    def _signs(self) -> set[str]:
        """The keys of a hyphen and of its own punctuation, which a text may leave out."""
        signs = map(self._doc.spelling, np.flatnonzero(self._doc.is_punctuation).tolist())
        return set(map(self.language.phrase_key, [*signs, "-"]))

    @cached_property
    def _matcher(self) -> PhraseMatcher:
        """A token stands for the word that it may be a form of, so any word may be inflected."""
        doc = self._doc
        hyphens = set(doc.starts[doc.shapes & INNER_HYPHEN > 0].tolist())
        unhyphenated = "".join(c for place, c in enumerate(self.text) if place not in hyphens)
        words = [*self.words, *(solid for *_, solid in doc.hyphenated)]
        known = {key: word for word in words[::-1] for key in self._keys(word, any_pos=True)}

        @lru_cache(1 << 17)
        def key(written: str) -> str:
            if not written[:1].isalnum() and self.language.phrase_key(written) in self._signs:
                return ""
            shared = known.keys() & self._keys(written, any_pos=True)
            return min((known[key] for key in shared), default=_OTHER)

        return PhraseMatcher.of(self.language, [self.text, unhyphenated], [0, 0], key)

    def _may_be_form(self, written: str) -> bool:
        # A lemma that is not a word's likeliest begins as the word does.
        any_pos = written[:2].lower() == self.solid[:2].lower()
        return not self._solid_keys.isdisjoint(_keys(self.language, written, any_pos))

    def _keys(self, written: str, *, any_pos: bool = False) -> frozenset[str]:
        return _keys(self.language, written, any_pos)


@lru_cache(1 << 17)
def _keys(language: Language, written: str, any_pos: bool) -> frozenset[str]:
    """Two spellings are forms of one word if they share a key."""
    if not (word := written.rstrip(".") or written):
        return frozenset()
    lexeme = language.lexeme(word)
    keys = {lexeme.normal, language.normal(lexeme.lemma)}
    if any_pos and language.has_pos:
        lemmas = (language.lemma_as(word, pos) for pos in (NOUN, VERB, ADJ, ADV))
        keys.update(language.normal(lemma) for lemma in lemmas if lemma)
    # Stems would make one word of organ and organic, so they serve only for unlisted words.
    if not language.lists_inflections:
        keys.update(lexeme.terms[:1])
    elif lexeme.terms and not language.is_word(word):
        keys.add(_OTHER + lexeme.terms[0])
    return frozenset(keys)
