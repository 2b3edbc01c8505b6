"""The text of a PDF page in Arabic or Hebrew, from where its letters stand.

PDFium reverses some such words and ligatures, and puts marks and punctuation in the wrong place.
"""

import ctypes
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

_LETTERS = "\u0591-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_OTHERS = rf"[^\W{_LETTERS}]+"
FROM_RIGHT = re.compile(rf"[{_LETTERS}](?:[\W{_LETTERS}]*[{_LETTERS}])?")
_FROM_LEFT = re.compile(rf"{_OTHERS}(?:(?:[.,:/٫]|(?<=[A-Za-z])[- '@]){_OTHERS})*")
"""Numbers and Latin words, which keep their own order within a line that runs from the right."""

_MIRRORED = str.maketrans("()[]{}«»", ")(][}{»«")
_NARROWEST_SPACE, _WIDEST_GAP = 0.1, 0.2
"""In ems. A gap between these two parts words only if PDFium found a space there too."""


class _Glyph(NamedTuple):
    right: float
    """Of a vowel mark, its middle. From the right, it then follows its letter."""
    place: int
    left: float
    """The same for all the letters of a ligature."""
    em: float
    word: int
    text: str


def page_text(page: Any) -> str:
    """`page` is one of pypdfium2's text pages."""
    return "\n".join(map(_line_text, _lines(page)))


def _lines(page: Any) -> Iterator[list[_Glyph]]:
    """Glyphs that come in turn on one baseline, so that columns stay apart."""
    from pypdfium2 import raw

    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    line, baseline, word = list[_Glyph](), 0.0, 0
    for place in range(page.count_chars()):
        text = chr(raw.FPDFText_GetUnicode(page, place))
        if text == " " or not text.isprintable():
            word += 1
            continue
        raw.FPDFText_GetCharOrigin(page, place, x, y)
        raw.FPDFText_GetMatrix(page, place, matrix)
        scale = complex(matrix.a, matrix.b) or 1
        em, turn = raw.FPDFText_GetFontSize(page, place) * abs(scale), abs(scale) / scale
        is_mark = unicodedata.combining(text)
        box = page.get_charbox(place, loose=not is_mark)
        ends = (complex(*box[:2]) * turn).real, (complex(*box[2:]) * turn).real
        origin = complex(x.value, y.value) * turn  # As if the text were upright
        if line and abs(origin.imag - baseline) > 0.7 * em:
            yield line
            line = []
        if not (is_mark and line):
            baseline = origin.imag
        right = sum(ends) / 2 if is_mark else max(ends)
        line.append(_Glyph(right, place, origin.real, em, word, text))
    yield line


def _line_text(line: list[_Glyph]) -> str:
    line = sorted(line)
    reaches = {glyph.left: glyph.right for glyph in line}
    text, last = "", None
    for glyph in reversed(line):
        if not unicodedata.combining(glyph.text):
            most = _WIDEST_GAP if last and glyph.word == last.word else _NARROWEST_SPACE
            if last and last.left - reaches[glyph.left] > most * glyph.em:
                text += " "
            last = glyph
        text += glyph.text
    if 2 * sum(map(len, FROM_RIGHT.findall(text))) > len(text):
        return _FROM_LEFT.sub(lambda run: run[0][::-1], text).translate(_MIRRORED)
    return FROM_RIGHT.sub(lambda run: run[0][::-1], text[::-1])
