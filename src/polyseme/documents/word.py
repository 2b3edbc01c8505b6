"""The text of Word files."""

import re
from collections.abc import Iterator
from typing import Any

from polyseme.documents.document import Document, titled
from polyseme.documents.limits import opened_zip
from polyseme.errors import InputError

_TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_SHOWN = ("Fallback", "moveFrom", "del", "pPr", "rt")
"""A text box's copy for older programs, tracked removals, tab stops and phonetic guides."""


def docx_document(name: str, data: bytes) -> Document:
    from lxml import etree

    package = opened_zip(data, name)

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
