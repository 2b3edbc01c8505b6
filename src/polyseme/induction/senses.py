"""`induce`, and what it gives: senses with their labels, paragraphs, links and subsenses."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from numbers import Real
from typing import Any, overload

import numpy as np

from polyseme import notebook
from polyseme.documents.decoding import AnyPath
from polyseme.encoders import Encoder, get_encoder
from polyseme.errors import InputError, NotFoundError
from polyseme.induction import contexts
from polyseme.induction.clustering import SenseModel
from polyseme.induction.contexts import Collocation, Indexed, Line, Texts, Use
from polyseme.induction.linking import Link, linker
from polyseme.lexicon import Lexicon, Synset
from polyseme.lexicon.registry import lexicon_for
from polyseme.parallel import worker_count
from polyseme.text.languages import Language, get_language
from polyseme.text.occurrences import Target

FEWEST_PARAGRAPHS = 5

_WORDS, _EXAMPLES = 10, 3
_SAVED_WORDS, _SAVED_EXAMPLES = 15, 12
_EXAMPLE_REACH = 110
_STEP, _STEPS = 1.3, 10
"""Subsenses are the parts of a sense at the first of these steps down the tree that divides it."""
_DEPTH = 3


def induce(
    word: str,
    texts: Texts,
    *,
    language: str | None = None,
    granularity: float = 0.5,
    lexicon: Lexicon | AnyPath | None = None,
    require_word: bool = True,
    encoder: Encoder | str | None = None,
    jobs: int | None = None,
) -> "InducedSenses":
    """The senses that a word or phrase has in some strings, some `Document`s or an `Index`.

    A `granularity` of 0 gives one sense, and 1 the finest that there are. `lexicon` is only what
    the senses are linked to. Without `require_word`, texts that lack the word are clustered too,
    as the hits of a search should be.
    """
    rules = language_of(texts, language)
    target, granularity, jobs = Target(word, rules), _checked(granularity), worker_count(jobs)
    linked, encoder = linking_lexicon(lexicon, rules), get_encoder(encoder)
    found = contexts.find_contexts(target, texts, require_word=require_word)
    if not (uses := found.uses):
        raise NotFoundError(
            f'No paragraph holds "{target.text}". Check its spelling, and that the texts are in '
            f'the language "{rules.code}".'
        )
    if len(uses) < FEWEST_PARAGRAPHS:
        holding = "1 paragraph holds" if len(uses) == 1 else f"{len(uses)} paragraphs hold"
        raise InputError(
            f'Only {holding} "{target.text}", and telling senses apart takes at least '
            f"{FEWEST_PARAGRAPHS}. Give more text."
        )
    return InducedSenses(SenseModel(target, found, encoder, jobs), granularity, linked)


class InducedSense:
    """One meaning of the word. All but its label and size is worked out when first asked for."""

    def __init__(
        self,
        whole: "InducedSenses",
        numbers: np.ndarray,
        link: float,
        parent: "InducedSense | None",
    ) -> None:
        self._whole, self._model, self._link = whole, whole._model, link
        self.numbers = numbers
        """The places of its paragraphs in `InducedSenses.paragraphs`."""
        self.share = len(numbers) / len(whole.paragraphs)
        """Of all the word's paragraphs."""
        self._depth: int = parent._depth + 1 if parent else 1
        self._is_member = np.isin(self._model.learned, numbers, kind="table")
        self._scores = self._model.labeller.scores(self._is_member)
        above = parent._terms if parent else set()
        self._terms: set[int]
        self.label, self._terms = self._model.labeller.label(
            self._is_member, self._scores, above, whole._labels
        )
        whole._labels.add(self.label.casefold())

    @cached_property
    def words(self) -> list[str]:
        """The words and phrases that are most typical of it."""
        return self._model.labeller.words(self._scores, _WORDS)

    @property
    def paragraphs(self) -> list[Use]:
        return [self._model.uses[number] for number in self.numbers.tolist()]

    @property
    def documents(self) -> list[str | int]:
        """The ids of the documents that hold it. A plain string goes by its place in the input."""
        return list(dict.fromkeys(use.document for use in self.paragraphs))

    @cached_property
    def examples(self) -> list[str]:
        """The most typical paragraphs, cut down to the word's surroundings."""
        return [_excerpt(use) for use in self._by_typicality[:_EXAMPLES]]

    @property
    def children(self) -> list["InducedSense"]:
        """Its subsenses, commonest first. They share out its paragraphs."""
        return self._whole._children.get(self, [])

    @property
    def synset(self) -> Synset | None:
        """The lexicon's nearest synset. None if the sense is new, or there is no lexicon."""
        return None if not self._linked or self.is_new else self._linked.synset

    @property
    def is_new(self) -> bool | None:
        """Whether the lexicon lacks this sense. None if there is no lexicon for the language."""
        return self._linked.departure > 0 if self._linked else None

    @property
    def departure(self) -> float:
        """From 0 for a sense that the lexicon has, to 1 for a narrow one far from all of them."""
        return self._linked.departure if self._linked else 0.0

    @property
    def similarity(self) -> float | None:
        """The cosine of its contexts and the nearest synset, even one too far to link to."""
        return self._linked.similarity if self._linked else None

    def concordance(self, width: int = 60) -> list[Line]:
        """Each occurrence, with `width` characters to each side."""
        return contexts.concordance(self._model.target, self.paragraphs, width)

    def collocations(self, window: int = 5, min_count: int = 2) -> list[Collocation]:
        """The content words within `window` words of it, the most closely tied first."""
        target, totals = self._model.target, self._whole._term_counts
        return contexts.collocations(target, self.paragraphs, totals, window, min_count)

    def to_dict(self) -> dict[str, Any]:
        """The record that `polyseme senses --json` prints."""
        return {
            "word": self._whole.word,
            "label": self.label,
            "words": self.words,
            "share": round(self.share, 4),
            "paragraphs": len(self.numbers),
            "synset": self.synset.name if self.synset else None,
            "new": self.is_new,
            "similarity": None if self.similarity is None else round(self.similarity, 3),
            "examples": self.examples,
            "documents": self.documents,
            "children": [child.to_dict() for child in self.children],
        }

    def __repr__(self) -> str:
        return f"<InducedSense {self.label!r}: {len(self.numbers):,} paragraphs>"

    @cached_property
    def _linked(self) -> Link | None:
        if (lexicon := self._whole.lexicon) is None:
            return None
        is_name = contexts.capitalised(self.paragraphs) > 0.5
        is_name &= not self._model.target.language.capitalises_nouns
        embeddings = self._whole._embeddings[self._is_member]
        return linker(lexicon, self._model.encoder).link(
            self._whole.word, embeddings, is_name=is_name
        )

    @cached_property
    def _by_typicality(self) -> list[Use]:
        rows = np.flatnonzero(self._is_member)
        fits = self._model.features.vectors.products(self._is_member.astype(np.float32))[rows]
        numbers = self._model.learned[rows[np.argsort(-fits, kind="stable")]]
        return [self._model.uses[number] for number in numbers.tolist()]

    def _divided(self) -> list["InducedSense"]:
        link = self._link
        for _ in range(_STEPS if self._depth < _DEPTH else 0):
            link = max(1, link * _STEP) if link < 1 else link * _STEP
            if len(parts := _parts(self.numbers, self._model.cut(link))) > 1:
                return [InducedSense(self._whole, part, link, self) for part in parts]
        return []

    def _entry(self) -> dict[str, Any]:
        """Examples from the whole of its typical part cover more than the very best would."""
        uses, word = [use for use in self._by_typicality if use.end], self._whole.word.casefold()
        # A glossary may not know the word in a form that was found by its stem.
        uses = [use for use in uses if use.text[use.start : use.end].casefold() == word] or uses
        uses = uses[: max(_SAVED_EXAMPLES, 2 * len(uses) // 3)]
        places = np.unique(np.linspace(0, len(uses) - 1, min(len(uses), _SAVED_EXAMPLES)).round())
        words = self._model.labeller.words(self._scores, _SAVED_WORDS)
        return {
            "word": self._whole.word,
            "sense": self.label,
            "definition": ", ".join(words) or self.label,
            "examples": [_excerpt(uses[int(place)]).replace("|", "/") for place in places],
        }


class InducedSenses(Sequence[InducedSense]):
    """The senses of a word, commonest first."""

    def __init__(self, model: SenseModel, granularity: float, lexicon: Lexicon | None) -> None:
        self._model, self._labels = model, set[str]()
        self.word: str = model.target.text
        self.language: str = model.target.language.code
        self.granularity, self.lexicon = granularity, lexicon
        self.paragraphs: list[Use] = model.uses
        """Those that hold the word, with `document`, `text`, and the word's `start` and `end`."""
        link = granularity / (1 - granularity) if granularity < 1 else np.inf
        parts = _parts(np.arange(len(model.uses)), model.cut(link))
        self._senses = [InducedSense(self, part, link, None) for part in parts]

    @cached_property
    def assignments(self) -> list[int]:
        """For each text, the sense of most of its paragraphs, or -1 if it lacks the word."""
        sources = np.array([use.source for use in self.paragraphs])
        best, most = np.full(self._model.texts, -1), np.zeros(self._model.texts, np.int64)
        for number, sense in enumerate(self):
            counts = np.bincount(sources[sense.numbers], minlength=self._model.texts)
            best[counts > most], most = number, np.maximum(counts, most)
        return best.tolist()

    def cut(self, granularity: float) -> "InducedSenses":
        """The same tree at another granularity, without reading the texts again."""
        return InducedSenses(self._model, _checked(granularity), self.lexicon)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where the word, in any inflection, starts and ends in a text."""
        return self._model.target.spans(text)

    def to_lexicon(self, name: str = "senses") -> Lexicon:
        """A glossary of these senses, for `Tagger(lexicon=...)` and for searching."""
        return lexicon_of([self], name)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write `to_lexicon()` as a file to edit: .csv, .tsv, .json or .xlsx."""
        self.to_lexicon().export(path)

    @overload
    def __getitem__(self, index: int) -> InducedSense: ...
    @overload
    def __getitem__(self, index: slice) -> list[InducedSense]: ...
    def __getitem__(self, index: int | slice) -> InducedSense | list[InducedSense]:
        return self._senses[index]

    def __iter__(self) -> Iterator[InducedSense]:
        return iter(self._senses)

    def __len__(self) -> int:
        return len(self._senses)

    def __repr__(self) -> str:
        return f"<InducedSenses of {self.word!r}: {'; '.join(sense.label for sense in self)}>"

    def _repr_html_(self) -> str:
        shown = ("label", "paragraphs", "share", "synset", "words", "examples")
        records = (sense.to_dict() for sense in self)
        return notebook.table([{name: record[name] for name in shown} for record in records])

    @cached_property
    def _children(self) -> dict[InducedSense, list[InducedSense]]:
        """All are made at once, so that labels do not depend on which is asked for first."""
        children, waiting = {}, list(self)
        for sense in waiting:
            children[sense] = sense._divided()
            waiting += children[sense]
        return children

    @cached_property
    def _embeddings(self) -> np.ndarray:
        features = self._model.features
        if features.has_vectors or self.lexicon is None:
            return features.embeddings
        return features.embeddings_by(linker(self.lexicon, self._model.encoder).encoder)

    @cached_property
    def _term_counts(self) -> Counter[str]:
        return contexts.term_counts(self._model.target, self.paragraphs)


def lexicon_of(words: Iterable[InducedSenses], name: str = "senses") -> Lexicon:
    """One glossary of the senses of several words."""
    words = list(words)
    entries = [sense._entry() for senses in words for sense in senses]
    return Lexicon.from_records(entries, name, words[0].language if words else "en")


def language_of(texts: Texts, language: str | None) -> Language:
    """An index knows its own."""
    if not isinstance(texts, Indexed):
        return get_language(language or "en")
    if language and get_language(language).code != texts.language:
        raise InputError(f'The index is in the language "{texts.language}", not "{language}".')
    return get_language(texts.language)


def linking_lexicon(lexicon: Lexicon | AnyPath | None, language: Language) -> Lexicon | None:
    """The one that is given, or else the language's own, if it has just one."""
    if lexicon is None:
        with suppress(NotFoundError, InputError):
            return lexicon_for(None, language.code)
        return None
    chosen = lexicon_for(lexicon, language.code)
    if chosen.language != language.code:
        raise InputError(
            f'{chosen.name} is of the language "{chosen.language}", and the texts of '
            f'"{language.code}". Give a lexicon of that language, or name theirs with `language=`.'
        )
    return chosen


def _checked(granularity: float) -> float:
    if not (isinstance(granularity, Real) and 0 <= granularity <= 1):
        raise InputError(f"The granularity must be a number from 0 to 1, not {granularity!r}.")
    return float(granularity)


def _parts(numbers: np.ndarray, labels: np.ndarray) -> list[np.ndarray]:
    """`numbers` by their labels, the largest part first."""
    own = labels[numbers]
    parts = [numbers[own == label] for label in np.unique(own)]
    return sorted(parts, key=lambda part: (-len(part), part[0]))


def _excerpt(use: Use) -> str:
    return " ".join(use.around(_EXAMPLE_REACH).split())
