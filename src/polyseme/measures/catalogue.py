"""The measures by name. Nothing here imports Numba until a measure is made."""

from functools import lru_cache
from typing import TYPE_CHECKING

from polyseme.errors import InputError, did_you_mean

if TYPE_CHECKING:
    from polyseme.lexicon import Lexicon
    from polyseme.measures.information import InformationContent
    from polyseme.measures.measure import Measure

MEASURES = ("vector", "relatedness", "path", "logpath", "lch", "wup", "res", "jcn", "lin", "gloss")
PROFILE_MEASURES = (
    *("blend", "cosine", "lin", "jsd", "skew"),
    *("word-cosine", "word-lin", "word-jsd", "word-skew"),
)


@lru_cache(maxsize=24)
def named_measure(name: str, lexicon: "Lexicon", ic: "InformationContent | None") -> "Measure":
    from polyseme.measures import hierarchy, information, overlap, vectors

    if str(name).lower() in set(PROFILE_MEASURES) - set(MEASURES):
        raise InputError(f"{name} needs --profiles DIR. Make the folder with `polyseme profile`.")
    key = known_name(name, MEASURES, "There is")
    if key in ("res", "jcn", "lin"):
        return hierarchy.RouteMeasure(key, lexicon, information.information_of(lexicon, ic).values)
    if ic is not None:
        raise InputError(f"{key} does not use information content. Choose res, jcn or lin.")
    if key in hierarchy.FORMULAS:
        return hierarchy.RouteMeasure(key, lexicon)
    kinds = (vectors.Similarity, vectors.Relatedness, overlap.GlossOverlap)
    return next(kind for kind in kinds if kind.name == key)(lexicon)


def known_name(name: str, known: tuple[str, ...], opening: str) -> str:
    if (key := str(name).lower()) not in known:
        hint = did_you_mean(key, known) or f" Use one of {', '.join(known)}."
        raise InputError(f'{opening} no measure "{name}".{hint}')
    return key
