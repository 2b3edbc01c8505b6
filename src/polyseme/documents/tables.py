"""Reading CSV, TSV and xlsx tables as people save them, and writing CSV for a spreadsheet."""

import csv
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from polyseme.documents.decoding import AnyPath, decode_stream, open_bytes, peek
from polyseme.documents.delimited import HEAD_ROWS, guarded, read_delimited
from polyseme.documents.workbooks import read_workbook
from polyseme.errors import InputError
from polyseme.text.folding import fold

Cells = tuple[int, list[str]]
"""A `Row` as a plain pair."""


class Row(NamedTuple):
    line: int
    """The line of the file, or the row of the sheet, on which it starts."""
    cells: list[str]
    """Without the white space around them."""

    def cell(self, column: int | None) -> str:
        """The cell, or "" if the row is too short or the column is None."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Table:
    """The rows below a header, to be gone through once. Titles and empty rows are left out."""

    def __init__(self, name: str, rows: Iterable[Cells], expected: Iterable[str] = ()) -> None:
        """The header is the first row with one of the `expected` names, or the first full row."""
        rest = map(Row._make, rows)
        head = list(islice(rest, HEAD_ROWS))
        names = set(map(fold, expected))
        filled = [sum(map(bool, row.cells)) for row in head]
        widest = max(filled, default=0)
        wide = [number for number, count in enumerate(filled) if count >= min(2, widest)]
        named = [number for number in wide if names.intersection(map(fold, head[number].cells))]
        first = next(chain(named, (n for n in wide if 2 * filled[n] > widest)), 0)
        self.name = name
        self.has_header = bool(named)
        """Whether an expected name was found. If not, the header may be a row of data."""
        self._header = head[first : first + 1]
        self.header: list[str] = head[first].cells if head else []
        self._rows = chain(head[first + 1 :], rest)

    def __iter__(self) -> Iterator[Row]:
        return self._rows

    def all_rows(self) -> Iterator[Row]:
        """The rows of a table that has no header: what was taken for it comes first."""
        return chain(self._header, self._rows)

    def find(self, *names: str) -> int | None:
        """The column of the first of these names that the header has, in any case or spacing."""
        header = list(map(fold, self.header))
        return next((header.index(fold(name)) for name in names if fold(name) in header), None)

    def column(self, *names: str, holding: str, option: str | None = None) -> int:
        """As `find`, but raises if there is no such column of `holding`, such as "words"."""
        number = self.find(*names)
        if number is None:
            found = ", ".join(f'"{cell[:40]}"' for cell in self.header[:12] if cell) or "no rows"
            fix = f"Name one with {option}." if option else f'Head one "{names[0]}".'
            raise InputError(f"{self.name} has no column of {holding}: found {found}. {fix}")
        return number


def read_table(
    path: AnyPath,
    expected: Collection[str] = (),
    *,
    encoding: str | None = None,
    language: str = "en",
) -> Table:
    """A file's table, whose header has some of the `expected` names."""
    rows = read_rows(path, expected, encoding=encoding, language=language)
    return Table(os.fspath(path), rows, expected)


def read_rows(
    path: AnyPath,
    expected: Collection[str] = (),
    *,
    encoding: str | None = None,
    language: str = "en",
) -> Iterator[Row]:
    """Every row that is not empty. Of a workbook, the first sheet with an `expected` heading."""
    name = os.fspath(path)
    with open_bytes(path) as stream:
        if peek(stream).startswith(b"PK\x03\x04"):
            sheets = list(read_workbook(stream, name).values())
            headed = (sheet for sheet in sheets if Table(name, sheet, expected).has_header)
            rows: Iterable[Cells] = next(chain(headed, sheets), ())
        else:
            rows = read_delimited(decode_stream(stream, name, encoding, language), name, expected)
        yield from map(Row._make, rows)


def write_csv(
    file: IO[str], header: Sequence[str], rows: Iterable[Sequence[Any]], delimiter: str = ","
) -> None:
    """Write to a file opened with `newline=""`. No cell becomes a formula."""
    writer = csv.writer(file, delimiter=delimiter)
    writer.writerows(map(guarded, row) for row in chain([header], rows))
