"""Abbreviations that a text defines, which have their long form's sense or none.

Definitions are found as in Schwartz and Hearst (2003), "A simple algorithm for identifying
abbreviation definitions in biomedical text".
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from polyseme.arrays import Ragged
from polyseme.lexicon import Lexicon, Sense
from polyseme.tagging.english.targets import Targets
from polyseme.text.doc import Doc
from polyseme.text.languages import get_language
from polyseme.text.pos import NOUN

Span = tuple[int, int, int]

_SHORT = r"[a-z]{0,2} [A-Z] [a-z&]{0,2} [A-Z] [A-Za-z0-9&]{0,7}"
_DEFINITION = re.compile(
    rf"""\( (?: \s? ["“]? (?P<short> {_SHORT} ) ["”]? \s? [),;]
             | (?: (?<= [A-Z] \s \( ) | (?<= [A-Z]s \s \( ) ) (?P<long> [^()]{{5,100}} ) \) )""",
    re.VERBOSE,
)
_ENDS_WITH_SHORT = re.compile(rf"(?<! \w ) ( {_SHORT} ) \s \Z", re.VERBOSE)
_CLAUSE_END, _WORD = re.compile(r"[;:!?()]|\.\s"), re.compile(r"[^\W_]+")
_WINDOW, _STEM = 160, 5


def defined_senses(texts: Sequence[str], lexicon: Lexicon) -> dict[Span, tuple[int, ...]]:
    """The text, start and end of each use of a defined abbreviation, and the senses it may have."""
    uses = {}
    for number, text in enumerate(texts):
        if "(" in text:
            for short, long in dict(_definitions(text)).items():
                senses = _senses(short, long, lexicon)
                for use in re.finditer(rf"{re.escape(short)}(?<!\w{re.escape(short)})s?\b", text):
                    uses[number, *use.span()] = senses
    return uses


def with_abbreviations(
    doc: Doc,
    targets: Targets,
    particles: np.ndarray,
    uses: Mapping[Span, tuple[int, ...]],
    places: Sequence[int],
) -> tuple[Targets, np.ndarray]:
    """`places` are the new targets' `spans`. A use inside a listed phrase is left to the phrase."""
    firsts, lasts = doc.covered(list(uses))
    around = targets.lasts.searchsorted(firsts)
    old_firsts, old_lasts = (
        np.append(c, len(doc))[around] for c in (targets.firsts, targets.lasts)
    )
    is_met, is_same = old_firsts <= lasts, (old_firsts == firsts) & (old_lasts == lasts)
    senses = Ragged.of(list(uses.values()))
    is_kept = np.r_[np.ones(len(particles), np.bool_), (is_same | ~is_met) & (senses.lengths() > 0)]
    is_kept[around[is_same]] = False
    kept = np.flatnonzero(is_kept)
    kept = kept[np.argsort(np.r_[targets.firsts, firsts][kept], kind="stable")]

    def spliced(old: np.ndarray, new: ArrayLike) -> np.ndarray:
        return np.r_[old, np.broadcast_to(new, len(uses))].astype(old.dtype)[kept]

    bounds = np.r_[targets.bounds, targets.bounds[-1] + senses.starts[1:]]
    ranks = np.arange(len(senses.values)) - senses.starts[senses.owners()]
    candidates = Ragged(
        bounds, np.c_[np.r_[targets.senses, senses.values], np.r_[targets.ranks, ranks]]
    )
    bounds, pairs = candidates.take(kept)
    added: tuple[ArrayLike, ...] = places, firsts, lasts, NOUN, 1
    words = map(spliced, targets[:5], added)
    columns = np.ascontiguousarray(pairs.T, np.int32)
    return Targets._make([*words, bounds, *columns]), spliced(particles, -1)


def _definitions(text: str) -> Iterator[tuple[str, str]]:
    """Each short form, less a plural's ending, and its long form. Either may be in the brackets."""
    for found in _DEFINITION.finditer(text):
        before = text[max(0, found.start() - _WINDOW) : found.start()]
        if short := found["short"]:
            long = _long_form(short, _CLAUSE_END.split(before)[-1])
        elif named := _ENDS_WITH_SHORT.search(before, max(0, len(before) - 16)):
            short, long = named[1], _long_form(named[1], found["long"])
        if short and long:
            yield short.removesuffix("s"), long


def _long_form(short: str, clause: str) -> str:
    """The clause's shortest end that has the letters in order, with the first opening a word."""
    letters = [letter for letter in short.removesuffix("s").lower() if letter.isalnum()]
    words = clause.split()[-min(len(letters) + 5, 2 * len(letters)) :]
    window = " ".join(words).strip("\"“”'‘’,")
    lower = "".join(letter.lower()[0] for letter in window)
    place = len(lower)
    for letter in letters[:0:-1]:
        place = max(lower.rfind(letter, 0, place), 0)
    openings = [
        word.start() for word in _WORD.finditer(lower, 0, place) if word[0][0] == letters[0]
    ]
    long = window[openings[-1] :] if openings else ""
    return long if len(long) > len(short) + 1 and short not in long else ""


@lru_cache(1 << 12)
def _senses(short: str, long: str, lexicon: Lexicon) -> tuple[int, ...]:
    """The abbreviation's own where they mean the same, or else those of the long form."""
    own, meant = (
        [sense for sense in lexicon.senses(word) if sense.synset.pos in "nu"]
        for word in (short, long)
    )
    synsets = {sense.synset for sense in meant}
    senses = [sense for sense in own if sense.synset in synsets] or meant
    return tuple(sense.index for sense in senses or [s for s in own if _is_spelt_out(s, long)])


def _is_spelt_out(sense: Sense, long: str) -> bool:
    """Whether the sense's words and definition have two in three of the long form's words."""
    listed, wanted = map(_stems, (" ".join([*sense.synset.lemmas, sense.synset.definition]), long))
    return 3 * len(listed & wanted) >= 2 * len(wanted) > 0


def _stems(text: str) -> set[str]:
    stop_words = get_language("en").stop_words
    return {word[:_STEM] for word in _WORD.findall(text.lower()) if word not in stop_words}
