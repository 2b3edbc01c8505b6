"""The senses of a text's words: the tagger's choices in English, and all candidates elsewhere."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polyseme.arrays import Ragged, starts_of
from polyseme.encoders import get_encoder
from polyseme.errors import InputError
from polyseme.lexicon import Lexicon, wordnet
from polyseme.lexicon.layout import SEPARATOR
from polyseme.text.folding import fold, without_accents
from polyseme.text.languages import Language, get_language
from polyseme.vectors import unit

if TYPE_CHECKING:
    from polyseme.tagging import TaggedWord, Tagger

_FEW_WORDS = 4


TAG = np.dtype([("start", "<u2"), ("end", "<u2"), ("synset", "<i4")])
"""A sense at its place in a paragraph."""


class Reading(NamedTuple):
    """What a word or phrase of a query may mean."""

    start: int
    end: int
    senses: dict[int, float]
    """Every candidate, with its probability as a share of the likeliest's. A stop word has none."""
    is_false_friend: bool = False
    """Whether the collection's language has another word of this spelling, such as "Gift"."""


class TaggedSenses:
    """Each word stands for the one synset that the tagger gives it."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.inventory = lexicon
        self._head_sense = cache(self._find_head_sense)

    def tag(self, texts: Sequence[str]) -> Ragged:
        """A row of tags for each text. A "savings bank" is tagged as a bank too."""
        tagged = list(self._tagger.pipe(texts, jobs=1))
        tags = np.empty(sum(map(len, tagged)), TAG)
        for name in ("start", "end", "synset"):
            tags[name] = np.concatenate([getattr(words, f"{name}s") for words in tagged])
        owners = np.repeat(np.arange(len(texts)), list(map(len, tagged)))
        heads = np.fromiter(map(self._head_sense, tags["synset"].tolist()), np.int32, len(tags))
        places = np.flatnonzero(heads >= 0)
        spans = zip(owners[places].tolist(), tags[places].tolist(), strict=True)
        places = places[[not texts[owner][start:end].isalpha() for owner, (start, end, _) in spans]]
        extra = tags[places]
        extra["synset"] = heads[places]
        return Ragged.grouped(
            np.r_[owners, owners[places]], np.concatenate([tags, extra]), len(texts)
        )

    def vectors(self, texts: Sequence[str], senses: csr_array) -> np.ndarray:
        return get_encoder().texts(texts)

    def read(self, text: str, language: str | None) -> list[Reading]:
        from polyseme.tagging.candidates import Mark

        english = get_language("en")
        if language and get_language(language) is not english:
            raise InputError('This index is English, and takes queries in "en" only.')
        is_sought = {s: bool(english.lexeme(text[slice(*s)]).terms) for s in english.spans(text)}
        # The words are marked, since a plain call would warn that names and codes are not English.
        [words] = self._tagger.pipe_marks([(text, [Mark(0, *s) for s in is_sought])], phrases=True)
        ranked = {(word.start, word.end): word.alternatives for word in words}
        # A few words say too little of their parts of speech, so every one is considered.
        if sum(is_sought.values()) <= _FEW_WORDS:
            ranked |= {s: self._tagger.rank(text, *s) for s in is_sought if is_sought[s]}
        return [self._reading(row) for s, row in ranked.items() if row and is_sought.get(s, True)]

    def _reading(self, ranked: Sequence["TaggedWord"]) -> Reading:
        best = ranked[0]
        senses = dict.fromkeys(self.inventory.synset_numbers(best.text), 0.0)
        senses |= {word.synset.index: word.confidence / best.confidence for word in ranked[::-1]}
        return Reading(best.start, best.end, senses)

    def query_vector(self, text: str, meant: Sequence[dict[int, float]]) -> np.ndarray:
        return get_encoder().texts([text])[0]

    def _find_head_sense(self, number: int) -> int:
        """The near hypernym that the last word of one of the synset's phrases names, or -1."""
        lemmas = self.inventory.tables.lemmas[number].split(SEPARATOR)
        heads = {lemma.rpartition("_")[2] for lemma in lemmas if "_" in lemma}
        above = self.inventory.synset(number).closure("hypernyms", 2) if heads else ()
        return next((synset.index for synset in above if heads.intersection(synset.lemmas)), -1)

    @cached_property
    def _tagger(self) -> "Tagger":
        from polyseme.tagging import Tagger

        return Tagger(lexicon=self.inventory)


