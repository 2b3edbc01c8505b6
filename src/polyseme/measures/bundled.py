"""The tables that the build hook derives from the bundled WordNet."""

from pathlib import Path

from polyseme.lexicon import Lexicon
from polyseme.storage import BUILT_DATA, Store, bundled


def bundled_path(kind: str) -> Path:
    return BUILT_DATA / f"{kind}.store"


def bundled_table(kind: str, lexicon: Lexicon) -> Store | None:
    """The prebuilt table of this kind, if it holds for the lexicon."""
    return bundled(bundled_path(kind), kind) if lexicon.has_princeton_synsets else None
