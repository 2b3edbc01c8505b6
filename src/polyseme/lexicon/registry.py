"""The lexicons that a user has added: compiled copies, each in a file named after it."""

import os
import re
from pathlib import Path
from typing import Any

from polyseme.errors import InputError, NotFoundError, did_you_mean
from polyseme.lexicon.layout import KIND, VERSION
from polyseme.lexicon.lexicon import Lexicon, wordnet
from polyseme.lexicon.stores import (
    BUNDLED,
    NAME,
    added_names,
    added_path,
    added_stores,
    name_of,
    open_store,
    path_for,
)
from polyseme.storage import Store
from polyseme.text.codes import language_code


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
    return Lexicon(open_store(path))


def added_lexicons(language: str | None = None) -> dict[str, Lexicon]:
    """The added lexicons by name, or those of one language."""
    lexicons = {name: Lexicon(store) for name, store in added_stores().items()}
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
        raise InputError(f"Choose one of {', '.join(choices)} with `lexicon=`.")
    raise NotFoundError(
        f"No lexicon has been added for the language {code}. "
        "Name one with `lexicon=`, or fetch one with `polyseme lexicon get`."
    )


def remove_lexicon(name: str) -> None:
    """Delete the compiled copy. The file that it was made from is left alone."""
    if name.lower() == BUNDLED:
        raise InputError(f'"{name}" comes with the package, and cannot be removed.')
    if (path := added_path(name)) is None:
        hint = did_you_mean(name, added_names()) or " `polyseme lexicon list` shows them."
        raise NotFoundError(f'There is no added lexicon "{name}".{hint}')
    path.unlink()


def vacant_path(name: str, *, replace: bool) -> Path:
    """Where a new lexicon of this name would go."""
    if not NAME.fullmatch(name) or name.lower() == BUNDLED:
        raise InputError(
            f'"{name}" cannot name a lexicon. Give another `name=`: up to 60 letters, digits, '
            f'hyphens and dots, and not "{BUNDLED}".'
        )
    if not replace and added_path(name):
        raise InputError(
            f'There is a lexicon "{name}" already. Give `replace=True`, or another `name=`.'
        )
    return path_for(name)


def _renamed(lexicon: Lexicon, name: str) -> Store:
    store = lexicon.tables.store
    if lexicon.name == name:
        return store
    return Store.of(KIND, VERSION, lexicon.tables.columns(), store.meta | {"name": name})
