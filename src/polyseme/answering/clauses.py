"""A sentence's clauses, which share what the sentence says only once."""

from dataclasses import replace
from itertools import pairwise

from polyseme.answering.slots import Clause, Phrase, segments_of
from polyseme.answering.units import Unit


def clauses_of(units: list[Unit]) -> list[Clause]:
    clauses = _completed(_listed(list(segments_of(units))))
    for earlier, later in pairwise(clauses):
        _share_forward(earlier, later)
    for later, earlier in pairwise(reversed(clauses)):
        _share_back(earlier, later)
    conditions = [unit for unit in units if unit.roles >= {"hedge", "doubt"}]
    for clause in clauses:
        clause.hedges = clause.hedges or conditions
    return clauses


def _listed(segments: list[Clause]) -> list[Clause]:
    """Make one clause with three things of "rain, snow and hail today"."""
    clauses: list[Clause] = []
    conjunction = ""
    for segment in reversed(segments):
        later = clauses[-1] if clauses else Clause()
        conjunction = conjunction if later.join == "comma" else later.join
        if conjunction in (("or",) if segment.is_negated else ("or", "and")) and _is_item(
            segment, later
        ):
            later.slots["thing"] = _coordinated(segment.slots["thing"][0], later.slots["thing"])
            later.negations += segment.negations
            later.hedges += segment.hedges
            later.doubts |= segment.doubts
            later.joins = segment.joins
        else:
            clauses.append(segment)
            conjunction = ""
    return clauses[::-1]


def _is_item(segment: Clause, later: Clause) -> bool:
    """Whether it is a bare thing, and no place, time, negation or hedge parts it from the next."""
    if segment.slots.keys() != {"thing"} or segment.has_verb or "thing" not in later.slots:
        return False
    marks = (unit.start for unit in later.negations + later.hedges if "or" not in unit.roles)
    return later.start_of("thing") <= min([*marks, *map(later.start_of, later.slots)])


def _coordinated(first: Phrase, others: list[Phrase]) -> list[Phrase]:
    """They share a verb, as in "Ann bought bread and milk" and "Tom and Ann left"."""
    ours, theirs = (
        next((at for at, term in enumerate(phrase) if term.pos == "v" and at), 0)
        for phrase in (first, others[0])
    )
    if ours and not any(term.pos == "v" for phrase in others for term in phrase):
        return [first, *(first[: ours + 1] + phrase for phrase in others)]
    if theirs and not any(term.pos == "v" for term in first):
        return [first + others[0][theirs:], *others]
    return [first, *others]


def _completed(segments: list[Clause]) -> list[Clause]:
    """A segment with no thing either sets the scene for the next, or repeats the last."""
    clauses: list[Clause] = []
    waiting: list[Clause] = []
    for segment, following in zip(segments, [*segments[1:], Clause()], strict=False):
        if "thing" in segment.slots:
            clauses.append(_in_scene(segment, waiting))
            waiting = []
        elif not clauses or waiting or _sets_scene(segment, following):
            waiting.append(segment)
        elif _is_verdict(clauses[-1], segment):
            last, new = clauses[-1], _repeated(clauses[-1], segment)
            clauses[-1] = replace(new, joins=last.joins, has_verb=last.has_verb, tense=last.tense)
        else:
            clauses.append(_repeated(clauses[-1], segment))
    return clauses + ([_in_scene(waiting[-1], waiting[:-1])] if waiting else [])


def _is_verdict(last: Clause, segment: Clause) -> bool:
    """Whether the last clause was only its label: "rain: none today", "rain, possibly"."""
    if any(unit.before[-1:] == (":",) for unit in segment.negations):
        return not segment.settings & last.settings
    return segment.join == "comma" and not segment.slots


def _sets_scene(segment: Clause, following: Clause) -> bool:
    """As "tomorrow" does in "rain today, but tomorrow, snow"."""
    return (
        bool(segment.joins & {"comma", "but"})
        and following.join == "comma"
        and "thing" in following.slots
        and not segment.settings & following.settings
        and not (segment.is_negated or segment.hedges or segment.join == "except")
    )


def _in_scene(clause: Clause, scene: list[Clause]) -> Clause:
    for part in reversed(scene):
        for slot in part.settings:
            own = clause.slots.get(slot, [])
            if clause.join == "comma" and len(own) == 1:  # "Tomorrow, rain in the morning"
                clause.slots[slot] = [part.slots[slot][0] + own[0]]
            else:
                clause.slots[slot] = part.slots[slot] + own
        clause.hedges += part.hedges
        clause.doubts |= part.doubts
        clause.joins = part.joins
    return clause


def _repeated(last: Clause, segment: Clause) -> Clause:
    """As in "rain today, but not tomorrow" and "rain everywhere except in Split"."""
    negations = segment.negations or ([] if segment.join == "but" else last.negations)
    if segment.join == "except":
        negations = [] if last.is_negated else [Unit("except", frozenset(), 0, 0)]
    hedges = segment.hedges or ([] if segment.join == "but" else last.hedges)
    slots = last.slots | segment.slots
    doubts = last.doubts | segment.doubts
    return replace(segment, slots=slots, negations=negations, hedges=hedges, doubts=doubts)


def _share_forward(earlier: Clause, later: Clause) -> None:
    """A place or time holds on if it opened its clause, or the next is only an addition to it."""
    is_added = later.join == "with" or (not later.has_verb and later.settings <= earlier.settings)
    for slot in earlier.settings - later.settings if "thing" in earlier.slots else ():
        if is_added or earlier.opens_with(slot):
            later.slots[slot] = earlier.slots[slot]
    if later.join == "or" and not later.has_verb:
        later.negations = later.negations or earlier.negations


def _share_back(earlier: Clause, later: Clause) -> None:
    """What ends a clause also holds for a parallel one before it: "in Zadar and Split today"."""
    if later.has_verb or "thing" not in later.slots or later.join not in ("and", "or", "with"):
        return
    if earlier.settings <= later.settings and (later.join == "with" or earlier.settings):
        for slot in later.settings - earlier.settings:
            if not later.opens_with(slot):
                earlier.slots[slot] = later.slots[slot]
