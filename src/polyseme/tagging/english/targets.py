"""Deciding which spans get a sense, with which part of speech, and among which candidates."""

from typing import NamedTuple

import numpy as np

from polyseme.kernels import inner, kernel, wide
from polyseme.kernels.signatures import Float32s, Int32s, UInt8s
from polyseme.tagging.english.inventory import CAPITALISED, INSTANCE, Inventory
from polyseme.tagging.english.phrases import Phrases
from polyseme.text.characters import CASE, LOWER_CASE, OPENS_SENTENCE
from polyseme.text.languages.en.syntax import Syntax
from polyseme.text.pos import DET, NOUN, PERSON, PROPN
from polyseme.text.tokenizer import Tokens

GUESS = -1
"""In place of a span's word class or word: let the tagger choose."""

_LIKELY_PHRASE = 0.4
_POSSIBLE_CLASS = 0.01
_ANY, _NAME, _PART_OF_NAME, _PERSON = range(4)


class Units(NamedTuple):
    """Runs of tokens that may get a sense."""

    firsts: Int32s
    lasts: Int32s
    forms: Int32s
    classes: Int32s
    words: Int32s
    certainties: Float32s


class Targets(NamedTuple):
    """The spans that do. Target `i` has the candidates `senses[bounds[i] : bounds[i + 1]]`."""

    spans: Int32s
    firsts: Int32s
    lasts: Int32s
    pos: Int32s
    certainties: Float32s
    """The probability that the span and its part of speech are right."""
    bounds: Int32s
    senses: Int32s
    ranks: Int32s
    """Each candidate's place among the senses of its own word, from 0."""


@kernel
def segment(tokens: Tokens, forms: Int32s, phrases: Phrases, probabilities: Float32s) -> Units:
    """From left to right, the longest likely phrase, or else one token that WordNet has."""
    columns = np.full((5, len(forms)), GUESS, np.int32)
    certainties = np.ones(len(forms), np.float32)
    count = token = phrase = 0
    while token < len(forms):
        best = -1
        while phrase < len(probabilities) and phrases.firsts[phrase] <= token:
            if phrases.firsts[phrase] == token and probabilities[phrase] > _LIKELY_PHRASE:
                is_longer = best < 0 or phrases.lasts[phrase] > phrases.lasts[best]
                best = phrase if is_longer or probabilities[phrase] > probabilities[best] else best
            phrase += 1
        last = phrases.lasts[best] if best >= 0 else token
        columns[0, count], columns[1, count], columns[2, count] = token, last, forms[token]
        if best >= 0:
            columns[2, count], columns[4, count] = phrases.forms[best], phrases.words[best]
            certainties[count] = probabilities[best]
        count += best >= 0 or (forms[token] >= 0 and not _is_fragment(tokens, token))
        token = last + 1
    firsts, lasts, found = columns[0, :count], columns[1, :count], columns[2, :count]
    return Units(firsts, lasts, found, columns[3, :count], columns[4, :count], certainties[:count])


@inner
def _is_fragment(tokens: Tokens, token: int) -> bool:
    """A lone letter, or a prefix as in "re-enter": WordNet would make rhenium of it."""
    length = tokens.key_ends[token] - tokens.key_starts[token]
    following = token + 1 < len(tokens.starts)
    before_hyphen = following and tokens.key_ends[token + 1] == tokens.key_starts[token + 1]
    return length < (3 if before_hyphen else 2)


