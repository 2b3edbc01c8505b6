"""Synonyms for Solr, Elasticsearch and OpenSearch, limited to the senses that an index uses."""

from collections import Counter, defaultdict
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np

from polyseme.documents.decoding import AnyPath
from polyseme.errors import InputError
from polyseme.lexicon import Lexicon, Synset
from polyseme.lexicon.formats.solr import rules
from polyseme.lexicon.layout import pos_number
from polyseme.progress import progress
from polyseme.search import Index
from polyseme.search.senses import no_senses
from polyseme.storage import replacing
from polyseme.text.folding import fold
from polyseme.text.languages import Language

_PRIOR_USES = 5
"""The lexicon's own idea of how a word's senses share it counts as this many uses."""


def used_synonyms(
    index: Index | AnyPath, *, pos: str | None = None, min_count: int = 1, min_share: float = 0.5
) -> dict[Synset, list[str]]:
    """The synonyms of each sense that the index uses, commonest sense first.

    A search engine expands a word wherever it stands. So a word stays in a sense only if that
    sense has over `min_share` of its uses, and a sense needs `min_count` uses by such words.
    """
    if min_count < 1 or not 0 <= min_share < 1:
        raise InputError(
            f"The least count must be 1 or more and the least share from 0 to under 1, "
            f"not {min_count} and {min_share}."
        )
    index = index if isinstance(index, Index) else Index.open(index)
    lexicon, language = _lexicon_of(index), index.rules
    totals, uses = _counted(index, lexicon, language)
    # An index of another language holds the English counterparts of its lexicon's synsets.
    held = np.arange(len(lexicon)) if lexicon is index.lexicon else lexicon.counterparts()
    is_used = np.isin(held, list(uses))
    is_used &= pos is None or lexicon.tables.synset_pos == pos_number(pos)
    synsets, found = list(map(lexicon.synset, np.flatnonzero(is_used).tolist())), []
    terms = _terms([lemma.replace("_", " ") for each in synsets for lemma in each.lemmas], language)
    for synset in synsets:
        counts = uses[held[synset.index]]
        spellings = {fold(lemma): lemma.replace("_", " ") for lemma in reversed(synset.lemmas)}
        words = [
            word
            for word in dict.fromkeys(map(fold, synset.lemmas))
            if spellings[word] in terms
            and counts[word] + _PRIOR_USES * _usual_share(spellings[word], synset)
            > min_share * (totals[word] + _PRIOR_USES)
        ]
        count = sum(counts[word] for word in words)
        # "Sugar" finds "refined sugar" already, and the rule would score it twice.
        words = [w for w in words if not any(f" {v} " in f" {w} " for v in words if v != w)]
        if len(words) > 1 and count >= min_count:
            found.append((-count, synset, [spellings[word] for word in words]))
    return {synset: words for _, synset, words in sorted(found)}


def export_synonyms(index: Index | AnyPath, out: AnyPath, **limits: Any) -> int:
    """Write `used_synonyms` as a file in Solr's format, and give its number of rules."""
    lines = solr_lines(used_synonyms(index, **limits))
    with replacing(out) as file:
        file.write("".join(lines).encode())
    return len(lines)


def solr_lines(synonyms: dict[Synset, list[str]]) -> list[str]:
    """The rules for what `used_synonyms` gives."""
    rows = ((synset.index, words) for synset, words in synonyms.items())
    return rules(next(iter(synonyms)).lexicon.tables, rows) if synonyms else []


def _lexicon_of(index: Index) -> Lexicon:
    if index.word_lexicon is None:
        raise no_senses(index.language)
    return index.word_lexicon


def _counted(
    index: Index, lexicon: Lexicon, language: Language
) -> tuple[Counter[str], dict[int, Counter[str]]]:
    """The uses of each lemma, in all and in each of the index's synsets."""
    spellings, tagged = Counter[str](), Counter[tuple[str, int]]()
    for text, tags in progress("Counting", index.tagged_paragraphs(), unit=" paragraphs"):
        rows = tags.tolist()
        tagged.update([(text[start:end], synset) for start, end, synset in rows])
        spellings.update([text[start:end] for start, end in {row[:2] for row in rows}])
    lemmas_of = cache(partial(_lemmas, lexicon, language))
    totals, uses = Counter[str](), defaultdict[int, Counter[str]](Counter)
    for spelling, count in spellings.items():
        for lemma in lemmas_of(spelling):
            totals[lemma] += count
    for (spelling, synset), count in tagged.items():
        if lexicon is index.lexicon and _is_mistaken(lexicon, spelling, synset):
            continue
        for lemma in lemmas_of(spelling):
            uses[synset][lemma] += count
    return totals, uses


def _lemmas(lexicon: Lexicon, language: Language, spelling: str) -> set[str]:
    """All that it may be a form of, since a search engine cannot tell "saw" from "saw"."""
    return set(
        map(fold, lexicon.lemmas(spelling) or lexicon.lemmas(language.lexeme(spelling).lemma))
    )


def _is_mistaken(lexicon: Lexicon, spelling: str, synset: int) -> bool:
    """Whether it was tagged as initials that it only resembles: Inc as INC, or cts as CT."""
    lemmas = {s.lemma for s in lexicon.senses(spelling) if s.synset.index == synset}
    return bool(lemmas) and all(
        lemma.isupper() and spelling not in (lemma, lemma.lower(), f"{lemma}s") for lemma in lemmas
    )


def _usual_share(word: str, synset: Synset) -> float:
    """The share of a word's uses that mean the synset, by the lexicon's counts."""
    senses = synset.lexicon.senses(word)
    own = sum(sense.count + 0.5 for sense in senses if sense.synset == synset)
    return own / sum(sense.count + 0.5 for sense in senses) if own else 0.0


def _terms(words: list[str], language: Language) -> set[str]:
    """WordNet has "C" for carbon and "in" for inch, and a stop filter makes "go" of "go on".

    Rules apply after lower-casing, where WHO and US are stop words too.
    """
    found = language.read([word.lower() for word in words]).words
    is_stop = found.spellings.map(lambda word: language.lexeme(word).is_stop, bool)
    return {
        word
        for word, (first, after) in zip(words, pairwise(found.text_starts.tolist()), strict=True)
        if first < after and not (is_stop[first] or is_stop[after - 1])
        if len(word) > 1 or not language.is_spaced
    }
