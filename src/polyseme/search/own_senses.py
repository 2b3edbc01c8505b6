"""Searching for a sense of a lexicon that the index was not made with, such as an induced one."""

from collections.abc import Iterable
from itertools import islice

import numpy as np

from polyseme.documents.decoding import AnyPath
from polyseme.documents.store import ParagraphStore
from polyseme.errors import NotFoundError
from polyseme.lexicon import Lexicon, Synset
from polyseme.lexicon.registry import lexicon_for
from polyseme.progress import progress
from polyseme.tagging import Tagger

_NAMED = 20


class OwnSenses:
    """The index has no record of these senses, so a search tags its candidates as they come."""

    def __init__(
        self,
        lexicon: Lexicon | AnyPath,
        names: Iterable[str | Synset],
        language: str,
        store: ParagraphStore,
    ) -> None:
        self._lexicon = chosen = lexicon_for(lexicon, language)
        synsets = list(map(self._synset, names))
        self._names = {synset.index: synset.name for synset in synsets}
        lemmas = (lemma for synset in synsets for lemma in synset.lemmas)
        self.words = list(dict.fromkeys(lemma.replace("_", " ") for lemma in lemmas))
        self._tagger, self._store = Tagger(lexicon=chosen, language=language), store
        self._confidences: dict[int, float] = {}

    def confidences(self, numbers: list[int]) -> np.ndarray:
        """How sure the tagger is that each paragraph has one of the senses. 0 if it chose none."""
        new = [number for number in numbers if number not in self._confidences]
        passages = progress("Tagging", self._store.passages(new), total=len(new))
        tagged = self._tagger.pipe(passage.heading + passage.text for passage in passages)
        for number, words in zip(new, tagged, strict=True):
            found = (word.confidence for word in words if word.synset.index in self._names)
            self._confidences[number] = max(found, default=0)
        return np.array([self._confidences[number] for number in numbers])

    def spans(self, text: str) -> dict[tuple[int, int], str]:
        """Where the text has one of the senses, with its name."""
        words = (word for word in self._tagger(text) if word.synset.index in self._names)
        return {(word.start, word.end): word.synset.name for word in words}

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
