"""Putting a finished stage's weights into the package, so that the later stages run on them."""

from collections.abc import Mapping

import numpy as np

from polyseme.encoders.contexts import QueryNetwork
from polyseme.storage import bundled
from polyseme.tagging.english.head import STORED
from polyseme.text.languages.en import syntax
from polyseme.weights import FAST_WEIGHTS, pack, read_arrays

NAMES = (*syntax.SyntaxNetwork._fields, "phrases", *QueryNetwork._fields, *STORED)


def bundle(arrays: Mapping[str, np.ndarray]) -> None:
    """Replace those of the `fast` tagger's arrays, and keep the others."""
    kept = dict(zip(NAMES, read_arrays(FAST_WEIGHTS, NAMES), strict=True))
    pack(kept | dict(arrays)).save(FAST_WEIGHTS)
    bundled.cache_clear()
    syntax.network.cache_clear()
