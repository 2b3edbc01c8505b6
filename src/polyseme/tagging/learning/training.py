"""Counting what stands around the words of labelled examples."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.arrays import starts_of
from polyseme.batching import packed
from polyseme.columns import is_missing, rows_of
from polyseme.documents.decoding import AnyPath
from polyseme.documents.records import ColumnNames
from polyseme.encoders import get_encoder
from polyseme.errors import InputError
from polyseme.lexicon import Lexicon
from polyseme.lexicon.registry import lexicon_for
from polyseme.lexicon.stores import name_of
from polyseme.progress import progress
from polyseme.tagging.candidates import Candidates, Mark
from polyseme.tagging.learning.examples import read_examples
from polyseme.tagging.learning.labelling import Example, Use, label
from polyseme.tagging.learning.model import Model
from polyseme.tagging.marks import marked_passages, marks_of
from polyseme.tagging.methods.bayes import Observations, estimate, observe
from polyseme.text.languages import Language, get_language

_BATCH = 100_000
"""In characters."""


def train(
    examples: AnyPath | Iterable[AnyPath | Example | Sequence[Any]],
    *,
    lexicon: Lexicon | AnyPath | None = None,
    language: str | None = None,
    texts: Sequence[AnyPath] = (),
    encoding: str | None = None,
    text_columns: ColumnNames = None,
) -> Model:
    """Learn from files of examples, or from tuples of a text, a sense and a word.

    Without a `lexicon`, the labels are WordNet's senses if most are, and otherwise your own.
    `texts` are the files that corrected output of `tag` came from, read with its `text_columns`.
    """
    given = None if lexicon is None else lexicon_for(lexicon, language)
    rules = get_language((language or "en") if given is None else given.language)
    sources = [examples] if isinstance(examples, str | PathLike) else list(rows_of(examples))
    read: list[Example] = []
    for source in sources:
        if isinstance(source, str | PathLike):
            read += read_examples(
                source,
                texts=texts,
                encoding=encoding,
                language=rules.code,
                text_columns=text_columns,
            )
        elif isinstance(source, tuple | list) and 3 <= len(source) <= len(Example._fields):
            cells: list[Any] = [None if is_missing(cell) else cell for cell in source]
            text, sense, *rest = cells
            if text is not None and sense is not None:  # A row that is yet to be labelled.
                read.append(Example(text, sense, *rest))
        else:
            raise InputError("An example is a path, or a tuple of a text, a sense and a word.")
    name = name_of(Path(sources[0])) if read and isinstance(sources[0], str | PathLike) else ""
    inventory, uses = label(read, given, rules, name or "examples")
    return Model(inventory, estimate(_observed(uses, rules), inventory.tables.sense_words))


def _observed(uses: list[Use], language: Language) -> Iterator[tuple[np.ndarray, Observations]]:
    """The texts are cut into passages as the tagger cuts them. Those with no use are not read."""
    groups = [sorted(group) for _, group in groupby(uses, attrgetter("text"))]
    all_senses = (use.sense for group in groups for use in group)
    stream = (
        passage
        for group in progress("Training", groups)
        for passage in marked_passages(group[0].text, (Mark(0, u.start, u.end) for u in group))
        if passage.marks
    )
    for batch in packed(stream, lambda passage: len(passage.text), _BATCH):
        texts, marks = [passage.text for passage in batch], marks_of(batch)
        senses = np.fromiter(islice(all_senses, len(marks)), np.int32)
        doc, ones = language.read(texts), np.ones(len(marks), np.int32)
        firsts, lasts = doc.covered(marks)
        found = Candidates(doc, firsts, lasts, ones, starts_of(ones), senses, None)
        targets = np.flatnonzero(firsts <= lasts)
        yield senses[targets], observe(found, language, get_encoder(), targets)
