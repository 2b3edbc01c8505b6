"""The files in a zip or tar archive, in turn."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import PurePosixPath
from typing import IO

from polyseme.documents.decoding import AnyPath, format_suffix
from polyseme.documents.files import is_hidden
from polyseme.documents.limits import Meter

Members = Iterator[tuple[str, IO[bytes]]]

_ROOT = re.compile(r"^(?:\w:|/)+")


def is_archive(path: AnyPath) -> bool:
    return format_suffix(path) in (".tar", ".tbz2", ".tgz", ".txz", ".zip")


def members(stream: IO[bytes], name: str, meter: Meter) -> Members:
    """Each file that is not hidden, with its relative path. Read one before taking the next."""
    for path, content in (_of_zip if format_suffix(name) == ".zip" else _of_tar)(stream):
        parts = PurePosixPath(_ROOT.sub("", path.replace("\\", "/"))).parts
        if not any(map(is_hidden, parts)):  # That leaves out ".." too.
            yield "/".join(parts), meter(content)


def _of_tar(stream: IO[bytes]) -> Members:
    import tarfile

    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, content


def _of_zip(stream: IO[bytes]) -> Members:
    import zipfile

    with ExitStack() as stack:
        if not stream.seekable():  # The list of members is at the end.
            shutil.copyfileobj(stream, copy := stack.enter_context(tempfile.TemporaryFile()))
            stream = copy
        archive = stack.enter_context(zipfile.ZipFile(stream))
        for member in archive.infolist():
            if not member.is_dir():
                with archive.open(member) as content:
                    yield member.filename, content
