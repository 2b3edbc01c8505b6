"""The folder of an index, which goes from one whole state to the next in a single step.

A writer fills a new generation folder, with hard links to the files of the last one that stay. None
of those is ever changed in place. A new manifest, which names the generation, switches over.
"""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

from polyseme.documents.decoding import AnyPath
from polyseme.documents.files import INDEX_MARK
from polyseme.errors import InputError, NotFoundError, StoreError
from polyseme.storage import Store

FORMAT_VERSION = 1
JOURNAL = "unfinished"
"""The folder for work that outlasts a killed writer."""

_MANIFEST = "manifest.store"
_LOCK = "writer.lock"
_CHECKED_BYTES = 1 << 22
"""Of the end of each of tantivy's files. To check all of a large index would slow each search."""

Opened = TypeVar("Opened")


class Generation(NamedTuple):
    path: Path
    meta: dict[str, Any]


def current_generation(folder: Path) -> Generation | None:
    if not (folder / _MANIFEST).exists():
        return None
    meta = Store.open(folder / _MANIFEST, "index", FORMAT_VERSION).meta
    return Generation(folder.absolute() / meta["generation"], meta)


def open_generation(path: AnyPath, opener: Callable[[Generation], Opened]) -> Opened:
    """Open the last whole generation. Once its files are mapped, a writer cannot take them away."""
    folder = Path(path)
    while generation := current_generation(folder):
        try:
            for name, recorded in generation.meta["checksums"].items():
                if _checksum(generation.path / name) != recorded:
                    raise ValueError("its postings have changed")
            return opener(generation)
        except (NotFoundError, OSError, ValueError) as error:
            if current_generation(folder) == generation:  # Or else a writer has just moved on.
                raise StoreError(
                    f"The index {folder} is damaged ({error}). "
                    "Run `polyseme index` on all its files, with `rebuild=True`."
                ) from error
    if (folder / INDEX_MARK).exists():
        raise StoreError(f"The index {folder} is not finished. Run `polyseme index` to its end.")
    raise NotFoundError(f"There is no index at {folder}. Make one with `polyseme index`.")


@contextmanager
def claimed(folder: Path, *, wait: bool = False) -> Iterator[None]:
    """Be the only writer of an index folder, which is made if there is none."""
    from filelock import FileLock, Timeout

    is_new = not folder.exists()
    is_ours = (folder / INDEX_MARK).exists()
    if not (is_new or is_ours or (folder.is_dir() and not any(folder.iterdir()))):
        raise InputError(
            f"{folder} exists and is not a Polyseme index. Name a new or empty folder."
        )
    folder.mkdir(parents=True, exist_ok=True)
    if not is_ours:
        (folder / INDEX_MARK).touch()
    lock = FileLock(folder / _LOCK, timeout=-1 if wait else 0)
    try:
        lock.acquire()
    except Timeout:
        raise StoreError(
            f"Another process is writing the index {folder}. Wait until it ends; searches go on."
        ) from None
    try:
        _sweep(folder)
        yield
    finally:
        _sweep(folder)
        # A failed start leaves no trace, unless it has work for the next run to go on with.
        if not (is_ours or (folder / _MANIFEST).exists() or (folder / JOURNAL).exists()):
            with suppress(OSError):
                (folder / INDEX_MARK).unlink()
                (folder / _LOCK).unlink()
                if is_new:
                    folder.rmdir()
        lock.release()


def new_generation(folder: Path) -> Path:
    path = folder.absolute() / _new_name()
    path.mkdir()
    return path


def inherit(last: Path, generation: Path, name: str) -> None:
    """Take over a file or folder. Only what is not written again: Windows may have it mapped."""
    if (last / name).is_dir():
        locks = shutil.ignore_patterns("*.lock")
        shutil.copytree(last / name, generation / name, copy_function=_link, ignore=locks)
    elif (last / name).exists():
        _link(last / name, generation / name)


def switch_to(generation: Generation) -> None:
    folder = generation.path.parent
    for written in (*generation.path.glob("*/"), generation.path, folder):
        _flush(written)
    meta = generation.meta | {
        "generation": generation.path.name,
        "checksums": _checksums(generation.path),
    }
    Store.of("index", FORMAT_VERSION, {}, meta).save(folder / _MANIFEST)
    _flush(folder)


def _checksums(generation: Path) -> dict[str, list[int]]:
    """Stores check themselves, but tantivy, in its own folder, would read damage as data."""
    paths = generation.glob("*/[!.]*")
    return {path.relative_to(generation).as_posix(): _checksum(path) for path in paths}


def _checksum(path: Path) -> list[int]:
    with path.open("rb") as file:
        file.seek(max(0, (size := path.stat().st_size) - _CHECKED_BYTES))
        return [size, crc32(file.read())]


def _sweep(folder: Path) -> None:
    """Remove older generations, and whatever an interrupted writer left."""
    # Under a manifest that cannot be read, nothing is known to be waste.
    with suppress(StoreError, OSError):
        current = current_generation(folder)
        for path in [*folder.glob("generation-*")]:
            if not current or path.name != current.path.name:
                # Renamed first, so that a merge that was left behind can add no file to it.
                # Windows refuses while a reader has it open, and a later sweep then removes it.
                with suppress(OSError):
                    shutil.rmtree(path.rename(folder / _new_name()), ignore_errors=True)
        for path in folder.glob(f".{_MANIFEST}.*.tmp"):
            path.unlink()


def _new_name() -> str:
    return f"generation-{os.urandom(6).hex()}"


def _link(source: AnyPath, target: AnyPath) -> None:
    try:
        os.link(source, target)
    except OSError:  # Some file systems have no hard links.
        shutil.copyfile(source, target)


def _flush(folder: Path) -> None:
    """Put a folder's names on the disk, so that they outlast a power cut. Windows needs none."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
