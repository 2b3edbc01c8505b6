"""The lexicons that a user has added: compiled copies, each in a file named after it."""

import os
import re
import warnings
from pathlib import Path
from typing import Any

from polyseme.errors import InputError, NotFoundError, PolysemeWarning, StoreError, did_you_mean
from polyseme.lexicon.layout import KIND, VERSION
from polyseme.lexicon.lexicon import BUNDLED, Lexicon, wordnet
from polyseme.storage import Store
from polyseme.text.codes import language_code

HOME_VARIABLE = "POLYSEME_HOME"

_NAME = re.compile(r"\w[\w.+-]{0,59}")
_SUFFIXES = re.compile(r"(?:\.(?:tar|[a-z][a-z0-9]{1,5}))?(?:\.(?:gz|xz|bz2|dz))?$", re.IGNORECASE)


def add_lexicon(
    source: str | os.PathLike[str] | Lexicon,
    name: str | None = None,
    *,
    replace: bool = False,
    **options: Any,
) -> Lexicon:
    """Compile a lexicon and keep it, so that `Lexicon.load(name)` opens it at once.

    The name is by default the file's. The `options` are those of `Lexicon.load`.
    """
    if name is None:
        given = source.name if isinstance(source, Lexicon) else name_of(Path(source))
        name = re.sub(r"[^\w.+-]+", "-", given).strip(".+-")[:60]
    path = vacant_path(name, replace=replace)
    if not isinstance(source, Lexicon):
        source = Lexicon.load(source, name=path.stem, **options)
    _renamed(source, path.stem).save(path)
    return Lexicon(Store.open(path, KIND, VERSION))


def added_lexicons(language: str | None = None) -> dict[str, Lexicon]:
    """The added lexicons by name, or those of one language."""
    lexicons = {}
    for name in added_names():
        try:
            lexicons[name] = Lexicon(Store.open(_path(name), KIND, VERSION))
        except StoreError as error:
            warnings.warn(f'Skipped the lexicon "{name}": {error}', PolysemeWarning, stacklevel=2)
    code = language and language_code(language)
    return {name: found for name, found in lexicons.items() if code in (None, found.language)}


def lexicon_for(lexicon: str | os.PathLike[str] | Lexicon | None, language: str | None) -> Lexicon:
    """The lexicon that is named, or else the one added for the language."""
    if isinstance(lexicon, Lexicon):
        return lexicon
    if lexicon is not None:
        return Lexicon.load(lexicon, language=language)
    if (code := language_code(language or "en")) == "en":
        return wordnet()
    added = added_lexicons(code)
    wordnets = {name: found for name, found in added.items() if found.format in ("omw", "lmf")}
    if len(choices := wordnets or added) == 1:
        return next(iter(choices.values()))
    if choices:
        raise InputError(f"Choose one of {', '.join(choices)} with --lexicon.")
    raise NotFoundError(
        f"No lexicon has been added for the language {code}. "
        "Name one with --lexicon, or fetch one with `polyseme lexicon get`."
    )


def remove_lexicon(name: str) -> None:
    """Delete the compiled copy. The file that it was made from is left alone."""
    if name.lower() == BUNDLED:
        raise InputError(f'"{name}" comes with the package, and cannot be removed.')
    if (path := added_path(name)) is None:
        hint = did_you_mean(name, added_names()) or " `polyseme lexicon list` shows them."
        raise NotFoundError(f'There is no added lexicon "{name}".{hint}')
    path.unlink()


def added_names() -> list[str]:
    return sorted(path.stem for path in _folder().glob("*.store"))


def added_path(name: str) -> Path | None:
    return _path(name) if _NAME.fullmatch(name) and _path(name).is_file() else None


def vacant_path(name: str, *, replace: bool) -> Path:
    """Where a new lexicon of this name would go."""
    if not _NAME.fullmatch(name) or name.lower() == BUNDLED:
        raise InputError(
            f'"{name}" cannot name a lexicon. Give another --name: up to 60 letters, digits, '
            f'hyphens and dots, and not "{BUNDLED}".'
        )
    if not replace and added_path(name):
        raise InputError(f'There is a lexicon "{name}" already. Give --replace, or another --name.')
    return _path(name)


def name_of(path: Path) -> str:
    """A file's name less its suffixes, or a folder's name."""
    return path.resolve().name if path.is_dir() else _SUFFIXES.sub("", path.name, 1) or path.name


def _renamed(lexicon: Lexicon, name: str) -> Store:
    store = lexicon.tables.store
    if lexicon.name == name:
        return store
    return Store.of(KIND, VERSION, lexicon.tables.columns(), store.meta | {"name": name})


def _path(name: str) -> Path:
    return _folder() / f"{name.lower()}.store"


def _folder() -> Path:
    if home := os.environ.get(HOME_VARIABLE):
        return Path(home, "lexicons")
    from platformdirs import user_data_path

    return user_data_path("polyseme") / "lexicons"
