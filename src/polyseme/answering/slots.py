"""Filling slots: each run of a sentence between conjunctions and commas becomes a clause."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from polyseme.answering.template import SLOTS
from polyseme.answering.units import Unit

_JOINS = ("but", "except", "with", "or", "and", "comma")
"""Strongest first."""
_SETTINGS = ("place", "time")

Phrase = tuple[Unit, ...]


@dataclass
class Clause:
    """Each slot holds phrases, and the clause is said of every combination of them."""

    slots: dict[str, list[Phrase]] = field(default_factory=dict)
    negations: list[Unit] = field(default_factory=list)
    """Two do not cancel: "neither ... nor" and Slavic concord repeat one negation."""
    hedges: list[Unit] = field(default_factory=list)
    joins: set[str] = field(default_factory=set)
    """What parts it from the clause before."""
    has_verb: bool = False
    doubts: frozenset[str] = frozenset()
    """Words such as "hope" and "cancel". It answers only a question that has them too."""
    tense: str = ""

    @property
    def is_negated(self) -> bool:
        return bool(self.negations)

    @property
    def join(self) -> str:
        return next((join for join in _JOINS if join in self.joins), "")

    @property
    def settings(self) -> set[str]:
        return self.slots.keys() & _SETTINGS

    def start_of(self, slot: str) -> int:
        return self.slots[slot][0][0].start

    def opens_with(self, slot: str) -> bool:
        return self.start_of(slot) < self.start_of("thing")


def segments_of(units: list[Unit]) -> Iterator[Clause]:
    joins: set[str] = set()
    run: list[Unit] = []
    for unit in units:
        if not unit.roles.isdisjoint(_JOINS):
            if run:
                yield _filled(run, joins)
                run, joins = [], set()
            joins |= unit.roles
        if not unit.roles <= {*_JOINS, "what", "who", "where", "when"}:
            run.append(unit)
    if run:
        yield _filled(run, joins)


def _filled(units: list[Unit], joins: set[str]) -> Clause:
    terms: dict[str, list[Unit]] = {}
    qualifier, last_slot, last = "", "", units[0]
    for unit, slot in zip(units, _slots(units), strict=True):
        if slot:
            qualifier = qualifier if last_slot in ("", slot) and unit.pos != "v" else ""
            unit.qualifier = qualifier
            unit.link = _link(last, unit) if slot == "thing" and unit is not last else ""
            terms.setdefault(slot, []).append(unit)
        elif unit.roles & {"near", "qualifier"}:
            qualifier = unit.word
        elif last_slot or "at" not in unit.roles:  # It holds on in "than in Rome".
            qualifier = ""
        last_slot, last = slot, unit
    doubts = [unit for unit in units if "doubt" in unit.roles]
    doubts += [last] if "near" in last.roles else []  # The lights are off.
    if "thing" in terms:
        terms["thing"] = _active(units, terms["thing"])
    return Clause(
        {slot: [tuple(phrase)] for slot, phrase in terms.items()},
        [unit for unit in units if "negation" in unit.roles],
        [unit for unit in units if "hedge" in unit.roles],
        joins,
        any(unit.roles & {"verb", "weak"} for unit in units),
        frozenset(unit.word for unit in doubts),
        _tense(units),
    )


def _link(last: Unit, unit: Unit) -> str:
    if unit.pos == "v" and unit.before[-1:] == ("to",):
        return "to"
    if unit.pos != "n" or last.pos != "n":
        return ""
    if unit.start - last.end == 1:
        return "head" if "open" in unit.roles and unit.word.islower() else ""
    return "head" if "'s" in unit.before else "of" if "of" in unit.before else ""


def _active(units: list[Unit], things: list[Unit]) -> list[Unit]:
    """The things in the order of the active voice: dog, chased, cat."""
    be = next((unit.start for unit in units if "be" in unit.roles), None)
    verb = next((u for u in things if u.is_past and be is not None and u.start > be), None)
    if verb is None:
        return things
    agents = (u.start for u in units if "by" in u.roles and u.start > verb.start)
    by = next(agents, things[-1].end)
    return sorted(things, key=lambda term: (term.start < by, term is not verb))


def _tense(units: list[Unit]) -> str:
    """A participle that opens a clause is an adjective: "scattered showers"."""
    if any("future" in unit.roles for unit in units):
        return "future"
    if any("past" in unit.roles for unit in units):
        return "past"
    is_plain = not any("verb" in unit.roles for unit in units)
    verbs = units[1:] if "open" in units[0].roles and len(units) > 1 else units
    return "past" if is_plain and any(unit.is_past for unit in verbs) else ""


def _slots(units: list[Unit]) -> list[str]:
    """The slot that each unit fills, or ""."""
    slots = [next((slot for slot in SLOTS if slot in unit.roles), "") for unit in units] + [""]
    is_inside = False
    for number, unit in enumerate(units):
        before, after = slots[number - 1], slots[number + 1]
        is_last = number + 1 == len(units) or not units[number + 1].roles & {"open", *SLOTS}
        if "number" in unit.roles:
            is_time = "time" in (before, after) or (is_inside and not before and is_last)
            slots[number] = "time" if is_time else "place" if is_inside else "thing"
        elif unit.roles & {"open", "content"}:
            # A place runs on from its preposition, up to a verb.
            is_verb = unit.pos == "v" and (before or unit.before[-1:] == ("to",))
            is_inside = is_inside and not is_verb
            slots[number] = "place" if is_inside else "thing"
        elif "weak" in unit.roles:
            subjects = (
                u for u, slot in zip(units[:number], slots, strict=False) if slot == "thing"
            )
            is_helper = not is_last and units[number + 1].is_past
            is_full = not is_helper and {"thing" not in u.roles for u in subjects} == {True}
            slots[number], is_inside = "thing" if is_full else "", False
        elif unit.roles >= {"time", "verb"} and "number" not in units[number - 1].roles:
            slots[number] = ""  # I am, but 5 am.
        else:
            is_inside = bool(unit.roles & {"at", "near"})
    return slots[:-1]