class CandidateSenses:
    """Each word stands for all the synsets of the English WordNet that its lexicon gives it."""

    def __init__(self, language: Language, lexicon: Lexicon | None) -> None:
        self.inventory = wordnet()
        self._language, self._lexicon = language, lexicon
        self._candidates = lru_cache(1 << 18)(self._look_up)

    def tag(self, texts: Sequence[str]) -> Ragged:
        spans = [list(self._language.spans(text)) if self._lexicon else [] for text in texts]
        words = (text[a:b] for text, row in zip(texts, spans, strict=True) for a, b in row)
        synsets = Ragged.of(list(map(self._candidates, words)))
        places = np.fromiter(chain.from_iterable(chain(*spans)), np.int32).reshape(-1, 2)
        tags = np.empty(len(synsets.values), TAG)
        tags["start"], tags["end"] = places[synsets.owners()].T
        tags["synset"] = synsets.values
        return Ragged(synsets.starts[starts_of(list(map(len, spans)))], tags)

    def vectors(self, texts: Sequence[str], senses: csr_array) -> np.ndarray:
        if not self._lexicon:
            return np.zeros((len(texts), 0), np.float32)
        used, columns = np.unique(senses.indices, return_inverse=True)
        weights = np.log1p(senses.data, dtype=np.float32)
        compact = csr_array((weights, columns, senses.indptr), (len(texts), len(used)))
        return compact @ get_encoder().senses(self.inventory)[used].astype(np.float32)

    def read(self, text: str, language: str | None) -> list[Reading]:
        """The query is English if the user says so, or if more of its words are."""
        code = get_language(language).code if language else None
        if code not in (None, "en", self._language.code):
            raise InputError(f'This index takes queries in "{self._language.code}" or "en".')
        if not self._lexicon:
            if code == "en":
                raise InputError(
                    f'English queries need a wordnet of "{self._language.code}". Add one with '
                    "`polyseme lexicon add`, and run `polyseme index` again."
                )
            return []
        if code == "en" or (code is None and self._is_english(text)):
            return list(self._read_english(text))
        spans = self._language.spans(text)
        found = [(start, end, self._candidates(text[start:end])) for start, end in spans]
        return [Reading(start, end, dict.fromkeys(own, 1.0)) for start, end, own in found if own]

    def query_vector(self, text: str, meant: Sequence[dict[int, float]]) -> np.ndarray:
        if not self._lexicon:
            return np.zeros(0, np.float32)
        return mean_vector(self.inventory, meant)

    def _read_english(self, text: str) -> Iterator[Reading]:
        for word in get_language("en").analyze(text):
            if word.is_stop:
                yield Reading(word.start, word.end, {})
        for start, end, senses, _ in self._english.read(text, None):
            own = self._candidates(text[start:end])
            yield Reading(start, end, senses, bool(own) and senses.keys().isdisjoint(own))

    def _is_english(self, text: str) -> bool:
        english, words = get_language("en"), self._language.split(text)
        own = sum(
            bool(self._candidates(word)) or self._language.lexeme(word).is_stop for word in words
        )
        return own < sum(word in self.inventory or english.lexeme(word).is_stop for word in words)

    def _look_up(self, word: str) -> tuple[int, ...]:
        """A compound that the lexicon lacks has the senses of its parts."""
        assert self._lexicon
        form, find = self._language.lexeme(word), self._lexicon.synset_numbers
        if form.is_stop:
            return ()
        own = find(form.lemma) or find(word) or [n for part in form.parts for n in find(part)]
        linked = self._lexicon.counterparts()[own].tolist()
        return tuple(dict.fromkeys(synset for synset in linked if synset >= 0))

    @cached_property
    def _english(self) -> TaggedSenses:
        return TaggedSenses(self.inventory)


def has_vector(word: str) -> bool:
    """Whether the embedder knows the word. It pieces a vector together for any other."""
    return word in wordnet() or get_encoder().ranks([without_accents(fold(word))])[0] >= 0


def mean_vector(inventory: Lexicon, meant: Sequence[dict[int, float]]) -> np.ndarray:
    """The direction of some words, each of which is a blend of its senses."""
    vectors = get_encoder().senses(inventory)
    total = np.zeros(vectors.shape[1], np.float32)
    for senses in filter(None, meant):
        total += unit(np.array(list(senses.values()), np.float32) @ vectors[list(senses)])
    return unit(total)
