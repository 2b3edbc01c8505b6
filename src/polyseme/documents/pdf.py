"""The text of PDF files, in reading order.

PDFium gives the letters in the order in which they were drawn, which is nearly always right. Two
kinds of page are laid out again from where their letters stand: those whose columns were drawn row
by row, and those in Arabic or Hebrew, whose words and marks PDFium often reverses.
"""

import ctypes
import re
import threading
import unicodedata
import warnings
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain, islice, pairwise
from statistics import median
from typing import Any, NamedTuple

from polyseme.documents.decoding import OpenFile
from polyseme.documents.document import Document, titled
from polyseme.documents.limits import check_expansion
from polyseme.errors import InputError, PolysemeWarning
from polyseme.text.codes import language_code, simplemma_code

_PDFIUM = threading.Lock()
"""PDFium must not be used by two threads at once."""
_DEFLATED = re.compile(rb"stream\r?\n(?=x)")
_STEP = 1 << 14

_LINE_HYPHEN = "\ufffe"
"""What PDFium puts for a hyphen and the line end after it."""
_BROKEN_WORD = re.compile(r"(?<![\w-])(\w[\w-]*)(?<=\w)[-\u2010] ?\n(\w[\w-]*)")
_ENDS_BROKEN = re.compile(r"\w[-\u2010\xad]$")
_WORD = re.compile(r"\w+(?:-\w+)*")
_SUSPENDED = {"and", "or", "bzw", "oder", "sowie", "und"}
"""A hyphen before one of these breaks no word: "pre- and postwar"."""

_NARROWEST_GUTTER, _NARROWEST_COLUMN = 0.9, 8
"""In ems."""

_LETTERS = "\u0591-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_OTHERS = rf"[^\W{_LETTERS}]+"
_FROM_RIGHT = re.compile(rf"[{_LETTERS}](?:[\W{_LETTERS}]*[{_LETTERS}])?")
_RIGHT_LETTER = re.compile(f"[{_LETTERS}]")
_FROM_LEFT = re.compile(rf"{_OTHERS}(?:(?:[.,:/٫]|(?<=[A-Za-z])[- '@]){_OTHERS})*")
"""Numbers and Latin words, which keep their own order within a line that runs from the right."""

_MIRRORED = str.maketrans("()[]{}«»", ")(][}{»«")
_NARROWEST_SPACE, _WIDEST_GAP = 0.1, 0.2
"""In ems. A gap between these two parts words only if PDFium found a space there too."""
_WIDEST_BEARINGS = 0.28
"""In ems: the room between the ink of two letters of one word."""


class _Glyph(NamedTuple):
    right: float
    """Of a vowel mark, its middle. From the right, it then follows its letter."""
    place: int
    """Among the page's characters. It is negated in a cluster, whose own order is right."""
    left: float
    """The same for all the letters of a ligature."""
    em: float
    word: int
    text: str


_Line = list[_Glyph]
"""From left to right."""


def read_pdf(file: OpenFile) -> Iterator[Document]:
    import pypdfium2

    _check_streams(data := file.data(), file.name)
    pages, scans = [], 0
    with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
        for page in pdf:
            with closing(page):
                pages.append(text := _page_text(page.get_textpage()))
                scans += not text and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
        title = pdf.get_metadata_value("Title")
    if not any(pages):
        raise InputError(f"{file.name} has no text, and may be a scan. Run it through OCR first.")
    if scans:
        message = f"{file.name} has only pictures on {scans} of its pages. Scans need OCR first."
        warnings.warn(message, PolysemeWarning, stacklevel=2)
    text = "\n\n".join(filter(None, _joined_across_pages(pages)))
    yield titled(file.name, [_dehyphenated(text, file.language)], title)


def _check_streams(data: bytes, name: str) -> None:
    """PDFium would unpack a compression bomb whole."""
    size = end = 0
    while start := _DEFLATED.search(data, end):
        inflater, end = zlib.decompressobj(), start.end()
        with suppress(zlib.error):
            while not inflater.eof and end < len(data):
                size += len(inflater.decompress(data[end : end + _STEP]))
                end += _STEP - len(inflater.unused_data)
                check_expansion(size, len(data), name)


def _joined_across_pages(pages: list[str]) -> list[str]:
    """A line that finishes the page before's last word moves there, past headers and footers."""
    lines = [page.split("\n") for page in pages if page]

    def shape(line: str) -> str:
        return re.sub(r"[\d\W]", "", line)

    edges = Counter(edge for page in lines for edge in set(map(shape, page[:2] + page[-2:])))

    def body(page: list[str], numbers: range) -> Iterator[int]:
        return (n for n in numbers if (line := shape(page[n])) and edges[line] < 2)

    for page, following in pairwise(lines):
        ends = body(page, range(len(page))[::-1]), body(following, range(len(following)))
        for last, first in islice(zip(*ends, strict=False), 1):
            if _ENDS_BROKEN.search(page[last].rstrip()) and following[first][0].islower():
                page.insert(last + 1, following.pop(first))
    return ["\n".join(page) for page in lines]


