"""Counting the words and phrases of texts, and finding what each may mean in a set of fields."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.batching import packed
from polyseme.columns import filled
from polyseme.documents import Document
from polyseme.documents.document import heading_of
from polyseme.errors import InputError
from polyseme.lexicon import wordnet
from polyseme.lexicon.analysis import added_rules
from polyseme.spaces.conceptual.fields import Fields
from polyseme.text.folding import fold

Text = str | Document

_PAUSE = re.compile(r"[.,;:!?()\"“”«»،؛؟]")
_IDEOGRAPHS = "\u2e80"
_BATCH = 100_000
_LONGEST_PHRASE = 4
_POS_WEIGHTS = np.array([1, 0.5, 0.6, 0.2, 1], np.float32)
"""Nouns say most about a topic. In the order of `PARTS_OF_SPEECH`."""
_EVERYDAY = 300
"""A word that the tagged corpus uses so often, such as "time", counts half."""
_WORDS_A_ROOT = 3
"""A root of more words in a table, as in an exported wordnet, does not say which one is meant."""


class Term(NamedTuple):
    label: str
    form: int
    """Its row in the lexicon's forms, or -1 if the lexicon lacks it."""


class TermCounts(NamedTuple):
    labels: list[str]
    counts: csr_array
    """A row for each text, and a column for each of `labels`."""
    priors: csr_array
    """For each term, how likely each synset is. An unknown term has none."""
    salience: np.ndarray


class _Spelling(NamedTuple):
    term: Term | None
    opening: str
    """As it is written at the start of a phrase."""
    key: str
    bare: str
    """In its own spelling, less any clitics."""


def documents_of(texts: Iterable[Text]) -> Iterator[Document]:
    """A string becomes a document whose id is its number, from 0."""
    if isinstance(texts, str):
        raise InputError("Give a list of texts, not one string.")
    for number, text in enumerate(filled(texts)):
        if not isinstance(text, str | Document):
            raise InputError(f"A text must be a string, not {type(text).__name__}.")
        yield Document(str(number), text) if isinstance(text, str) else text


