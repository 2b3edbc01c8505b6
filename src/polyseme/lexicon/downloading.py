"""Fetching wordnets of the Open Multilingual Wordnet from their makers, when a user asks."""

import os
from pathlib import Path
from typing import NamedTuple

from polyseme.errors import InputError, NotFoundError
from polyseme.lexicon.lexicon import Lexicon
from polyseme.lexicon.registry import add_lexicon, vacant_path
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
    vacant_path(name or key, replace=replace)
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
