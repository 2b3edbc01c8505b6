"""From a corpus to its profiles: three passes, each a count over parts and a merge."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, count
from typing import IO, Any

import numpy as np
from scipy.sparse import csr_array

from polyseme.arrays import Ragged, Strings
from polyseme.batching import packed
from polyseme.documents import Document, read_documents
from polyseme.documents.decoding import AnyPath
from polyseme.documents.records import ColumnNames, as_corpus
from polyseme.errors import InputError
from polyseme.lexicon import Lexicon, Thesaurus
from polyseme.lexicon.folders import copy_name
from polyseme.parallel import Executor, Mapper
from polyseme.progress import progress
from polyseme.spaces.categories import coarsened
from polyseme.spaces.profiles import passes
from polyseme.spaces.profiles.association import STEPS, arrays_of, base_evidence
from polyseme.spaces.profiles.counts import totals
from polyseme.spaces.profiles.inventory import Inventory, bilingual_for, normalized
from polyseme.spaces.profiles.passes import Part
from polyseme.spaces.profiles.profiles import FOLDER, Profiles
from polyseme.spaces.profiles.space import make_space
from polyseme.spaces.profiles.vocabulary import Vocabulary, checked_coverage, choose_vocabulary
from polyseme.storage import Column, Store
from polyseme.text.languages import get_language

Corpus = AnyPath | Document | Iterable[AnyPath] | Iterable[Document]

WIDEST_WINDOW = 25
PART_SIZE = 3_000_000
"""In characters."""

_FEWEST_TASKS, _MOST_JOINED_PARTS = 12, 5
_MOST_CREDITED_USES = 20


def profile(
    corpus: Corpus,
    out: AnyPath | None = None,
    *,
    language: str | None = None,
    thesaurus: AnyPath | Lexicon | Thesaurus | None = None,
    bilingual: AnyPath | Lexicon | None = None,
    window: int = 5,
    plain: bool = False,
    encoding: str | None = None,
    text_columns: ColumnNames = None,
    jobs: int | None = None,
    mapper: Mapper | None = None,
) -> Profiles:
    """Profile the concepts of files, folders or `Document`s, and save them in the folder `out`.

    `window` counts content words on each side. With `plain`, all of a word's categories count
    alike. A `mapper`, which works like `map`, runs the counts over parts in place of threads.
    """
    if not isinstance(window, int) or not 1 <= window <= WIDEST_WINDOW:
        raise InputError(f"The window must be from 1 to {WIDEST_WINDOW} words, not {window}.")
    if out is not None:
        FOLDER.check_vacant(out)
    inventory = _inventory(language, thesaurus, bilingual, plain)
    documents = _documents(corpus, inventory.language.code, encoding, text_columns)
    paragraphs = (paragraph.text for document in documents for paragraph in document.paragraphs())
    executor = Executor(jobs, mapper)
    with tempfile.TemporaryFile() as file:
        spool = _Spool(file)
        vocabulary = spool.fill(packed(paragraphs, len, PART_SIZE), inventory, executor)
        profiles = Profiles(_counted(spool, vocabulary, inventory, window, executor), inventory)
    if out is not None:
        profiles.save(out)
    return profiles


def _documents(
    corpus: Corpus, language: str, encoding: str | None, text_columns: ColumnNames
) -> Iterator[Document]:
    corpus = as_corpus(corpus, text_columns)
    items: Iterator[Any] = iter(
        [corpus] if isinstance(corpus, str | os.PathLike | Document) else corpus
    )
    first = next(items, None)
    if first is None or isinstance(first, Document):
        return chain([first] if first else [], items)
    return read_documents(
        [first, *items], encoding=encoding, language=language, text_columns=text_columns
    )


def _inventory(
    language: str | None,
    source: AnyPath | Lexicon | Thesaurus | None,
    bilingual: AnyPath | Lexicon | None,
    plain: bool,
) -> Inventory:
    code = language and get_language(language).code
    # A table says nothing of its language: it is the corpus's, unless a dictionary leads to it.
    thesaurus = Thesaurus.load(source, table_language=code if bilingual is None else None)
    if bilingual is not None and not isinstance(bilingual, Lexicon):
        bilingual = Lexicon.load(bilingual)
    code = code or (thesaurus if bilingual is None else bilingual).language
    return Inventory(coarsened(thesaurus), bilingual_for(code, thesaurus, bilingual), plain)


class _Spool:
    """The corpus is read once. The later passes read its tokens back from a temporary file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._count = file, 0

    def fill(
        self, texts: Iterable[list[str]], inventory: Inventory, executor: Executor
    ) -> Vocabulary:
        numbers: dict[str, int] = defaultdict(count().__next__)
        counts = np.zeros(0, np.int64)
        vocabulary_pass = partial(passes.count_spellings, inventory.language.code)
        for spellings, uses, *texts_as_numbers in executor(vocabulary_pass, texts):
            places = np.fromiter(map(numbers.__getitem__, spellings), np.int32, len(spellings))
            counts = np.pad(counts, (0, len(numbers) - len(counts)))
            counts[places] += uses
            for array in Part(places, *texts_as_numbers):
                np.save(self._file, array)
            self._count += 1
        return choose_vocabulary(list(numbers), counts, inventory.language, inventory.lexicon)

    def parts(self, description: str) -> Iterator[list[Part]]:
        """Several at a time in a long corpus, which leaves fewer tables to send and add up."""
        step = min(max(self._count // _FEWEST_TASKS, 1), _MOST_JOINED_PARTS)
        self._file.seek(0)
        for first in progress(description, range(0, self._count, step), unit="part"):
            parts = range(min(step, self._count - first))
            yield [Part._make(np.load(self._file) for _ in Part._fields) for _ in parts]


def _counted(
    spool: _Spool,
    vocabulary: Vocabulary,
    inventory: Inventory,
    window: int,
    executor: Executor,
) -> Store:
    shape = len(vocabulary.words), len(inventory.thesaurus)
    priors = inventory.of_words(vocabulary.lemmas)
    coverage = checked_coverage(vocabulary, priors, inventory)

    base_pass = partial(passes.count_pairs, vocabulary.numbering, window)
    pairs, next_forms, later_forms = totals(executor(base_pass, spool.parts("Counting")))
    pair_counts = pairs.matrix(shape[0], shape[0])
    credits = priors.sign() if inventory.plain else _damped(priors, vocabulary.word_counts)
    base = base_evidence(pair_counts, credits, executor.jobs)

    starts, categories, shares = arrays_of(priors)
    head_starts = (starts, categories, np.rint(STEPS * np.log(shares)))
    bootstrap = partial(passes.count_concepts, vocabulary.numbering, window, head_starts, base)
    concepts, chosen = totals(executor(bootstrap, spool.parts("Bootstrapping")))
    del base, bootstrap

    counts = concepts.matrix(*shape)
    columns: dict[str, Column] = {
        "words": Strings.of(vocabulary.words, searchable=True),
        "lemmas": Strings.of(vocabulary.lemmas),
        "word_counts": vocabulary.word_counts,
        "forms": Strings.of(vocabulary.forms, searchable=True),
        "form_counts": vocabulary.form_counts,
        "synset_categories": inventory.thesaurus.synset_categories,
        **make_space(counts, vocabulary.word_counts)._asdict(),
        "next": Ragged(*next_forms),
        "later": Ragged(*later_forms),
        **_compact("pairs", pair_counts),
        **_compact("concepts", counts),
        **_compact("shares", _dominance(priors, chosen.matrix(*shape)), is_whole=False),
    }
    meta = {
        "words": vocabulary.size,
        "coverage": coverage,
        "window": window,
        "names": inventory.thesaurus.names,
        "thesaurus": copy_name(inventory.thesaurus.lexicon),
        "bilingual": None if inventory.bilingual is None else copy_name(inventory.bilingual),
        "plain": inventory.plain,
    }
    return Store.of(FOLDER.kind, FOLDER.version, columns, meta)


def _damped(shares: csr_array, counts: np.ndarray) -> csr_array:
    """A common word credits no more than a rarer one (after Yarowsky, 1992).

    Or else "bank" would fill the profile of slopes with money, and then find itself a slope.
    """
    weights = np.minimum(_MOST_CREDITED_USES / counts, 1).astype(np.float32)
    return csr_array(shares.multiply(weights[:, None]))


def _compact(name: str, matrix: csr_array, *, is_whole: bool = True) -> dict[str, Column]:
    """The columns that `Profiles.table` reads."""
    kind = np.min_scalar_type(int(matrix.data.max(initial=0))) if is_whole else np.float32
    columns = Ragged(matrix.indptr, matrix.indices.astype(np.uint16))
    return {name: columns, f"{name}_values": matrix.data.astype(kind)}


def _dominance(priors: csr_array, chosen: csr_array) -> csr_array:
    """Each word's shares in this corpus. The bootstrap errs, so the lexicon keeps half the say."""
    chosen.data /= np.repeat(chosen.sum(axis=1) + 10, np.diff(chosen.indptr))
    return normalized(priors + chosen)
