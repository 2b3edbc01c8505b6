"""The `Tagger`: load it once, then call it on texts."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, tee
from os import PathLike
from typing import TYPE_CHECKING, Any

from polyseme import tagging
from polyseme.columns import filled
from polyseme.errors import InputError, PolysemeWarning
from polyseme.lexicon import Lexicon
from polyseme.parallel import Executor, Mapper
from polyseme.spaces import profiles as profiling
from polyseme.tagging.candidates import Mark
from polyseme.tagging.choosing import (
    choose_finder,
    choose_lexicon,
    choose_method,
    method_name,
    running_method,
)
from polyseme.tagging.coarse import Coarse
from polyseme.tagging.deciding import decide
from polyseme.tagging.marks import joined, marked_passages, marks_of
from polyseme.tagging.passages import LONGEST, Passage, batches, passages
from polyseme.tagging.results import Decisions, Part, TaggedText, TaggedWord
from polyseme.text.doc import Doc
from polyseme.text.languages import get_language, looks_foreign
from polyseme.text.pos import FUNCTION_CLASSES, word_class

if TYPE_CHECKING:
    from polyseme.documents import Document


class Tagger:
    """Gives each content word its sense. Immutable, so threads can share one.

    The senses are those of `lexicon`, or of the lexicon added for `language`, or of the `model`
    that `train` made. Words whose confidence is below `min_confidence` are left out. `coarse` is
    "family" or "supersense": the likeliest such group is chosen, and the confidence is the group's.
    Without `priors`, the method "lesk" makes no use of the senses' order or counts.
    """

    def __init__(
        self,
        method: str = "fast",
        *,
        lexicon: Lexicon | str | PathLike[str] | None = None,
        language: str | None = None,
        model: "tagging.Model | str | PathLike[str] | None" = None,
        profiles: "profiling.Profiles | str | PathLike[str] | None" = None,
        min_confidence: float = 0.0,
        coarse: str | None = None,
        priors: bool = True,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise InputError(f"The least confidence must be from 0 to 1, not {min_confidence}.")
        self.method = method_name(method, model is not None, profiles is not None, priors)
        self.model = None if model is None else tagging.Model.open(model)
        self.profiles = None if profiles is None else profiling.Profiles.open(profiles)
        self.lexicon = choose_lexicon(lexicon, language, self.model, self.profiles)
        self.min_confidence, self.coarse, self.priors = min_confidence, coarse, priors
        self.language = self.model.language if self.model else get_language(self.lexicon.language)
        self._finder = choose_finder(self.lexicon, self.language)
        sources = self.lexicon, self.language, self.model, self.profiles
        self._score = choose_method(self.method, *sources, priors)
        if coarse is not None:
            self._score = Coarse(self.lexicon, self._score, coarse)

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
        words = TaggedText([Part(self.lexicon, self.coarse, decisions, 0, passage, offset)])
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
            Mark(0, start, start + len(token), lemma, word_class(tag))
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
                yield Part(self.lexicon, self.coarse, decisions, number, text, offset), is_last

    def decide(self, doc: Doc, marks: Sequence[Mark] | None = None) -> Decisions:
        """The senses of a `Doc` that other jobs read too: of every word, or of the marked spans."""
        found = self._finder.find(doc) if marks is None else self._finder.find_marked(doc, marks)
        return decide(found, self._score(found), self.min_confidence, marks or ())

    def decide_every_pos(self, doc: Doc, mark: Mark) -> Decisions:
        """One span, as a word for each part of speech that the lexicon has it in."""
        found = self._finder.find_all_readings(doc, mark)
        return decide(found, self._score(found), 0, [mark] * 4)

    def _tag(self, raw: list[Passage]) -> tuple[Decisions, bool]:
        doc = self.language.read([passage.text for passage in raw])
        return self.decide(doc), looks_foreign(self.language, doc)

    def _tag_marked(
        self, phrases: bool, warn: bool, marked: list[Passage]
    ) -> tuple[Decisions, bool]:
        doc, marks = self.language.read([passage.text for passage in marked]), marks_of(marked)
        if phrases:
            marks = joined(marks, self._finder.find(doc), self.lexicon)
        marks = [mark for mark in marks if mark.word_class not in FUNCTION_CLASSES]
        return self.decide(doc, marks), warn and looks_foreign(self.language, doc)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process makes its own tables and caches."""
        names = ("method", "lexicon", "model", "profiles", "min_confidence", "coarse", "priors")
        return partial(Tagger, **{name: getattr(self, name) for name in names}), ()

    def __repr__(self) -> str:
        return f"<Tagger {running_method(self.method, self.lexicon)}: {self.lexicon.name}>"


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
        "Name its language with --language (language= in Python).",
        PolysemeWarning,
        stacklevel=4,
    )