def _dehyphenated(text: str, language: str) -> str:
    """Join each word that is broken over two lines. It keeps its hyphen if it is spelt with one."""
    text = re.sub("\xad ?\n", "", text)
    if not re.search("[-\u2010] ?\n", text):
        return text
    from simplemma import is_known
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = simplemma_code(language_code(language))
    written = Counter(_WORD.findall(text.lower()))

    def known(word: str) -> bool:
        return bool(word) and code in SUPPORTED_LANGUAGES and is_known(word, code)

    def has_hyphen(start: str, end: str) -> bool:
        left, right = start.rpartition("-")[2], end.partition("-")[0]
        closed, open = (start + end).lower(), f"{start}-{end}".lower()
        if written[closed] != written[open]:
            return written[open] > written[closed]
        if not (left + right).isalpha() or (right[0].isupper() and not left.isupper()):
            return True
        if known(closed):  # A dictionary also has "wellknown", and "re-cover".
            return known(open) and len(start) != 2
        # English hyphenates the compounds that it makes on the spot, where German closes them.
        is_compound = code == "en" and not known(left + right) and known(left) and known(right)
        return is_compound or known(open)

    def mended(found: re.Match[str]) -> str:
        start, end = found.groups()
        if end in _SUSPENDED and not known(start + end):
            return f"{start}- {end}"
        return start + "-" * has_hyphen(start, end) + end

    return _BROKEN_WORD.sub(mended, text)


def _page_text(page: Any) -> str:
    """`page` is one of pypdfium2's text pages."""
    text = page.get_text_range()
    if _RIGHT_LETTER.search(text):
        is_from_right = _runs_from_right(text)
        lines = _by_columns(list(_lines(page)), is_from_right)
        text = "\n".join(_line_text(line, is_from_right) for line in lines)
    elif (
        _may_have_columns(page)
        and (lines := _by_columns(drawn := list(_lines(page)), False)) != drawn
    ):
        places = ([abs(glyph.place) for glyph in line] for line in lines if line)
        spans = ((min(line), max(line) - min(line) + 1) for line in places)
        text = "\n".join(page.get_text_range(*span).replace(_LINE_HYPHEN, "-") for span in spans)
    return text.replace("\r\n", "\n").replace(_LINE_HYPHEN, "-\n").strip()


def _may_have_columns(page: Any) -> bool:
    """A quick look, which takes each run of letters for one glyph, since placing each is slow."""
    boxes = list(map(page.get_rect, range(page.count_rects())))
    if not boxes:
        return False
    em = median(top - bottom for _, bottom, _, top in boxes) or 1
    lines, baseline = list[_Line](), 0.0
    for place, (left, bottom, right, _) in enumerate(boxes):
        if not lines or abs(bottom - baseline) > em:
            lines.append([])
        lines[-1].append(_Glyph(right, place, left, em, place, "a"))
        baseline = bottom
    lines = list(map(sorted, lines))
    return _by_columns(lines, False) != lines


def _lines(page: Any) -> Iterator[_Line]:
    """Glyphs that come in turn on one baseline, so that columns stay apart."""
    from pypdfium2 import raw

    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    line, baseline, word = _Line(), 0.0, 0
    letters = _cluster_letters(page)
    for place in range(page.count_chars()):
        text = chr(raw.FPDFText_GetUnicode(page, place))
        text = "-" if text in ("\x02", _LINE_HYPHEN) else text
        if text == " " or not text.isprintable():
            word += 1
            continue
        raw.FPDFText_GetCharOrigin(page, place, x, y)
        raw.FPDFText_GetMatrix(page, place, matrix)
        scale = complex(matrix.a, matrix.b) or 1
        em, turn = raw.FPDFText_GetFontSize(page, place) * abs(scale), abs(scale) / scale
        is_mark = unicodedata.combining(text)
        box = page.get_charbox(place, loose=not is_mark)
        if letter := letters.get(place):
            box, (*_, x.value, y.value) = letter.get_bounds(), letter.get_matrix().get()
        ends = (complex(*box[:2]) * turn).real, (complex(*box[2:]) * turn).real
        origin = complex(x.value, y.value) * turn  # As if the text were upright
        if line and abs(origin.imag - baseline) > 0.7 * em:
            yield sorted(line)
            line = []
        if not (is_mark and line):
            baseline = origin.imag
        right = sum(ends) / 2 if is_mark else max(ends)
        line.append(_Glyph(right, -place if letter else place, origin.real, em, word, text))
    yield sorted(line)


