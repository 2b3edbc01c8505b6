"""The cells of CSV and TSV text, and the guard that keeps them from becoming formulas."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from polyseme.documents.decoding import LONGEST_LINE, split_lines
from polyseme.errors import InputError
from polyseme.text.folding import fold

HEAD_ROWS = 50
"""A header is looked for among this many rows."""

_SEPARATORS = ",;\t|"
_LONG_TOKEN = re.compile(r"""([^\s,;|"']{60})[^\s,;|"']+""")
"""The sniffer takes time with the square of a token's length."""
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def read_delimited(
    chunks: Iterable[str], name: str, expected: Iterable[str]
) -> Iterator[tuple[int, list[str]]]:
    """The line and the cells of each row that is not empty. The header has `expected` names."""
    lines = split_lines(chunks, name)
    head = list(islice(lines, 200))
    if head and re.fullmatch(r"sep=[,;\t|]\s*", head[0]):  # Excel's note of the separator
        separator, head[0] = head[0][4], "\n"
    else:
        separator = _separator(head, expected)
    for line, cells in _records(chain(head, lines), separator, name):
        cells = [_unguarded(cell.strip()) for cell in cells]
        if any(cells) and not (len(cells) == 1 and cells[0].startswith("```")):
            yield line, cells


def guarded(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _separator(head: list[str], expected: Iterable[str]) -> str:
    """The one that the header holds. The sniffer chooses if that leaves several."""
    sample = "".join(line[:50_000] for line in head if line.strip())[:50_000].replace("\0", " ")
    names = set(map(fold, expected))
    headers = [
        "".join(separator for separator in _SEPARATORS if separator in line)
        for line in sample.splitlines()[:HEAD_ROWS]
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
