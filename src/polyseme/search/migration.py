"""Opening an index that another version of the text analysis made.

Its stored paragraphs are analysed again into a new generation, so no source file is needed and a
kill leaves the old one whole. That of a read-only index goes into the user's cache.
"""

import atexit
import os
import shutil
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from polyseme.documents.files import INDEX_MARK
from polyseme.documents.folder import (
    Generation,
    Opened,
    claimed,
    current_generation,
    open_generation,
)
from polyseme.errors import PolysemeNotice, StoreError
from polyseme.lexicon.stores import HOME_VARIABLE
from polyseme.parallel import Executor
from polyseme.search.analysis import Analyzer, is_current
from polyseme.search.building import Update, checked
from polyseme.search.sources import Holdings


def open_current(folder: Path, opener: Callable[[Generation], Opened]) -> Opened:
    """Open a generation of the index that was analysed as this release does it."""
    opened = open_generation(folder, lambda last: opener(last) if is_current(last) else None)
    return open_generation(_migrated(folder), opener) if opened is None else opened


def _migrated(folder: Path) -> Path:
    """The first folder that can be written. Openers take turns, and only the first has work."""
    if os.access(folder, os.W_OK):
        with suppress(OSError), claimed(folder, wait=True):
            last, before = _state(folder)
            if not is_current(last):
                _write(last, before, folder, "in place")
            return folder
    name = sha256(os.fsencode(folder.resolve())).hexdigest()[:16]
    for cache_folder in _caches():
        with suppress(OSError):
            return _copy(folder, cache_folder / name)
    raise StoreError(
        f"The index {folder} must be migrated to this release's text analysis, and neither it nor "
        "a temporary folder can be written. Free some space, or copy the index."
    )


def _copy(folder: Path, copy: Path) -> Path:
    copy.mkdir(0o700, parents=True, exist_ok=True)  # It holds the user's texts.
    (copy / INDEX_MARK).touch()
    with claimed(copy, wait=True):
        last, before = _state(folder)
        with suppress(StoreError):  # A damaged copy is made again.
            made = current_generation(copy) and open_generation(copy, checked)
            if made and is_current(made) and made.meta["source"] == last.path.name:
                return copy
        _write(last, before, copy, f"into {copy}, because it is read-only")
    return copy


def _state(folder: Path) -> tuple[Generation, Holdings]:
    return open_generation(folder, lambda last: (last, Holdings(last)))


def _write(last: Generation, before: Holdings, target: Path, where: str) -> None:
    warnings.warn(
        f"The index {last.path.parent} is from another version of the text analysis. "
        f"Its stored paragraphs are analysed again, once, {where}.",
        PolysemeNotice,
        stacklevel=2,
    )
    analyzer = Analyzer.saved(last)
    settings = {"model": None} | last.meta["settings"] | analyzer.settings()
    update = Update(last, before, analyzer, settings, rebuild=True)
    update.meta |= {"source": last.path.name, "fields": last.meta["fields"]}
    update.write(target, Executor())


def _caches() -> Iterator[Path]:
    from platformdirs import user_cache_path

    home = os.environ.get(HOME_VARIABLE)
    yield (Path(home) if home else user_cache_path("polyseme", appauthor=False)) / "indexes"
    with suppress(OSError):
        yield _temporary_folder()


@cache
def _temporary_folder() -> Path:
    """One for the life of the process."""
    folder = tempfile.mkdtemp(prefix="polyseme-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
