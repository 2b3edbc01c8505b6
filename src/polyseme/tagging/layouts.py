"""Tokens, sentences and word classes, in any language."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from polyseme.arrays import Ragged, starts_of
from polyseme.tagging.candidates import Layout
from polyseme.tagging.english.reading import Reading
from polyseme.tagging.english.weights import bundled_weights
from polyseme.tagging.word_classes import OTHER, PUNCT
from polyseme.text.languages import Language

_SYMBOL = re.compile(r"[^\w\s]")
# A period after one letter, or after one or two digits, makes an initial or an ordinal.
_SENTENCE_END = re.compile(r"(?:(?<!\b\w)(?<!\b\d\d)\.|[!?؟])[\"'”“»«)]*\s|[。！？][”」]?|\n\s*?\n")


def lay_out(texts: Sequence[str], language: Language) -> Layout:
    """Only English has a tagger of word classes. Other languages' words are all of the class X."""
    if language.code == "en":
        return Reading(texts, bundled_weights().syntax).layout
    # All texts at once, with an empty line after each, which ends its last sentence.
    offsets = starts_of([len(text) + 2 for text in texts])
    starts, ends, classes, opens = _tokens("\n\n".join(texts), language).T.copy()
    text_starts = starts.searchsorted(offsets).astype(np.int32)
    shifts = np.repeat(offsets[:-1], np.diff(text_starts))
    return Layout(text_starts, starts - shifts, ends - shifts, opens > 0, classes.astype(np.uint8))


def parted(layout: Layout, cuts: Ragged) -> Layout:
    """Each token is cut so many code points after its start as its row of `cuts` says."""
    places = cuts.owners()
    offsets = layout.starts[places] + cuts.values
    return Layout(
        layout.text_starts + cuts.starts[layout.text_starts],
        np.insert(layout.starts, places + 1, offsets),
        np.insert(layout.ends, places, offsets),
        np.insert(layout.opens_sentence, places + 1, False),
        np.insert(layout.classes, places + 1, OTHER),
    )


def _tokens(text: str, language: Language) -> np.ndarray:
    """A row for each word and symbol: its start, end and class, and whether it opens a sentence."""
    words = np.fromiter(chain.from_iterable(language.spans(text)), np.int32)
    symbols = np.fromiter(map(re.Match.start, _SYMBOL.finditer(text)), np.int32)
    symbols = symbols[np.searchsorted(words, symbols, "right") % 2 == 0]  # Not inside a word
    rows = np.zeros((len(words) // 2 + len(symbols), 4), np.int32)
    rows[: len(symbols), :3] = symbols[:, None] * np.array([1, 1, 0]) + [0, 1, PUNCT]
    rows[len(symbols) :, :2], rows[len(symbols) :, 2] = words.reshape(-1, 2), OTHER
    rows = rows[rows[:, 0].argsort()]
    openings = np.searchsorted(rows[:, 0], [0, *map(re.Match.end, _SENTENCE_END.finditer(text))])
    rows[openings[openings < len(rows)], 3] = 1
    return rows
