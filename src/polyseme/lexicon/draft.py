"""A lexicon as a reader finds it in a file, before it is compiled into arrays."""

import math
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from polyseme.errors import PolysemeWarning
from polyseme.text.folding import fold


@dataclass(slots=True)
class DraftSense:
    lemma: str
    """As written, with spaces or underscores in a phrase."""
    key: str = ""
    count: int = 0
    """How often a tagged corpus uses this sense."""
    rank: int = 0
    """Orders the senses of one word. Equal ranks keep the order of the file."""
    frames: Sequence[str] = ()
    forms: Sequence[str] = ()
    """Other forms under which the word is found: irregular plurals, or another script."""
    roots: Sequence[str] = ()
    ids: str = ""
    """In WN-LMF, its id and its entry's, with a space between."""
    share: float = math.nan
    """An estimate of the part of its word's uses that have this sense."""
    sources: int = 1
    """How many of the joined files list it."""


@dataclass(slots=True)
class DraftSynset:
    id: str
    pos: str
    """n, v, a, s (a satellite adjective), r, or u where it is unknown or none of these."""
    senses: list[DraftSense]
    definition: str = ""
    examples: Sequence[str] = ()
    lexname: str = ""
    ili: str = ""
    """The id in the Collaborative Interlingual Index."""
    name: str = ""
    """Left empty, it is made from the first lemma, as in `bank.n.01`."""
    translations: Sequence[str] = ()
    base: int = -1
    """In a layer, the synset of the base that this one stands for."""


Link = tuple[str, str, str, int, int]
"""A source, a relation, a target, and a place in the `senses` of each. Synsets are given by id.

It is a bare tuple because a wordnet has half a million, and those are the quickest to make.
"""
WHOLE = -1
"""The place in a link that joins whole synsets, and not one sense of each."""


class Inflection(NamedTuple):
    """A listed form of a lemma. A form listed as its own lemma is no inflection of any other."""

    form: str
    lemma: str
    pos: str


@dataclass(slots=True)
class Draft:
    name: str
    language: str
    synsets: list[DraftSynset] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    inflections: list[Inflection] = field(default_factory=list)
    known_words: set[tuple[str, str]] = field(default_factory=set)
    """In a layer, folded lemmas of the base with their parts of speech, which guide inflection."""
    about: dict[str, str] = field(default_factory=dict)
    """Its label, version, licence and the like."""
    format: str = ""
    is_princeton: bool = False
    """Whether it has exactly the synsets of WordNet 3.0."""
    inherited_links: np.ndarray = field(default_factory=lambda: np.empty((0, 3), np.int32))
    """Princeton's links, as rows of the numbers of a source, a relation and a target."""

    def add(self, pos: str, senses: Iterable[DraftSense], definition: str = "") -> DraftSynset:
        """A new synset, for a format that has no ids of its own."""
        synset = DraftSynset(f"{len(self.synsets) + 1:08}-{pos}", pos, list(senses), definition)
        self.synsets.append(synset)
        return synset

    def link(self, source: DraftSynset, relation: str, target: DraftSynset) -> None:
        self.links.append((source.id, relation, target.id, WHOLE, WHOLE))

    def warn(self, flaw: str) -> None:
        warnings.warn(f"{self.name}: {flaw}", PolysemeWarning, stacklevel=2)


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that repeats an earlier one."""
    uses: dict[str, int] = {}
    numbered = []
    for name in names:
        uses[fold(name)] = count = uses.get(fold(name), 0) + 1
        numbered.append(name if count == 1 else f"{name} ({count})")
    return numbered
