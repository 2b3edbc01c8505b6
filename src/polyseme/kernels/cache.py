"""Compiled kernels on disk, each named by a digest of all that its machine code depends on.

The digest covers the kernels and constants that it uses from any file, so no upgrade runs old code.
"""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Protocol

import numpy as np

from polyseme.storage import BUILT_DATA, replacing

PACKAGE_FOLDER = BUILT_DATA / "kernels"
_CHECKSUM = 16


class Compilable(Protocol):
    name: str
    py_func: Callable[..., Any]
    allocates: bool

    def target(self) -> tuple[Any, ...]: ...
    def __hash__(self) -> int: ...


def read(kernel: Compilable, signature: Any) -> bytes | None:
    """From the first folder that has it whole. That folder need not be writable."""
    name = file_name(kernel, signature)
    for folder in _folders():
        with suppress(OSError):
            content = (folder / name).read_bytes()
            if content[:_CHECKSUM] == _digest(code := content[_CHECKSUM:]):
                return code
    return None


def write(kernel: Compilable, signature: Any, code: bytes, folder: Path) -> None:
    with replacing(folder / file_name(kernel, signature)) as file:
        file.write(_digest(code) + code)


def writable_folder() -> Path | None:
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


def file_name(kernel: Compilable, signature: Any) -> str:
    key = repr((kernel.target(), _source(kernel), signature)).encode()
    return f"{kernel.py_func.__name__.lstrip('_')}-{_digest(key).hex()}.kernel"


def _folders() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen) / "polyseme"
    yield PACKAGE_FOLDER
    from platformdirs import user_cache_path

    if (own := user_cache_path("polyseme", appauthor=False)).is_absolute():  # There is a home.
        yield own / "kernels"


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:_CHECKSUM]


@cache
def _source(kernel: Compilable) -> bytes:
    return _digest(repr([kernel.name, kernel.allocates, *_body(kernel.py_func)]).encode())


def _body(function: Callable[..., Any]) -> list[Any]:
    uses = _members(function.__globals__, list(_names(function.__code__)))
    return [_described(function.__code__), function.__defaults__, *uses]


def _is_library(value: Any) -> bool:
    """Whether it belongs to the compiler, whose version is in the digest."""
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return module.partition(".")[0] in ("llvmlite", "numba", "numpy")


def _members(space: Mapping[str, Any], names: list[str]) -> Iterator[Any]:
    """Those that the code names, also as attributes of a module or a class."""
    for name in filter(space.__contains__, names):
        yield _described(value := space[name])
        if isinstance(value, ModuleType | type) and not _is_library(value):
            yield from _members(vars(value), [other for other in names if other != name])


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        yield from _names(constant) if isinstance(constant, CodeType) else ()


def _described(value: Any) -> Any:
    """What of a global goes into machine code. Line numbers and paths do not."""
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _described(value.co_consts)
    if isinstance(value, tuple | frozenset):
        return list(map(_described, value if isinstance(value, tuple) else sorted(value)))
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, _digest(value.tobytes())
    if isinstance(value, int | float | str | bytes | np.generic | np.dtype | Enum | None):
        return value
    if isinstance(value, type):
        layout = getattr(value, "_fields", ()), getattr(value, "_field_defaults", ())
        return value.__module__, value.__qualname__, layout
    if hasattr(value, "allocates"):
        return _source(value)
    if hasattr(value, "__wrapped__") and not _is_library(value):  # An intrinsic
        return _body(value.__wrapped__)
    return getattr(value, "__name__", None)
