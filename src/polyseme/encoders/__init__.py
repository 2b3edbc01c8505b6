"""Where meaning comes from: vectors for words in context, for texts and for senses."""

from functools import cache

from polyseme.encoders.encoder import Encoder
from polyseme.encoders.static import StaticEncoder
from polyseme.errors import InputError, did_you_mean

__all__ = ["ENCODERS", "Encoder", "get_encoder"]

ENCODERS = ("static", "english")


def get_encoder(encoder: Encoder | str | None = None) -> Encoder:
    """The encoder of that name. The static vectors are the default."""
    return encoder if isinstance(encoder, Encoder) else _open(encoder or "static")


@cache
def _open(name: str) -> Encoder:
    if name == "static":
        return StaticEncoder()
    if name == "english":
        from polyseme.encoders.transformer import TransformerEncoder

        return TransformerEncoder()
    hint = did_you_mean(str(name), ENCODERS) or f" Use one of {', '.join(ENCODERS)}."
    raise InputError(f'There is no encoder "{name}".{hint}')