class Vocabulary:
    def __init__(self, fields: Fields) -> None:
        self._fields, self._lexicon = fields, fields.lexicon
        tables = fields.lexicon.tables
        has_roots = len(tables.sense_roots.arrays[1]) > 0
        self._rules = added_rules(fields.language, fields.lexicon if has_roots else None)
        self._spelling = lru_cache(1 << 18)(self._look_up)

    def count(self, texts: Iterable[Text]) -> TermCounts:
        terms: dict[Term, int] = defaultdict(count().__next__)
        shown: dict[Term | None, str] = {}
        parts, size = [np.empty((3, 0), np.int32)], 0
        for batch in packed(self._paragraphs(texts), lambda each: len(each[1]), _BATCH):
            numbers, paragraphs = zip(*batch, strict=True)
            owners = np.repeat(np.array(numbers, np.int64), list(map(len, paragraphs)))
            columns = self._columns(list(chain(*paragraphs)), terms, shown)
            cells, counts = np.unique((owners << 32 | columns)[columns >= 0], return_counts=True)
            parts.append(np.array([counts, cells >> 32, cells & 0xFFFFFFFF], np.int32))
            size = numbers[-1] + 1
        counts, rows, columns = np.concatenate(parts, axis=1)
        matrix = csr_array((counts.astype(np.float32), (rows, columns)), (size, len(terms)))
        forms = np.array([term.form for term in terms], np.int32)
        # An unknown word is counted by its stem, and shown as it was first written.
        labels = [term.label if term.form >= 0 else shown[term] for term in terms]
        return TermCounts(labels, matrix, *self._meanings(forms))

    def _paragraphs(self, texts: Iterable[Text]) -> Iterator[tuple[int, list[str]]]:
        """The words of each, after its text's number. "" ends a clause."""
        for number, document in enumerate(documents_of(texts)):
            rest = (paragraph.text for paragraph in document.paragraphs())
            first = next(rest, "")
            for paragraph in chain([heading_of(first, document.fields), first], rest):
                words: list[str] = []
                for clause in _PAUSE.split(paragraph):
                    words += self._rules.split(clause)
                    words.append("")
                yield number, words

    def _columns(
        self, words: list[str], terms: dict[Term, int], shown: dict[Term | None, str]
    ) -> np.ndarray:
        """The number of each word's term, or -1. A phrase's term stands at its first word."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        kinds = np.fromiter(map(numbers.__getitem__, words), np.int32, len(words))
        spellings = list(map(self._spelling, numbers))
        for spelling in spellings:
            shown.setdefault(spelling.term, spelling.bare)
        columns = np.array([terms[s.term] if s.term else -1 for s in spellings], np.int64)[kinds]
        phrase_words, pairs = self._phrase_starts
        firsts = np.array([phrase_words.get(s.opening, -1) for s in spellings], np.int64)[kinds]
        seconds = np.array([phrase_words.get(s.key, -1) for s in spellings], np.int64)[kinds]
        codes, free = firsts[:-1] << 32 | seconds[1:], 0
        for place in np.flatnonzero(pairs[np.searchsorted(pairs, codes)] == codes).tolist():
            found = [spellings[kind] for kind in kinds[place : place + _LONGEST_PHRASE].tolist()]
            keys = [found[0].opening, *(spelling.key for spelling in found[1:])]
            for length in range(len(keys), 1, -1) if place >= free else ():
                if term := self._term(self._lexicon.tables.forms.find(" ".join(keys[:length]))):
                    free = place + length
                    columns[place], columns[place + 1 : free] = terms[term], -1
                    break
        return columns

    def _look_up(self, word: str) -> _Spelling:
        key = fold(word)
        is_letter = len(key) < 2 and key < _IDEOGRAPHS
        if is_letter or key.isdecimal() or (form := self._rules.lexeme(word)).is_stop:
            return _Spelling(None, "", key, "")
        find, base = self._lexicon.form_number, key
        if form.segments:
            base = self._rules.base(self._rules.tidy(word))
        tried = (self._term(find(spelling)) for spelling in dict.fromkeys([form.lemma, word, base]))
        term = next(filter(None, tried), None) or self._by_root.get(form.root or "")
        opening = key if key in self._phrase_starts[0] else base
        return _Spelling(term or Term(form.terms[0], -1), opening, key, base)

    def _term(self, form: int) -> Term | None:
        """The term of a form's likeliest lemma, so that all its inflections count as one."""
        if form < 0:
            return None
        tables = self._lexicon.tables
        lemma = tables.word_lemmas[tables.form_words.values[tables.form_words.starts[form]]]
        label = " ".join(map(self._rules.tidy, lemma.replace("_", " ").split()))
        own = tables.forms.find(fold(lemma))
        return Term(label, own if own >= 0 else form)

    def _meanings(self, forms: np.ndarray) -> tuple[csr_array, np.ndarray]:
        """The `priors` and `salience` of the terms that have these forms."""
        tables, known = self._lexicon.tables, np.flatnonzero(forms >= 0)
        words = tables.form_words.take(forms[known])
        senses = tables.word_senses.take(words.values)
        terms = known[words.owners()[senses.owners()]].astype(np.int32)
        synsets, uses = tables.sense_synsets[senses.values], tables.sense_counts[senses.values]
        odds = (1 + uses) * self._synset_odds[synsets]
        odds = np.where(self._fields.synset_categories[synsets] >= 0, odds, 0)
        totals = np.bincount(terms, odds, len(forms))
        shares = (odds / totals.clip(1e-9)[terms]).astype(np.float32)
        priors = csr_array((shares, (terms, synsets)), (len(forms), len(self._lexicon)))
        priors.eliminate_zeros()
        salience = np.where(totals > 0, priors @ _POS_WEIGHTS[tables.synset_pos], 1)
        return priors, salience / (1 + np.bincount(terms, uses, len(forms)) / _EVERYDAY)

    @cached_property
    def _synset_odds(self) -> np.ndarray:
        """A lexicon with no counts of its own goes by how common its synsets are in English."""
        if self._lexicon.tables.sense_counts.any():
            return np.ones(len(self._lexicon))
        english = wordnet().tables
        uses = np.r_[english.synset_counts(), 0]
        return np.sqrt(1 + uses[self._lexicon.counterparts()])

    @cached_property
    def _phrase_starts(self) -> tuple[dict[str, int], np.ndarray]:
        """A number for each word that is first or second in a phrase, and their pairs, sorted."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        phrases = (form.split(" ", 2) for form in self._lexicon.tables.forms if " " in form)
        pairs = [numbers[words[0]] << 32 | numbers[words[1]] for words in phrases]
        return dict(numbers), np.sort(np.array([*pairs, 2**62], np.int64))

    @cached_property
    def _by_root(self) -> dict[str, Term | None]:
        """A linguist's table lists one word of a root, and means its derivatives too."""
        if self._lexicon.format != "glossary" or not self._rules.has_roots:
            return {}
        words = defaultdict(list)
        for lemma in self._lexicon.tables.word_lemmas:
            words[self._rules.root(lemma)].append(lemma)
        return {
            root: self._term(self._lexicon.form_number(lemmas[0]))
            for root, lemmas in words.items()
            if root and len(lemmas) <= _WORDS_A_ROOT
        }
