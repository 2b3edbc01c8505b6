"""The `Tagger`: load it once, then call it on texts."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, tee
from os import PathLike
from typing import TYPE_CHECKING, Any

from polyseme.columns import filled
from polyseme.errors import InputError, PolysemeWarning
from polyseme.lexicon import Lexicon
from polyseme.parallel import Mapper, ordered_map
from polyseme.tagging.candidates import Candidates, Mark
from polyseme.tagging.choosing import choose
from polyseme.tagging.coarse import Coarse
from polyseme.tagging.deciding import decide
from polyseme.tagging.marks import joined, marked_passages, marks_of
from polyseme.tagging.passages import LONGEST, Passage, batches, passages
from polyseme.tagging.results import Decisions, Part, TaggedText, TaggedWord
from polyseme.tagging.word_classes import FUNCTION_CLASSES, word_class

if TYPE_CHECKING:
    from polyseme.documents import Document
    from polyseme.spaces.profiles import Profiles
    from polyseme.tagging.model import Model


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
        model: "Model | str | PathLike[str] | None" = None,
        profiles: "Profiles | str | PathLike[str] | None" = None,
        min_confidence: float = 0.0,
        coarse: str | None = None,
        priors: bool = True,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise InputError(f"The least confidence must be from 0 to 1, not {min_confidence}.")
        self.method, self._finder, self._score = choose(
            method, lexicon, language, model, profiles, priors
        )
        self.lexicon = self._finder.lexicon
        self.min_confidence, self.coarse = min_confidence, coarse
        self._options: dict[str, Any] = {
            "lexicon": self.lexicon,
            "model": model,
            "profiles": profiles,
            "min_confidence": min_confidence,
            "coarse": coarse,
            "priors": priors,
        }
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
        return _whole_texts(self._run(stream, self._tag, jobs, mapper))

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

        for passage, part in self._run(cut(), self._tag, jobs, mapper):
            yield waiting.popleft() if passage.is_last else waiting[0], TaggedText([part])

    def rank(self, text: str, start: int, end: int) -> list[TaggedWord]:
        """Every sense of `text[start:end]`, in any part of speech, best first."""
        if not 0 <= start < end <= len(_checked(text)):
            raise InputError(f"{start}:{end} is not a span of a text of {len(text)} characters.")
        span = text[start:end]
        start, end = end - len(span.lstrip()), start + len(span.rstrip())
        offset = max(0, start - LONGEST // 2)
        passage = text[offset : end + LONGEST // 2]
        mark = Mark(0, start - offset, end - offset)
        found = self._finder.find_all_readings(self._finder.read([passage]), mark)
        decisions = self._decide(found, 0, [mark] * 4)
        words = TaggedText([Part(decisions, 0, passage, offset)])
        senses = (sense for word in words for sense in word.alternatives)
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
        words = {word.start: word for word in self.tag_marks(" ".join(tokens), marks)}
        return [words.get(start) for start in starts[:-1]]

    def tag_marks(self, text: str, marks: Iterable[Mark], *, phrases: bool = False) -> TaggedText:
        """Tag only the marked spans of a text, which must come in order."""
        return next(self.pipe_marks([(text, marks)], phrases=phrases, jobs=1))

    def pipe_marks(
        self,
        texts: Iterable[tuple[str, Iterable[Mark]]],
        *,
        phrases: bool = False,
        warn: bool = False,
        jobs: int | None = None,
        mapper: Mapper | None = None,
    ) -> Iterator[TaggedText]:
        """`tag_marks` for a stream of texts, each with its marks.

        With `phrases`, the marks that make up a phrase are joined. With `warn`, text in another
        language gets a warning, as it does from `pipe`.
        """
        stream = (passage for text, marks in texts for passage in marked_passages(text, marks))
        tag = partial(self._tag_marked, phrases, warn)
        return _whole_texts(self._run(stream, tag, jobs, mapper))

    def options(self) -> dict[str, Any]:
        """The keywords that make this tagger again, with what was named by a path opened."""
        from polyseme.spaces.profiles import Profiles
        from polyseme.tagging.model import Model

        options = dict(self._options)
        for name, kind in (("model", Model), ("profiles", Profiles)):
            if isinstance(source := options[name], str | PathLike):
                options[name] = kind.open(source)
        return options

    def _run(
        self,
        stream: Iterable[Passage],
        tag: Callable[[list[Passage]], tuple[Decisions, bool]],
        jobs: int | None,
        mapper: Mapper | None,
    ) -> Iterator[tuple[Passage, Part]]:
        has_warned, (sent, kept) = False, tee(batches(stream))
        tagged = mapper(tag, sent) if mapper else ordered_map(tag, sent, jobs)
        for (decisions, looks_foreign), batch in zip(tagged, kept, strict=True):
            if looks_foreign and not has_warned:
                has_warned = True
                warnings.warn(
                    f'This text does not look like the language "{self.lexicon.language}". '
                    "Name its language with --language (language= in Python).",
                    PolysemeWarning,
                    stacklevel=3,
                )
            for number, passage in enumerate(batch):
                yield passage, Part(decisions, number, passage.text, passage.offset)

    def _tag(self, raw: list[Passage]) -> tuple[Decisions, bool]:
        batch = self._finder.read([passage.text for passage in raw])
        decisions = self._decide(self._finder.find(batch), self.min_confidence)
        return decisions, self._finder.looks_foreign(batch)

    def _tag_marked(
        self, phrases: bool, warn: bool, marked: list[Passage]
    ) -> tuple[Decisions, bool]:
        batch, marks = self._finder.read([passage.text for passage in marked]), marks_of(marked)
        if phrases:
            marks = joined(marks, self._finder.find(batch), self.lexicon)
        marks = [mark for mark in marks if mark.word_class not in FUNCTION_CLASSES]
        decisions = self._decide(self._finder.find_marked(batch, marks), self.min_confidence, marks)
        return decisions, warn and self._finder.looks_foreign(batch)

    def _decide(self, found: Candidates, floor: float, marks: Sequence[Mark] = ()) -> Decisions:
        return decide(self.lexicon, found, self._score(found), floor, marks, self.coarse)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process makes its own tables and caches."""
        return partial(Tagger, self.method, **self.options()), ()

    def __repr__(self) -> str:
        return f"<Tagger {self.method}: {self.lexicon.name}>"


def _whole_texts(tagged: Iterable[tuple[Passage, Part]]) -> Iterator[TaggedText]:
    parts = []
    for passage, part in tagged:
        parts.append(part)
        if passage.is_last:
            yield TaggedText(parts)
            parts = []


def _checked(text: Any) -> str:
    if not isinstance(text, str):
        hint = " For a list of tokens, use tag_tokens." if isinstance(text, list) else ""
        raise InputError(f"A text must be a string, not {type(text).__name__}.{hint}")
    return text
