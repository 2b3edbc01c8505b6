"""The model of the `bayes` method: learning it from examples, and keeping it in a folder."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.arrays import starts_of
from polyseme.columns import is_missing, rows_of
from polyseme.documents.decoding import AnyPath
from polyseme.errors import InputError, NotFoundError, StoreError
from polyseme.lexicon import Lexicon, wordnet
from polyseme.lexicon.registry import lexicon_for, name_of
from polyseme.progress import progress
from polyseme.storage import Store
from polyseme.tagging.candidates import Candidates, Mark
from polyseme.tagging.examples import Example, read_examples
from polyseme.tagging.labelling import Use, label
from polyseme.tagging.layouts import lay_out
from polyseme.tagging.methods.bayes import Counts, Observations, estimate, observe
from polyseme.tagging.passages import LONGEST
from polyseme.text.languages import ANALYSIS_VERSION, Language, get_language

_KIND, _VERSION, _FILE = "bayes model", 1, "bayes.store"
_MARGIN = 1000
"""The characters that are read to each side of an example's word."""


class Model:
    """What `train` learned, with the lexicon that its senses belong to."""

    def __init__(self, lexicon: Lexicon, counts: Counts) -> None:
        self.lexicon, self.counts = lexicon, counts

    @classmethod
    def open(cls, folder: "AnyPath | Model") -> "Model":
        if isinstance(folder, Model):
            return folder
        if not (path := Path(folder, _FILE)).is_file():
            raise NotFoundError(f"There is no model in {folder}. Make one with `polyseme train`.")
        store = Store.open(path, _KIND, _VERSION)
        copy = _lexicon_path(path.parent, store.meta["lexicon"])
        lexicon = Lexicon.load(copy) if copy.is_file() else wordnet()
        if store.meta != _meta(lexicon):
            raise StoreError(
                f"The model in {folder} is from another release, or has lost its lexicon. "
                "Run `polyseme train` again."
            )
        return cls(lexicon, Counts._make(map(store.array, Counts._fields)))

    def save(self, folder: AnyPath) -> None:
        """The folder then holds all that the model needs. An older one stays whole until then."""
        folder = Path(folder)
        if folder.is_file():
            raise InputError(f"{folder} is a file. Name a folder for the model.")
        copy = _lexicon_path(folder, self.lexicon.fingerprint)
        if self.lexicon.fingerprint != wordnet().fingerprint:
            self.lexicon.tables.store.save(copy)
        Store.of(_KIND, _VERSION, self.counts._asdict(), _meta(self.lexicon)).save(folder / _FILE)
        for older in set(folder.glob("bayes-lexicon-*.store")) - {copy}:
            older.unlink()

    def summary(self) -> dict[str, Any]:
        """The record that `polyseme train --json` prints."""
        return {
            "examples": int(self.counts.examples.sum()),
            "words": len(np.unique(self.lexicon.tables.sense_words[self.counts.senses])),
            "senses": len(self.counts.senses),
            "lexicon": self.lexicon.name,
        }

    def __repr__(self) -> str:
        return "<Model: {examples:,} examples of {senses:,} senses>".format(**self.summary())


def train(
    examples: AnyPath | Iterable[AnyPath | Example | Sequence[Any]],
    *,
    lexicon: Lexicon | AnyPath | None = None,
    language: str | None = None,
    texts: Sequence[AnyPath] = (),
    encoding: str | None = None,
) -> Model:
    """Learn from files of examples, or from tuples of a text, a sense and a word.

    Without a `lexicon`, the labels are WordNet's senses if most are, and otherwise your own.
    `texts` are the files that corrected output of `tag` came from.
    """
    given = None if lexicon is None else lexicon_for(lexicon, language)
    rules = get_language((language or "en") if given is None else given.language)
    sources = [examples] if isinstance(examples, str | PathLike) else list(rows_of(examples))
    read: list[Example] = []
    for source in sources:
        if isinstance(source, str | PathLike):
            read += read_examples(source, texts=texts, encoding=encoding, language=rules.code)
        elif isinstance(source, tuple | list) and 3 <= len(source) <= len(Example._fields):
            cells: list[Any] = [None if is_missing(cell) else cell for cell in source]
            text, sense, *rest = cells
            if text is not None and sense is not None:  # A row that is yet to be labelled.
                read.append(Example(text, sense, *rest))
        else:
            raise InputError("An example is a path, or a tuple of a text, a sense and a word.")
    name = name_of(Path(sources[0])) if read and isinstance(sources[0], str | PathLike) else ""
    inventory, uses = label(read, given, rules, name or "examples")
    batches = (_observed(batch, rules) for batch in _batches(progress("Training", uses)))
    return Model(inventory, estimate(batches, inventory.tables.sense_words))


def _meta(lexicon: Lexicon) -> dict[str, int]:
    return {"lexicon": lexicon.fingerprint, "analysis": ANALYSIS_VERSION}


def _lexicon_path(folder: Path, fingerprint: int) -> Path:
    return folder / f"bayes-lexicon-{fingerprint:08x}.store"


def _batches(uses: Iterable[Use]) -> Iterator[list[list[Use]]]:
    """Uses that lie close together in one text make a group, and are read together."""
    batch: list[list[Use]] = []
    size = 0
    for use in uses:
        first = batch[-1][0] if batch else None
        if first and first.text == use.text and 0 <= use.start - first.start < LONGEST // 2:
            size += abs(use.start - batch[-1][-1].start)
            batch[-1].append(use)
            continue
        if size > LONGEST:
            yield batch
            batch, size = [], 0
        batch.append([use])
        size += min(len(use.text), 2 * _MARGIN)
    yield batch


def _observed(groups: list[list[Use]], language: Language) -> tuple[np.ndarray, Observations]:
    texts: list[str] = []
    marks: list[Mark] = []
    for number, group in enumerate(groups):
        offset = max(0, group[0].start - _MARGIN)
        texts.append(group[0].text[offset : max(use.end for use in group) + _MARGIN])
        marks += (Mark(number, use.start - offset, use.end - offset) for use in group)
    senses = np.array([use.sense for group in groups for use in group], np.int32)
    layout, ones = lay_out(texts, language), np.ones(len(senses), np.int32)
    firsts, lasts = layout.covered(marks)
    found = Candidates(texts, layout, firsts, lasts, ones, starts_of(ones), senses, None)
    targets = np.flatnonzero(firsts <= lasts)
    return senses[targets], observe(found, language, targets)
