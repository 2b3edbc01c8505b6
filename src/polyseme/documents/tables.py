"""Reading CSV, TSV and xlsx tables as people save them, and writing CSV for a spreadsheet."""

import csv
import datetime
import io
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from polyseme.documents.decoding import (
    LONGEST_LINE,
    AnyPath,
    decode_stream,
    open_bytes,
    peek,
    split_lines,
)
from polyseme.documents.limits import check_zip, damage_reported, read_whole
from polyseme.errors import InputError, LimitError
from polyseme.text.folding import fold

_HEAD_ROWS = 50
"""The header is looked for among this many rows."""
_SEPARATORS = ",;\t|"
_LONG_TOKEN = re.compile(r"""([^\s,;|"']{60})[^\s,;|"']+""")
"""The sniffer takes time with the square of a token's length."""
_MOST_COVERED = 1_000_000
"""The cells that a workbook's merges and links may cover. Its reader makes an object for each."""
_MOST_CELLS = 50_000_000
_RANGE = re.compile(rb"""<(?:\w+:)?(?:mergeCell|hyperlink)\s[^<>]*?\bref\s*=\s*["']([^"']*)""")
_FORMULA = re.compile(r"'*[\s]*[=+\-@]")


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

    def __init__(self, name: str, rows: Iterable[Row], expected: Iterable[str] = ()) -> None:
        """The header is the first row with one of the `expected` names, or the first full row."""
        rows = iter(rows)
        head = list(islice(rows, _HEAD_ROWS))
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
        self._rows = chain(head[first + 1 :], rows)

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
    expected: Iterable[str] = (),
    *,
    encoding: str | None = None,
    language: str = "en",
) -> Table:
    """A file's table, whose header has some of the `expected` names."""
    expected = list(expected)
    rows = read_rows(path, expected, encoding=encoding, language=language)
    return Table(os.fspath(path), rows, expected)


def read_rows(
    path: AnyPath,
    expected: Iterable[str] = (),
    *,
    encoding: str | None = None,
    language: str = "en",
) -> Iterator[Row]:
    """Every row that is not empty. Of a workbook, the first sheet with an `expected` heading."""
    name, expected = os.fspath(path), list(expected)
    with open_bytes(path) as stream:
        if peek(stream).startswith(b"PK\x03\x04"):
            sheets = list(workbook_rows(stream, name).values())
            headed = (rows for rows in sheets if Table(name, rows, expected).has_header)
            yield from next(chain(headed, sheets), ())
        else:
            yield from delimited_rows(
                decode_stream(stream, name, encoding, language), name, expected
            )


def delimited_rows(chunks: Iterable[str], name: str, expected: Iterable[str] = ()) -> Iterator[Row]:
    """The rows of a text whose cells are parted by commas, semicolons, tabs or bars."""
    lines = split_lines(chunks, name)
    head = list(islice(lines, 200))
    if head and re.fullmatch(r"sep=[,;\t|]\s*", head[0]):  # Excel's note of the separator
        separator, head[0] = head[0][4], "\n"
    else:
        separator = _separator(head, expected)
    for line, cells in _records(chain(head, lines), separator, name):
        cells = [_unguarded(cell.strip()) for cell in cells]
        if any(cells) and not (len(cells) == 1 and cells[0].startswith("```")):
            yield Row(line, cells)


def workbook_rows(stream: IO[bytes], name: str) -> dict[str, list[Row]]:
    """The rows of each sheet that has any. A cell merged down over rows counts in each."""
    import openpyxl

    with damage_reported(name, "an xlsx workbook"), warnings.catch_warnings(action="ignore"):
        check_zip(data := read_whole(stream, name), name)
        file = io.BytesIO(data)
        _check_cells(_covered_cells(file), _MOST_COVERED, name, "merged or linked cells")
        workbook = openpyxl.load_workbook(file, data_only=True)
    sheets, size = {}, 0
    for sheet in workbook.worksheets:
        # `iter_rows` would make every cell up to the last one, however far away that is.
        values = {place: cell.value for place, cell in sheet._cells.items()}
        for merged in sheet.merged_cells.ranges:
            value = values.get((merged.min_row, merged.min_col))
            values.update(dict.fromkeys(merged.left, value))
        texts = {place: text for place, value in values.items() if (text := _cell_text(value))}
        lines, width = {line for line, _ in texts}, max((n for _, n in texts), default=0)
        _check_cells(size := size + len(lines) * width, _MOST_CELLS, name, "cells")
        rows = {line: Row(line, [""] * width) for line in sorted(lines)}
        for (line, column), text in texts.items():
            rows[line].cells[column - 1] = text
        if rows:
            sheets[sheet.title] = list(rows.values())
    return sheets


def write_csv(
    file: IO[str], header: Sequence[str], rows: Iterable[Sequence[Any]], delimiter: str = ","
) -> None:
    """Write to a file opened with `newline=""`.

    Text that a spreadsheet would run as a formula gets an apostrophe, which our readers take off.
    """
    csv.writer(file, delimiter=delimiter).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in chain([header], rows)
    )


def _covered_cells(file: IO[bytes]) -> int:
    import zipfile

    from openpyxl.utils import range_boundaries

    archive, count = zipfile.ZipFile(file), 0
    for part in archive.infolist():
        for cells in _RANGE.findall(archive.read(part)):
            left, top, right, bottom = range_boundaries(cells.decode())
            count += ((right or 1 << 14) - (left or 1) + 1) * ((bottom or 1 << 20) - (top or 1) + 1)
    return count


def _check_cells(count: int, most: int, name: str, what: str) -> None:
    if count > most:
        raise LimitError(f"{name} has over {most:,} {what}, the limit for xlsx. Save it as CSV.")


def _separator(head: list[str], expected: Iterable[str]) -> str:
    """The one that the header holds. The sniffer chooses if that leaves several."""
    sample = "".join(line[:50_000] for line in head if line.strip())[:50_000].replace("\0", " ")
    names = set(map(fold, expected))
    headers = [
        "".join(separator for separator in _SEPARATORS if separator in line)
        for line in sample.splitlines()[:_HEAD_ROWS]
        if any(fold(cell.strip(' "')) in names for cell in re.split(f"[{_SEPARATORS}]", line))
    ]
    choices = next(filter(None, headers), "") if headers else _SEPARATORS
    if len(choices) < 2 or not sample:
        return choices[:1] or "\t"

    from clevercsv import Sniffer

    dialect = Sniffer().sniff(_LONG_TOKEN.sub(r"\1", sample), delimiters=choices)
    return (dialect and dialect.delimiter) or "\t"


def _records(lines: Iterator[str], separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """Each record's line and cells.

    Spreadsheets quote the cells of tab-separated text, but its standard has no quoting. So where
    quoting makes no sense of such lines, or would swallow whole rows, the marks are just text.
    """
    taken: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    csv.field_size_limit(LONGEST_LINE)
    reader = csv.reader(noted(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        first = reader.line_num + 1
        try:
            cells = next(reader)
            is_bare = separator == "\t" and len(taken) > 1 and any("\t" in cell for cell in cells)
        except StopIteration:
            return
        except csv.Error as error:
            if not (is_bare := separator == "\t"):
                raise InputError(
                    f"{name}, line {first}: a quoted cell does not end where it should ({error}). "
                    "Double each quotation mark inside a cell."
                ) from error
        if is_bare:
            yield from enumerate((line.split("\t") for line in taken), first)
        else:
            yield first, cells
        taken.clear()


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    # Excel writes the carriage return of a pasted line break in this way.
    return "" if value is None else str(value).replace("_x000D_", "\r").strip()
