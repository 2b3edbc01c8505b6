"""Looking up what users compare in a lexicon."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from polyseme.arrays import Ragged
from polyseme.columns import is_missing
from polyseme.errors import InputError, NotFoundError
from polyseme.lexicon import Lexicon, Sense, Synset, wordnet
from polyseme.lexicon.layout import PARTS_OF_SPEECH, pos_number
from polyseme.measures.terms import Item, Items, Terms, label, numbered
from polyseme.text.languages import get_language


class Vocabulary:
    """Looks words up in `source`, and gives their senses as synsets of `lexicon`."""

    def __init__(self, source: Lexicon, lexicon: Lexicon, pos: str | None = None) -> None:
        self.source = source
        self.lexicon = lexicon
        self.pos = pos if pos is None else PARTS_OF_SPEECH[pos_number(pos)]
        is_translation = source.language != "en" and source.has_princeton_synsets
        self._sources = [source, wordnet()] if is_translation else [source]

    @cached_property
    def eligible_synsets(self) -> np.ndarray:
        """Which synsets of `source` have a word, and the part of speech that was asked for."""
        tables = self.source.tables
        has_words = np.diff(tables.sense_starts) > 0
        return has_words & (tables.synset_pos == pos_number(self.pos)) if self.pos else has_words

    def numbered(self, items: Items) -> tuple[Terms, np.ndarray]:
        """Terms, and the row of each item. One that is not found is a term with no senses."""
        if type(items) is np.ndarray and items.dtype.kind in "iu":
            indexes = self._checked(items)
        elif isinstance(items, list | tuple) and self._are_synsets(items):
            indexes = np.array([item.index for item in items], np.int32)
        else:
            distinct, order = numbered(items)
            if all(type(item) is int for item in distinct):
                return Terms.of_synsets(self._checked(np.array(distinct))), order
            return self._distinct_terms(distinct), order
        return self._every_synset, np.require(indexes, np.int32, ["C", "W"])

    def phrases(self, texts: list[str]) -> tuple[Terms, np.ndarray]:
        """As `numbered`, but a phrase that the lexicon lacks has its content words' senses."""
        source = self.source
        pieces = [_content_words(text, source) or [text] for text in texts]
        distinct, order = self.numbered([piece for row in pieces for piece in row])
        terms = distinct.take(order)
        if terms.words is not None:
            starts = terms.senses.starts[np.cumsum([0, *map(len, pieces)])]
            words = [t if t in source or source.synset_number(t) < 0 else "" for t in texts]
            senses = Ragged(starts, terms.senses.values)
            terms = replace(terms, senses=senses, words=np.array(words, object))
        return terms, np.arange(len(terms), dtype=np.int32)

    def synset_number(self, item: Item) -> int:
        """The quick way for one synset, by itself, index or name. Anything else gives -1."""
        if type(item) is Synset:
            return item.index if item.lexicon is self.lexicon else -1
        if isinstance(item, int | np.integer):
            return self.lexicon.synset_number(item)
        if type(item) is str and self.source is self.lexicon and "." in item:
            return self.lexicon.tables.names.find(item)
        return -1

    def not_found(self, item: Item) -> NotFoundError:
        """The error for an item that has no score with anything."""
        word, source = label(item), self.source
        if word in source and not source.synsets(word, self.pos):
            return NotFoundError(f'"{word}" never has the part of speech {self.pos}. Leave it out.')
        if word in source or source.synset_number(word) >= 0 or isinstance(item, Synset | Sense):
            return NotFoundError(f'"{word}" has no counterpart in {self.lexicon.name}.')
        if "%" in word or word.count(".") > 1:
            source.synset(word)  # This raises, with the names that are near.
        return NotFoundError(f'{source.name} has no word "{word}".{source.suggest(word)}')

    @cached_property
    def _every_synset(self) -> Terms:
        return Terms.of_synsets(np.arange(len(self.lexicon)))

    def _are_synsets(self, items: Sequence[Any]) -> bool:
        """Whether they are many, and all of the lexicon, so that they need no looking up."""
        lexicon = self.lexicon
        return len(items) > 1 and all(type(s) is Synset and s.lexicon is lexicon for s in items)

    def _distinct_terms(self, items: Sequence[Item]) -> Terms:
        words, rows, counts = zip(*map(self._look_up, items), strict=True)
        senses = Ragged.of(rows)
        if not any(words) and all(rows):
            return Terms.of_synsets(senses.values)
        return Terms(
            senses, Ragged.of(counts).values, np.array(words, object), self.source.language
        )

    def _look_up(self, item: Item) -> tuple[str, list[int], list[int]]:
        """The word, its synsets and their counts."""
        if type(item) is str and "." not in item and self.source is self.lexicon:
            counts = _sense_counts(self.source, item, self.pos)
            if counts:  # The usual case, and so the quick one.
                return item, list(counts), list(counts.values())
        word, pos = item if isinstance(item, tuple) and len(item) == 2 else (item, None)
        if isinstance(word, Synset | Sense):
            synset = word.synset if isinstance(word, Sense) else word
            return "", *self._carried_over(synset.lexicon, {synset.index: 0})
        if isinstance(word, int | np.integer):
            return "", self._checked(np.array([word])).tolist(), [0]
        if is_missing(word):
            return "", [], []
        if isinstance(word, float) and word.is_integer():  # One NaN makes all indexes floats.
            return self._look_up(int(word))
        if not isinstance(word, str):
            raise InputError(f"Expected a word or a synset, not {word!r}.")
        if "." in word and (number := self.source.tables.names.find(word)) >= 0:
            return "", *self._carried_over(self.source, {number: 0})
        for source in self._sources:
            guessed = _sense_counts(source, word, pos) if pos and not self.pos else {}
            if counts := guessed or _sense_counts(source, word, self.pos):
                return word, *self._carried_over(source, counts)
        if (number := self.source.synset_number(word)) >= 0:
            return "", *self._carried_over(self.source, {number: 0})
        return word, [], []

    def _carried_over(self, source: Lexicon, counts: dict[int, int]) -> tuple[list[int], list[int]]:
        if (mapping := counterparts(source, self.lexicon)) is not None:
            counts = {int(mapping[synset]): count for synset, count in counts.items()}
            counts.pop(-1, None)
        return list(counts), list(counts.values())

    def _checked(self, indexes: np.ndarray) -> np.ndarray:
        if indexes.ndim != 1:
            raise InputError(f"An array of synset indexes must have one axis, not {indexes.ndim}.")
        if len(indexes) and not 0 <= indexes.min() <= indexes.max() < len(self.lexicon):
            wrong = indexes.min() if indexes.min() < 0 else indexes.max()
            raise InputError(
                f"{wrong} is not the index of a synset of {self.lexicon.name}: "
                f"those go from 0 to {len(self.lexicon) - 1}."
            )
        return indexes


