"""Matching a question's slots with those of each clause of a text."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from polyseme.answering.clauses import clauses_of
from polyseme.answering.covering import Coverage
from polyseme.answering.slots import Clause, Phrase, Term
from polyseme.answering.template import Template
from polyseme.answering.units import Unit, UnitReader
from polyseme.columns import filled
from polyseme.documents import Document
from polyseme.documents.decoding import AnyPath
from polyseme.errors import InputError, LimitError
from polyseme.lexicon import Lexicon, wordnet
from polyseme.matching import Matcher
from polyseme.notebook import card
from polyseme.progress import progress

MAX_QUESTION = 300
"""The most characters in a question."""
MAX_EVIDENCE = 10
"""The most clauses that a what, where or when answer draws on."""

_SLOT_ASKED = {"what": "thing", "who": "thing", "where": "place", "when": "time"}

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


class _Goal(NamedTuple):
    """One thing that a question asks about, with at most one place and one time."""

    slots: dict[str, Phrase]
    clause: Clause


class _Question(NamedTuple):
    goals: list[_Goal]
    asked: str
    """The slot whose value is wanted, or "" for yes or no."""
    kind: Term | None
    """What the value must be a kind of, as in "which wind"."""
    needs_all: bool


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
        self._template = Template(template, language)
        self.language = self._template.language.code
        own = [] if lexicon is None else [Matcher(lexicon)]
        own += [self._template.dictionary] if self._template.dictionary else []
        general = [Matcher()] if lexicon is None and self.language == "en" else []
        self._reader = UnitReader(self._template, wordnet() if general else lexicon)
        # In a general lexicon nearly any time is a kind of "day" or "time" in some sense.
        matchers = (own + general, own) if matching else ([], [])
        self._coverage = Coverage(self._template.language, *matchers)

    def __call__(self, question: str, texts: Texts) -> Answer:
        parsed = self._parse(question)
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
            for start, end, units in self._reader.sentences(text):
                sentence = text[start:end]
                for clause in clauses_of(units) if not sentence.endswith("?") else ():
                    yield clause, text, sentence, document

    def _parse(self, question: str) -> _Question:
        if len(question) > MAX_QUESTION:
            raise LimitError(f"A question has at most {MAX_QUESTION} characters. Shorten it.")
        units = [unit for sentence in self._reader.sentences(question) for unit in sentence.units]
        openers = (unit for unit in units if unit.roles & {*_SLOT_ASKED, "unanswerable"})
        opener = next(openers, None)
        if opener and "unanswerable" in opener.roles:
            raise InputError(
                f'A "{opener.word}" question cannot be answered from slots. '
                "Ask what, where or when, or for yes or no."
            )
        asked = next(
            (_SLOT_ASKED[r] for r in (opener.roles if opener else ()) if r in _SLOT_ASKED), ""
        )
        if not asked:
            units = _without_opening_negation(units)
        kind = self._kind(units, opener) if opener and "what" in opener.roles else None
        clauses = clauses_of(
            [u for u in units if u is not opener and u.start != (kind and kind.start)]
        )
        goals = [
            _Goal(dict(zip(clause.slots, phrases, strict=True)), clause)
            for clause in clauses
            for phrases in product(*clause.slots.values())
        ]
        if asked != "thing" and not any(goal.slots for goal in goals):
            raise InputError(f'"{question}" names no thing, place or time. Say what it is about.')
        needs_all = not any("or" in unit.roles for unit in units)
        return _Question(goals or [_Goal({}, Clause())], asked, kind, needs_all)

    def _kind(self, units: list[Unit], opener: Unit) -> Term | None:
        """The noun after "what", or the one that the question's verb implies."""
        for unit in units[units.index(opener) + 1 :][:1]:
            is_past = self._coverage.lemma(unit.word) != unit.word.lower() and unit.word[-1] != "s"
            if "thing" in unit.roles or ("open" in unit.roles and not is_past):
                return Term(unit.word, "", unit.start, unit.end)
        implied = (self._template.implies.get(unit.word) for unit in units)
        return next((Term(word, "", -1, -1) for word in implied if word), None)

    def _values(self, question: _Question, goal: _Goal, clause: Clause, text: str) -> list[str]:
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

    def _unasked(self, said: Phrase, goal: _Goal, kind: Term | None) -> Phrase:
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


def _without_opening_negation(units: list[Unit]) -> list[Unit]:
    """Whoever asks "Isn't it raining?" wants to know whether it is."""
    for unit in units[:2]:
        if "negation" in unit.roles and (unit.start == 0 or unit.start == units[0].end):
            return [other for other in units if other is not unit]
    return units


def _decide(question: _Question, findings: list[list[_Finding]]) -> list[_Finding]:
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
