"""The words of a lexicon that may be nearest to a word, and the senses of any phrase."""

from dataclasses import replace

import numpy as np

from polyseme.arrays import Ragged
from polyseme.errors import InputError
from polyseme.lexicon import Lexicon, Synset
from polyseme.measures.terms import Item, Terms, Vocabulary, counterparts
from polyseme.text.folding import fold
from polyseme.text.languages import get_language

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


def option_terms(vocabulary: Vocabulary, options: list[str]) -> Terms:
    """A phrase or compound that the lexicon lacks has the senses of its content words."""
    source = vocabulary.source
    pieces = [_content_words(option, source) or [option] for option in options]
    distinct, order = vocabulary.numbered([piece for row in pieces for piece in row])
    terms = distinct.take(order)
    if terms.words is None:
        return terms
    starts = terms.senses.starts[np.cumsum([0, *map(len, pieces)])]
    is_name = [option not in source and source.synset_number(option) >= 0 for option in options]
    names = ["" if named else option for option, named in zip(options, is_name, strict=True)]
    return replace(terms, senses=Ragged(starts, terms.senses.values), words=np.array(names, object))


def _content_words(option: str, lexicon: Lexicon) -> list[str]:
    if option in lexicon or lexicon.synset_number(option) >= 0:
        return [option]
    try:
        language = get_language(lexicon.language)
    except InputError:  # There are wordnets of languages that we cannot analyse.
        return option.split()
    forms = (form for form in map(language.form, language.split(option)) if not form.is_stop)
    return [word for f in forms for word in ([f.lemma] if f.lemma in lexicon else f.parts)]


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
