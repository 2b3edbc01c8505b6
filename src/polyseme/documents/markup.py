"""What a reader sees of HTML, Markdown and XML. Each parser is imported when first needed."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from polyseme.documents.document import Document, titled
from polyseme.errors import InputError


def _tags(names: str, separator: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), separator)


_BREAK = "\0"
"""Stands between blocks, since markup cannot hold it."""
_SEPARATORS = {
    **_tags("a abbr b bdi bdo big cite code data del dfn em emph font foreign hi i ins kbd", ""),
    **_tags("label mark name q ref ruby s samp small span strike strong sub sup time tt u", ""),
    **_tags("var w wbr", ""),
    **_tags("br img lb pb td th", " "),
    **_tags("article aside blockquote body dd div dl dt figure footer footnote form head", _BREAK),
    **_tags("h1 h2 h3 h4 h5 h6 header hr l li list nav note ol p para pre section table", _BREAK),
    **_tags("title tr ul", _BREAK),
}
_UNSEEN = {"head", "iframe", "noscript", "rt", "script", "style", "svg", "template", "teiheader"}
_FRONT_MATTER = re.compile(r"\A---\r?\n(?=\w+:).*?\n---\r?\n", re.DOTALL)


def html_document(name: str, markup: str) -> Document:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(markup.encode(), parser) if markup.strip() else None
    if root is None:
        return Document(name, "")
    if fatal := parser.error_log.filter_from_fatals():  # The parser has left the rest out.
        raise InputError(f"{name} cannot be read as HTML ({fatal[0].message}). Save it as text.")
    roots = [root, *root.itersiblings("*")]  # Browsers show what follows a stray </html>.
    return titled(name, _blocks(roots, _UNSEEN), root.findtext("head/title"))


def markdown_document(name: str, markup: str) -> Document:
    from markdown_it import MarkdownIt

    renderer = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    return html_document(name, f"<body>{renderer.render(_FRONT_MATTER.sub('', markup))}")


def xml_document(name: str, data: bytes) -> Document:
    from lxml import etree

    parser = etree.XMLParser(resolve_entities="internal", remove_comments=True)
    unseen = _UNSEEN - {"head"}  # In TEI it is a heading.
    return titled(name, _blocks([etree.fromstring(data, parser)], unseen), None)


def _blocks(roots: Iterable[Any], unseen: set[str]) -> list[str]:
    text = "".join(piece for root in roots for piece in _pieces(root, unseen))
    return [" ".join(block.split()) for block in text.split(_BREAK)]


def _pieces(root: Any, unseen: set[str]) -> Iterator[str]:
    from lxml import etree

    walk = etree.iterwalk(root, events=("start", "end", "pi"))
    for event, element in walk:
        if event != "pi":
            tag = str(element.tag).rpartition("}")[2].lower()
            if tag in _SEPARATORS:
                yield _SEPARATORS[tag]
            elif tag not in unseen:
                yield " " if _touches_text(element) else _BREAK
        if event != "start":
            yield element.tail or ""
        elif tag in unseen:
            walk.skip_subtree()
        else:
            yield element.text or ""


def _touches_text(element: Any) -> bool:
    """Then an unknown element is part of a sentence, as `<italic>` is in a journal's XML."""
    previous, parent = element.getprevious(), element.getparent()
    before = previous.tail if previous is not None else parent is not None and parent.text
    return bool((before or "").strip() or (element.tail or "").strip())
