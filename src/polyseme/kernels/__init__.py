"""Kernels: functions that Numba compiles, and that run without the interpreter lock.

A kernel's annotations are its signature, with the array types of `signatures`. The install
compiles each one ahead, and `cache` keeps the code. Numba is imported on the first call.
"""

import logging
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache as once
from functools import partial, update_wrapper
from typing import Any, TypeVar, cast

import numpy as np

from polyseme.interrupts import uninterrupted
from polyseme.kernels import cache
from polyseme.kernels.signatures import Signature, accepts, declared_signatures, signature_of

Function = TypeVar("Function", bound=Callable[..., Any])

wide: Callable[[Any], int] = np.int64  # type: ignore[assignment]
"""`int` for kernels, where `int` would leave an array's element as narrow as it is."""

KERNELS: list["Kernel"] = []
"""Those of the modules imported so far."""
UNDECLARED: set[tuple[str, Signature]] = set()
"""Calls that fitted no signature, and had to wait for the compiler. The tests allow none."""

_LOADING = threading.RLock()


def kernel(function: Function) -> Function:
    """One that Python calls. Its arguments go by position."""
    KERNELS.append(made := Kernel(function))
    return cast(Function, made)


def subroutine(function: Function) -> Function:
    """One that only kernels call. It is compiled into each of them, and needs no signature."""
    return cast(Function, Kernel(function))


def inner(function: Function) -> Function:
    """A subroutine that makes no arrays, and so need not count references to those it is given.

    The counting is atomic, and costs more than a small function that runs for every word.
    """
    return cast(Function, Kernel(function, allocates=False))


class Kernel:
    def __init__(self, function: Callable[..., Any], *, allocates: bool = True) -> None:
        update_wrapper(self, function)
        self.py_func, self.allocates = function, allocates
        self.name = f"{function.__module__}.{function.__qualname__}"
        self._loaded: dict[Signature, Callable[..., Any]] = {}
        self._by_fingerprint: dict[bytes, Callable[..., Any]] = {}
        self._fingerprint: Callable[[Any], bytes] = lambda arguments: b""

    def __call__(self, *arguments: Any) -> Any:
        entry = self._by_fingerprint.get(self._fingerprint(arguments))
        return (entry or self.entry_for(*arguments))(*arguments)

    def entry_for(self, *arguments: Any) -> Callable[..., Any]:
        """The machine code for arguments of these types. It checks them no more."""
        return uninterrupted(self._load, arguments)

    def _load(self, arguments: tuple[Any, ...]) -> Callable[..., Any]:
        with _LOADING:
            from polyseme.kernels import compiler

            given = signature_of(arguments)
            signature = next(
                (s for s in declared_signatures(self.py_func) if accepts(s, given)), given
            )
            if signature is given:
                UNDECLARED.add((self.name, given))
            if signature not in self._loaded:
                if not (code := cache.read(self, signature)):
                    _announce()
                    code = self.compile(signature)
                entry, gives_objects = compiler.load(code)
                # To build an array, Numba runs Python code, and crashes if that raises.
                self._loaded[signature] = partial(uninterrupted, entry) if gives_objects else entry
            self._fingerprint = compiler.fingerprint
            self._by_fingerprint[compiler.fingerprint(arguments)] = self._loaded[signature]
            return self._loaded[signature]

    def compile(self, signature: Signature) -> bytes:
        from polyseme.kernels import compiler

        code = compiler.build(self, signature)
        if folder := cache.writable_folder():
            with suppress(OSError):  # A full disk need not stop the job.
                cache.write(self, signature, code, folder)
        return code

    @staticmethod
    @once
    def target() -> tuple[Any, ...]:
        """The interpreter, compiler and processor that its code must be made for."""
        from polyseme.kernels import compiler

        return sys.implementation.cache_tag, compiler.target()

    def __reduce__(self) -> str:
        return self.py_func.__qualname__


@once
def _announce() -> None:
    then = (
        "Later runs skip this step."
        if cache.writable_folder()
        else "No cache folder can be written, so every run will. Run `polyseme compile` where the "
        "package can be written, or name a folder in NUMBA_CACHE_DIR."
    )
    logging.getLogger("polyseme").warning(
        f"Polyseme is compiling this job for your processor. {then}"
    )
