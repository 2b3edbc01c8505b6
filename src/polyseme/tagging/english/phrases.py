"""Finding WordNet's phrases, and judging each: "looked up" is one unit, "go to" mostly is not."""

from typing import NamedTuple

import numpy as np

from polyseme.kernels import inner, kernel, wide
from polyseme.kernels.signatures import Int32Rows, Int32s, UInt8s
from polyseme.lexicon import wordnet
from polyseme.lexicon.headwords import headwords
from polyseme.tagging.english.inventory import CAPITALISED, Inventory, inventory
from polyseme.text.characters import ATTACHED, CASE, INNER_HYPHEN, LOWER_CASE, OPENS_SENTENCE
from polyseme.text.doc import Doc
from polyseme.text.phrases import Matches
from polyseme.text.pos import POS_TAGS, PRON, VERB
from polyseme.text.tokenizer import Tokens

CUES = 10
_STARTS_OBJECT = sum(
    1 << POS_TAGS.index(name) for name in ("DET", "PRON", "NOUN", "PROPN", "PERSON", "ADJ", "NUM")
)
_VALUES = len(POS_TAGS)
FIRST_WORD_CUE = (CUES - 2) * 4 * _VALUES
"""A phrase's weight is a sum over cues: eight for its part of speech, and two for its word."""

_OBJECTS = frozenset("it them him her me us you this that".split())  # noqa: SIM905
_PARTICLES = frozenset("up down out off on in over back away around apart aside".split())  # noqa: SIM905
_SPLIT_VERB_PROBABILITY = 0.85


class Phrases(NamedTuple):
    """Every match, ordered by first token. They may overlap."""

    firsts: Int32s
    lasts: Int32s
    forms: Int32s
    words: Int32s
    cues: Int32Rows


def find_phrases(doc: Doc) -> Phrases:
    return _with_cues(headwords(wordnet()).phrases(doc), doc.shapes, doc.pos, inventory())


@kernel
def _with_cues(found: Matches, shapes: UInt8s, classes: UInt8s, inventory: Inventory) -> Phrases:
    count, (form_starts, form_words) = len(classes), inventory.form_words
    matches = [
        (wide(found.firsts[match]), wide(found.lasts[match]), wide(form), wide(form_words[place]))
        for match, form in enumerate(found.values)
        for place in range(form_starts[form], form_starts[form + 1])
    ]
    columns, cues = np.empty((4, len(matches)), np.int32), np.empty((len(matches), CUES), np.int32)
    for number, (first, last, form, word) in enumerate(matches):
        for column in range(4):
            columns[column, number] = matches[number][column]
        sense = inventory.word_senses[1][inventory.word_senses[0][word]]
        ends_sentence = last + 1 == count or shapes[last + 1] & OPENS_SENTENCE
        is_name = inventory.sense_flags[sense] & CAPITALISED
        is_lower = shapes[last] & CASE == LOWER_CASE
        is_joined = shapes[last] & ATTACHED > 0
        cues[number, 0] = classes[first]
        cues[number, 1] = classes[last]
        cues[number, 2] = _VALUES - 1 if shapes[first] & OPENS_SENTENCE else classes[first - 1]
        cues[number, 3] = _VALUES - 1 if ends_sentence else classes[last + 1]
        cues[number, 4] = is_name + 2 * is_lower + 4 * is_joined
        cues[number, 5] = min(last - first, 4) + 5 * (inventory.word_forms[word] == form)
        cues[number, 6] = classes[first + 1]
        cues[number, 7] = _hyphenation(shapes, first, last)
        for cue in range(CUES - 2):
            cues[number, cue] += (cue * 4 + inventory.word_pos[word]) * _VALUES
        # "Looked up the word" and "looked up at him" differ in whether an object follows.
        has_object = not ends_sentence and _STARTS_OBJECT >> classes[last + 1] & 1
        cues[number, CUES - 2] = FIRST_WORD_CUE + 3 * word
        cues[number, CUES - 1] = FIRST_WORD_CUE + 3 * word + 1 + has_object
    return Phrases(columns[0], columns[1], columns[2], columns[3], cues)


@inner
def _hyphenation(shapes: np.ndarray, first: int, last: int) -> int:
    """Whether a match has hyphens, has only hyphens, and leaves part of a word before or after."""
    hyphens = 0
    for token in range(first, last):
        hyphens += shapes[token] & INNER_HYPHEN > 0
    follows = first > 0 and shapes[first - 1] & INNER_HYPHEN > 0
    precedes = last + 1 < len(shapes) and shapes[last + 1] & INNER_HYPHEN > 0
    return (hyphens > 0) + 2 * (2 * hyphens == last - first) + 4 * follows + 8 * precedes


def phrase_probabilities(phrases: Phrases, weights: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-weights[phrases.cues].sum(1)))


def with_split_verbs(
    phrases: Phrases, probabilities: np.ndarray, tokens: Tokens, classes: np.ndarray
) -> tuple[Phrases, np.ndarray]:
    """Add the verbs that have a pronoun before their particle, as in "looked it up"."""
    verbs = np.flatnonzero((classes[:-2] == VERB) & (classes[1:-1] == PRON)).tolist()
    found = [
        (verb, verb + 2, wordnet().form_number(phrase), word)
        for verb in verbs
        if (phrase := _split_verb(tokens, classes, verb))
        for word in wordnet().word_numbers(phrase, "v")[:1]
    ]
    if not found:
        return phrases, probabilities
    added = *np.array(found, np.int32).T, 0
    places = phrases.firsts.searchsorted(added[0], "right")
    columns = (np.insert(old, places, new, 0) for old, new in zip(phrases, added, strict=True))
    return Phrases._make(columns), np.insert(probabilities, places, _SPLIT_VERB_PROBABILITY)


def _split_verb(tokens: Tokens, classes: np.ndarray, verb: int) -> str | None:
    """A particle that an object follows is a preposition: "put it on the table"."""
    particle, after = tokens.key(verb + 2), verb + 3
    if particle not in _PARTICLES or tokens.key(verb + 1) not in _OBJECTS:
        return None
    if (tokens.shapes[verb + 1 : after] & OPENS_SENTENCE).any():
        return None
    goes_on = after < len(classes) and not tokens.shapes[after] & OPENS_SENTENCE
    has_object = goes_on and _STARTS_OBJECT >> classes.item(after) & 1
    return None if has_object else f"{tokens.key(verb)} {particle}"
