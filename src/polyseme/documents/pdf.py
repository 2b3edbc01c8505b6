"""The text of PDF files, as PDFium reads it."""

import re
import threading
import zlib
from contextlib import closing, suppress
from typing import Any

from polyseme.documents import right_to_left
from polyseme.documents.document import Document, titled
from polyseme.documents.limits import check_expansion
from polyseme.errors import InputError

_PDFIUM = threading.Lock()
"""PDFium must not be used by two threads at once."""
_DEFLATED = re.compile(rb"stream\r?\n(?=x)")
_STEP = 1 << 14


def pdf_document(name: str, data: bytes) -> Document:
    import pypdfium2

    _check_streams(data, name)
    pages = []
    with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
        for page in pdf:
            with closing(page):
                pages.append(_text(page.get_textpage()))
        title = pdf.get_metadata_value("Title")
    if not any(pages):
        raise InputError(f"{name} has no text, and may be a scan. Run it through OCR first.")
    return titled(name, pages, title)


def _text(page: Any) -> str:
    text = page.get_text_range()
    if right_to_left.FROM_RIGHT.search(text):
        text = right_to_left.page_text(page)
    # U+FFFE stands for the hyphen of a word that is broken over two lines.
    return text.replace("\r\n", "\n").replace("\ufffe", "").strip()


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
