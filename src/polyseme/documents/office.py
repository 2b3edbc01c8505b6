"""Documents that are zip packages of XML: Word, PowerPoint, OpenDocument and EPUB."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from polyseme.documents.decoding import OpenFile
from polyseme.documents.document import Document, titled
from polyseme.documents.limits import opened_zip
from polyseme.documents.markup import decoded_html, html_document
from polyseme.errors import InputError

_WORD_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_SHOWN = ("Fallback", "moveFrom", "del", "pPr", "rt", "lstStyle")
"""A text box's copy for older programs, tracked removals, tab stops and phonetic guides."""
_SLIDE_PARTS = ("/diagramData", "/notesSlide")
"""The kinds of part that hold more of a slide's text: SmartArt, and the speaker's notes."""

_ODF_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_ODF_NOT_SHOWN = (
    *("tracked-changes", "annotation", "note-citation", "ruby-text", "binary-data"),
    *("page-number", "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}*"),
)
_EMPTY_ELEMENT = re.compile(r"<(script|style|title|iframe)\b[^<>]*/>")
"""XHTML closes these at once. An HTML parser would take the rest of the chapter for content."""


class _Package:
    def __init__(self, file: OpenFile) -> None:
        self._zip = opened_zip(file.data(), file.name)
        self.names = set(self._zip.namelist())

    def read(self, part: str) -> bytes:
        return self._zip.read(part)

    def xml(self, part: str) -> Any:
        from lxml import etree

        return etree.fromstring(self.read(part), etree.XMLParser(resolve_entities=False))

    def find(self, part: str, tag: str) -> list[Any]:
        """The elements of that name, in a part that may be absent."""
        return list(self.xml(part).iter(f"{{*}}{tag}")) if part in self.names else []

    def title(self, part: str) -> str | None:
        return next((title.text for title in self.find(part, "title")), None)

    def links(self, part: str) -> list[tuple[str, str, str]]:
        """The id, the type and the target of each of an Office part's relationships."""
        folder, name = posixpath.split(part)
        links = self.find(f"{folder}/_rels/{name}.rels", "Relationship")
        return [(one.get("Id"), one.get("Type"), _beside(part, one.get("Target"))) for one in links]


def read_docx(file: OpenFile) -> Iterator[Document]:
    package = _Package(file)
    if not (parts := sorted(filter(_WORD_PART.fullmatch, package.names))):
        raise InputError(f"{file.name} holds no Word document. Save it again.")
    texts = (text for part in parts for text in _paragraphs(package.xml(part)))
    yield titled(file.name, texts, package.title("docProps/core.xml"))


def read_pptx(file: OpenFile) -> Iterator[Document]:
    """The slides in the order in which they are shown, each followed by its notes."""
    package, main = _Package(file), "ppt/presentation.xml"
    targets = {id: target for id, _, target in package.links(main)}
    parts = []
    for listed in package.xml(main).iterfind("{*}sldIdLst/{*}sldId"):
        slide = next(targets[id] for name, id in listed.items() if name.endswith("}id"))
        parts += [
            slide,
            *(to for _, kind, to in package.links(slide) if kind.endswith(_SLIDE_PARTS)),
        ]
    texts = (
        text for part in dict.fromkeys(parts) for text in _paragraphs(package.xml(part), "fld")
    )
    yield titled(file.name, texts, package.title("docProps/core.xml"))


def read_opendocument(file: OpenFile) -> Iterator[Document]:
    """A text or slides. A note or a frame follows the paragraph that it is anchored in."""
    from lxml import etree

    package = _Package(file)
    if package.find("META-INF/manifest.xml", "encryption-data"):
        raise InputError(f"{file.name} has a password. Save it without one.")
    body = package.xml("content.xml").find("{*}body")
    etree.strip_elements(body, *map(_any_namespace, _ODF_NOT_SHOWN), with_tail=False)
    for tag, character in _ODF_CHARACTERS.items():
        for element in body.iter(_any_namespace(tag)):
            element.text = character
    paragraphs = list(body.iter("{*}p", "{*}h"))
    for paragraph in reversed(paragraphs):
        paragraph.tail = None
        paragraph.getparent().remove(paragraph)
    texts = ("".join(paragraph.itertext()).strip() for paragraph in paragraphs)
    yield titled(file.name, texts, package.title("meta.xml"))


def read_epub(file: OpenFile) -> Iterator[Document]:
    """The chapters, in the order of the book's spine."""
    package = _Package(file)
    main = package.xml("META-INF/container.xml").find(".//{*}rootfile").get("full-path")
    parts = {item.get("id"): _beside(main, item.get("href")) for item in package.find(main, "item")}
    spine = dict.fromkeys(parts[item.get("idref")] for item in package.find(main, "itemref"))
    locked = package.find("META-INF/encryption.xml", "CipherReference")  # Often only the fonts
    if any(unquote(part.get("URI")) in spine for part in locked):
        raise InputError(f"{file.name} is locked with DRM. Get a copy that is not.")
    pages = (_EMPTY_ELEMENT.sub("", decoded_html(file, package.read(part))) for part in spine)
    texts = (html_document(file.name, page).text for page in pages)
    yield titled(file.name, texts, package.title(main))


def _paragraphs(root: Any, *hidden: str) -> Iterator[str]:
    """Of Word's or PowerPoint's XML. A text box follows the paragraph that it is anchored in."""
    from lxml import etree

    etree.strip_elements(root, *map(_any_namespace, _NOT_SHOWN + hidden))
    paragraphs = list(root.iter("{*}p"))
    etree.strip_elements(root, "{*}txbxContent")
    for paragraph in paragraphs:
        items = paragraph.iter(*map(_any_namespace, ("t", *_CHARACTERS)))
        texts = (_CHARACTERS.get(item.tag.rpartition("}")[2], item.text or "") for item in items)
        yield "".join(texts).strip()


def _any_namespace(tag: str) -> str:
    return tag if tag.startswith("{") else f"{{*}}{tag}"


def _beside(part: str, link: str) -> str:
    """The part that a link in another part leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(link))).lstrip("/")
