"""What a query asks for. Apart from quotation marks, nothing in its text is syntax."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polyseme.errors import LimitError
from polyseme.search.analysis import Analyzer
from polyseme.search.nearness import Nearness
from polyseme.search.senses import Reading, has_vector, mean_vector
from polyseme.vectors import unit

if TYPE_CHECKING:
    from polyseme.search.own_senses import OwnSenses

LONGEST_QUERY = 10_000

_QUOTED = re.compile('["“„]([^"“”„]*)["“”]|«([^«»]*)»|「([^「」]*)」')
_LOOSE_WEIGHT = 0.5


class Clue(NamedTuple):
    """One thing that a paragraph gains by: a word of the query, or a sense that it can have."""

    word: str
    term: str | None
    weight: float
    senses: dict[int, float]
    """The synsets that the word may mean here. The likeliest has 1."""


class Request:
    """A hit must have one of `senses` or of `own`, and a synset at or below one of `kinds`."""

    def __init__(
        self,
        text: str,
        analyzer: Analyzer,
        language: str | None,
        senses: list[int],
        kinds: list[int],
        own: "OwnSenses | None",
        *,
        by_meaning: bool,
    ) -> None:
        if len(text) > LONGEST_QUERY:
            raise LimitError(f"The query has over {LONGEST_QUERY:,} characters. Shorten it.")
        self._text = text = text.encode(errors="replace").decode()
        self.analyzer, self.senses, self.kinds, self.own = analyzer, senses, kinds, own
        clues = _merged(self._clues(analyzer.senses.read(text, language) if by_meaning else []))
        # What the index's lexicon makes of the user's own word would lead to the wrong sense.
        rules = analyzer.language
        words = rules.split(" ".join(own.words)) if own else []
        overruled = {term for word in words for term in rules.lexeme(word).terms[:1]}
        self.clues = [c._replace(senses={}) if c.term in overruled else c for c in clues]
        self.nearness = Nearness([clue.senses for clue in self.clues], analyzer.senses.inventory)
        self.wording = analyzer.wording(text)
        quoted = (analyzer.wording("".join(groups)) for groups in _QUOTED.findall(text))
        self.phrases = list(filter(None, quoted))
        """Normal forms, which a hit must have in this order."""
        if not self.clues and not self.phrases:  # "To be or not to be" has stop words only.
            self.phrases = [[word] for word in dict.fromkeys(self.wording)]
        has_own = any(clue.term in overruled for clue in clues)
        self.is_strict = bool(self.phrases or senses or kinds or has_own or not text.strip())
        """Whether meeting its conditions is enough to make a paragraph a hit."""

    def vector(self, *, is_indexed: bool) -> np.ndarray:
        """Its direction in the general space. It has none if no word of it is known anywhere."""
        senses = self.analyzer.senses
        vector = senses.query_vector(self._text, [clue.senses for clue in self.clues])
        if chosen := dict.fromkeys(self.senses + self.kinds, 1.0):
            return unit(vector + mean_vector(senses.inventory, [chosen]))
        if is_indexed or self.is_strict or self.nearness or not vector.any():
            return vector
        return vector * any(has_vector(clue.word) for clue in self.clues)

    def _clues(self, found: list[Reading]) -> list[Clue]:
        text, rules, clues = self._text, self.analyzer.language, []
        readings = {reading[:2]: _narrowed(reading, self.senses) for reading in found}
        unsought = {each[:2] for each in found if each.is_false_friend or not each.senses}
        for span in rules.spans(text):
            word = text[slice(*span)]
            if (terms := rules.lexeme(word).terms) and span not in unsought:
                clues.append(Clue(word, terms[0], 1, readings.pop(span, {})))
                clues += [Clue(word, term, _LOOSE_WEIGHT, {}) for term in terms[1:]]
        # What is left is sought by sense alone: phrases, and English words in a German collection.
        clues += [Clue(text[a:b], None, 1, meant) for (a, b), meant in readings.items() if meant]
        unnamed = {s: 1.0 for s in self.senses if not any(s in clue.senses for clue in clues)}
        return [*clues, Clue("", None, 1, unnamed)] if unnamed else clues


def _narrowed(reading: Reading, chosen: Sequence[int]) -> dict[int, float]:
    """The user's choice of a sense overrules the tagger's."""
    if reading.senses.keys() & chosen:
        return {sense: float(sense in chosen) for sense in reading.senses}
    return reading.senses


def _merged(clues: list[Clue]) -> list[Clue]:
    """A repeated word is one clue of more weight."""
    merged: dict[str, Clue] = {}
    for clue in clues:
        first = merged.get(key := clue.term or f" {clue.word}")
        weight = clue.weight + (first.weight if first else 0)
        merged[key] = (first if first and first.senses else clue)._replace(weight=weight)
    return list(merged.values())
