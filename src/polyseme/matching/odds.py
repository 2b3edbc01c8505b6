"""Which senses a word may be taken in, and how likely each one is."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import log

import numpy as np

from polyseme.arrays import Ragged
from polyseme.lexicon import Lexicon
from polyseme.lexicon.layout import pos_number
from polyseme.matching.comparing import Senses
from polyseme.spaces.embedder import embedder
from polyseme.spaces.quantizing import SCALE
from polyseme.spaces.senses import sense_vectors

# Most senses have no count. A word's own vector lies near the ones that it is mostly used in.
_ODDS_PER_WORD_COSINE = 6.7
_ODDS_OF_A_NOUN = 2.0
# Where a word is mostly not a person, its sense for one is a figure of speech: pig, fox, rat.
_ODDS_OF_A_FIGURE = -4.2
# Words of other languages have no vectors, so every pair is taken to go together this well.
_USUAL_COSINE = 0.3
_IN_GENERAL = re.compile(rb"in general|collectively")


class SenseOdds:
    def __init__(self, lexicon: Lexicon, pos: str | None, *, restating: bool) -> None:
        self._lexicon, self._pos = lexicon, pos
        self.vectors = sense_vectors(lexicon)
        self.restated = _restatements(lexicon) if restating else {}
        self.counts = lru_cache(1 << 16)(self._counts)
        self._of_word = lru_cache(1 << 14)(lambda word: self._weighed([word], None))
        lexnames = list(lexicon.lexnames)
        self._person = lexnames.index("noun.person") if "noun.person" in lexnames else -1

    def synsets(self, word: str) -> list[int]:
        """Every synset that the word may be taken for."""
        own = self.counts(word)
        return [*own, *(self.restated[synset] for synset in own if synset in self.restated)]

    def senses(self, words: Sequence[str], context: str | None) -> Senses:
        if len(words) != 2 or context:
            return self._weighed(words, context)
        first, second = map(self._of_word, words)  # Single matches come often, with the same words.
        starts = np.array([0, len(first.odds), len(first.odds) + len(second.odds)], np.int32)
        return Senses(starts, *map(np.concatenate, zip(first[1:], second[1:], strict=True)))

    def _counts(self, word: str) -> dict[int, float]:
        """The log of each synset's count, smoothed by its rank. A synset's name means just it."""
        tables, counts = self._lexicon.tables, dict[int, float]()
        for number in self._lexicon.word_numbers(word, self._pos):
            for rank, sense in enumerate(tables.word_senses.row(number).tolist(), 1):
                count = log(tables.sense_counts.data[sense] + 1 / rank)
                counts.setdefault(tables.sense_synsets.data[sense], count)
        if not counts and (named := self._lexicon.synset_number(word)) >= 0:
            return {named: 0.0}
        return counts

    def _weighed(self, words: Sequence[str], context: str | None) -> Senses:
        counts, tables = list(map(self.counts, words)), self._lexicon.tables
        senses = Ragged.of(list(map(list, counts)))
        synsets, owners = senses.values, senses.owners()
        odds = np.array([count for row in counts for count in row.values()])
        pos = tables.synset_pos[synsets]
        odds += _ODDS_OF_A_NOUN * (pos == pos_number("n"))
        if self._lexicon.language == "en":
            vectors = embedder().embed(words)
            cosines = np.einsum("ij,ij->i", self.vectors[synsets], vectors[owners]) / SCALE
            odds += _ODDS_PER_WORD_COSINE * cosines
        else:
            vectors = np.full((len(words), 1), _USUAL_COSINE**0.5, np.float32)
        odds = _relative(odds, owners, len(words))
        is_person = tables.synset_lexnames[synsets] == self._person
        is_literal = np.bincount(owners[is_person & (odds == 0)], minlength=len(words)) > 0
        odds[is_person & ~is_literal[owners]] += _ODDS_OF_A_FIGURE
        if context:
            from polyseme.matching.selecting import odds_in_context

            odds = odds_in_context(self._lexicon, words, senses, odds, context)
            odds = _relative(odds, owners, len(words))
        likeliest = np.flatnonzero(odds == 0)
        synsets[likeliest] = [self.restated.get(n, n) for n in synsets[likeliest].tolist()]
        usual = np.zeros(len(words), pos.dtype)
        usual[owners[likeliest]] = pos[likeliest]
        vagueness = np.log(np.bincount(owners, np.exp(odds), len(words)).clip(1.0))
        return Senses(senses.starts, synsets, odds, pos == usual[owners], vagueness, vectors)


def _relative(odds: np.ndarray, owners: np.ndarray, count: int) -> np.ndarray:
    """Each sense's odds beside those of its word's likeliest."""
    likeliest = np.full(count, -np.inf)
    np.maximum.at(likeliest, owners, odds)
    return odds - likeliest[owners]


@lru_cache(maxsize=8)
def _restatements(lexicon: Lexicon) -> dict[int, int]:
    """Synsets that only restate their hypernym, each with it: apparel is "clothing in general"."""
    starts, utf8, _ = lexicon.tables.definitions.arrays
    ends = [found.end() for found in _IN_GENERAL.finditer(utf8.data)]
    restated = {}
    for number in np.flatnonzero(np.isin(starts[1:], ends)).tolist():
        synset = lexicon.synset(number)
        subject = synset.definition.removesuffix(" in general").removesuffix(" collectively")
        for hypernym in synset.hypernyms():
            if hypernym.index in lexicon.synset_numbers(subject):
                restated[number] = hypernym.index
    return restated
