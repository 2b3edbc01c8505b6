"""Finished stages on disk. One is redone when its code, its data or an earlier stage changes."""

import hashlib
import inspect
import pickle
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from polyseme.storage import replacing


class Stages:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._digests: dict[str, bytes] = {}

    def __call__(self, name: str, make: Callable[[], Any], *inputs: Any) -> Any:
        """An input is the name of an earlier stage, a module, or any data that has a full repr."""
        self._digests[name] = hashlib.sha256(b"".join(map(self._digest, inputs))).digest()
        path = self._folder / f"{name}-{self._digests[name][:8].hex()}.pickle"
        if not path.exists():
            print(f"Stage: {name}", flush=True)
            made = make()
            self._folder.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:  # A stopped run must not leave half a stage.
                pickle.dump(made, file)
            for outdated in set(self._folder.glob(f"{name}-*.pickle")) - {path}:
                outdated.unlink()
        return pickle.loads(path.read_bytes())

    def _digest(self, value: Any) -> bytes:
        if isinstance(value, str):
            return self._digests[value]
        text = inspect.getsource(value) if isinstance(value, ModuleType) else repr(value)
        return hashlib.sha256(text.encode()).digest()
