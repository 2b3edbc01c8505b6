"""A vector for each synset: its gloss's vector, smoothed over the lexicon's relations."""

from functools import cache, lru_cache

import numpy as np

from polyseme.lexicon import Lexicon, wordnet
from polyseme.spaces.quantizing import quantized, unit
from polyseme.storage import BUILT_DATA, Store

KIND = "vectors"
PATH = BUILT_DATA / "vectors.store"

_NEIGHBOURS = (
    *("hypernyms", "instance_hypernyms", "hyponyms", "similar_tos", "also_sees", "verb_groups"),
    *("derivationally_related_forms", "pertainyms"),
)


@cache
def bundled_store() -> Store:
    return Store.open(PATH, KIND, 1)


@lru_cache(maxsize=8)
def sense_vectors(lexicon: Lexicon) -> np.ndarray:
    """An int8 row for each synset, about `quantizing.SCALE` long, or zero if nothing is known."""
    bundled = bundled_store().array("vectors")[-len(wordnet()) :]
    if lexicon.has_princeton_synsets and len(lexicon) == len(bundled):  # OMW files may add some.
        return bundled
    from polyseme.spaces.embedder import embedder

    counterparts = lexicon.counterparts()
    glosses = unit(bundled[counterparts])
    others = np.flatnonzero(counterparts < 0)
    synsets = map(lexicon.synset, others.tolist())
    glosses[others] = embedder().embed(
        " ".join([*s.lemmas, s.definition, *s.examples]) for s in synsets
    )
    vectors = np.where(counterparts[:, None] < 0, smoothed(glosses, lexicon), bundled[counterparts])
    vectors.flags.writeable = False
    return vectors


def smoothed(glosses: np.ndarray, lexicon: Lexicon) -> np.ndarray:
    """Twice, add to each synset the direction in which its neighbours lie."""
    links = lexicon.graph(*_NEIGHBOURS).matrix(len(lexicon), np.float32)
    vectors = unit(glosses)
    for _ in range(2):
        vectors = unit(vectors + 0.7 * unit(links @ vectors))
    return quantized(vectors)
