"""What a question asks."""

from itertools import product
from typing import NamedTuple

from polyseme.answering.clauses import clauses_of
from polyseme.answering.slots import Clause, Phrase
from polyseme.answering.template import Template
from polyseme.answering.units import Unit, UnitReader
from polyseme.errors import InputError, LimitError
from polyseme.text.folding import fold

MAX_QUESTION = 300
"""The most characters in a question."""

_SLOT_ASKED = {"what": "thing", "who": "thing", "where": "place", "when": "time"}


class Goal(NamedTuple):
    """One thing that a question asks about, with at most one place and one time."""

    slots: dict[str, Phrase]
    clause: Clause


class Question(NamedTuple):
    goals: list[Goal]
    asked: str
    """The slot whose value is wanted, or "" for yes or no."""
    kind: Unit | None
    """What the value must be a kind of, as in "which wind"."""
    needs_all: bool


def parse_question(text: str, reader: UnitReader) -> Question:
    if len(text) > MAX_QUESTION:
        raise LimitError(f"A question has at most {MAX_QUESTION} characters. Shorten it.")
    units = [unit for _, sentence in reader.sentences(text) for unit in sentence]
    opener = next((unit for unit in units if unit.roles & {*_SLOT_ASKED, "unanswerable"}), None)
    asked, kind = "", None
    if opener is None:  # Whoever asks "Isn't it raining?" wants to know whether it is.
        first = (unit for unit in units[:2] if unit.start in (0, units[0].end))
        opener = next((unit for unit in first if "negation" in unit.roles), None)
    elif "unanswerable" in opener.roles:
        raise InputError(
            f'A "{opener.word}" question cannot be answered from slots. '
            "Ask what, where or when, or for yes or no."
        )
    else:
        asked = next(slot for role, slot in _SLOT_ASKED.items() if role in opener.roles)
        kind = _kind(units, opener, reader.template) if "what" in opener.roles else None
    goals = [
        Goal(dict(zip(clause.slots, phrases, strict=True)), clause)
        for clause in clauses_of([unit for unit in units if unit not in (opener, kind)])
        for phrases in product(*clause.slots.values())
    ]
    if asked != "thing" and not any(goal.slots for goal in goals):
        raise InputError(f'"{text}" names no thing, place or time. Say what it is about.')
    needs_all = not any("or" in unit.roles for unit in units)
    return Question(goals or [Goal({}, Clause())], asked, kind, needs_all)


def _kind(units: list[Unit], opener: Unit, template: Template) -> Unit | None:
    """The noun after "what", or the one that the question's verb implies."""
    for unit in units[units.index(opener) + 1 :][:1]:
        is_inflected = fold(template.language.lexeme(unit.word).lemma) != unit.word.lower()
        is_verb = is_inflected and unit.word[-1] != "s"
        if "thing" in unit.roles or ("open" in unit.roles and not is_verb):
            return unit
    implied = (template.implies.get(unit.word) for unit in units)
    return next((Unit(word, frozenset(), 0, 0) for word in implied if word), None)
