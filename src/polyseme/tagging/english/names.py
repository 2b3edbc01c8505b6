"""Names: which senses an entity may have, and what the rest of a text says of a name."""

from typing import NamedTuple

import numpy as np

from polyseme.kernels import inner, subroutine, wide
from polyseme.tagging.english.lexis import (
    GROUP,
    INDIVIDUAL,
    NATURAL,
    PEOPLE,
    PLACE,
    PROPER,
    THING,
    Lexis,
    Text,
    first_sense,
    first_word,
    form_of,
)
from polyseme.tagging.english.units import continues
from polyseme.text.characters import CASE, LOWER_CASE, MIXED_CASE, TITLE_CASE, UPPER_CASE
from polyseme.text.pos import NOUN, PERSON, PROPN

ENTITY_SORTS: dict[str | None, int] = {
    label: sum(1 << sort for sort in sorts)
    for labels, sorts in {
        "PERSON PER": (INDIVIDUAL,),
        "GPE": (PLACE,),
        "LOC": (PLACE, NATURAL),
        "FAC": (THING, PLACE),
        "ORG": (GROUP,),
        "NORP": (PEOPLE, PROPER, GROUP),
        "PRODUCT WORK_OF_ART EVENT LAW LANGUAGE": (THING, PROPER),
    }.items()
    for label in labels.split()
}
"""A bit for each sort that an entity with this label of OntoNotes may be."""

IN_LOWER_CASE, AS_NAME, AS_SURNAME = 1, 2, 4
"""How a token's form is written elsewhere in its text. The surname is of an unlisted person."""
PROSE, HEADLINE, CAPITALS, NO_CAPITALS = range(4)

_LONGEST_NAME, _LONG_WORD = 4, 4


class Mentions(NamedTuple):
    """By token."""

    flags: np.ndarray
    bearers: np.ndarray
    """The synset of a listed person whom the text names in full with this surname, or -1."""
    styles: np.ndarray
    """How its sentence uses capitals."""


@inner
def has_capital(text: Text, token: int) -> bool:
    return TITLE_CASE <= text.shapes[token] & CASE <= MIXED_CASE


@subroutine
def find_mentions(text: Text, lexis: Lexis) -> Mentions:
    count = len(text.pos)
    flags, bearers = np.zeros(count, np.uint8), np.full(count, -1, np.int32)
    styles, size = _styles(text), 16
    while size < 2 * count:
        size *= 2
    # A hash table of the forms that have a capital somewhere, by text and form.
    keys, places = np.zeros(size, np.int64), np.zeros(count, np.int32)
    seen, people = np.zeros(size, np.uint8), np.full(size, -1, np.int32)
    for number in range(len(text.text_starts) - 1):
        tokens = range(text.text_starts[number], text.text_starts[number + 1])
        for token in tokens:
            if text.forms[token] >= 0 and has_capital(text, token):
                key = (number + 1) << 32 | text.forms[token]
                places[token] = place = _place(keys, key)
                keys[place] = key
                if continues(text, token) and styles[token] == PROSE:
                    seen[place] |= AS_NAME
                bearer = _bearer(text, token, lexis)
                if bearer >= 0:
                    people[place] = bearer
                elif continues(text, token) and text.pos[token - 1] == text.pos[token] == PERSON:
                    seen[place] |= AS_SURNAME
        for token in tokens:
            if text.forms[token] >= 0 and text.shapes[token] & CASE == LOWER_CASE:
                place = _place(keys, (number + 1) << 32 | text.forms[token])
                seen[place] |= IN_LOWER_CASE if keys[place] else 0
    for token in range(count):
        if text.forms[token] >= 0 and has_capital(text, token):
            flags[token], bearers[token] = seen[places[token]], people[places[token]]
    return Mentions(flags, bearers, styles)


@inner
def _place(keys: np.ndarray, key: int) -> int:
    place = (key * 2654435761 + (key >> 32) * 40503) >> 7 & (len(keys) - 1)
    while keys[place] and keys[place] != key:
        place = (place + 1) & (len(keys) - 1)
    return place


@inner
def _bearer(text: Text, last: int, lexis: Lexis) -> int:
    """The synset of the listed person whose full name ends at this token, or -1."""
    for first in range(last - 1, last - _LONGEST_NAME, -1):
        if not continues(text, first + 1) or not PROPN <= text.pos[first] <= PERSON:
            break
        form = form_of(lexis, text.keys, wide(text.key_starts[first]), wide(text.key_ends[last]))
        word = first_word(lexis, form, NOUN)
        if word >= 0 and lexis.sense_sorts[first_sense(lexis, word)] == INDIVIDUAL:
            return wide(lexis.sense_synsets[first_sense(lexis, word)])
    return -1


@subroutine
def _styles(text: Text) -> np.ndarray:
    styles, first = np.empty(len(text.pos), np.uint8), 0
    while first < len(styles):
        end, lower, title, upper, capitals = first, 0, 0, 0, 0
        while end == first or continues(text, end):
            case, is_long = text.shapes[end] & CASE, _length(text, end) >= _LONG_WORD
            lower += is_long and case == LOWER_CASE
            title += is_long and case == TITLE_CASE
            upper += is_long and case == UPPER_CASE
            capitals += has_capital(text, end)
            end += 1
        style = PROSE if capitals else NO_CAPITALS
        if upper > 2 * (lower + title):
            style = CAPITALS
        elif title > 2 + 3 * lower:
            style = HEADLINE
        styles[first:end], first = style, end
    return styles


@inner
def _length(text: Text, token: int) -> int:
    return wide(text.key_ends[token] - text.key_starts[token])