@lru_cache(maxsize=16)
def counterparts(source: Lexicon, target: Lexicon) -> np.ndarray | None:
    """The target's index for each synset of the source, or None where they are the same."""
    if source.fingerprint == target.fingerprint or (
        source.has_princeton_synsets and target.has_princeton_synsets
    ):
        return None
    mapping = source.counterparts(target)
    if not (mapping >= 0).any():
        raise InputError(
            f"{source.name} and {target.name} share no synsets, so their words cannot be compared. "
            "Use wordnets with interlingual ids or sense keys."
        )
    return mapping


@lru_cache(maxsize=2**16)
def _sense_counts(lexicon: Lexicon, word: str, pos: str | None) -> dict[int, int]:
    tables = lexicon.tables
    synsets, counts = tables.sense_synsets.data, tables.sense_counts.data
    found: dict[int, int] = {}
    for number in lexicon.word_numbers(word, pos):
        for sense in tables.word_senses.row(number).tolist():
            found.setdefault(synsets[sense], counts[sense])
    return found


def _content_words(option: str, lexicon: Lexicon) -> list[str]:
    if option in lexicon or lexicon.synset_number(option) >= 0:
        return [option]
    try:
        language = get_language(lexicon.language)
    except InputError:  # There are wordnets of languages that we cannot analyse.
        return option.split()
    forms = (form for form in map(language.form, language.split(option)) if not form.is_stop)
    return [word for f in forms for word in ([f.lemma] if f.lemma in lexicon else f.parts)]
