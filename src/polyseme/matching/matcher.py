"""The paper's f_rel and f_match, for words, terms and lists of them."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice

import numpy as np

from polyseme.columns import is_missing, present, rows_of
from polyseme.errors import InputError, LimitError, NotFoundError, PolysemeWarning
from polyseme.lattice.labels import listing
from polyseme.lexicon import Lexicon, Synset, wordnet
from polyseme.matching.pairing import candidate_pairs
from polyseme.matching.relations import (
    BROADER,
    DISJOINT,
    EQUIVALENT,
    NARROWER,
    RELATIONS,
    Match,
    Reading,
    Verdicts,
    relation_number,
    relation_of,
)
from polyseme.matching.synonymy import Synonymy
from polyseme.matching.terms import Term, parse_term
from polyseme.measures.taxonomy import taxonomy_of
from polyseme.notebook import Table
from polyseme.parallel import ordered_map
from polyseme.text.folding import fold

MAX_TERM = 300
"""The most characters in a term."""
MAX_PAIRS = 100_000_000
"""The most pairs between two lists."""

_PAIRS_A_BATCH = 5000


class Matcher:
    """Says what one word is to another. Exactly one of `RELATIONS` holds.

    In a lexicon with a hierarchy it compares the likeliest pair of senses, or with `all_senses` the
    whole words. In any other it compares their synonyms, which `transitive` follows to the end.
    """

    def __init__(
        self,
        lexicon: Lexicon | None = None,
        *,
        pos: str | None = None,
        all_senses: bool = False,
        transitive: bool = False,
    ) -> None:
        self.lexicon = wordnet() if lexicon is None else lexicon
        self.has_hierarchy = not transitive and bool(taxonomy_of(self.lexicon).distances.any())
        self._reading: Reading
        if self.has_hierarchy:
            from polyseme.matching.hierarchy import Hierarchy

            self._reading = Hierarchy(self.lexicon, pos, all_senses)
        else:
            self._reading = Synonymy(self.lexicon, pos, transitive)
        self._pos = pos
        self._modifier_relation = lru_cache(1 << 16)(self._relation_of_words)

    def __call__(self, a: str | Synset, b: str | Synset, context: str | None = None) -> Match:
        """What `a` is to `b`, in the senses that the text of `context` suggests, if it is given."""
        if context and not self.has_hierarchy:
            message = f"The context is not used: {self.lexicon.name} is matched by whole words."
            warnings.warn(message, PolysemeWarning, stacklevel=2)
        names = [_name(a), _name(b)]
        terms = list(map(self._known_term, names))
        return next(self._matches(names, terms, np.array([0]), np.array([1]), context))

    def knows(self, word: str) -> bool:
        """Whether the lexicon has this word or phrase as a whole."""
        return self._reading.knows(word)

    def pairs(
        self, pairs: Iterable[Sequence[str | Synset]], context: str | None = None
    ) -> Iterator[Match]:
        """A match for each pair. A word that the lexicon lacks matches only itself.

        A missing value becomes "", which is disjoint from everything.
        """
        cells = (
            ("" if is_missing(a) else a, "" if is_missing(b) else b) for a, b in rows_of(pairs)
        )
        while batch := [(_name(a), _name(b)) for a, b in islice(cells, _PAIRS_A_BATCH)]:
            names = list(dict.fromkeys(name for pair in batch for name in pair))
            places = {name: place for place, name in enumerate(names)}
            left, right = np.array([(places[a], places[b]) for a, b in batch]).T
            yield from self._matches(names, list(map(self._term, names)), left, right, context)

    def matches(self, word: str | Synset, relation: str, context: str | None = None) -> list[Match]:
        """Every other word to which `word` has this relation, best first: the paper's f_match."""
        name, wanted = _name(word), relation_number(relation)
        term = self._known_term(name)
        if wanted == DISJOINT:
            lemmas = dict.fromkeys(w.replace("_", " ") for w in self.lexicon.tables.word_lemmas)
            others = list(filter(self.knows, lemmas))
        else:
            others = self._reading.neighbours(term.head, DISJOINT if term.modifiers else wanted)
        others = [other for other in others if fold(other) != fold(name)]
        return Table(self._table([name], others, list(map(Term, others)), [wanted], context))

    def correspondences(
        self,
        left: Iterable[str],
        right: Iterable[str],
        relations: Iterable[str] = RELATIONS[:-1],
        context: str | None = None,
    ) -> Iterator[Match]:
        """For each left term in turn, the right ones that it has these relations to, best first."""
        lefts, rights = (list(dict.fromkeys(map(_name, _listed(side)))) for side in (left, right))
        if len(lefts) * len(rights) > MAX_PAIRS:
            raise LimitError(
                f"The lists make {len(lefts) * len(rights):,} pairs, past the limit of "
                f"{MAX_PAIRS:,}. Split one of them."
            )
        if unknown := [name for name in lefts + rights if not self.knows(self._term(name).head)]:
            message = f"{self.lexicon.name} lacks {listing(unknown)}: each matches only its like."
            warnings.warn(message, PolysemeWarning, stacklevel=2)
        wanted = list(map(relation_number, relations))
        return self._table(lefts, rights, list(map(self._term, rights)), wanted, context)

    def _table(
        self,
        lefts: list[str],
        rights: list[str],
        right_terms: list[Term],
        wanted: list[int],
        context: str | None,
    ) -> Iterator[Match]:
        names, terms = lefts + rights, [*map(self._term, lefts), *right_terms]

        def matched(pairs: tuple[np.ndarray, np.ndarray]) -> Iterator[Match]:
            used, places = np.unique(np.r_[pairs[0], pairs[1] + len(lefts)], return_inverse=True)
            left, right = places.reshape(2, -1)
            own_names, own = ([column[n] for n in used.tolist()] for column in (names, terms))
            heads, relations = self._compare(own, left, right, context)
            rows = np.flatnonzero(np.isin(relations, wanted))
            rows = rows[np.lexsort((-heads.scores[rows], relations[rows], left[rows]))]
            return self._records(own_names, own, left, right, heads, relations, rows)

        sides = [term.head for term in terms[: len(lefts)]], [term.head for term in right_terms]
        parts = candidate_pairs(self._reading, *sides, with_disjoint=DISJOINT in wanted)
        for found in ordered_map(matched, parts, None if len(lefts) > 1 else 1):
            yield from found

    def _matches(
        self,
        names: list[str],
        terms: list[Term],
        left: np.ndarray,
        right: np.ndarray,
        context: str | None,
    ) -> Iterator[Match]:
        heads, relations = self._compare(terms, left, right, context)
        return self._records(names, terms, left, right, heads, relations, slice(None))

    def _compare(
        self, terms: list[Term], left: np.ndarray, right: np.ndarray, context: str | None
    ) -> tuple[Verdicts, np.ndarray]:
        """How the terms' heads compare, and the relation of the whole terms."""
        # Sorted, so that a pair has the same places whichever way round it is asked for.
        words = sorted({term.head for term in terms})
        numbers = {word: number for number, word in enumerate(words)}
        places = np.array([numbers[term.head] for term in terms])
        heads = self._reading.compare(words, places[left], places[right], context)
        if not all(map(self.knows, words)):
            is_unknown_twin = (places[left] == places[right]) & (heads.relations == DISJOINT)
            is_unknown_twin &= places[left] != numbers.get("", -1)
            heads.relations[is_unknown_twin], heads.scores[is_unknown_twin] = EQUIVALENT, 1.0
        if not any(term.modifiers for term in terms):
            return heads, heads.relations
        relations = heads.relations.copy()
        for row in np.flatnonzero(relations <= BROADER).tolist():
            a, b = terms[left[row]], terms[right[row]]
            a_within_b = relations[row] != BROADER and self._implies(a, b)
            b_within_a = relations[row] != NARROWER and self._implies(b, a)
            if relations[row] <= NARROWER and not a_within_b:
                heads.scores[row] /= 2
            relations[row] = relation_of(a_within_b, b_within_a, True)
        return heads, relations

    def _implies(self, a: Term, b: Term) -> bool:
        """Whether `a` says all that the modifiers of `b` do."""
        return all(
            any(self._modifier_relation(ours, theirs) <= NARROWER for ours in a.modifiers)
            for theirs in b.modifiers
        )

    def _relation_of_words(self, a: str, b: str) -> int:
        return int(self._compare([Term(a), Term(b)], np.array([0]), np.array([1]), None)[1][0])

    def _records(
        self,
        names: list[str],
        terms: list[Term],
        left: np.ndarray,
        right: np.ndarray,
        heads: Verdicts,
        relations: np.ndarray,
        rows: np.ndarray | slice,
    ) -> Iterator[Match]:
        columns = (column[rows].tolist() for column in (left, right, relations, *heads))
        for a, b, relation, of_heads, score, synsets in zip(*columns, strict=True):
            one, two = (Synset(self.lexicon, n) if n >= 0 else None for n in synsets)
            explain = partial(self._explain, terms[a], terms[b], of_heads, synsets)
            yield Match(names[a], names[b], RELATIONS[relation], score, one, two, explain)

    def _explain(self, a: Term, b: Term, relation: int, synsets: list[int]) -> str:
        if not (a.head and b.head):
            return "A word is missing."
        if unknown := [head for head in dict.fromkeys([a.head, b.head]) if not self.knows(head)]:
            twins = ", but it is spelled alike in both" if a.head == b.head else ""
            reason = f"{self.lexicon.name} lacks {' and '.join(unknown)}{twins}."
        else:
            reason = self._reading.explain(a.head, b.head, relation, synsets)
        modified = ((" and ".join(term.modifiers), term.head) for term in (a, b) if term.modifiers)
        limits = (f" The sense of {head} is narrowed by {words}." for words, head in modified)
        return reason + ("".join(dict.fromkeys(limits)) if relation != DISJOINT else "")

    def _term(self, name: str) -> Term:
        return parse_term(name, self.knows, self.lexicon.language)

    def _known_term(self, name: str) -> Term:
        term = self._term(name)
        if self.knows(term.head):
            return term
        if self._pos and term.head in self.lexicon:
            raise NotFoundError(f'"{term.head}" is never of that part of speech. Leave --pos out.')
        hint = self.lexicon.suggest(term.head)
        raise NotFoundError(f'{self.lexicon.name} has no word "{term.head or name}".{hint}')


