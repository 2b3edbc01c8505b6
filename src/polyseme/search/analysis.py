"""What is indexed of a paragraph. An analyser is picklable, so parts can be analysed anywhere."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from polyseme.arrays import Ragged, starts_of
from polyseme.documents.store import Postings
from polyseme.lexicon import Lexicon
from polyseme.lexicon.analysis import rules_with
from polyseme.measures.taxonomy import taxonomy_of
from polyseme.search.senses import CandidateSenses, TaggedSenses
from polyseme.vectors import quantized


class Analysis(NamedTuple):
    postings: list[Postings]
    terms: list[str]
    counts: csr_array
    """A row for each text, and a column for each synset and then for each of `terms`."""
    lengths: np.ndarray
    general: np.ndarray


class Analyzer:
    def __init__(self, language: str, lexicon: Lexicon | None) -> None:
        """English needs a lexicon. Any other language has senses only if it is given a wordnet."""
        self.language = rules_with(language, lexicon)
        self.lexicon = lexicon
        self.senses = (
            TaggedSenses(lexicon)
            if lexicon and self.language.code == "en"
            else CandidateSenses(self.language, lexicon)
        )

    def __call__(self, texts: Sequence[str]) -> Analysis:
        forms = [list(map(self.language.lexeme, self.language.split(text))) for text in texts]
        words = [" ".join([form.normal for form in row]) for row in forms]
        terms = [[term for form in row for term in form.terms] for row in forms]
        numbers = {term: number for number, term in enumerate(dict.fromkeys(chain(*terms)))}
        starts = starts_of(list(map(len, terms)))
        columns = np.fromiter(map(numbers.__getitem__, chain(*terms)), np.int32, starts[-1])

        tags = self.senses.tag(texts)
        packed = [tags.values[start:end].tobytes() for start, end in pairwise(tags.starts.tolist())]
        synsets = Ragged(tags.starts, np.ascontiguousarray(tags.values["synset"]))
        senses = _counted(synsets, len(self.senses.inventory))
        above = senses @ self._ancestors
        kinds = Ragged.of_matrix(above)
        fields = (words, map(" ".join, terms), self._spelled(synsets), self._spelled(kinds))
        return Analysis(
            list(map(Postings, *fields, packed)),
            list(numbers),
            hstack([senses, _counted(Ragged(starts, columns), len(numbers))], format="csr"),
            np.diff(starts),
            quantized(self.senses.vectors(texts, senses)),
        )

    def wording(self, text: str) -> list[str]:
        """The normal forms of a text's words."""
        return [self.language.lexeme(word).normal for word in self.language.split(text)]

    @cached_property
    def _ancestors(self) -> csr_array:
        size = len(self.senses.inventory)
        taxonomy = taxonomy_of(self.senses.inventory)
        width = len(taxonomy.depths)  # The taxonomy adds roots of its own.
        return taxonomy.ancestors.matrix(width, np.int32)[:, :size]

    @cached_property
    def _names(self) -> np.ndarray:
        return np.array(list(map(str, range(len(self.senses.inventory)))), object)

    def _spelled(self, synsets: Ragged) -> list[str]:
        names = self._names[synsets.values].tolist()
        return [" ".join(names[start:end]) for start, end in pairwise(synsets.starts.tolist())]

    def __reduce__(self) -> tuple[Any, ...]:
        return Analyzer, (self.language.code, self.lexicon)


def _counted(rows: Ragged, width: int) -> csr_array:
    counts = rows.matrix(width, np.int32)
    counts.sum_duplicates()
    return counts
