"""Finding the word or phrase whose senses are sought, in any inflection."""

import re
from collections.abc import Iterator
from functools import lru_cache

from polyseme.errors import InputError, LimitError
from polyseme.text.languages import Language

Span = tuple[int, int]

MOST_CHARACTERS = 200


class Target:
    def __init__(self, text: str, language: Language) -> None:
        if not isinstance(text, str):
            raise InputError(f"The word must be a string, not {type(text).__name__}.")
        if len(text) > MOST_CHARACTERS:
            raise LimitError(
                f"The word has {len(text):,} characters, past the limit of {MOST_CHARACTERS}. "
                "Give the word first, and then the texts."
            )
        self.text, self.language = " ".join(text.replace("_", " ").split()), language
        self.words = language.split(self.text)
        if not self.words:
            raise InputError(f'"{text}" holds no word. Give one.')
        self._wanted = list(map(self._keys, self.words))
        self._keys_of = lru_cache(1 << 16)(self._keys)
        self._literal = self._literal_pattern()

    def find(self, text: str) -> Span | None:
        """One place that holds it. Most texts have it as it was given, which is quick to find."""
        if found := self._literal.search(text):
            return found.span()
        if any(map(self._is_last_word, self.language.split(text))):
            return next(self._inflected(text), None)
        return None

    def spans(self, text: str) -> list[Span]:
        """Every place that holds it."""
        kept: list[Span] = []
        found = {*map(re.Match.span, self._literal.finditer(text)), *self._inflected(text)}
        for start, end in sorted(found, key=lambda span: (span[0], -span[1])):
            if not kept or start >= kept[-1][1]:
                kept.append((start, end))
        return kept

    def _literal_pattern(self) -> re.Pattern[str]:
        joined = r"[\W_]{0,3}".join(map(re.escape, self.words))
        # Chinese is cut so that a word may lie inside a longer one, as 苹果 does in 苹果公司.
        if self.language.code == "zh" and not self.text.isascii():
            return re.compile(joined if len(self.text) > 1 else "(?!)", re.IGNORECASE)
        return re.compile(rf"(?<![^\W_]){joined}(?![^\W_]|[+#])", re.IGNORECASE)

    def _is_last_word(self, word: str) -> bool:
        return not self._wanted[-1].isdisjoint(self._keys_of(word))

    def _inflected(self, text: str) -> Iterator[Span]:
        spans = list(self.language.spans(text))
        words, size = [text[start:end] for start, end in spans], len(self._wanted)
        for last in range(size - 1, len(words)):
            if self._is_last_word(words[last]):
                run = map(self._keys_of, words[last + 1 - size : last + 1])
                if not any(map(frozenset.isdisjoint, self._wanted, run)):
                    yield spans[last + 1 - size][0], spans[last][1]

    def _keys(self, word: str) -> frozenset[str]:
        """English goes by lemmas alone, since its stems make one word of organ and organic."""
        form = self.language.lexeme(word)
        stems = () if self.language.code == "en" else form.terms[:1]
        return frozenset([form.normal, self.language.normal(form.lemma), *stems])
