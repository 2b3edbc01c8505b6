"""The SGML of TREC's collections, and of the many news corpora that copy it.

<DOC> <DOCNO>id</DOCNO> <HEADLINE>...</HEADLINE> <TEXT>...</TEXT> </DOC>
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from polyseme.documents.document import Document
from polyseme.documents.limits import check_size

_START = re.compile(r"\s*<DOC>[^\0]{0,2000}?<DOCNO>", re.IGNORECASE)
_END = re.compile("</DOC>", re.IGNORECASE)
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)[^<>]*>|<!--[^<>]*-->")
_ENTITY = re.compile(r"&#?\w{1,8};")
_TEXTS = {"", "abstract", "body", "html", "leadpara", "lp", "summary", "text"}
_TITLES = {"head", "headline", "hl", "ti"}


def is_trec(head: str) -> bool:
    return bool(_START.match(head))


def trec_documents(name: str, lines: Iterable[str]) -> Iterator[Document]:
    for number, record in enumerate(filter(str.strip, _records(name, lines)), 1):
        elements = _elements(record)
        texts = [elements.pop(tag) for tag in list(elements) if tag in _TEXTS]
        fields = {tag: " ".join(text.split()) for tag, text in elements.items()}
        yield Document(fields.pop("docno", f"{name}:{number}"), "\n\n".join(texts), fields)


def _records(name: str, lines: Iterable[str]) -> Iterator[str]:
    kept, size = list[str](), 0
    for line in lines:
        *endings, rest = _END.split(line)
        for ending in endings:
            yield "".join(kept) + ending
            kept, size = [], 0
        kept.append(rest)
        check_size(size := size + len(rest), name)
    yield "".join(kept)


def _elements(record: str) -> dict[str, str]:
    """The text of each outermost element that has any. Text outside them all comes under ""."""
    pieces, outer = defaultdict(list), ""
    parts = _TAG.split(record)
    for closes, tag, text in zip(["", *parts[1::3]], ["", *parts[2::3]], parts[::3], strict=True):
        tag = (tag or "").lower()
        if closes and tag == outer:
            outer = ""
        elif not (closes or outer) and tag != "doc":
            outer = tag
        if text.strip():
            pieces["title" if outer in _TITLES else outer].append(text.strip())
    # Only whole references are resolved: "&copy=1" in an address is none.
    return {
        tag: _ENTITY.sub(lambda entity: html.unescape(entity[0]), "\n".join(texts))
        for tag, texts in pieces.items()
    }
