"""Putting a finished stage's weights into the package, so that the later stages run on them."""

from collections.abc import Mapping

import numpy as np

from polyseme.encoders import contexts
from polyseme.storage import Store, bundled
from polyseme.tagging.english.head import read_head
from polyseme.text.languages.en import syntax
from polyseme.weights import KIND, WEIGHTS, pack


def bundle(arrays: Mapping[str, np.ndarray], encoder: str = "static") -> None:
    """Replace those of an encoder's arrays, and keep the others."""
    stores = bundled(WEIGHTS[encoder], KIND), pack(arrays)
    columns = {name: store.array(name) for store in stores for name in store.names}
    Store.of(KIND, 1, columns).save(WEIGHTS[encoder])
    for cached in (bundled, syntax.network, contexts.attention, contexts.query_layers, read_head):
        cached.cache_clear()
