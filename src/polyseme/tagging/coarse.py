"""Coarse senses: a word's families of related meanings, and supersenses such as `noun.animal`."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from polyseme.encoders import Encoder
from polyseme.errors import InputError
from polyseme.lexicon import Lexicon, Sense, Synset
from polyseme.lexicon.lexicon import tagged_sense
from polyseme.tagging.candidates import Candidates, Method


def family(sense: Sense) -> Synset:
    """The first synset of the sense's family, which stands for all of it."""
    synset = sense.synset
    if not sense.is_listed:
        return synset
    return _heads(sense.lexicon, sense.lemma.lower(), synset.pos).get(synset, synset)


def supersense(sense: Sense) -> str | None:
    return sense.synset.lexname or None


LABELS: dict[str, Callable[[Sense], str | None]] = {
    "family": lambda sense: family(sense).name,
    "supersense": supersense,
}


class Coarse:
    """Gives the whole probability of each group of a word's senses to the likeliest among them.

    A word's total stays as it was, and so does the probability that no sense fits.
    """

    def __init__(self, lexicon: Lexicon, encoder: Encoder, method: Method, kind: str) -> None:
        if kind not in LABELS:
            raise InputError(f'Coarse senses are "family" or "supersense", not "{kind}".')
        if kind == "supersense" and not any(lexicon.lexnames):
            raise InputError(f'{lexicon.name} has no supersenses. Give it a column "category".')
        is_undefined = encoder.reads(lexicon.language) and not any(lexicon.tables.definitions)
        if kind == "family" and (is_undefined or not encoder.reads(lexicon.gloss_language)):
            raise InputError(f"Families need English glosses, which {lexicon.name} does not have.")
        self._method = method
        self._group = cache(lambda sense: hash(LABELS[kind](tagged_sense(lexicon, sense)) or sense))

    def __call__(self, found: Candidates) -> np.ndarray:
        probabilities, owners = self._method(found), found.owners()
        places = np.flatnonzero(np.diff(found.bounds)[owners] > 1)
        groups = np.fromiter(map(self._group, found.senses[places].tolist()), np.int64)
        order = np.lexsort((-probabilities[places], groups, owners[places]))
        places, groups = places[order], groups[order]
        starts = np.flatnonzero(np.diff(owners[places], prepend=-1) | np.diff(groups, prepend=0))
        totals = np.add.reduceat(probabilities[places], starts)
        probabilities[places] = 0
        probabilities[places[starts]] = totals
        return probabilities


@lru_cache(1 << 16)
def _heads(lexicon: Lexicon, lemma: str, pos: str) -> dict[Synset, Synset]:
    from polyseme.measures.families import sense_families

    families = sense_families(lemma, pos, lexicon=lexicon) if lemma in lexicon else []
    return {synset: members[0] for members in families for synset in members}
