"""How every Numba kernel is compiled. Importing Numba is slow, so import this only when needed."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import event, serialize

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that they use vector instructions. NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz", "arcp"}

# A kernel calls this to return an array, and crashes if Ctrl-C makes it raise. A cache's hits run
# no Python code, so the interrupt waits. The command line also covers a kernel's first call.
with suppress(AttributeError):
    serialize._numba_unpickle = cache(serialize._numba_unpickle)

wide: Callable[[Any], int] = np.int64  # type: ignore[assignment]
"""`int` for kernels, where `int` would leave an array's element as narrow as it is."""


def kernel(function: Function) -> Function:
    """Compile on the first call, keep the result on disk, and run without the interpreter lock."""
    return _compiled(function)


def inner(function: Function) -> Function:
    """A kernel that makes no arrays, and so need not count references to those that it is given.

    The counting is atomic, and costs more than a small function that runs for every word.
    """
    return _compiled(function, _nrt=False)


def _compiled(function: Function, **options: bool) -> Function:
    # Unless it is inlined, a called kernel can round differently once it is loaded from the cache.
    options |= {"nogil": True, "forceinline": True}
    compiled = numba.njit(fastmath=_FAST_MATH, error_model="numpy", **options)(function)
    # Numba tries the package's folder and then the user's cache. It raises if neither is writable.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


class _CompilingNotice(event.Listener):  # type: ignore[misc]
    said = False

    def on_start(self, started: Any) -> None:
        module = started.data["dispatcher"].py_func.__module__
        if not self.said and module.startswith("polyseme."):
            self.said = True
            logging.getLogger("polyseme").warning(
                "Polyseme is compiling this job for your processor. Later runs skip this step."
            )

    def on_end(self, ended: Any) -> None:
        """Nothing is left to say."""


event.register("numba:compile", _CompilingNotice())
