"""Tables that follow from a lexicon, such as its taxonomy. A layer's have only its own rows.

The build hook makes those of the bundled lexicons.
"""

from collections.abc import Callable
from pathlib import Path

from polyseme.lexicon.lexicon import Lexicon, english, wordnet
from polyseme.storage import BUILT_DATA, Store, bundled

Compile = Callable[[Lexicon], Store]


def derived(kind: str, lexicon: Lexicon, compile: Compile) -> Store:
    path = prebuilt_path(kind, lexicon)
    return bundled(path, kind) if path else compile(lexicon)


def prebuild(kind: str, lexicon: Lexicon, compile: Compile) -> None:
    path = prebuilt_path(kind, lexicon)
    assert path
    compile(lexicon).save(path)


def prebuilt_path(kind: str, lexicon: Lexicon) -> Path | None:
    """WordNet's tables hold for its synsets in any language."""
    if lexicon.has_princeton_synsets and len(lexicon) == len(wordnet()):  # OMW files may add some.
        return BUILT_DATA / f"{kind}.store"
    if lexicon.base is not None and lexicon.fingerprint == english().fingerprint:
        return BUILT_DATA / f"english-{kind}.store"
    return None
