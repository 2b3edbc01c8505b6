"""CoNLL-U, as https://universaldependencies.org/format.html defines it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, count

from polyseme.documents.decoding import AnyPath, read_lines
from polyseme.errors import InputError
from polyseme.lexicon import Sense
from polyseme.tagging.results import TaggedText, sense_fields
from polyseme.tagging.tokenized import (
    FORM,
    ID,
    LEMMA,
    MISC,
    Rows,
    Sentence,
    Token,
    TokenizedText,
    blank_columns,
)
from polyseme.tagging.writers import Tagged, described
from polyseme.text.pos import universal_tag

SUFFIX = ".conllu"

_SENTENCES_A_TEXT = 150
_ID = re.compile(r"[0-9]+([-.][0-9]+)?")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b")
_ITEMS = {
    "synset": "Synset",
    "sense_key": "SenseKey",
    "family": "SenseFamily",
    "supersense": "Supersense",
}
_REPLACED = {*_ITEMS.values(), "SenseConfidence", "SenseTokens", "_", ""}


def read_conllu(
    path: AnyPath, encoding: str | None = None, language: str = "en"
) -> Iterator[TokenizedText]:
    """No text reaches across the start of a document."""
    sentences: list[Rows] = []
    offset = 0
    for sentence in _read_sentences(path, encoding, language):
        if sentences and (_opens_document(sentence[0]) or len(sentences) == _SENTENCES_A_TEXT):
            yield (text := TokenizedText.of(str(path), offset, sentences))
            sentences, offset = [], offset + len(text.text)
        sentences.append(sentence)
    yield TokenizedText.of(str(path), offset, sentences)


def _read_sentences(path: AnyPath, encoding: str | None, language: str) -> Iterator[Rows]:
    comments: list[str] = []
    cells: list[tuple[list[str], str]] = []
    lines = read_lines(path, encoding=encoding, language=language)
    for number, line in enumerate(chain(lines, [""]), 1):
        line = line.rstrip("\r\n ")
        if line.startswith("#"):
            comments.append(line)
        elif line.strip():
            columns = [column or "_" for column in line.split("\t")]
            if len(columns) != MISC + 1 or not _ID.fullmatch(columns[ID]):
                raise InputError(
                    f"{path}, line {number}: CoNLL-U needs ten columns with tabs between, "
                    "of which the first is the word's number."
                )
            cells.append((columns, ""))
        elif cells:
            yield comments, cells
            comments, cells = [], []


def _opens_document(comments: list[str]) -> bool:
    return any(map(_NEW_DOCUMENT.match, comments))


def conllu_lines(passages: Iterable[Tagged]) -> Iterator[str]:
    """A word's sense goes in the MISC column of its first token. Given columns are kept."""
    document, numbers = None, count(1)
    for passage in passages:
        words, lines = passage.words, []
        describe = described(_sense_cells, words.lexicon, words.coarse)
        columns = words.ends.tolist(), words.senses.tolist(), words.confidences.tolist()
        tagged = dict(zip(words.starts.tolist(), zip(*columns, strict=True), strict=True))
        for comments, tokens in passage.sentences or _found_sentences(words):
            if passage.document != document and not _opens_document(comments):
                lines.append(f"# newdoc id = {' '.join(str(passage.document).split())}")
            document = passage.document
            lines += comments + _missing_comments(comments, tokens, next(numbers))
            for place, (start, end, cells, _) in enumerate(tokens):
                if start < end and start in tagged:
                    last, sense, confidence = tagged[start]
                    length = 1 if last <= end else _length(tokens, place, last)
                    cells = _with_sense(cells, describe(sense), confidence, length)
                elif cells[MISC] != "_":
                    cells = [*cells[:MISC], "|".join(_other_items(cells)) or "_"]
                lines.append("\t".join(cells))
            lines.append("")
        yield unicodedata.normalize("NFC", "\n".join([*lines, ""]))


def _missing_comments(comments: list[str], tokens: list[Token], number: int) -> list[str]:
    """Every sentence must have an id and its text."""
    names, missing = {line[1:].partition("=")[0].strip() for line in comments}, []
    if "sent_id" not in names:
        missing.append(f"# sent_id = {number}")
    # With a range of words, the text is not just the forms in a row.
    if "text" not in names and all(token.start < token.end for token in tokens):
        forms = (c[FORM] + " " * ("SpaceAfter=No" not in c[MISC]) for _, _, c, _ in tokens)
        missing.append(f"# text = {''.join(forms).rstrip()}")
    return missing


def _sense_cells(sense: Sense, coarse: str | None) -> tuple[str, str]:
    """Its lemma, and its items for MISC."""
    fields = sense_fields(sense, coarse)
    values = {item: fields[name] for name, item in _ITEMS.items() if fields.get(name)}
    items = (f"{item}={'_'.join(v.replace('|', ' ').split())}" for item, v in values.items())
    return " ".join(sense.lemma.split()), "|".join(items)


def _length(tokens: list[Token], first: int, end: int) -> int:
    """The number of words from `first` on that start before `end`."""
    last = first
    while last < len(tokens) and tokens[last].start < end:
        last += 1
    return sum(token.start < token.end for token in tokens[first:last])


def _with_sense(
    cells: list[str], own: tuple[str, str], confidence: float, length: int
) -> list[str]:
    lemma, sense = own
    items = [*_other_items(cells), sense, f"SenseConfidence={confidence:.3f}"]
    cells = [*cells[:MISC], "|".join(items + [f"SenseTokens={length}"] * (length > 1))]
    if cells[LEMMA] == "_" and length == 1:
        cells[LEMMA] = lemma
    return cells


def _other_items(cells: list[str]) -> list[str]:
    """Those of MISC, less what an earlier tagging left."""
    return [item for item in cells[MISC].split("|") if item.partition("=")[0] not in _REPLACED]


def _found_sentences(words: TaggedText) -> Iterator[Sentence]:
    """The sentences and tokens that the tagger itself found."""
    for *_, decisions, number, text, offset in words.parts:
        layout = decisions.layout
        rows = slice(*layout.text_starts[number : number + 2])
        tokens: list[Token] = []
        for start, end, opens, kind in zip(*(c[rows].tolist() for c in layout[1:]), strict=True):
            if opens and tokens:
                yield Sentence([], tokens)
                tokens = []
            cells = blank_columns(len(tokens) + 1, text[start:end], "_", universal_tag(kind))
            if text[end : end + 1].strip():
                cells[MISC] = "SpaceAfter=No"
            tokens.append(Token(offset + start, offset + end, cells))
        if tokens:
            yield Sentence([], tokens)
