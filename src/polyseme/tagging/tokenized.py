"""Text that is already split into sentences and tokens, held as CoNLL-U holds it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from polyseme.documents import Document
from polyseme.tagging.candidates import Mark
from polyseme.tagging.passages import passages
from polyseme.text.pos import word_class

ID, FORM, LEMMA, UPOS, XPOS = range(5)
MISC = 9

_LINE, _TOKEN = re.compile(r"\S[^\r\n]*"), re.compile(r"\S+")


class Token(NamedTuple):
    start: int
    end: int
    """Equal to `start` for a CoNLL-U range or empty node, which has no text of its own."""
    columns: list[str]
    """The ten of CoNLL-U."""
    id: str = ""
    """That of an all-words instance."""

    def mark(self, offset: int) -> Mark:
        """In a text that starts at `offset`."""
        lemma, tag = self.columns[LEMMA], self.columns[UPOS]
        start, end = self.start - offset, self.end - offset
        kind = word_class(self.columns[XPOS] if tag == "_" else tag)
        return Mark(0, start, end, None if lemma == "_" else lemma, kind)


class Sentence(NamedTuple):
    comments: list[str]
    tokens: list[Token]


Rows = tuple[list[str], list[tuple[list[str], str]]]
"""A sentence's comments, and the columns and the id of each of its tokens."""


class TokenizedText(NamedTuple):
    """A part of a document, from `offset` on."""

    document: str
    offset: int
    text: str
    sentences: list[Sentence]

    @classmethod
    def of(cls, document: str, offset: int, rows: Iterable[Rows]) -> "TokenizedText":
        """Its text has a space between tokens, and an empty line after each sentence."""
        lines, sentences, start = [], [], offset
        for comments, cells in rows:
            tokens, forms = [], []
            for columns, instance in cells:
                end = start + len(columns[FORM]) * columns[ID].isdigit()
                tokens.append(Token(start, end, columns, instance))
                if start < end:
                    forms.append(columns[FORM])
                    start = end + 1
            lines.append(" ".join(forms) + "\n\n")
            sentences.append(Sentence(comments, tokens))
            start += 1 if forms else 2
        return cls(document, offset, "".join(lines), sentences)

    def words(self) -> Iterator[Token]:
        """The tokens that are in `text`."""
        return (t for sentence in self.sentences for t in sentence.tokens if t.start < t.end)


def blank_columns(number: int, form: str, lemma: str = "_", tag: str = "_") -> list[str]:
    return [str(number), form, lemma, tag, "_", "_", "_", "_", "_", "_"]


def read_spaced(document: Document) -> Iterator[TokenizedText]:
    """Text with white space between its tokens, and a sentence on each line."""
    for offset, passage, *_ in passages(document.chunks()):
        sentences = []
        for line in _LINE.finditer(passage):
            tokens = [
                Token(offset + token.start(), offset + token.end(), blank_columns(number, token[0]))
                for number, token in enumerate(_TOKEN.finditer(passage, *line.span()), 1)
            ]
            sentences.append(Sentence([], tokens))
        yield TokenizedText(document.id, offset, passage, sentences)
