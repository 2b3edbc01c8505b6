"""Writing a lexicon in a format that other programs, or people, read."""

import bz2
import gzip
import lzma
import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from polyseme.documents.decoding import format_suffix
from polyseme.errors import InputError
from polyseme.lexicon.formats import EXPORTS, glossary_writing, lmf_writing, solr
from polyseme.lexicon.lexicon import Lexicon
from polyseme.storage import replacing

_COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", 6, file, mtime=0),
    ".xz": partial(lzma.LZMAFile, mode="wb", preset=1),
    ".bz2": partial(bz2.BZ2File, mode="wb"),
}


def export(lexicon: Lexicon, path: Path, format: str | None) -> None:
    """The path "-" is standard output."""
    format = format or EXPORTS.get(format_suffix(path))
    if format not in EXPORTS.values():
        raise InputError(
            f"Cannot tell which format to write to {path}. End its name in one of "
            f"{', '.join(EXPORTS)}, or give one of {', '.join(EXPORTS.values())} as `format=`."
        )
    opened = nullcontext(sys.stdout.buffer) if str(path) == "-" else replacing(path)
    with opened as raw, _COMPRESSORS.get(path.suffix.lower(), nullcontext)(raw) as file:
        if format in ("lmf", "solr"):
            lines = lmf_writing.lines(lexicon) if format == "lmf" else solr.lines(lexicon.tables)
            while text := "".join(islice(lines, 10_000)):
                file.write(text.encode())
        else:
            glossary_writing.write(lexicon, file, str(format))
