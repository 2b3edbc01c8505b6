"""A file's bytes, text or lines. A byte order mark is dropped, and line ends stay as they are."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePath
from typing import IO, Any

from polyseme.documents.charsets import encoding_of
from polyseme.documents.limits import Meter, joined
from polyseme.errors import InputError, LimitError, NotFoundError

AnyPath = str | os.PathLike[str]

BLOCK = 1 << 20
"""How many bytes are read at a time."""
LONGEST_LINE = 1 << 28
_LOOKAHEAD = 8
"""Bytes that are added to a block, whose very last byte may be the first that is not ASCII."""

_DECOMPRESSORS: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}


def format_suffix(path: AnyPath) -> str:
    """The suffix that tells a file's format, in lower case: ".csv" for `Words.CSV.gz`."""
    name = PurePath(os.fspath(path).lower())
    return PurePath(name.stem).suffix if name.suffix in (".gz", ".bz2", ".xz") else name.suffix


@contextmanager
def open_bytes(path: AnyPath) -> Iterator[IO[bytes]]:
    """A file's bytes, decompressed if it is in gzip, bzip2 or xz. "-" is standard input."""
    with open_metered(path) as (stream, _):
        yield stream


@contextmanager
def open_metered(path: AnyPath) -> Iterator[tuple[IO[bytes], Meter]]:
    """As `open_bytes`, with the meter that guards all that is unpacked from the file."""
    name = os.fspath(path)
    if name != "-" and not Path(name).exists():
        raise NotFoundError(f"There is no file {name}. Check the path.")
    if name != "-" and Path(name).is_dir():
        raise InputError(f"{name} is a folder. Name a file in it.")
    with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
        meter = Meter(file, name)
        with decompressed(meter.file, name, meter) as stream:
            yield stream, meter


@contextmanager
def decompressed(file: IO[bytes], name: str, meter: Meter) -> Iterator[IO[bytes]]:
    """The stream itself, or what it holds if it is compressed."""
    head = peek(file)
    opener = next((f for magic, f in _DECOMPRESSORS.items() if head.startswith(magic)), None)
    if opener is None:
        yield file
        return
    try:
        with opener(file) as stream:
            yield meter(stream)
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        if getattr(error, "errno", None):  # Not the data's fault.
            raise
        raise InputError(f"{name} is damaged or cut short ({error}). Get a new copy.") from error


def peek(stream: Any) -> bytes:
    """The next few thousand bytes of a stream that this module opened. They stay to be read."""
    return stream.peek(4096)


def decode_stream(
    stream: IO[bytes], name: str, encoding: str | None = None, language: str = "en"
) -> Iterator[str]:
    """A stream's text, in pieces of about a megabyte."""
    decoder = decoder_of(encoding) if encoding else None
    is_first = True
    try:
        while block := stream.read(BLOCK):
            # ASCII reads the same in every candidate, so the choice waits for bytes that tell.
            if decoder is None and (not block.isascii() or b"\0" in block):
                block += stream.read(_LOOKAHEAD)
                encoding = encoding_of(block, name, language)
                decoder = decoder_of(encoding)
            text = decoder.decode(block) if decoder else block.decode("ascii")
            yield text.removeprefix("\ufeff") if is_first else text
            is_first = False
        if decoder:
            decoder.decode(b"", final=True)
    except UnicodeError as error:
        raise InputError(
            f"{name} is not all {encoding} text. Name its encoding with `encoding=`."
        ) from error


def read_text(path: AnyPath, *, encoding: str | None = None, language: str = "en") -> str:
    return joined(_read_chunks(path, encoding, language), os.fspath(path))


def read_lines(
    path: AnyPath, *, encoding: str | None = None, language: str = "en"
) -> Iterator[str]:
    """A file's lines, each with its line end."""
    return split_lines(_read_chunks(path, encoding, language), os.fspath(path))


def split_lines(chunks: Iterable[str], name: str) -> Iterator[str]:
    """Lines that end in LF, CR or CRLF, each with its end."""
    unfinished: list[str] = []
    for chunk in chunks:
        unfinished.append(chunk)
        if "\n" in chunk or "\r" in chunk:
            *lines, last = io.StringIO("".join(unfinished), newline="").readlines()
            yield from lines
            unfinished = [last]
        elif sum(map(len, unfinished)) > LONGEST_LINE:
            raise LimitError(f"{name} has a line of over {LONGEST_LINE:,} characters. Split it.")
    yield from io.StringIO("".join(unfinished), newline="")


def _read_chunks(path: AnyPath, encoding: str | None, language: str) -> Iterator[str]:
    with open_bytes(path) as stream:
        yield from decode_stream(stream, os.fspath(path), encoding, language)


def decoder_of(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # Refuses codecs, such as base64, that do not give text.
    except LookupError:
        raise InputError(f'There is no encoding "{encoding}". Try utf-8 or cp1252.') from None
    return codecs.getincrementaldecoder(encoding)()
