"""The words of a lexicon that may be nearest to a word."""

import numpy as np

from polyseme.lexicon import Lexicon, Synset
from polyseme.measures.terms import Item, Terms
from polyseme.measures.vocabulary import Vocabulary, counterparts
from polyseme.text.folding import fold

_SPARE_CANDIDATES = 80


def candidates(
    left: Vocabulary, right: Vocabulary, term: Terms, nearness: np.ndarray, top: int
) -> tuple[list[Item], list[str]]:
    """The synsets of `right` with the highest `nearness`, or for a word their words; and names."""
    if (mapping := counterparts(right.source, right.lexicon)) is not None:
        nearness = np.where(mapping >= 0, nearness[mapping], np.nan)
    usable = ~np.isnan(nearness) & right.eligible_synsets
    nearness = np.where(usable, nearness, np.float32(-np.inf))
    wanted, available = 3 * top + _SPARE_CANDIDATES, int(np.count_nonzero(usable))
    while True:
        synsets = _highest(nearness, min(wanted, available))
        items, names = _others(left.source, right.source, term, synsets)
        if len(names) >= top or wanted >= available:
            return items, names
        wanted *= 4


def _highest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest values, highest first, and the earlier first among equals."""
    if not count:
        return np.empty(0, np.int64)
    least = np.partition(values, -count)[-count]
    places = np.r_[np.flatnonzero(values > least), np.flatnonzero(values == least)][:count]
    return places[np.argsort(-values[places], kind="stable")]


def _others(
    own: Lexicon, source: Lexicon, term: Terms, synsets: np.ndarray
) -> tuple[list[Item], list[str]]:
    """The term itself is no candidate."""
    handles = [Synset(source, synset) for synset in synsets.tolist()]
    is_same_lexicon = own.fingerprint == source.fingerprint
    if term.words is None:
        handles = [s for s in handles if not is_same_lexicon or s.index != term.senses.values[0]]
        return list(handles), [synset.lemmas[0].replace("_", " ") for synset in handles]
    words: dict[str, str] = {}
    for synset in handles:
        for lemma in synset.lemmas:
            words.setdefault(fold(lemma), lemma.replace("_", " "))
    for lemma in source.lemmas(term.words[0]) if is_same_lexicon else ():
        words.pop(fold(lemma), None)
    return list(words.values()), list(words.values())
