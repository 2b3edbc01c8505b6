"""The terms of a lexicon's glosses, in whatever language they are written."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from polyseme.arrays import Ragged
from polyseme.lexicon import Lexicon, wordnet
from polyseme.measures.glosses import own_glosses
from polyseme.progress import progress
from polyseme.text.languages import get_language


class GlossTerms:
    """Matrices with a row for each of `source`'s synsets, and a 1 for each term that it has."""

    definitions: csr_array
    """With the synset's own words."""
    examples: csr_array

    def __init__(self, lexicon: Lexicon) -> None:
        self.language = get_language(lexicon.gloss_language)
        self.is_translated = self.language is not get_language(lexicon.language)
        borrows = self.is_translated and lexicon.is_linked
        self.source = wordnet() if borrows else lexicon
        self.rows = lexicon.counterparts(self.source)
        """The row of each of the lexicon's synsets, or -1."""
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._known_terms = lru_cache(1 << 18)(self._look_up)
        if self.source.is_bundled:
            self._read_bundled()
        else:
            self._read_own()

    def of_words(self, words: Iterable[str]) -> csr_array:
        """A row for each word of the glosses' language."""
        terms = Ragged.of(list(map(self._known_terms, words)))
        return terms.matrix(len(self._numbers), np.float32)

    def _look_up(self, word: str) -> list[int]:
        terms = self.language.lexeme(word).terms
        return [self._numbers[term] for term in terms if term in self._numbers]

    def _read_bundled(self) -> None:
        """WordNet's glosses were split into lemmas when the package was built."""
        definitions, examples, words = own_glosses(self.source)
        stop_words, stem = self.language.stop_words, self.language.stem
        stems = Ragged.of([[] if w in stop_words else [self._numbers[stem(w, w)]] for w in words])
        to_stems = stems.matrix(len(self._numbers), np.float32)
        self.definitions = (definitions.matrix(len(words), np.float32) @ to_stems).sign()
        self.examples = (examples.matrix(len(words), np.float32) @ to_stems).sign()

    def _read_own(self) -> None:
        tables = self.source.tables
        texts = zip(tables.lemmas, tables.definitions, tables.translations, strict=True)
        read = progress("Reading glosses", texts, total=len(self.source))
        definitions = Ragged.of([self._number(" ".join(parts)) for parts in read])
        examples = Ragged.of([self._number(text) for text in tables.examples])
        self.definitions = definitions.matrix(len(self._numbers), np.float32)
        self.examples = examples.matrix(len(self._numbers), np.float32)

    def _number(self, text: str) -> list[int]:
        forms = map(self.language.lexeme, self.language.split(text))
        return sorted({self._numbers[term] for form in forms for term in form.terms})


@lru_cache(maxsize=4)
def gloss_terms(lexicon: Lexicon) -> GlossTerms:
    return GlossTerms(lexicon)
