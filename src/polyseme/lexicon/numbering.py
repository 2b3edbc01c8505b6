"""The numbers of a draft's synsets, senses and words.

Synsets keep the draft's order, and senses are numbered synset by synset.
"""

from collections.abc import Iterable
from dataclasses import fields
from itertools import chain, compress, count
from operator import attrgetter
from typing import Any

import numpy as np

from polyseme.arrays import Ragged, starts_of
from polyseme.lexicon.draft import Draft, DraftSense, DraftSynset
from polyseme.lexicon.layout import PARTS_OF_SPEECH, pos_number

_POS_NUMBERS = {pos: pos_number(pos) for pos in "nvasru"}


class Numbering:
    """A draft's fields as columns. "Earth" and "earth" in one synset become one sense."""

    def __init__(self, draft: Draft) -> None:
        self.synsets = _fields(draft.synsets, DraftSynset)
        self.synset_pos = np.array([_POS_NUMBERS[pos] for pos in self.synsets["pos"]], np.uint8)
        self.satellites = np.array([pos == "s" for pos in self.synsets["pos"]], np.bool_)
        starts = starts_of(list(map(len, self.synsets["senses"])))
        drafted = _fields(chain.from_iterable(self.synsets["senses"]), DraftSense)
        self.written = drafted["lemma"] = list(map("_".join, map(str.split, drafted["lemma"])))
        """The lemma of each sense that the draft lists."""
        synsets = Ragged(starts, np.empty(0)).owners()
        spellings, lemmas = numbered(map(str.lower, self.written))
        words, firsts = numbered_in_turn(
            spellings * len(PARTS_OF_SPEECH) + self.synset_pos[synsets]
        )
        self.word_lemmas = [lemmas[number] for number in spellings[firsts].tolist()]
        self.word_pos = self.synset_pos[synsets[firsts]]
        senses, kept = numbered_in_turn(synsets.astype(np.int64) << 32 | words)
        self.listed = Ragged(starts, senses)
        """For each synset, the number of each sense that the draft lists."""
        is_first = np.bincount(kept, minlength=len(senses)).tolist()
        self.senses = {name: list(compress(values, is_first)) for name, values in drafted.items()}
        self.sense_synsets, self.sense_words = synsets[kept], words[kept]
        ranked = np.argsort(self.senses["rank"], kind="stable").astype(np.int32)
        self.word_senses = Ragged.grouped(self.sense_words[ranked], ranked, len(firsts))


def _fields(rows: Iterable[Any], kind: type) -> dict[str, list[Any]]:
    """Each field of some dataclasses as a list. They lie all over memory, so visit each once."""
    names = [field.name for field in fields(kind)]
    flat = list(chain.from_iterable(map(attrgetter(*names), rows)))
    return {name: flat[place :: len(names)] for place, name in enumerate(names)}


def numbered(strings: Iterable[str]) -> tuple[np.ndarray, list[str]]:
    """A number for each string, in the order of first appearance, and the distinct strings."""
    places: dict[str, int] = {}
    firsts = np.fromiter(map(places.setdefault, strings, count()), np.int64)
    return _ranks(firsts), list(places)


def numbered_in_turn(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each key, in the order of first appearance, and where each first appears."""
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return _ranks(firsts[inverse]).astype(np.int32), np.sort(firsts)


def _ranks(firsts: np.ndarray) -> np.ndarray:
    """From the place where each item first appears, how many distinct items come before that."""
    return np.cumsum(firsts == np.arange(len(firsts)))[firsts] - 1
