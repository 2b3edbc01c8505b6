"""Putting a finished stage's weights into the package, so that the later stages run on them."""

from collections.abc import Mapping

import numpy as np

from polyseme.encoders import contexts
from polyseme.storage import Store, bundled
from polyseme.tagging.english.head import read_head
from polyseme.text.languages.en import syntax
from polyseme.weights import FAST_WEIGHTS, KIND, pack


def bundle(arrays: Mapping[str, np.ndarray]) -> None:
    """Replace those of the `fast` tagger's arrays, and keep the others."""
    stores = bundled(FAST_WEIGHTS, KIND), pack(arrays)
    columns = {name: store.array(name) for store in stores for name in store.names}
    Store.of(KIND, 1, columns).save(FAST_WEIGHTS)
    for cached in (bundled, syntax.network, contexts.network, read_head):
        cached.cache_clear()
