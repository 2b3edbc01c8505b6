"""Where meaning comes from: vectors for words in context, for texts and for senses."""

import os
from functools import cache

from polyseme.encoders.encoder import Encoder
from polyseme.encoders.static import StaticEncoder

__all__ = ["Encoder", "get_encoder"]

_fetched: dict[tuple[str, int], Encoder] = {}
"""By name and fingerprint, since a model may be replaced or removed while a program runs."""


def get_encoder(encoder: Encoder | str | os.PathLike[str] | None = None) -> Encoder:
    """The static vectors, "english", "multilingual", or a model by its hub name or its folder.

    It never downloads: `get_model` does.
    """
    if isinstance(encoder, Encoder):
        return encoder
    if not encoder or encoder in ("static", "english"):
        return _bundled(str(encoder or "static"))
    from polyseme.encoders.models import model_name, open_model
    from polyseme.encoders.multilingual import MultilingualEncoder
    from polyseme.encoders.pretrained import PretrainedEncoder

    store = open_model(model_name(encoder))
    if (key := (store.meta["name"], store.meta["fingerprint"])) not in _fetched:
        _fetched[key] = (MultilingualEncoder if "adapted" in store else PretrainedEncoder)(store)
    return _fetched[key]


@cache
def _bundled(name: str) -> Encoder:
    if name == "static":
        return StaticEncoder()
    from polyseme.encoders.transformer import TransformerEncoder

    return TransformerEncoder()