def _cluster_letters(page: Any) -> dict[int, Any]:
    """For each character of a letter that was drawn together with its marks, the letter's object.

    Such a cluster is several objects under one ActualText, and PDFium measures only one of them.
    """
    from pypdfium2 import raw

    def span(drawn: Any) -> int | None:
        """What the objects of one cluster share."""
        count = raw.FPDFPageObj_CountMarks(drawn)
        mark = count > 0 and raw.FPDFPageObj_GetMark(drawn, count - 1)
        has_text = mark and raw.FPDFPageObjMark_GetParamValueType(mark, b"ActualText")
        return ctypes.cast(mark, ctypes.c_void_p).value if has_text else None

    if not any(map(unicodedata.combining, page.get_text_range())):
        return {}
    clusters = defaultdict(list)
    for drawn in page.page.get_objects([raw.FPDF_PAGEOBJ_TEXT], max_depth=1):
        clusters[span(drawn.raw)].append(drawn)
    spans = [span(raw.FPDFText_GetTextObject(page, place)) for place in range(page.count_chars())]
    letters = Counter(
        key
        for place, key in enumerate(spans)
        if chr(raw.FPDFText_GetUnicode(page, place)).isalpha()
    )
    return {  # From the right, the marks are drawn first. A ligature holds two letters.
        place: clusters[key][-1]
        for place, key in enumerate(spans)
        if key and len(clusters[key]) > 1 and letters[key] in (1, 2)
    }


def _by_columns(lines: list[_Line], is_from_right: bool) -> list[_Line]:
    """Where lines in turn share a gutter between columns of prose, each column comes whole."""
    ordered: list[_Line] = []
    while len(lines) > 1:
        count, gutter = _shared_gutter(lines)
        block, lines = lines[:count], lines[count:]
        left = [part for line in block if (part := [g for g in line if g.right < gutter])]
        right = [part for line in block if (part := [g for g in line if g.right >= gutter])]
        if len(left) + len(right) > count + 1 and _is_column(left) and _is_column(right):
            columns = (right, left) if is_from_right else (left, right)
            ordered += chain.from_iterable(_by_columns(part, is_from_right) for part in columns)
        else:
            ordered += block
    return ordered + lines


def _shared_gutter(lines: list[_Line]) -> tuple[int, float]:
    """How many lines leave the first one's widest gap free, and the middle of what they leave."""
    start, end, count = 0.0, 1e9, 0
    for line in filter(None, lines):
        edges = [(a.right, b.left) for a, b in pairwise(line)]
        margins = [(0.0, line[0].left), (line[-1].right, 1e9)] if count else []
        gaps = [(max(start, a), min(end, b)) for a, b in edges + margins]
        widest = max(gaps, key=lambda gap: gap[1] - gap[0], default=(0.0, 0.0))
        if widest[1] - widest[0] < _NARROWEST_GUTTER * line[0].em:
            break
        (start, end), count = widest, count + 1
    return max(count, 1), (start + end) / 2


def _is_column(lines: list[_Line]) -> bool:
    """Unlike a table's cells, its lines are long, and many go on with the sentence above."""
    widths = [(line[-1].right - line[0].left) / (line[0].em or 1) for line in lines]
    going_on = sum(line[0].text.isalpha() and not line[0].text.isupper() for line in lines[1:])
    return median(widths) > _NARROWEST_COLUMN and 3 * going_on >= len(lines)


def _runs_from_right(text: str) -> bool:
    """Digits and punctuation have no say, since they follow the letters around them."""
    return 2 * len(_RIGHT_LETTER.findall(text)) > sum(map(str.isalpha, text))


def _line_text(line: _Line, is_page_from_right: bool) -> str:
    reaches = {glyph.left: glyph.right for glyph in line}
    text, last = "", None
    for glyph in reversed(line):
        if not unicodedata.combining(glyph.text):
            most = _WIDEST_GAP if last and glyph.word == last.word else _NARROWEST_SPACE
            if last and min(glyph.place, last.place) < 0:  # Only a cluster's ink is measured.
                most = _WIDEST_BEARINGS
            if last and last.left - reaches[glyph.left] > most * glyph.em:
                text += " "
            last = glyph
        text += glyph.text
    letters = [letter for letter in text if letter.isalpha()]
    if _runs_from_right(text) or (
        is_page_from_right and _RIGHT_LETTER.search("".join(letters[:1] + letters[-1:]))
    ):
        return _FROM_LEFT.sub(lambda run: run[0][::-1], text).translate(_MIRRORED)
    return _FROM_RIGHT.sub(lambda run: run[0][::-1], text[::-1])
