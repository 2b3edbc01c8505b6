"""The lexicons that a user keeps by name: adding, downloading, choosing and removing them."""

import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from polyseme.errors import InputError, NotFoundError, did_you_mean
from polyseme.lexicon.lexicon import Lexicon, LexiconSource, english
from polyseme.lexicon.stores import (
    BUNDLED,
    NAME,
    added_names,
    added_path,
    added_stores,
    drop_unused_tables,
    name_of,
    open_store,
    path_for,
)
from polyseme.text.codes import language_code

MIRROR_VARIABLE = "POLYSEME_OMW_URL"
_OMW = "https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25"


class Download(NamedTuple):
    language: str
    label: str
    license: str
    path: str
    sha256: str


DOWNLOADS = {
    "omw-ar": Download(
        "ar",
        "Arabic WordNet",
        "CC BY-SA 3.0",
        "wns/arb/wn-data-arb.tab",
        "812af3ec3acec1b5825f44b79910fe3782945a0f4792141bb4aea3b68f9fe49a",
    ),
    "omw-de": Download(
        "de",
        "German words from Wiktionary",
        "CC BY-SA",
        "wns/wikt/wn-wikt-deu.tab",
        "88df94afe560db68126f117232678502a08f27a4edcf8ff5bf0793bf013ad2df",
    ),
    "omw-hr": Download(
        "hr",
        "Croatian Wordnet",
        "CC BY 3.0",
        "wns/hrv/wn-data-hrv.tab",
        "640879334f5a801a39aff42e274db58c96c5621f53ec5c7e9c2beb1cd77c9f7c",
    ),
    "omw-zh": Download(
        "zh",
        "Chinese Open Wordnet",
        "WordNet licence",
        "wns/cow/wn-data-cmn.tab",
        "379fd2e41d3e1395f9f27cf23a39c6181849ffb4020c14a07ed2a4d4dd651122",
    ),
}
"""Wordnets of the Open Multilingual Wordnet, fetched from their makers when a user asks."""


def add_lexicon(
    source: LexiconSource,
    name: str | None = None,
    *,
    replace: bool = False,
    **options: Any,
) -> Lexicon:
    """Compile a lexicon and keep it, so that `Lexicon.load(name)` opens it at once.

    The name is by default the file's. The `options` are those of `Lexicon.load`.
    """
    if name is None:
        top = source[0] if isinstance(source, list | tuple) and source else source
        given = name_of(Path(top)) if isinstance(top, str | os.PathLike) else Lexicon.load(top).name
        name = re.sub(r"[^\w.+-]+", "-", given).strip(".+-")[:60]
    path = _vacant_path(name, replace=replace)
    compiled = Lexicon.load(source, name=path.stem, **options)
    compiled.tables.store.with_meta(name=path.stem).save(path)
    drop_unused_tables()
    return Lexicon(open_store(path))


def get_lexicon(
    which: str, name: str | None = None, *, replace: bool = False, mirror: str | None = None
) -> Lexicon:
    """Download one of `DOWNLOADS`, given by name or language, check it, and add it.

    `mirror` is the address of a copy of the omw-data repository.
    """
    import tempfile

    import pooch

    key = f"omw-{language_code(which.lower().removeprefix('omw-'))}"
    if key not in DOWNLOADS:
        raise NotFoundError(
            f'There is no wordnet "{which}" to get: there are {", ".join(DOWNLOADS)}. Download '
            "any other yourself, and give it to `polyseme lexicon add`."
        )
    _vacant_path(name or key, replace=replace)
    download = DOWNLOADS[key]
    url = f"{(mirror or os.environ.get(MIRROR_VARIABLE) or _OMW).rstrip('/')}/{download.path}"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, Path(download.path).name)
        try:
            pooch.HTTPDownloader(timeout=30)(url, str(path), None)
        except OSError as error:
            raise InputError(
                f"Could not download {url} ({type(error).__name__}). Check the connection, or "
                "fetch the file another way and give it to `polyseme lexicon add`."
            ) from error
        if pooch.file_hash(str(path)) != download.sha256:
            raise InputError(f"{url} does not have the expected checksum, so nothing was added.")
        return add_lexicon(path, name or key, replace=replace)


def added_lexicons(language: str | None = None) -> dict[str, Lexicon]:
    """The added lexicons by name, or those of one language."""
    lexicons = {name: Lexicon(store) for name, store in added_stores().items()}
    code = language and language_code(language)
    return {name: found for name, found in lexicons.items() if code in (None, found.language)}


def lexicon_for(lexicon: "LexiconSource | None", language: str | None) -> Lexicon:
    """The lexicon that is named, or else the one added for the language."""
    if lexicon is not None:
        return Lexicon.load(lexicon, language=language)
    if (code := language_code(language or english().language)) == english().language:
        return english()
    added = added_lexicons(code)
    wordnets = {name: found for name, found in added.items() if found.is_wordnet}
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
    if name.lower() in BUNDLED:
        raise InputError(f'"{name}" comes with the package, and cannot be removed.')
    if (path := added_path(name)) is None:
        hint = did_you_mean(name, added_names()) or " `polyseme lexicon list` shows them."
        raise NotFoundError(f'There is no added lexicon "{name}".{hint}')
    path.unlink()
    drop_unused_tables()


def _vacant_path(name: str, *, replace: bool) -> Path:
    """Where a new lexicon of this name would go."""
    if not NAME.fullmatch(name) or name.lower() in BUNDLED:
        raise InputError(
            f'"{name}" cannot name a lexicon. Give another `name=`: up to 60 letters, digits, '
            f"hyphens and dots, and neither {' nor '.join(BUNDLED)}."
        )
    if not replace and added_path(name):
        raise InputError(
            f'There is a lexicon "{name}" already. Give `replace=True`, or another `name=`.'
        )
    return path_for(name)