@kernel
def choose_targets(spans: Units, shapes: UInt8s, syntax: Syntax, inventory: Inventory) -> Targets:
    form_starts, form_words = inventory.form_words
    word_starts, word_senses = inventory.word_senses
    room = 0
    for form in spans.forms:
        for place in range(form_starts[form], form_starts[form + 1]):
            room += word_starts[form_words[place] + 1] - word_starts[form_words[place]]
    columns = np.zeros((5, len(spans.forms) + 1), np.int32)
    certainties = np.empty(len(spans.forms), np.float32)
    senses, ranks = np.empty(room, np.int32), np.empty(room, np.int32)
    classes, probabilities = syntax.pos, syntax.probabilities
    count = 0
    for span, form in enumerate(spans.forms):
        first, last, given = spans.firsts[span], spans.lasts[span], wide(spans.words[span])
        available = 0
        for place in range(form_starts[form], form_starts[form + 1]):
            available |= 1 << inventory.word_pos[form_words[place]]
        word_class, certainty = wide(spans.classes[span]), 1.0
        if given != GUESS:
            word_class = inventory.word_pos[given]
        elif word_class == GUESS:
            word_class, certainty = _guess(probabilities, classes, first, last, available)
        pos, kind = word_class, _ANY
        if word_class in (PROPN, PERSON):
            pos, kind = NOUN, _name_kind(shapes, classes, first, last)

        start = end = wide(columns[4, count])
        for place in range(form_starts[form], form_starts[form + 1]):
            word = form_words[place]
            if inventory.word_pos[word] == pos and given in (GUESS, wide(word)):
                for listed in range(word_starts[word], word_starts[word + 1]):
                    senses[end], ranks[end] = word_senses[listed], listed - word_starts[word]
                    is_lemma = inventory.word_forms[word] == form
                    end += _fits(kind, inventory.sense_flags[senses[end]], is_lemma)
        # A bare surname that several share is most likely none of them, unless one is famous.
        if kind == _PERSON and end - start > 1 and not inventory.sense_counts[senses[start]]:
            end = start
        if end > start:
            columns[0, count], columns[1, count], columns[2, count] = span, first, last
            columns[3, count], columns[4, count + 1] = pos, end
            certainties[count] = spans.certainties[span] * certainty
            count += 1
    kept, firsts, lasts = columns[0, :count], columns[1, :count], columns[2, :count]
    chosen, bounds, used = columns[3, :count], columns[4, : count + 1], columns[4, count]
    return Targets(
        kept, firsts, lasts, chosen, certainties[:count], bounds, senses[:used], ranks[:used]
    )


@inner
def _guess(
    probabilities: np.ndarray, classes: np.ndarray, first: int, last: int, available: int
) -> tuple[int, float]:
    """The likeliest class that WordNet has the word in, or -1 for a function word."""
    if first == last and classes[first] > PERSON:
        return -1, 0.0
    if classes[last] in (PROPN, PERSON) and first == last:
        return wide(classes[last]), probabilities[last, PROPN] + probabilities[last, PERSON]
    best, top, impossible = -1, _POSSIBLE_CLASS if first == last else -1.0, 0.0
    for pos in range(4):
        probability = max(probabilities[first, pos], probabilities[last, pos])
        if not available >> pos & 1:
            impossible += probabilities[last, pos]
        elif probability > top:
            best, top = pos, probability
    return best, min(1.0, top / max(1 - impossible, _POSSIBLE_CLASS))


@inner
def _name_kind(shapes: np.ndarray, classes: np.ndarray, first: int, last: int) -> int:
    """Which senses a proper noun may have, by the company that it keeps."""
    before = -1 if shapes[first] & OPENS_SENTENCE else classes[first - 1]
    is_last = last + 1 == len(shapes) or shapes[last + 1] & OPENS_SENTENCE > 0
    after = -1 if is_last else classes[last + 1]
    is_alone = before not in (PROPN, PERSON) and after not in (PROPN, PERSON)
    if PERSON in (wide(classes[last]), before, after):  # A title, as in "Dr. Baker", goes with it.
        return _PERSON if is_alone else -1
    if shapes[last] & CASE == LOWER_CASE or (is_alone and before == DET):
        return _ANY  # "the Commission"
    return _NAME if is_alone else _PART_OF_NAME


@inner
def _fits(kind: int, flags: int, is_lemma: bool) -> bool:
    if kind == _NAME:
        return flags & CAPITALISED > 0 and (is_lemma or not flags & INSTANCE)
    if kind == _PART_OF_NAME:  # Senate or Monday, but no Robert Fulton in "Fulton County"
        return flags == CAPITALISED
    if kind == _PERSON:
        return flags & INSTANCE > 0 and is_lemma
    return kind == _ANY
