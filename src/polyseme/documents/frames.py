"""Columns and data frames where files or documents are expected."""

import os
import warnings
from collections.abc import Iterator
from itertools import count
from typing import Any

from polyseme.columns import filled, is_frame, is_missing, present
from polyseme.documents.document import Document
from polyseme.documents.records import text_and_id_keys
from polyseme.errors import InputError, PolysemeWarning


def as_corpus(source: Any) -> Any:
    """A column's or a data frame's texts become documents. Anything else stays as it is."""
    if is_frame(source):
        return _of_frame(source)
    if not getattr(source, "ndim", 0):
        return source
    cells = present(source)
    if cells and isinstance(cells[0], Document | os.PathLike):
        return cells
    if cells and isinstance(cells[0], str) and os.path.isfile(cells[0]):  # noqa: PTH113
        message = "A column's strings are taken as texts. To read the files, give list(column)."
        warnings.warn(message, PolysemeWarning, stacklevel=3)
    return map(Document, map(str, getattr(source, "index", count())), filled(source))


def _of_frame(frame: Any) -> Iterator[Document]:
    """Columns are named as in a CSV file. Without one of ids, the frame's index serves."""
    text, id = text_and_id_keys(frame.columns)
    if text is None:
        found = ", ".join(map(str, frame.columns[:12]))
        raise InputError(
            f'The data frame has no column "text": found {found}. '
            "Rename the column of texts, or give it alone."
        )
    for label, *cells in frame.itertuples(name=None):
        row = zip(frame.columns, cells, strict=True)
        fields = {str(heading): cell for heading, cell in row if not is_missing(cell)}
        name = label if id is None else fields.pop(id, label)
        is_whole = isinstance(name, float) and name.is_integer()  # One NaN makes all ids floats.
        yield Document(str(int(name) if is_whole else name), fields.pop(text, ""), fields)
