"""Formats that hold many documents: one to a JSON object, or one to a row."""

import json
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from polyseme.documents.document import Document
from polyseme.documents.tables import Row, Table
from polyseme.errors import InputError, PolysemeWarning

TEXT_NAMES = ("text", "contents", "content", "body", "abstract", "sentence", "query", "question")
ID_NAMES = ("id", "_id", "docid", "doc_id", "docno", "qid", "query_id")
_JSON = json.JSONDecoder(strict=False, parse_constant=lambda _: None)

OnError = Callable[[InputError], None]
"""Takes what is wrong with one record or file. Reading goes on unless it raises."""


def json_lines_documents(name: str, lines: Iterable[str], on_error: OnError) -> Iterator[Document]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield _document(name, number, parsed_json(line, f"{name}, line {number}"), "line")
            except InputError as error:
                on_error(error)


def json_documents(name: str, text: str, on_error: OnError) -> Iterator[Document]:
    """An array of objects or strings, or a single object."""
    records = parsed_json(text, name)
    for number, record in enumerate(records if isinstance(records, list) else [records], 1):
        try:
            yield _document(
                name, number, {"text": record} if isinstance(record, str) else record, "item"
            )
        except InputError as error:
            on_error(error)


def is_json_lines(head: str) -> bool:
    """Whether a text starts with a line that is a document."""
    if not head.lstrip().startswith("{"):
        return False
    try:
        _document("", 1, parsed_json(head.lstrip().partition("\n")[0], ""), "")
    except InputError:
        return False
    return True


def table_documents(name: str, rows: Iterable[Row], on_error: OnError) -> Iterator[Document]:
    """A row's text is in the column named for it. With no such column, it is all of its cells."""
    table = Table(name, rows, TEXT_NAMES + ID_NAMES)
    text_column, id_column = table.find(*TEXT_NAMES), table.find(*ID_NAMES)
    width = len(table.header)
    others = [column for column in range(width) if column not in (text_column, id_column)]
    if not table.has_header and width > 1:
        warnings.warn(
            f'{name} has no column "text". Its first row is taken for the header, and all the '
            "cells of each other row for a text.",
            PolysemeWarning,
            stacklevel=2,
        )
    for row in table if table.has_header or width > 1 else table.all_rows():
        if any(row.cells[width:]):
            problem = (
                f"has more cells than the header's {width}. Quote cells that hold the separator"
            )
            on_error(InputError(f"{name}, line {row.line} {problem}."))
            continue
        columns = others if text_column is None else [text_column]
        text = "\n".join(filter(None, map(row.cell, columns)))
        fields = {table.header[n]: row.cell(n) for n in others if table.header[n] and row.cell(n)}
        yield Document(
            row.cell(id_column) or f"{name}:{row.line}", text, fields if width > 1 else {}
        )


def parsed_json(text: str, place: str) -> Any:
    try:
        return _JSON.decode(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise InputError(f"{place} is not valid JSON ({cause}). Mend or remove it.") from error


def _document(name: str, number: int, record: Any, unit: str) -> Document:
    keys = {key.strip().lower(): key for key in record} if isinstance(record, dict) else {}
    text_key = next(filter(None, map(keys.get, TEXT_NAMES)), None)
    if text_key is None or not isinstance(record[text_key], str | None):
        found = f": found {', '.join(list(keys.values())[:12])}" if keys else ""
        raise InputError(f'{name}, {unit} {number} has no string "text"{found}. Give it one.')
    text = record.pop(text_key) or ""
    given = record.pop(next(filter(None, map(keys.get, ID_NAMES)), None), None)
    return Document(f"{name}:{number}" if given in (None, "") else str(given), text, record)
