"""Formats that hold many documents: one to a JSON object, or one to a row."""

import json
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from polyseme.documents.document import Document
from polyseme.documents.tables import Cells, Table
from polyseme.errors import InputError, PolysemeWarning

TEXT_NAMES = ("text", "contents", "content", "body", "abstract", "sentence", "query", "question")
ID_NAMES = ("id", "_id", "docid", "doc_id", "docno", "qid", "query_id")
_JSON = json.JSONDecoder(strict=False, parse_constant=lambda _: None)

Records = Iterator[Document | InputError]
"""The document of each record, or what is wrong with it."""


def json_lines_records(name: str, lines: Iterable[str]) -> Records:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield _record(name, "line", number, parsed_json(line, f"{name}, line {number}"))
            except InputError as error:
                yield error


def json_records(name: str, text: str) -> Records:
    """An array of objects or strings, or a single object."""
    items = parsed_json(text, name)
    for number, item in enumerate(items if isinstance(items, list) else [items], 1):
        yield _record(name, "item", number, {"text": item} if isinstance(item, str) else item)


def is_json_lines(head: str) -> bool:
    """Whether a text starts with a line that is a document."""
    first = head.lstrip().partition("\n")[0]
    return first.startswith("{") and isinstance(next(json_lines_records("", [first])), Document)


def table_records(name: str, rows: Iterable[Cells]) -> Records:
    """A row's text is in the column named for it. With no such column, it is all of its cells."""
    table = Table(name, rows, TEXT_NAMES + ID_NAMES)
    text_column, id_column = table.find(*TEXT_NAMES), table.find(*ID_NAMES)
    width = len(table.header)
    others = [column for column in range(width) if column not in (text_column, id_column)]
    columns = others if text_column is None else [text_column]
    headed = [column for column in others if table.header[column] and width > 1]
    if not table.has_header and width > 1:
        warnings.warn(
            f'{name} has no column "text". Its first row is taken for the header, and all the '
            "cells of each other row for a text.",
            PolysemeWarning,
            stacklevel=2,
        )
    for row in table if table.has_header or width > 1 else table.all_rows():
        if any(row.cells[width:]):
            yield InputError(
                f"{name}, line {row.line} has more cells than the header's {width}. "
                "Quote cells that hold the separator."
            )
        else:
            text = "\n".join(filter(None, map(row.cell, columns)))
            fields = {table.header[column]: cell for column in headed if (cell := row.cell(column))}
            yield Document(row.cell(id_column) or f"{name}:{row.line}", text, fields)


def parsed_json(text: str, place: str) -> Any:
    try:
        return _JSON.decode(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise InputError(f"{place} is not valid JSON ({cause}). Mend or remove it.") from error


def text_and_id_keys(keys: Iterable[Any]) -> tuple[Any, Any]:
    """Those of the keys that name the text and the id, in any case, or None."""
    find = {str(key).strip().lower(): key for key in keys}.get
    texts, ids = filter(None, map(find, TEXT_NAMES)), filter(None, map(find, ID_NAMES))
    return next(texts, None), next(ids, None)


def _record(name: str, unit: str, number: int, record: Any) -> Document | InputError:
    fields = record if isinstance(record, dict) else {}
    text_key, id_key = text_and_id_keys(fields)
    if text_key is None or not isinstance(fields[text_key], str | None):
        found = f": found {', '.join(list(fields)[:12])}" if fields else ""
        return InputError(f'{name}, {unit} {number} has no string "text"{found}. Give it one.')
    text, id = fields.pop(text_key) or "", fields.pop(id_key, None)
    return Document(f"{name}:{number}" if id in (None, "") else str(id), text, fields)
