"""The one file format of lexicons, weights and profiles: named arrays behind a manifest.

    b"POLYSEME" | manifest size, manifest CRC-32 (little-endian uint32) | JSON manifest | arrays

The manifest gives the store's kind, format version and metadata, and each array's type, shape,
offset and CRC-32. Offsets count from the first multiple of 64 after the manifest. Arrays are mapped
read-only and checked when first used, so that no kernel ever sees damaged numbers.
"""

import json
import math
import mmap
import os
import struct
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any, Self
from zlib import crc32

import numpy as np

from polyseme.arrays import Ragged, Strings
from polyseme.errors import NotFoundError, StoreError

PACKAGE_DATA = Path(__file__).parent / "data"
"""Trained weights, which are committed."""
BUILT_DATA = PACKAGE_DATA / "built"
"""What the build hook derives from WordNet and from those weights."""

MAGIC = b"POLYSEME"
_HEAD = struct.Struct("<8sII")
_ALIGNMENT = 64
_BLOCK = 1 << 22
_MAPPING_PINS = os.name == "nt"
"""Windows lets no process replace or delete a file that one has mapped."""

Column = np.ndarray | Ragged | Strings


class Store:
    """Immutable named arrays, held in memory or mapped from a file."""

    def __init__(self, manifest: dict[str, Any], data: memoryview, path: Path | None) -> None:
        self._manifest = manifest
        self._data = data
        self._checked: dict[str, np.ndarray] = {}
        self.path, self.is_trusted = path, False
        self.version: int = manifest["version"]
        self.meta: dict[str, Any] = manifest["meta"]
        self.fingerprint = crc32(json.dumps(manifest).encode())
        """Equal for stores with equal contents."""

    @classmethod
    def of(
        cls,
        kind: str,
        version: int,
        columns: Mapping[str, "Column | Store"],
        meta: Mapping[str, Any] | None = None,
    ) -> Self:
        """A store in memory. `meta` is anything that JSON can hold."""
        data = bytearray()
        inner = {name: one._manifest for name, one in columns.items() if isinstance(one, Store)}
        arrays = {}
        for name, array in _flattened(columns):
            data += bytes(-len(data) % _ALIGNMENT)
            raw = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
            arrays[name] = [array.dtype.str, array.shape, len(data), crc32(raw)]
            data += raw
        manifest = {
            "kind": kind,
            "version": version,
            "meta": dict(meta or {}),
            "size": len(data),
            "arrays": arrays,
            **({"stores": inner} if inner else {}),
        }
        return cls(json.loads(json.dumps(manifest)), memoryview(data).toreadonly(), None)

    @classmethod
    def open(
        cls, path: str | os.PathLike[str], kind: str, version: int, *, is_final: bool = False
    ) -> Self:
        """Map a file that holds a store of this `kind`, in a format no newer than `version`.

        Where that would keep a writer from replacing it, it is read instead, unless it `is_final`.
        """
        path = Path(path).absolute()
        if not path.is_file():
            raise NotFoundError(f"There is no {kind} store at {path}. Check the path.")
        with path.open("rb") as file:
            head = file.read(_HEAD.size)
            if len(head) < _HEAD.size or not head.startswith(MAGIC):
                raise StoreError(f"{path} is not a Polyseme {kind} store. Check the path.")
            if _MAPPING_PINS and not (is_final or path.is_relative_to(PACKAGE_DATA)):
                file.seek(0)
                mapped = np.fromfile(file, np.uint8).data.toreadonly()
            else:
                mapped = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        _, size, checksum = _HEAD.unpack(head)
        end = _HEAD.size + size
        if not size or crc32(mapped[_HEAD.size : end]) != checksum:
            raise _damaged(path)
        manifest = json.loads(bytes(mapped[_HEAD.size : end]))
        if manifest["kind"] != kind:
            raise StoreError(f"{path} is a {manifest['kind']} store, not a {kind} store.")
        if manifest["version"] > version:
            raise StoreError(
                f"{path} has format version {manifest['version']}, and this release reads up to "
                f"{version}. Upgrade Polyseme."
            )
        data = mapped[end + -end % _ALIGNMENT :]
        if len(data) != manifest["size"]:
            raise _damaged(path)
        return cls(manifest, data, path)

    @property
    def names(self) -> list[str]:
        """Of its arrays."""
        return list(self._manifest["arrays"])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the store. A file already at `path` stays whole until the new one is."""
        manifest = json.dumps(self._manifest).encode()
        with replacing(path) as file:
            file.write(_HEAD.pack(MAGIC, len(manifest), crc32(manifest)) + manifest)
            file.write(bytes(-file.tell() % _ALIGNMENT))
            file.write(self._data)

    def __contains__(self, name: str) -> bool:
        return name in self._manifest["arrays"] or f"{name}.0" in self._manifest["arrays"]

    def array(self, name: str) -> np.ndarray:
        if name not in self._checked:
            dtype, shape, offset, checksum = self._manifest["arrays"][name]
            raw = self._data[offset : offset + math.prod(shape) * np.dtype(dtype).itemsize]
            if not self.is_trusted and self._checksum(raw, offset) != checksum:
                raise _damaged(self.path)
            self._checked[name] = np.frombuffer(raw, dtype).reshape(shape)
        return self._checked[name]

    def checked(self) -> Self:
        """Raise now if any array is damaged."""
        for name in self._manifest["arrays"]:
            self.array(name)
        return self

    def ragged(self, name: str) -> Ragged:
        return Ragged(self.array(f"{name}.0"), self.array(f"{name}.1"))

    def strings(self, name: str) -> Strings:
        return Strings(*(self.array(f"{name}.{part}") for part in range(3)))

    def store(self, name: str) -> "Store":
        """One that was given as a column. It checks its own arrays."""
        _, (size,), offset, _ = self._manifest["arrays"][name]
        return Store(self._manifest["stores"][name], self._data[offset : offset + size], None)

    def with_meta(self, **changes: Any) -> "Store":
        return Store(self._manifest | {"meta": self.meta | changes}, self._data, None)

    def _checksum(self, raw: memoryview, offset: int) -> int:
        """Most runs read little of a large array, so its pages are let go as they are checked."""
        mapping, checksum = self._data.obj, 0
        if not (self.path and isinstance(mapping, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED")):
            return crc32(raw)
        first = len(mapping) - len(self._data) + offset
        for start in range(0, len(raw), _BLOCK):
            checksum = crc32(block := raw[start : start + _BLOCK], checksum)
            page = (first + start) // mmap.PAGESIZE * mmap.PAGESIZE
            with suppress(OSError):  # Locked memory stays.
                mapping.madvise(mmap.MADV_DONTNEED, page, len(block))
        return checksum

    def __reduce__(self) -> tuple[Any, ...]:
        if self.path:
            return Store.open, (self.path, self._manifest["kind"], self.version)
        return _from_bytes, (self._manifest, bytes(self._data))


@cache
def bundled(path: Path, kind: str) -> Store:
    """A store that comes with the package, and so is of this release. It is mapped once.

    Like the package's code it is not checked, which would read all of it on every start.
    """
    store = Store.open(path, kind, sys.maxsize)
    store.is_trusted = True
    return store


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A file to write, which takes the place of `path` in one step once it is complete."""
    path = Path(path)
    if path.exists() and not path.is_file():  # A pipe or a device must not become a file.
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()  # A link stays a link.
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            temporary.chmod(path.stat().st_mode)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def _flattened(columns: Mapping[str, Column | Store]) -> Iterator[tuple[str, np.ndarray]]:
    for name, column in columns.items():
        if isinstance(column, np.ndarray):
            yield name, column
        elif isinstance(column, Store):
            yield name, np.frombuffer(column._data, np.uint8)
        else:
            parts = column.arrays if isinstance(column, Strings) else column
            yield from ((f"{name}.{number}", part) for number, part in enumerate(parts))


def _from_bytes(manifest: dict[str, Any], data: bytes) -> Store:
    return Store(manifest, memoryview(data), None)


def _damaged(path: Path | None) -> StoreError:
    return StoreError(f"{path} is damaged or cut short. Restore it from a copy, or make it again.")
