"""Which spellings of a corpus are counted, as what, and whether they are enough.

A *form* is a token in lower case, punctuation included. A *word* is the lemma of a content word.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.errors import InputError, PolysemeWarning
from polyseme.lexicon import Lexicon
from polyseme.progress import progress
from polyseme.spaces.profiles.counts import NONE
from polyseme.spaces.profiles.inventory import Inventory
from polyseme.spaces.profiles.passes import Numbering
from polyseme.text.languages import Language

MOST_WORDS = 60_000
_MOST_SPELLINGS = 250_000
"""Rarer ones are not worth the time that lemmatising them takes."""
_FUNCTION_WORD_SHARE = 0.002
"""Where a language has no list of stop words, those that make up more of the text stand in."""
_FEWEST_FUNCTION_WORD_USES = 100
_FEWEST_USES, _ENOUGH_USES = 5, 100
"""Occurrences of known words for each category."""
_LEAST_STOP_WORD_SHARE, _LEAST_COVERAGE = 0.1, 0.6
_FULL_LEXICON = 10_000


class Vocabulary(NamedTuple):
    """Words and forms come commonest first."""

    words: list[str]
    lemmas: list[str]
    """How each word is written."""
    word_counts: np.ndarray
    forms: list[str]
    form_counts: np.ndarray
    numbering: Numbering
    size: int
    """The running words of the corpus."""
    stop_words: int
    """How many of those are on the language's list."""


def form_of(spelling: str, language: Language) -> str:
    """All numbers are one form."""
    return "0" if spelling[:1].isdigit() else language.tidy(spelling).lower()


def lemma_of(spelling: str, language: Language, lexicon: Lexicon) -> str:
    """The lemma of a content word, and "" for any other token."""
    word = language.tidy(spelling)
    if not word[:1].isalpha() or (len(word) == 1 and word.isascii()) or word == "n't":
        return ""
    if language.normal(word) in language.stop_words:
        return ""
    if lexicon.format == "cedict" and (synsets := lexicon.synsets(word)):
        return synsets[0].lemmas[0]  # Traditional and simplified characters write the same word.
    return language.lemma(word)


def choose_vocabulary(
    spellings: list[str], counts: np.ndarray, language: Language, lexicon: Lexicon
) -> Vocabulary:
    is_word = np.fromiter((spelling[0].isalnum() for spelling in spellings), bool, len(spellings))
    size = int(counts[is_word].sum())
    kept = np.argsort(-counts, kind="stable")[:_MOST_SPELLINGS]
    common, uses = [spellings[number] for number in kept.tolist()], counts[kept]
    lemmas = [lemma_of(spelling, language, lexicon) for spelling in progress("Lemmatising", common)]
    most = size if language.stop_words else _FUNCTION_WORD_SHARE * size
    words, word_counts, firsts, word_numbers = _commonest(
        map(language.normal, lemmas),
        uses,
        range(min(max(2, size // 500_000), 5), max(int(most), _FEWEST_FUNCTION_WORD_USES) + 1),
        MOST_WORDS,
    )
    forms, form_counts, _, form_numbers = _commonest(
        (form_of(spelling, language) for spelling in common), uses, range(1, 2**62), NONE
    )
    numbering = Numbering(*np.full((2, len(spellings)), NONE, np.uint16))
    numbering.words[kept], numbering.forms[kept] = word_numbers, form_numbers
    is_stop = [language.normal(form) in language.stop_words for form in forms]
    written = [lemmas[number] for number in firsts.tolist()]
    stop_words = int(form_counts[is_stop].sum()) if forms else 0
    return Vocabulary(words, written, word_counts, forms, form_counts, numbering, size, stop_words)


def checked_coverage(vocabulary: Vocabulary, priors: csr_array, inventory: Inventory) -> float:
    """The share of the content words that have a category, if it is enough to go on."""
    language, lexicon, size = inventory.language, inventory.lexicon, vocabulary.size
    known = int(vocabulary.word_counts[np.diff(priors.indptr) > 0].sum())
    content = size - vocabulary.stop_words if language.stop_words else vocabulary.word_counts.sum()
    coverage = known / max(int(content), 1)
    facts = (
        f"it has {size:,} words, and the coverage is {coverage:.0%}: {known:,} of its content "
        f"words recur and are in {lexicon.name}"
    )
    if language.stop_words:
        looks_foreign = vocabulary.stop_words < _LEAST_STOP_WORD_SHARE * size
    else:
        looks_foreign = len(lexicon.tables.word_pos) > _FULL_LEXICON and coverage < 0.2
    if looks_foreign and coverage < _LEAST_COVERAGE:
        raise InputError(
            f'The corpus does not look like the language "{language.code}": {facts}. '
            "Name its language with `language=`, and a dictionary with `bilingual=`."
        )
    categories = len(inventory.thesaurus)
    if known < _FEWEST_USES * categories:
        raise InputError(
            f"The corpus is too small: {facts}. {categories:,} categories need at least "
            f"{_FEWEST_USES * categories:,}. Add text, or give a smaller `thesaurus=`."
        )
    if known < _ENOUGH_USES * categories:
        warnings.warn(
            f"The corpus is small, so its profiles are rough: {facts}. {categories:,} categories "
            f"should have {_ENOUGH_USES * categories:,}.",
            PolysemeWarning,
            stacklevel=4,
        )
    return round(coverage, 4)


def _commonest(
    keys: Iterable[str], uses: np.ndarray, allowed: range, most: int
) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
    """The keys with an allowed count; their counts and first places; and each place's number."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    places = np.fromiter(map(numbers.__getitem__, keys), np.int64, len(uses))
    counts = np.bincount(places, uses).astype(np.int64)
    counts[[numbers[""]] if "" in numbers else []] = 0
    order = np.argsort(-counts, kind="stable")
    order = order[(counts[order] >= allowed.start) & (counts[order] < allowed.stop)][:most]
    ranks = np.full(len(counts), NONE, np.uint16)
    ranks[order] = np.arange(len(order))
    names, firsts = list(numbers), np.unique(places, return_index=True)[1]
    return [names[n] for n in order.tolist()], counts[order], firsts[order], ranks[places]
