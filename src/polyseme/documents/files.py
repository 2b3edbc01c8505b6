"""Finding the files that paths name, and those in zip and tar archives."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from polyseme.documents.decoding import AnyPath, format_suffix
from polyseme.documents.limits import Meter, check_expansion
from polyseme.errors import InputError, NotFoundError

INDEX_MARK = "polyseme-index.txt"
"""A folder that holds this file is an index. It is read only if it is named itself."""

OnError = Callable[[InputError], None]
"""Takes what is wrong with one file or record. Reading goes on unless it raises."""
Members = Iterator[tuple[str, IO[bytes]]]

_ROOT = re.compile(r"^(?:\w:|/)+")


class File(NamedTuple):
    path: str
    is_named: bool
    """Whether the user named it, and not just a folder that holds it."""
    size: int = 0
    modified: int = 0


def find_files(paths: AnyPath | Iterable[AnyPath], on_error: OnError) -> list[File]:
    """Each file once, in order. Hidden files within folders are left out."""
    found: dict[str, File] = {}
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path: str = os.fspath(given)
        if path != "-" and not os.path.exists(path):  # noqa: PTH110 (Path("") exists.)
            raise NotFoundError(f"There is no file or folder {path}. Check the path.")
        is_folder = path != "-" and Path(path).is_dir() and not Path(path, INDEX_MARK).exists()
        for name in _walk(path, on_error) if is_folder else [path]:
            file = Path(name)
            if name == "-" or not (is_folder or file.is_file()):  # A pipe or an index.
                found[name] = File(name, True)
            elif file.is_file():
                status = file.stat()
                entry = File(str(file), not is_folder, status.st_size, status.st_mtime_ns)
                found.setdefault(os.path.abspath(name), entry)  # noqa: PTH100
            else:
                on_error(InputError(f"{name} is a broken link or a special file."))
    return list(found.values())


def printable(name: str) -> str:
    """A name that can be printed and stored, even if it is in another encoding than UTF-8."""
    return name.encode(errors="backslashreplace").decode()


def is_hidden(name: str) -> bool:
    """Whether a file or folder is one that programs keep for themselves."""
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def is_empty_folder(path: AnyPath) -> bool:
    """Whether it can be listed, and holds at most hidden files."""
    try:
        with os.scandir(path) as entries:
            return all(is_hidden(entry.name) for entry in entries)
    except OSError:
        return False


def _walk(top: str, on_error: OnError) -> Iterator[str]:
    def report(error: OSError) -> None:
        on_error(InputError(f"{error.filename} cannot be listed ({error.strerror})."))

    seen = set()
    for folder, folders, names in os.walk(top, onerror=report, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen or INDEX_MARK in names:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        yield from (str(Path(folder, name)) for name in sorted(names) if not is_hidden(name))


def is_archive(path: AnyPath) -> bool:
    return format_suffix(path) in (".tar", ".tbz2", ".tgz", ".txz", ".zip")


def members(stream: IO[bytes], name: str, meter: Meter) -> Members:
    """Each file that is not hidden, with its relative path. Read one before taking the next."""
    found = _of_zip(stream, name) if format_suffix(name) == ".zip" else _of_tar(stream)
    for path, content in found:
        parts = PurePosixPath(_ROOT.sub("", path.replace("\\", "/"))).parts
        if not any(map(is_hidden, parts)):  # That leaves out ".." too.
            yield "/".join(parts), meter(content)


def _of_tar(stream: IO[bytes]) -> Members:
    import tarfile

    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, content


def _of_zip(stream: IO[bytes], name: str) -> Members:
    import zipfile

    with seekable(stream) as file, zipfile.ZipFile(file) as archive:
        listed = archive.infolist()
        size = sum(member.file_size for member in listed)
        check_expansion(size, file.seek(0, os.SEEK_END), name)
        for member in listed:
            if not member.is_dir():
                with archive.open(member) as content:
                    yield member.filename, content


@contextmanager
def seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """For formats whose table of contents is at the end. A pipe is copied to disk."""
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        yield copy
