"""The tokenizer's alphabet: classes of characters, edits to a text, and shapes of tokens."""

import unicodedata
from typing import NamedTuple

import numpy as np

from polyseme.arrays import Strings
from polyseme.kernels.signatures import Int32s, UInt8s
from polyseme.storage import BUILT_DATA, Store, bundled
from polyseme.text.folding import fold, without_accents

# Classes of characters. Those from LOWER to MARK make up words.
SPACE, NEWLINE, GAP, LOWER, UPPER, DIGIT, BOUND, MARK = range(8)
HYPHEN, APOSTROPHE, PERIOD, STOP, WIDE_STOP, PAUSE, SYMBOL, INVISIBLE = range(8, 16)
LAST_CODE = 0x20000
"""An ideograph. It stands for those of the next two planes, and later code points are invisible."""

# Edits. Any other is the code point that takes the span's place.
DELETE, BIND, BREAK = -1, -2, -3
Edit = tuple[int, int, int]
"""A span that is left out, or whose signs count as letters, or an empty one that ends a token."""

# Shapes of tokens: one of these cases, and any of the flags after them.
LOWER_CASE, TITLE_CASE, UPPER_CASE, MIXED_CASE, CAPITAL, NUMBER, PUNCTUATION = range(7)
CASE = 7
"""The bits of a shape that hold its case."""
OPENS_SENTENCE = 8
ATTACHED = 16
"""No space comes before the token."""
CLITIC = 32
INNER_HYPHEN = 64
"""The token is a hyphen between the parts of a word."""
AFTER_HEADING = 128
"""Only a line's end opened its sentence. The line may have been wrapped, so phrases cross it."""

_FILE, _KIND = "characters.store", "characters"
_CLASSES = {
    **dict.fromkeys("\n\u2028\u2029\x85", NEWLINE),
    **dict.fromkeys("_\u200b\ufeff", SPACE),
    **dict.fromkeys("\u00ad\u061c\u200c\u200d\u200e\u200f\u2060", INVISIBLE),
    **dict.fromkeys("-‐‑", HYPHEN),
    **dict.fromkeys("'’‘ʼ", APOSTROPHE),
    **dict.fromkeys("!?…؟۔।", STOP),
    **dict.fromkeys("。！？", WIDE_STOP),
    **dict.fromkeys(",;:(–—،؛，、；：", PAUSE),
    **dict.fromkeys("₀₁₂₃₄₅₆₇₈₉", DIGIT),
    ".": PERIOD,
}
_CATEGORIES = {"Lu": UPPER, "Lt": UPPER, "Nd": DIGIT, "Nl": LOWER, "Cc": SPACE, "Cf": SPACE}


class Characters(NamedTuple):
    classes: UInt8s
    """By code point."""
    key_starts: Int32s
    key_bytes: UInt8s
    """Each character folded and without accents, in UTF-8."""


def characters() -> Characters:
    store = bundled(BUILT_DATA / _FILE, _KIND)
    return Characters(store.array("classes"), *store.strings("keys").arrays[:2])


def build_characters() -> None:
    """The build hook calls this."""
    everything = [chr(code) for code in range(LAST_CODE + 1)]
    classes = np.array([_class_of(character) for character in everything], np.uint8)
    keys = Strings.of(map(_key_of, everything, classes))
    Store.of(_KIND, 1, {"classes": classes, "keys": keys}).save(BUILT_DATA / _FILE)


def _class_of(character: str) -> int:
    if character in _CLASSES:
        return _CLASSES[character]
    if character.isspace():
        return SPACE
    category = unicodedata.category(character)
    return _CATEGORIES.get(category, {"L": LOWER, "M": MARK}.get(category[0], SYMBOL))


def _key_of(character: str, kind: int) -> str:
    if kind in (SPACE, NEWLINE, MARK, INVISIBLE):
        return ""
    if character in "“”„«»":
        return '"'
    if kind == HYPHEN or character in "–—":
        return "-"
    key = "#" if "\ud800" <= character <= "\udfff" else without_accents(fold(character))
    return key if 0 < len(key.encode()) <= 4 else "#"
