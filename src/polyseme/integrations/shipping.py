"""Pickles that work on another machine, which has Polyseme but none of the user's files."""

import copyreg
import io
import pickle
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from importlib.metadata import distributions
from typing import Any

import numpy as np

from polyseme.batching import packed
from polyseme.encoders import get_encoder
from polyseme.errors import InputError
from polyseme.storage import Store
from polyseme.text.languages import ANALYSIS_VERSION

Results = tuple[bytes, list[np.ndarray]]
"""A pickle, and the large arrays in it, which Dask can then send without copying."""

_LARGE_ARRAY = 1 << 18


def shipped(function: Callable[[Any], Any]) -> bytes:
    """A function with all that it holds. A store would otherwise pickle as its path."""
    pickler = pickle.Pickler(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = copyreg.dispatch_table | {Store: _with_contents}
    pickler.dump(function)
    return pickle.dumps((release(), file.getvalue()))


def tasks_of(parts: Iterable[Any], size: int) -> Iterator[bytes]:
    """Runs of parts, each pickled to at least `size` bytes unless it is the last."""
    pickles = (pickle.dumps(part, pickle.HIGHEST_PROTOCOL) for part in parts)
    return map(b"".join, packed(pickles, len, size))


def apply(function: bytes, task: bytes) -> Results:
    """What a worker does."""
    arrays = []

    def stays_inside(buffer: pickle.PickleBuffer) -> bool:
        if is_large := buffer.raw().nbytes >= _LARGE_ARRAY:
            arrays.append(np.asarray(memoryview(buffer)))
        return not is_large

    run, file, results = _received(function), io.BytesIO(task), []
    while file.tell() < len(task):
        results.append(run(pickle.load(file)))
    return pickle.dumps(results, pickle.HIGHEST_PROTOCOL, buffer_callback=stays_inside), arrays


def unpacked(results: Results) -> list[Any]:
    # The kernels are compiled for aligned arrays that can be written to.
    buffers = (np.require(array, requirements=["A", "W"]) for array in results[1])
    return pickle.loads(results[0], buffers=buffers)


@cache
def release() -> str:
    """What must be the same on two machines for them to give the same results."""
    versions = " ".join(sorted({found.version for found in distributions(name="polyseme")}))
    return f"{versions} (analysis {ANALYSIS_VERSION}, vectors {get_encoder().fingerprint:08x})"


@lru_cache(maxsize=2)
def _received(function: bytes) -> Callable[[Any], Any]:
    """A worker keeps the function, with its tables and caches, from one task to the next."""
    sender, whole = pickle.loads(function)
    if sender != release():
        raise InputError(
            f"A worker has Polyseme {release()}, and this machine has {sender}. "
            "Install the same release on both."
        )
    return pickle.loads(whole)


def _with_contents(store: Store) -> Any:
    pathless = Store.__new__(Store)
    vars(pathless).update(vars(store), path=None)
    return pathless.__reduce__()
