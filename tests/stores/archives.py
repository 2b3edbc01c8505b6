"""Packing stores into a small archive, and unpacking them byte for byte.

An OMW wordnet holds 23 MB of Princeton's arrays. Those are blanked in the archive, and filled in
from the bundled WordNet, which the store's own checksums verify.
"""

import json
import shutil
import tarfile
from pathlib import Path
from zlib import crc32

import polyseme as ps

_LARGE = 100_000


def pack(folder: Path, archive: Path) -> None:
    blanks = {}
    for path in folder.rglob("*.store"):
        data = bytearray(path.read_bytes())
        for name, shared in _princeton().items() if len(data) > 10 * _LARGE else ():
            if (start := data.find(shared)) >= 0:
                data[start : start + len(shared)] = bytes(len(shared))
                blank = [name, start, len(shared), crc32(shared)]
                blanks.setdefault(path.relative_to(folder).as_posix(), []).append(blank)
        path.write_bytes(data)
    (folder / "blanks.json").write_text(json.dumps(blanks))
    with tarfile.open(f"{archive}.tar.xz", "w:xz", preset=9) as packed:
        packed.add(folder, ".")


def unpack(archive: Path, folder: Path) -> None:
    shutil.unpack_archive(archive, folder, filter="data")
    arrays = _princeton()
    for path, blanks in json.loads((folder / "blanks.json").read_text()).items():
        with (folder / path).open("r+b") as file:
            for name, start, size, checksum in blanks:
                shared = arrays.get(name, b"")[:size]
                assert crc32(shared) == checksum, (
                    f"WordNet's {name} has changed. Make {archive.name} again with the release "
                    "that wrote it, leaving that array out of _princeton()."
                )
                file.seek(start)
                file.write(shared)


def _princeton() -> dict[str, bytes]:
    store = ps.wordnet().tables.store
    arrays = {name: store.array(name) for name in store._manifest["arrays"]}
    return {
        name: array.tobytes()
        for name, array in arrays.items()
        if array.nbytes > _LARGE and array.any()
    }
