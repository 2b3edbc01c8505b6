"""Matching a question's slots with those of each clause of a text."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from polyseme.answering.clauses import clauses_of
from polyseme.answering.covering import Coverage
from polyseme.answering.questions import Goal, Question, parse_question
from polyseme.answering.slots import Clause, Phrase
from polyseme.answering.template import Template
from polyseme.answering.units import Unit, UnitReader
from polyseme.columns import filled
from polyseme.documents import Document
from polyseme.documents.decoding import AnyPath
from polyseme.errors import InputError
from polyseme.lexicon import Lexicon, wordnet
from polyseme.matching import Matcher
from polyseme.notebook import card
from polyseme.progress import progress

MAX_EVIDENCE = 10
"""The most clauses that a what, where or when answer draws on."""

Texts = str | Iterable[str | Document]


@dataclass(frozen=True)
class Answer:
    question: str
    answer: str
    """`yes`, `no`, `unknown`, or the values asked for, with commas between them."""
    evidence: str = ""
    """The sentences that say so."""
    hedge: str | None = None
    """The words with which they say that it is not certain."""
    document: str | None = None
    """Where the first of them is."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        return self.answer

    def _repr_html_(self) -> str:
        return card(self.to_dict())


class _Finding(NamedTuple):
    value: str
    sentence: str
    hedges: list[str]
    document: str | None


class Answerer:
    """Answers yes or no, what, where and when questions from a text.

    Words are matched in `lexicon`, then in the template's dictionary, and for English with no
    `lexicon` in WordNet. Without `matching`, a word matches only its own forms.
    """

    def __init__(
        self,
        template: AnyPath | None = None,
        lexicon: Lexicon | None = None,
        *,
        language: str | None = None,
        matching: bool = True,
    ) -> None:
        words = Template(template, language)
        self.language = words.language.code
        own = [] if lexicon is None else [Matcher(lexicon)]
        own += [words.dictionary] if words.dictionary else []
        general = [Matcher(wordnet())] if lexicon is None and self.language == "en" else []
        self._reader = UnitReader(words, wordnet() if general else lexicon)
        # In a general lexicon nearly any time is a kind of "day" or "time" in some sense.
        matchers = (own + general, own) if matching else ([], [])
        self._coverage = Coverage(words.language, *matchers)

    def __call__(self, question: str, texts: Texts) -> Answer:
        parsed = parse_question(question, self._reader)
        findings: list[list[_Finding]] = [[] for _ in parsed.goals]
        for clause, text, sentence, document in self._clauses(texts):
            for goal, found in zip(parsed.goals, findings, strict=True):
                for value in self._values(parsed, goal, clause, text):
                    if len(found) < MAX_EVIDENCE or value == "yes" != found[-1].value:
                        hedges = [text[unit.start : unit.end].lower() for unit in clause.hedges]
                        found.append(_Finding(value, sentence, hedges, document))
        used = (
            [f for found in findings for f in found] if parsed.asked else _decide(parsed, findings)
        )
        if not used:
            return Answer(question, "unknown")
        return Answer(
            question,
            ", ".join(dict.fromkeys(finding.value for finding in used)),
            " ".join(dict.fromkeys(finding.sentence for finding in used)),
            ", ".join(dict.fromkeys(hedge for f in used for hedge in f.hedges)) or None,
            used[0].document,
        )

    def _clauses(self, texts: Texts) -> Iterator[tuple[Clause, str, str, str | None]]:
        """Each clause that states something, with its paragraph, sentence and document."""
        for text, document in _paragraphs(texts):
            for sentence, units in self._reader.sentences(text):
                for clause in clauses_of(units) if not sentence.endswith("?") else ():
                    yield clause, text, sentence, document

    def _values(self, question: Question, goal: Goal, clause: Clause, text: str) -> list[str]:
        """What one clause answers to one goal."""
        tenses = {clause.tense, goal.clause.tense}
        if clause.doubts != goal.clause.doubts or tenses == {"past", "future"}:
            return []
        if question.asked and clause.is_negated != goal.clause.is_negated:
            return []
        fitting = dict(clause.slots)
        for slot, wanted in goal.slots.items():
            fitting[slot] = [
                said
                for said in clause.slots.get(slot, ())
                # Rain is precipitation, but it is "no precipitation" that rules rain out.
                if self._coverage.cover(slot, *(said, wanted)[:: -1 if clause.is_negated else 1])
            ]
            if not fitting[slot]:
                return []
        if not question.asked:
            return ["yes" if clause.is_negated == goal.clause.is_negated else "no"]
        phrases = fitting.get(question.asked, [])
        if question.asked == "thing":
            phrases = [self._unasked(phrase, goal, question.kind) for phrase in phrases]
        return [_quoted(phrase, text) for phrase in phrases if phrase]

    def _unasked(self, said: Phrase, goal: Goal, kind: Unit | None) -> Phrase:
        """The part of a clause's thing that a what question does not already name."""
        named = self._coverage.cover("thing", said, goal.slots.get("thing", ())) or []
        if named and named[0].pos == "v" and said[0] != named[0]:  # It asks for the subject.
            said = said[: said.index(named[0])]
        rest = tuple(term for term in said if term not in named)
        return rest if kind is None else tuple(self._coverage.cover("thing", rest, (kind,)) or ())


def ask(
    question: str, texts: Texts, lexicon: Lexicon | None = None, *, language: str = "en"
) -> Answer:
    """Answer a question from a text, or from several. An `Answerer` has more options."""
    return _answerer(lexicon, language)(question, texts)


@lru_cache(maxsize=4)
def _answerer(lexicon: Lexicon | None, language: str) -> Answerer:
    return Answerer(None, lexicon, language=language)


def _paragraphs(texts: Texts) -> Iterator[tuple[str, str | None]]:
    """Each with its document's id."""
    with progress("Reading", unit=" paragraphs") as bar:
        for item in [texts] if isinstance(texts, str) else filled(texts):
            if not isinstance(item, str | Document):
                raise InputError(f"A text must be a string, not {type(item).__name__}.")
            document = Document("", item) if isinstance(item, str) else item
            for paragraph in document.paragraphs():
                yield paragraph.text, document.id or None
                bar.update()


def _decide(question: Question, findings: list[list[_Finding]]) -> list[_Finding]:
    """The findings that settle a yes or no question. For each goal, a plain yes is the best."""
    best = [
        min(found, key=lambda f: (f.value != "yes", bool(f.hedges))) for found in findings if found
    ]
    decisive = [f for f in best if f.value == ("no" if question.needs_all else "yes")]
    return decisive[:1] or (best if len(best) == len(findings) else [])


def _quoted(phrase: Phrase, text: str) -> str:
    """The phrase's words as the text has them, less the capital that only opens a sentence."""
    words, qualifier = [], ""
    for term in phrase:
        written = " ".join(text[term.start : term.end].split())
        opens = text[max(term.start - 4, 0) : term.start].rstrip()[-1:] in ("", ".", "!")
        words += [term.qualifier] if term.qualifier not in (qualifier, "") else []
        words.append(written.lower() if opens and term.word.islower() else written)
        qualifier = term.qualifier
    return " ".join(words)
