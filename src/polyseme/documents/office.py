"""The text of PDF and Word files. Each parser is imported when first needed."""

import io
import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

from polyseme.documents.document import Document, titled
from polyseme.documents.limits import check_expansion, check_zip
from polyseme.errors import InputError

_PDFIUM = threading.Lock()
"""PDFium must not be used by two threads at once."""
_DEFLATED = re.compile(rb"stream\r?\n(?=x)")
_STEP = 1 << 14

_TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_SHOWN = ("Fallback", "moveFrom", "del", "pPr", "rt")
"""A text box's copy for older programs, tracked removals, tab stops and phonetic guides."""


def pdf_document(name: str, data: bytes) -> Document:
    import pypdfium2

    _check_streams(data, name)
    pages = []
    with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
        for page in pdf:
            with closing(page):
                text = page.get_textpage().get_text_range()
            # U+FFFE stands for the hyphen of a word that is broken over two lines.
            pages.append(text.replace("\r\n", "\n").replace("\ufffe", "").strip())
        title = pdf.get_metadata_value("Title")
    if not any(pages):
        raise InputError(f"{name} has no text, and may be a scan. Run it through OCR first.")
    return titled(name, pages, title)


def docx_document(name: str, data: bytes) -> Document:
    import zipfile

    from lxml import etree

    check_zip(data, name)
    package = zipfile.ZipFile(io.BytesIO(data))

    def parsed(part: str) -> Any:
        return etree.fromstring(package.read(part), etree.XMLParser(resolve_entities=False))

    parts = sorted(filter(_TEXT_PART.fullmatch, package.namelist()))
    if not parts:
        raise InputError(f"{name} holds no Word document. Save it again.")
    has_title = "docProps/core.xml" in package.namelist()
    title = parsed("docProps/core.xml").findtext("{*}title") if has_title else None
    return titled(name, [text for part in parts for text in _paragraphs(parsed(part))], title)


def _paragraphs(root: Any) -> Iterator[str]:
    """Those of tables too. A text box follows the paragraph that it is anchored in."""
    from lxml import etree

    etree.strip_elements(root, *(f"{{*}}{tag}" for tag in _NOT_SHOWN))
    paragraphs = list(root.iter("{*}p"))
    etree.strip_elements(root, "{*}txbxContent")
    for paragraph in paragraphs:
        items = paragraph.iter(*(f"{{*}}{tag}" for tag in ("t", *_CHARACTERS)))
        texts = (_CHARACTERS.get(item.tag.rpartition("}")[2], item.text or "") for item in items)
        yield "".join(texts).strip()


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
