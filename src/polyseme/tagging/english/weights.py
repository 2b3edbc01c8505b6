"""The tagger's trained weights, stored as int8 with one scale a row."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from polyseme.storage import PACKAGE_DATA, Column, Store
from polyseme.tagging.english.network import Judge, QueryNetwork
from polyseme.tagging.english.syntax import SyntaxNetwork

PATH = PACKAGE_DATA / "tagger.store"
KIND = "tagger"


class Weights(NamedTuple):
    syntax: SyntaxNetwork
    phrases: np.ndarray
    queries: QueryNetwork
    judge: Judge


@cache
def bundled_weights() -> Weights:
    store = Store.open(PATH, KIND, 1)
    return Weights(
        SyntaxNetwork(*read_arrays(store, SyntaxNetwork._fields)),
        read_arrays(store, ["phrases"])[0],
        QueryNetwork(*read_arrays(store, QueryNetwork._fields)),
        Judge(*read_arrays(store, Judge._fields)),
    )


def pack(arrays: Mapping[str, Column]) -> Store:
    columns: dict[str, Column] = {}
    for name, array in arrays.items():
        if not isinstance(array, np.ndarray) or array.dtype.kind != "f":
            columns[name] = array
        elif array.ndim == 2:
            scales = (np.abs(array).max(1, keepdims=True) / 127).clip(1e-6).astype(np.float16)
            columns[name] = np.rint(array / scales).clip(-127, 127).astype(np.int8)
            columns[f"{name}_scales"] = scales
        else:
            columns[name] = array.astype(np.float16)
    return Store.of(KIND, 1, columns)


def read_arrays(store: Store, names: Iterable[str]) -> list[np.ndarray]:
    arrays = []
    for name in names:
        array = store.array(name)
        if array.ndim == 2:
            array = array * store.array(f"{name}_scales").astype(np.float32)
        arrays.append(array.astype(np.float32) if array.dtype.kind == "f" else array)
    return arrays
