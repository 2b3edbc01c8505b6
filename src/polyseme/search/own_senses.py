"""Searching for a sense of a lexicon that the index was not made with, such as an induced one."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from polyseme.documents.decoding import AnyPath
from polyseme.documents.store import Passage
from polyseme.errors import NotFoundError
from polyseme.lexicon import Lexicon, Synset
from polyseme.lexicon.registry import lexicon_for
from polyseme.tagging import Tagger

_NAMED = 20


class OwnSenses:
    """The index has no record of these senses, so their words are tagged when they are sought."""

    def __init__(
        self, lexicon: Lexicon | AnyPath, names: Iterable[str | Synset], language: str
    ) -> None:
        self._lexicon = chosen = lexicon_for(lexicon, language)
        self._synsets = list(map(self._synset, names))
        lemmas = (lemma for synset in self._synsets for lemma in synset.lemmas)
        self.words = list(dict.fromkeys(lemma.replace("_", " ") for lemma in lemmas))
        self._tagger = Tagger(lexicon=chosen, language=language)

    def holding(self, numbers: np.ndarray, passages: Iterable[Passage]) -> list[int]:
        """The numbers of the paragraphs in which the tagger finds one of the senses."""
        wanted = {synset.index for synset in self._synsets}
        texts = (passage.heading + passage.text for passage in passages)
        tagged = zip(numbers.tolist(), self._tagger.pipe(texts), strict=True)
        return [number for number, words in tagged if not wanted.isdisjoint(words.synsets.tolist())]

    def _synset(self, name: str | Synset) -> Synset:
        """A label may be typed in any case."""
        lexicon = self._lexicon
        if lexicon.format != "glossary" or lexicon.synset_number(name) >= 0:
            return lexicon.synset(name)
        known = {label.casefold(): label for label in lexicon.tables.names}
        if label := known.get(" ".join(str(name).casefold().split())):
            return lexicon.synset(label)
        listed = "; ".join(islice(known.values(), _NAMED)) + "; ..." * (len(known) > _NAMED)
        raise NotFoundError(f'{lexicon.name} has no sense "{name}". It has {listed}.')