def match(
    a: str | Synset,
    b: str | Synset,
    lexicon: Lexicon | None = None,
    *,
    context: str | None = None,
    pos: str | None = None,
    all_senses: bool = False,
    transitive: bool = False,
) -> Match:
    """What `a` is to `b`: equivalent, narrower, broader, overlapping or disjoint."""
    if lexicon is None:
        lexicon = next((word.lexicon for word in (a, b) if isinstance(word, Synset)), None)
    return matcher_of(lexicon, pos, all_senses, transitive)(a, b, context)


def matches(word: str | Synset, relation: str, lexicon: Lexicon | None = None) -> list[Match]:
    """The words to which `word` has this relation. A `Matcher` has more options."""
    return matcher_of(lexicon, None, False, False).matches(word, relation)


def match_terms(
    left: Iterable[str], right: Iterable[str], lexicon: Lexicon | None = None
) -> list[Match]:
    """The pairs of a left and a right term that are not disjoint. A `Matcher` has more options."""
    return Table(matcher_of(lexicon, None, False, False).correspondences(left, right))


@lru_cache(maxsize=8)
def matcher_of(
    lexicon: Lexicon | None, pos: str | None, all_senses: bool, transitive: bool
) -> Matcher:
    return Matcher(lexicon, pos=pos, all_senses=all_senses, transitive=transitive)


def _name(word: str | Synset) -> str:
    if not isinstance(word, str | Synset):
        raise InputError(f"A word must be a string, not {type(word).__name__}.")
    if len(name := str(word).strip()) > MAX_TERM:
        raise LimitError(f'A term has at most {MAX_TERM} characters, unlike "{name[:40]}...".')
    return name


def _listed(terms: Iterable[str]) -> Iterable[str]:
    if isinstance(terms, str):
        raise InputError(f'Give a list of terms, not the one string "{terms[:40]}".')
    return present(terms)
