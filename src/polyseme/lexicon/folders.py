"""A folder that holds one store, and copies of the lexicons that the store names.

Lexicons are named by their contents and written first. Replacing the store then switches over.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from polyseme.documents.decoding import AnyPath
from polyseme.errors import InputError, NotFoundError, StoreError
from polyseme.lexicon.lexicon import Lexicon, wordnet
from polyseme.storage import Store

_COPIES = "lexicon-????????.store"


class FolderFormat(NamedTuple):
    kind: str
    version: int
    command: str
    """The one that makes such a folder."""

    def check_vacant(self, path: AnyPath) -> Path:
        """Before the work begins, make sure that its result would not land among other files."""
        folder = Path(path).expanduser()
        is_ours = any((folder / name).is_file() for name in self._names())
        if folder.exists() and not is_ours and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(
                f"{folder} exists and holds no {self.kind}. Name a new or empty folder."
            )
        return folder

    def write(self, path: AnyPath, store: Store, lexicons: Iterable[Lexicon]) -> None:
        from filelock import FileLock

        folder, (file, lock) = self.check_vacant(path), self._names()
        folder.mkdir(parents=True, exist_ok=True)
        copies = {name: lexicon for lexicon in lexicons if (name := copy_name(lexicon))}
        with FileLock(folder / lock):
            for name, lexicon in copies.items():
                lexicon.tables.store.save(folder / name)
            store.save(folder / file)
            for pattern in (_COPIES, f".{file}.*.tmp", f".{_COPIES}.*.tmp"):
                for older in folder.glob(pattern):
                    if older.name not in copies:
                        older.unlink()

    def read(self, path: AnyPath, *keys: str) -> tuple[Store, dict[str, Lexicon]]:
        """The store, and the lexicons whose `copy_name`s its metadata has under these keys."""
        folder = Path(path).expanduser()
        if not (file := folder / self._names()[0]).is_file():
            raise NotFoundError(f"{folder} holds no {self.kind}. Run `polyseme {self.command}`.")
        store, lexicons = Store.open(file, self.kind, self.version), {}
        for key in keys:
            if (name := store.meta[key]) and not (folder / name).is_file():
                raise StoreError(
                    f"{folder} has lost its {name}. Run `polyseme {self.command}` again."
                )
            if name is not None:
                lexicons[key] = Lexicon.load(folder / Path(name).name) if name else wordnet()
        return store, lexicons

    def _names(self) -> tuple[str, str]:
        return f"{self.kind}.store", f".{self.kind}.lock"


def copy_name(lexicon: Lexicon) -> str:
    """Empty for the WordNet that comes with the package."""
    return "" if lexicon.is_bundled else f"lexicon-{lexicon.fingerprint:08x}.store"
