"""Finding the words of a collection whose use departs most from a lexicon.

One pass measures how often each noun stands in contexts that fit none of its synsets, and that
resemble each other. The senses of the likeliest words are then induced, and linked.
"""

import re
from array import array
from collections import defaultdict
from functools import cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.arrays import Ragged, starts_of
from polyseme.documents.decoding import AnyPath
from polyseme.errors import InputError
from polyseme.induction.gathering import Texts, sources, without_markup
from polyseme.induction.inducing import FEWEST_PARAGRAPHS, induce, language_of, linking_lexicon
from polyseme.induction.linking import Linker, linker
from polyseme.induction.meanings import focus, specific
from polyseme.induction.senses import InducedSense, InducedSenses
from polyseme.induction.terms import term_of
from polyseme.lexicon import Lexicon
from polyseme.lexicon.registry import lexicon_for
from polyseme.parallel import ordered_map
from polyseme.progress import progress
from polyseme.text.languages import Language

_STRAY = 0.15
"""A paragraph with a lower cosine to each synset of a word fits none of them."""
_SCREENED = 150
_INDUCED = 600
"""The most paragraphs of a word that each step looks at."""
_CANDIDATES_A_RESULT, _SPARE_CANDIDATES = 3, 20
_DOUBT = 100
_FITTING, _UNCONTRASTED = 0.35, 0.4
"""If none of a word's uses is so near a synset, it may only be keeping to one subject."""
_BATCH = 2000
_LONG_NAME = re.compile(r"\b[A-Z]\w*(?: [A-Z]\w*)+")
"""In English, such as "James Baker". Its words have no senses of their own there."""


class Departure(NamedTuple):
    word: str
    score: float
    """From 0 to 1: the share of its uses that are new, each weighed by how far out it lies."""
    paragraphs: int
    senses: InducedSenses

    @property
    def new_senses(self) -> list[InducedSense]:
        return [sense for sense in self.senses if sense.is_new]

    def to_dict(self) -> dict[str, Any]:
        return {
            "word": self.word,
            "score": round(self.score, 3),
            "paragraphs": self.paragraphs,
            "new_share": round(sum(sense.share for sense in self.new_senses), 3),
            "new_senses": [sense.label for sense in self.new_senses],
            "words": self.new_senses[0].words,
            "example": self.new_senses[0].examples[0],
        }


def departures(
    texts: Texts,
    top: int = 20,
    *,
    min_paragraphs: int = 20,
    language: str | None = None,
    lexicon: Lexicon | AnyPath | None = None,
    jobs: int | None = None,
) -> list[Departure]:
    """The lexicon's nouns that an `Index`, or some texts, use most in senses that it lacks."""
    if top < 1 or min_paragraphs < FEWEST_PARAGRAPHS:
        raise InputError(
            f"top must be at least 1 and the least number of paragraphs at least "
            f"{FEWEST_PARAGRAPHS}, not {top} and {min_paragraphs}."
        )
    rules = language_of(texts, language)
    chosen = linking_lexicon(lexicon, rules) or lexicon_for(None, rules.code)
    paragraphs = [without_markup(text) for _, own in sources(texts, None) for text in own]
    paragraphs = list(dict.fromkeys(paragraphs))
    lemmas, table = _lemma_table(paragraphs, rules)
    holders = Ragged.of_matrix(table.tocsc())
    ranked = _screen(paragraphs, lemmas, table, holders, min_paragraphs, linker(chosen))

    def examine(column: int) -> Departure:
        rows = _spread(holders.row(column), _INDUCED)
        held = [paragraphs[row] for row in rows.tolist()]
        senses = induce(
            lemmas[column], held, language=rules.code, lexicon=chosen, require_word=False, jobs=1
        )
        score = sum(sense.share * sense.departure * _trust(len(sense.numbers)) for sense in senses)
        if not any(sense.synset and (sense.similarity or 0) > _FITTING for sense in senses):
            score *= _UNCONTRASTED
        return Departure(lemmas[column], score, len(holders.row(column)), senses)

    columns = ranked[: _CANDIDATES_A_RESULT * top + _SPARE_CANDIDATES]
    found = progress("Inducing", ordered_map(examine, columns, jobs), total=len(columns))
    return sorted((word for word in found if word.score > 0), key=lambda word: -word.score)[:top]


