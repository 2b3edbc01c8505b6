"""An index, open for searching."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
from tantivy import Occur, Query

from polyseme.documents.decoding import AnyPath
from polyseme.documents.folder import Generation
from polyseme.documents.records import ColumnNames
from polyseme.documents.store import ParagraphStore, Passage, all_of, field_key
from polyseme.errors import InputError, NotFoundError, did_you_mean
from polyseme.lexicon import Lexicon, LexiconSource, Synset
from polyseme.lexicon.analysis import WordList
from polyseme.parallel import Executor, Mapper
from polyseme.search.analysis import Analyzer
from polyseme.search.building import Report, Sources, build_index
from polyseme.search.catalog import Catalog, Vectors
from polyseme.search.hits import Hit, HitBatch, Results, SenseCount
from polyseme.search.migration import open_current
from polyseme.search.query import ParsedQuery
from polyseme.search.ranking import MeaningRanking, WordRanking
from polyseme.search.senses import TAG, OwnSenses, no_senses
from polyseme.text.languages import Language

METHODS = ("meaning", "bm25")
_HITS_A_BATCH, _TEXTS_A_BATCH = 10, 500
_WHOLE = re.compile(r"(-?\d+)(?:\.0)?")

Synsets = str | Synset | Iterable[str | Synset] | None


class Index:
    """A collection as it was when opened, whatever a writer does later. Threads can share one."""

    def __init__(self, generation: Generation, path: Path) -> None:
        self.path: Path = path
        self._analyzer = Analyzer.saved(generation)
        self._store, self._catalog = ParagraphStore(generation.path), Catalog(generation.path)
        self._vectors = Vectors(generation.path, self._catalog)
        self.rules: Language = self._analyzer.language
        """What its texts were analysed by, with the user's own words and stop words."""
        self.language: str = self.rules.code
        self.lexicon: Lexicon = self._analyzer.senses.inventory
        """The lexicon whose synsets it holds."""
        self.word_lexicon: Lexicon | None = self._analyzer.lexicon
        """The lexicon that its words were looked up in, if any."""
        self._field_names: list[str] = generation.meta["fields"]
        self.report: Report | None = None
        """What `build` did, if that is how it was opened."""

    @classmethod
    def open(cls, path: AnyPath) -> Self:
        """An index from another version of the text analysis is first migrated."""
        return open_current(Path(path), partial(cls, path=Path(path).absolute()))

    @classmethod
    def build(
        cls,
        paths: Sources,
        out: AnyPath,
        *,
        language: str | None = None,
        lexicon: "LexiconSource | None" = None,
        words: WordList | None = None,
        stop_words: WordList | None = None,
        encoding: str | None = None,
        text_columns: ColumnNames = None,
        keep: bool = False,
        prune: bool = False,
        rebuild: bool = False,
        jobs: int | None = None,
        mapper: Mapper | None = None,
    ) -> Self:
        """Make an index of files and folders, or of `Document`s, or bring one up to date.

        Only new and changed files are read, unless `rebuild` is set. Files that have gone from
        `paths` are dropped, unless `keep` is set or they are over half of a path's documents.
        Everything else stays, unless `prune` is set. A `Document` replaces an earlier one with its
        id. `words` and `stop_words` are as for `analyze`. They, `language`, `lexicon`, `encoding`
        and `text_columns` default to those of the last run.
        A `mapper`, which works like `map`, runs the analysis in place of threads.
        """
        choose = partial(
            Analyzer.chosen, code=language, lexicon=lexicon, words=words, stop_words=stop_words
        )
        report = build_index(
            paths,
            Path(out),
            choose,
            encoding,
            text_columns,
            keep,
            prune,
            rebuild,
            Executor(jobs, mapper),
        )
        index = cls.open(out)
        index.report = report
        return index

    def search(
        self,
        query: str = "",
        top: int = 10,
        *,
        offset: int = 0,
        method: str = "meaning",
        sense: Synsets = None,
        lexicon: "LexiconSource | None" = None,
        kind_of: Synsets = None,
        where: Mapping[str, Any] | None = None,
        language: str | None = None,
    ) -> Results:
        """The `top` best documents after the first `offset`.

        A hit's paragraph must hold every quoted phrase, one of `sense`, and something at or below
        one of `kind_of`. `where` gives a value, or a list of values, for each field to filter by.
        `language` is the query's, where that is English and the collection's is not.
        With a `lexicon`, such as one that `induce` saved, `sense` names its senses.
        """
        _check(query, top, offset, method)
        filters = [self._field_filter(*pair) for pair in (where or {}).items()]
        if own := None if lexicon is None else self._own_senses(lexicon, sense):
            query, sense = query.strip() or own.words[0], None
            having = (self._having(self._parsed(word)) for word in own.words)
            filters.append(Query.boolean_query([(Occur.Should, each) for each in having]))
        senses, kinds = self._synsets(sense), self._synsets(kind_of)
        if not (query.strip() or senses or kinds or filters):
            raise InputError("The query is empty. Give some words, a sense, a kind or a field.")
        by_meaning = method == "meaning"
        parsed = ParsedQuery(
            query, self._analyzer, language, senses, kinds, own, by_meaning=by_meaning
        )
        filters += [*map(self._store.phrase, parsed.phrases), *self._any("kinds", kinds)]
        conditions = filters + self._any("senses", senses)
        ranking = (
            MeaningRanking(parsed, conditions, self._store, self._vectors)
            if by_meaning
            else WordRanking(parsed, conditions, self._store, self._catalog)
        )
        last = min(offset + top, len(self))
        hits = self._hits(parsed, islice(enumerate(ranking, 1), min(offset, last), last))
        return Results(hits, partial(self._count_senses, parsed, filters))

    def paragraphs(self, word: str | None = None, limit: int | None = None) -> Iterator[Passage]:
        """The paragraphs that hold a word or phrase in any inflection, or else all, in order.

        With a `limit`, they are spread evenly over those that there are.
        """
        numbers = self._catalog.numbers if word is None else self._holding(self._parsed(word))
        if limit is not None and limit < len(numbers):
            numbers = numbers[np.linspace(0, len(numbers) - 1, max(limit, 0)).astype(int)]
        return self._store.passages(numbers.tolist())

    def tagged_paragraphs(self) -> Iterator[tuple[str, np.ndarray]]:
        """Each paragraph as it was analysed, with the `start`, `end` and `synset` of its tags."""
        for passage, tags in self._store.tagged(self._catalog.numbers.tolist()):
            yield passage.heading + passage.text, np.frombuffer(tags, TAG)

    def __len__(self) -> int:
        """The number of documents."""
        return len(self._catalog.firsts)

    def __repr__(self) -> str:
        return f"<Index {self.path}: {len(self):,} documents in {self.language}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).open, (self.path,)

    def _parsed(self, phrase: str) -> ParsedQuery:
        if not (parsed := ParsedQuery(phrase, self._analyzer)).wording:
            raise InputError(f'"{phrase}" holds no word. Give one.')
        return parsed

    def _having(self, phrase: ParsedQuery) -> Query:
        """All its words in any inflection, wherever they stand, or else its wording."""
        words = [self._store.any_term("lemmas", term.stems) for term in phrase.terms if term.exact]
        if words and phrase.word_count == 1:
            return words[0]
        found = [self._store.phrase(phrase.wording), all_of(words)]
        return Query.boolean_query([(Occur.Should, each) for each in found])

    def _holding(self, phrase: ParsedQuery) -> np.ndarray:
        """The postings do not say where stems stand, so the texts must tell."""
        numbers = self._meeting(self._having(phrase))
        if phrase.word_count == 1:
            return numbers
        is_held = np.isin(numbers, self._meeting(self._store.phrase(phrase.wording)))
        for start in range(0, len(doubtful := np.flatnonzero(~is_held)), _TEXTS_A_BATCH):
            places = doubtful[start : start + _TEXTS_A_BATCH]
            passages = self._store.passages(numbers[places].tolist())
            is_held[places] = phrase.occurs_in([each.heading + each.text for each in passages])
        return numbers[is_held]

    def _meeting(self, query: Query) -> np.ndarray:
        return np.sort(self._store.best(query, self._store.count(query)))

    def _synsets(self, names: Synsets) -> list[int]:
        names = _listed(names)
        if names and not self._analyzer.lexicon:
            raise no_senses(self.language)
        return [self.lexicon.synset(name).index for name in names]

    def _own_senses(self, lexicon: LexiconSource, names: Synsets) -> OwnSenses:
        if not (names := _listed(names)):
            raise InputError("A lexicon only says what `sense=` means. Name one of its senses too.")
        return OwnSenses(lexicon, names, self.language, self._store)

    def _any(self, field: str, synsets: list[int]) -> list[Query]:
        return [self._store.any_term(field, list(map(str, synsets)))] if synsets else []

    def _field_filter(self, name: str, wanted: Any) -> Query:
        if name.strip().casefold() not in self._field_names:
            known = f" It has {', '.join(self._field_names[:20])}."
            hint = did_you_mean(name.casefold(), self._field_names) or known
            raise NotFoundError(f'The index has no field "{name}".{hint}')
        is_many = isinstance(wanted, Iterable) and not isinstance(wanted, str)
        values = list(wanted) if is_many else [wanted]
        # pandas writes 1958 as 1958.0 where its column has a gap.
        wholes = filter(None, (_WHOLE.fullmatch(str(value).strip()) for value in values))
        values += [whole[1] + end for whole in wholes for end in ("", ".0")]
        keys = [field_key(name, value) for value in values]
        return self._store.any_term("fields", keys)

    def _hits(
        self, parsed: ParsedQuery, ranked: Iterator[tuple[int, tuple[int, float]]]
    ) -> Iterator[Hit]:
        while some := list(islice(ranked, _HITS_A_BATCH)):
            numbers = self._catalog.numbers[[row for _, (row, _) in some]]
            batch = HitBatch(parsed, self._store, numbers.tolist())
            for place, (rank, (row, score)) in enumerate(some):
                yield Hit(self._catalog.document_id(row), score, rank, batch, place)

    def _count_senses(self, parsed: ParsedQuery, filters: list[Query]) -> list[SenseCount]:
        if parsed.own and any(term.senses for term in parsed.terms):
            numbers = self._meeting(all_of(filters))
            kept = numbers[parsed.own.confidences(numbers.tolist()) > 0]
            filters = [self._store.any_term("number", kept.tolist())]

        def count(synset: int) -> int:
            everywhere = int(self._catalog.frequencies[synset])
            if not (filters and everywhere):
                return everywhere
            return self._store.count(all_of([self._store.term("senses", str(synset)), *filters]))

        found = []
        for term in parsed.terms:
            counts = [SenseCount(term.word, Synset(self.lexicon, s), count(s)) for s in term.senses]
            if term.word and len(used := [sense for sense in counts if sense.paragraphs]) > 1:
                found += sorted(used, key=lambda sense: -sense.paragraphs)
        return found


def _check(query: str, top: int, offset: int, method: str) -> None:
    if not isinstance(query, str):
        raise InputError(f"A query must be a string, not {type(query).__name__}.")
    if method not in METHODS:
        raise InputError(f'There is no method "{method}". Use {" or ".join(METHODS)}.')
    if top < 1 or offset < 0:
        raise InputError(f"top must be at least 1 and offset at least 0, not {top} and {offset}.")


def _listed(names: Synsets) -> list[str | Synset]:
    return [names] if isinstance(names, str | Synset) else list(names or ())
