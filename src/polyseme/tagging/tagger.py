"""The `Tagger`: load it once, then call it on texts. It chooses a lexicon, finder and method."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate, tee
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from polyseme import tagging
from polyseme.columns import filled
from polyseme.encoders import get_encoder
from polyseme.errors import InputError, PolysemeWarning, did_you_mean
from polyseme.lexicon import Lexicon, LexiconSource, english, wordnet
from polyseme.lexicon.headwords import Headwords, headwords
from polyseme.lexicon.registry import lexicon_for
from polyseme.parallel import Executor, Mapper
from polyseme.spaces import profiles as profiling
from polyseme.tagging.candidates import Candidates, Finder, FirstSense, Mark, Method
from polyseme.tagging.coarse import Coarse
from polyseme.tagging.crosslingual.defaults import added_dictionaries, default_method, is_translated
from polyseme.tagging.decisions import Decisions, Part, decide
from polyseme.tagging.english.finder import EnglishFinder
from polyseme.tagging.english.head import Trained
from polyseme.tagging.passages import (
    LONGEST,
    Passage,
    batches,
    join_phrases,
    marked_passages,
    marks_of,
    passages,
)
from polyseme.tagging.results import TaggedText, TaggedWord
from polyseme.text.codes import language_code
from polyseme.text.doc import Doc
from polyseme.text.languages import get_language, looks_foreign
from polyseme.text.pos import FUNCTION_CLASSES, pos_of_tag

if TYPE_CHECKING:
    from polyseme.documents import Document

METHODS = ("fast", "accurate", "first", "lesk", "joint-lesk", "bayes", "profiles")


class Tagger:
    """Gives each content word its sense. Immutable, so threads can share one.

    The senses are those of `lexicon`, or of the lexicon added for `language`, or of the `model`
    that `train` made. Words whose confidence is below `min_confidence` are left out. `coarse` is
    "family" or "supersense": the likeliest such group is chosen, and the confidence is the group's.
    Without `priors`, the method "lesk" makes no use of the senses' order or counts.

    The default method is "fast", but outside English "accurate" once its model has been fetched.
    There, `dictionaries` into English suggest senses that a wordnet lacks. The added ones do if
    none are named.
    """

    def __init__(
        self,
        method: str | None = None,
        *,
        lexicon: "LexiconSource | None" = None,
        language: str | None = None,
        model: "tagging.Model | str | PathLike[str] | None" = None,
        profiles: "profiling.Profiles | str | PathLike[str] | None" = None,
        min_confidence: float = 0.0,
        coarse: str | None = None,
        priors: bool = True,
        dictionaries: "Sequence[LexiconSource] | None" = None,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise InputError(f"The least confidence must be from 0 to 1, not {min_confidence}.")
        self.method = _method_name(
            method or "fast", model is not None, profiles is not None, priors
        )
        self.model = None if model is None else tagging.Model.open(model)
        self.profiles = None if profiles is None else profiling.Profiles.open(profiles)
        self.lexicon = _lexicon_of(lexicon, language, self.model, self.profiles)
        if method is None and self.method == "fast":
            self.method = default_method(self.lexicon)
        is_default = dictionaries is None
        self.dictionaries = added_dictionaries(self.lexicon) if is_default else []
        self.dictionaries += map(Lexicon.load, dictionaries or ())
        self._has_default_senses = (
            lexicon is None and not (model or profiles) and self.lexicon is english()
        )
        self.min_confidence, self.coarse, self.priors = min_confidence, coarse, priors
        self.language = self.model.language if self.model else get_language(self.lexicon.language)
        self.encoder = self.model.encoder if self.model else get_encoder()
        self._finder = self._make_finder()
        self._score = self._make_method(self.method)
        if coarse is not None:
            self._score = Coarse(self.lexicon, self.encoder, self._score, coarse)

    @cached_property
    def for_all_words(self) -> "Tagger":
        """The tagger of all-words files, whose keys are WordNet 3.0's unless a lexicon is named."""
        if not self._has_default_senses:
            return self
        settings: dict[str, Any] = {"min_confidence": self.min_confidence, "coarse": self.coarse}
        return Tagger(self.method, lexicon=wordnet(), priors=self.priors, **settings)

    def _make_finder(self) -> Finder:
        """Like the methods, each is imported only when it is chosen."""
        lexicon, language = self.lexicon, self.language
        if lexicon.includes(wordnet()):
            return EnglishFinder(lexicon)
        if self.method in ("fast", "accurate") and is_translated(lexicon):
            from polyseme.tagging.crosslingual.scoring import Crosslingual

            return Crosslingual(lexicon, self.dictionaries, is_accurate=self.method == "accurate")
        from polyseme.tagging.linking import LinkedFinder
        from polyseme.tagging.lookup import LookupFinder

        if lexicon.is_english_wordnet:
            return LinkedFinder(lexicon, EnglishFinder())
        is_plain = language is get_language(lexicon.language)
        return LookupFinder(headwords(lexicon) if is_plain else Headwords(lexicon, language))

    def _make_method(self, name: str) -> Method:
        if callable(self._finder):  # It weighs the candidates as it finds them.
            return self._finder
        lexicon, name = self.lexicon, _running_method(name, self.lexicon)
        if self.model is not None and name == "bayes":
            from polyseme.tagging.bayes import Bayes

            return Bayes(self.model, self._make_method("fast"))
        if self.profiles is not None:
            from polyseme.tagging.profiles import ProfileMethod

            return ProfileMethod(self.profiles, lexicon)
        if name == "first":
            return FirstSense(lexicon)
        if name in ("lesk", "joint-lesk"):
            from polyseme.tagging.lesk import JointLesk, Lesk

            if name == "joint-lesk":
                return JointLesk(lexicon)
            lesk = Lesk(lexicon, self.encoder, priors=self.priors)
            if self.method != "fast" or not self.encoder.reads(lexicon.language):
                return lesk
            from polyseme.tagging.coverage import Covered

            return Covered(lexicon, lesk) if any(lexicon.tables.definitions) else lesk
        if not lexicon.is_english_wordnet:
            from polyseme.tagging.crosslingual.glosses import GlossSimilarity

            return GlossSimilarity(self._finder, get_encoder("multilingual"))
        if lexicon.includes(wordnet()):
            return Trained(name, lexicon)
        from polyseme.tagging.linking import Linked

        return Linked(lexicon, self.encoder, Trained(name, wordnet()))

    def __call__(self, text: str) -> TaggedText:
        """Tag one text of any length."""
        return next(self.pipe([text], jobs=1 if len(_checked(text)) <= LONGEST else None))

    def pipe(
        self, texts: Iterable[str], *, jobs: int | None = None, mapper: Mapper | None = None
    ) -> Iterator[TaggedText]:
        """Tag a stream of texts on every core, in order. Each gets what a call would give it.

        A missing value counts as an empty text. A `mapper` runs the batches in place of threads.
        """
        if isinstance(texts, str):
            raise InputError("pipe takes several texts. Call the tagger itself on a single one.")
        stream = (passage for text in filled(texts) for passage in passages([_checked(text)]))
        return _whole_texts(self._run(stream, self._tag, Executor(jobs, mapper)))

    def stream(
        self,
        documents: "Iterable[Document]",
        *,
        jobs: int | None = None,
        mapper: Mapper | None = None,
    ) -> "Iterator[tuple[Document, TaggedText]]":
        """Tag documents too large to hold, a passage at a time. Offsets are the document's."""
        waiting: deque[Document] = deque()

        def cut() -> Iterator[Passage]:
            for document in documents:
                waiting.append(document)
                yield from passages(document.chunks())

        for part, is_last in self._run(cut(), self._tag, Executor(jobs, mapper)):
            yield waiting.popleft() if is_last else waiting[0], TaggedText([part])

    def rank(self, text: str, start: int, end: int) -> list[TaggedWord]:
        """Every sense of `text[start:end]`, in any part of speech, best first."""
        if not 0 <= start < end <= len(_checked(text)):
            raise InputError(f"{start}:{end} is not a span of a text of {len(text)} characters.")
        span = text[start:end]
        start, end = end - len(span.lstrip()), start + len(span.rstrip())
        offset = max(0, start - LONGEST // 2)
        passage = text[offset : end + LONGEST // 2]
        mark = Mark(0, start - offset, end - offset)
        decisions = self.decide_every_pos(self.language.read([passage]), mark)
        words = TaggedText([self._part(decisions, 0, passage, offset)])
        senses = (s for w in words for s in w.alternatives if s.confidence >= self.min_confidence)
        return sorted(senses, key=lambda sense: -sense.confidence)

    def tag_tokens(
        self,
        tokens: Sequence[str],
        pos: Sequence[str | None] | None = None,
        lemmas: Sequence[str | None] | None = None,
    ) -> list[TaggedWord | None]:
        """A word, or None, for each token. Offsets are into the tokens joined by spaces.

        `pos` takes Universal Dependencies, Penn Treebank or WordNet tags. The tagger supplies any
        tag or lemma that is None.
        """
        unknown = [None] * len(tokens)
        pos, lemmas = unknown if pos is None else pos, unknown if lemmas is None else lemmas
        if isinstance(tokens, str) or not len(tokens) == len(pos) == len(lemmas):
            raise InputError("Give a list of tokens, and as many tags and lemmas as tokens.")
        tokens, pos, lemmas = list(filled(tokens)), list(filled(pos)), list(filled(lemmas))
        starts = list(accumulate((len(_checked(token)) + 1 for token in tokens), initial=0))
        marks = [
            Mark(0, start, start + len(token), lemma, pos_of_tag(tag), is_target=False)
            for start, token, tag, lemma in zip(starts, tokens, pos, lemmas, strict=False)
        ]
        [tagged] = self.pipe_marks([(" ".join(tokens), marks)], executor=Executor(1))
        words = {word.start: word for word in tagged}
        return [words.get(start) for start in starts[:-1]]

    def pipe_marks(
        self,
        texts: Iterable[tuple[str, Iterable[Mark]]],
        *,
        phrases: bool = False,
        warn: bool = False,
        executor: Executor = Executor(),
    ) -> Iterator[TaggedText]:
        """Tag only the marked spans of each text, which must come in order.

        With `phrases`, the marks that make up a phrase are joined. With `warn`, text in another
        language gets a warning, as it does from `pipe`.
        """
        stream = (passage for text, marks in texts for passage in marked_passages(text, marks))
        tag = partial(self._tag_marked, phrases, warn)
        return _whole_texts(self._run(stream, tag, executor))

    def _run(
        self,
        stream: Iterable[Passage],
        tag: Callable[[list[Passage]], tuple[Decisions, bool]],
        executor: Executor,
    ) -> Iterator[tuple[Part, bool]]:
        """Each passage's part, and whether it is the last of its text."""
        has_warned, (sent, kept) = False, tee(batches(stream))
        for (decisions, is_foreign), batch in zip(executor(tag, sent), kept, strict=True):
            if is_foreign and not has_warned:
                has_warned = True
                warn_of_language(self.lexicon.language)
            for number, (offset, text, is_last, _) in enumerate(batch):
                yield self._part(decisions, number, text, offset), is_last

    def _part(self, decisions: Decisions, number: int, text: str, offset: int) -> Part:
        return Part(self.lexicon, self.coarse, decisions, number, text, offset, self.method)

    def decide(self, doc: Doc, marks: Sequence[Mark] | None = None) -> Decisions:
        """The senses of a `Doc` that other jobs read too: of every word, or of the marked spans."""
        return decide(*self.weigh(doc, marks), self.min_confidence, marks or ())

    def find(self, doc: Doc, marks: Sequence[Mark] | None = None) -> Candidates:
        return self._finder.find(doc) if marks is None else self._finder.find_marked(doc, marks)

    def weigh(self, doc: Doc, marks: Sequence[Mark] | None = None) -> tuple[Candidates, np.ndarray]:
        """Every candidate with its probability, even of a word that would get no sense."""
        found = self.find(doc, marks)
        return found, self._score(found)

    def decide_every_pos(self, doc: Doc, mark: Mark) -> Decisions:
        """One span, as a word for each part of speech that the lexicon has it in."""
        found = self._finder.find_every_pos(doc, mark)
        return decide(found, self._score(found), 0, [mark] * 4)

    def _tag(self, raw: list[Passage]) -> tuple[Decisions, bool]:
        doc = self.language.read([passage.text for passage in raw])
        return self.decide(doc), looks_foreign(self.language, doc)

    def _tag_marked(
        self, phrases: bool, warn: bool, marked: list[Passage]
    ) -> tuple[Decisions, bool]:
        doc, marks = self.language.read([passage.text for passage in marked]), marks_of(marked)
        if phrases:
            marks = join_phrases(marks, self._finder.find(doc), self.lexicon)
        marks = [mark for mark in marks if mark.pos not in FUNCTION_CLASSES]
        return self.decide(doc, marks), warn and looks_foreign(self.language, doc)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process makes its own tables and caches."""
        names = ("method", "lexicon", "model", "profiles", "min_confidence", "coarse", "priors")
        return partial(Tagger, **{n: getattr(self, n) for n in (*names, "dictionaries")}), ()

    def __repr__(self) -> str:
        name = self.method if callable(self._finder) else _running_method(self.method, self.lexicon)
        return f"<Tagger {name}: {self.lexicon.name}>"


def _whole_texts(tagged: Iterable[tuple[Part, bool]]) -> Iterator[TaggedText]:
    parts = []
    for part, is_last in tagged:
        parts.append(part)
        if is_last:
            yield TaggedText(parts)
            parts = []


def _checked(text: Any) -> str:
    if not isinstance(text, str):
        hint = " For a list of tokens, use tag_tokens." if isinstance(text, list) else ""
        raise InputError(f"A text must be a string, not {type(text).__name__}.{hint}")
    return text


def warn_of_language(language: str) -> None:
    warnings.warn(
        f'This text does not look like the language "{language}". '
        "Name its language with `language=`.",
        PolysemeWarning,
        stacklevel=4,
    )


def _method_name(method: str, has_model: bool, has_profiles: bool, priors: bool) -> str:
    """A model or profiles stand for their method, where only the default was named."""
    if method not in METHODS:
        hint = did_you_mean(str(method), METHODS) or f" Use one of {', '.join(METHODS)}."
        raise InputError(f'There is no tagging method "{method}".{hint}')
    if method == "fast":
        method = "bayes" if has_model else "profiles" if has_profiles else method
    for owner, option, is_given, command in [
        ("bayes", "model", has_model, "train"),
        ("profiles", "profiles", has_profiles, "profile"),
    ]:
        if is_given and method != owner:
            raise InputError(f'`{option}=` is for the method "{owner}", not "{method}".')
        if method == owner and not is_given:
            raise InputError(
                f'The method "{owner}" needs `{option}=`. '
                f"Make the folder with `polyseme {command}`."
            )
    if not priors and method != "lesk":
        raise InputError(f'`priors=False` is for the method "lesk", not "{method}".')
    return method


def _lexicon_of(
    given: "LexiconSource | None",
    language: str | None,
    model: "tagging.Model | None",
    profiles: "profiling.Profiles | None",
) -> Lexicon:
    """A model brings its own. Profiles bring their language, and their dictionary if any."""
    if profiles is not None:
        language = language or profiles.language
        given = profiles.inventory.bilingual if given is None else given
    lexicon = model.lexicon if model and given is None else lexicon_for(given, language)
    if model and lexicon.fingerprint != model.lexicon.fingerprint:
        raise InputError(
            f"The model has the senses of {model.lexicon.name} as it was at training. "
            "Leave out `lexicon=`, or train again with it."
        )
    if language and language_code(language) != language_code(lexicon.language):
        raise InputError(
            f'{lexicon.name} is in the language "{lexicon.language}", not "{language}". '
            "Choose another, or leave out `language=`."
        )
    return lexicon


def _running_method(name: str, lexicon: Lexicon) -> str:
    """The trained methods know the senses of English wordnets. Elsewhere `fast` is `lesk`."""
    if name == "accurate" and lexicon.language == wordnet().language and not lexicon.is_linked:
        raise InputError(
            f'The method "accurate" knows the senses of English wordnets, not those of '
            f"{lexicon.name}. Leave out `method=`."
        )
    return "lesk" if name == "fast" and not lexicon.is_english_wordnet else name