def _lemma_table(paragraphs: list[str], language: Language) -> tuple[list[str], csr_array]:
    """The lemmas of the content words, and which paragraph has which."""
    columns: dict[str, int] = defaultdict(count().__next__)

    @cache
    def column(word: str) -> int:
        return columns[language.lexeme(word).lemma] if term_of(word, language).is_content else -1

    texts = progress("Reading", paragraphs)
    plain = (_LONG_NAME.sub(" ", text) if language.code == "en" else text for text in texts)
    rows = [array("i", set(map(column, language.split(text))) - {-1}) for text in plain]
    starts, cells = starts_of(list(map(len, rows))), np.frombuffer(b"".join(rows), np.intc)
    table = csr_array((np.ones(len(cells), np.float32), cells, starts), (len(rows), len(columns)))
    return list(columns), table


def _screen(
    paragraphs: list[str],
    lemmas: list[str],
    table: csr_array,
    holders: Ragged,
    least: int,
    links: Linker,
) -> list[int]:
    """The nouns that are common enough, in the order of a rough forecast of their scores."""
    promise, frequencies = dict[int, float](), holders.lengths()
    if not lemmas:
        return []
    vectors = np.concatenate(
        [links.word_vectors(lemmas[n : n + _BATCH]) for n in range(0, len(lemmas), _BATCH)]
    )
    sums = table @ vectors
    # What every paragraph of the collection is about says nothing of any one word.
    usual = specific(sums).mean(0)
    for column in np.flatnonzero(frequencies >= least).tolist():
        word, rows = lemmas[column], _spread(holders.row(column), _SCREENED)
        if not _is_common_noun(word, links.lexicon):
            continue
        if links.is_general(word):
            name = re.compile(rf"[a-z,] {re.escape(word.title())}\b(?! [A-Z])")
            rows = rows[[bool(name.search(paragraphs[row])) for row in rows.tolist()]]
        meanings = specific(sums[rows] - vectors[column])
        fits = (meanings @ links.candidates(word)[1].T).max(1)
        strays = meanings[fits < _STRAY]
        if len(strays) >= FEWEST_PARAGRAPHS:
            share = len(strays) / min(frequencies[column], _SCREENED)
            contrast = 1 if (fits > _FITTING).sum() >= FEWEST_PARAGRAPHS else _UNCONTRASTED
            promise[column] = _trust(len(strays)) * share * contrast * focus(strays - usual)
    return sorted(promise, key=promise.__getitem__, reverse=True)


def _is_common_noun(word: str, lexicon: Lexicon) -> bool:
    """Verbs, names and dates go with any subject, so their contexts say little of their senses."""
    senses = lexicon.senses(word)
    nouns = [sense for sense in senses if sense.synset.pos in "nu"]
    is_short = lexicon.language == "en" and len(word) < 3
    if is_short or not nouns or nouns[0].synset.lexname == "noun.time":
        return False
    is_mostly_noun = 2 * sum(sense.count for sense in nouns) >= sum(sense.count for sense in senses)
    is_name = all(
        sense.lemma[0].isupper() if lexicon.language == "en" else sense.synset.instance_hypernyms()
        for sense in nouns
    )
    return is_mostly_noun and not is_name


def _trust(count: int) -> float:
    """A handful of paragraphs on one subject is as likely chance as a sense."""
    return count / (count + _DOUBT)


def _spread(numbers: np.ndarray, most: int) -> np.ndarray:
    return numbers[:: -(-len(numbers) // most)]
