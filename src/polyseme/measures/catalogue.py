"""The names of the measures, apart from their code, so that listing them does not import Numba."""

from polyseme.errors import InputError, did_you_mean

MEASURES = ("vector", "relatedness", "path", "logpath", "lch", "wup", "res", "jcn", "lin", "gloss")
PROFILE_MEASURES = (
    *("blend", "cosine", "lin", "jsd", "skew"),
    *("word-cosine", "word-lin", "word-jsd", "word-skew"),
)


def known_name(name: str, known: tuple[str, ...], opening: str) -> str:
    if (key := str(name).lower()) not in known:
        hint = did_you_mean(key, known) or f" Use one of {', '.join(known)}."
        raise InputError(f'{opening} no measure "{name}".{hint}')
    return key
