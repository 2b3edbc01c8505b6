"""Fitted numbers: one JSON file a job, which `python -m training.fitting` writes.

A job declares its numbers as a `NamedTuple`. Kernels take that as an argument, since Numba would
bake a global into its cache and miss a refit.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

FOLDER = Path(__file__).parent / "data" / "parameters"

Parameters = TypeVar("Parameters", bound=tuple)


def fitted(kind: type[Parameters], job: str, encoder: str | None = None) -> Parameters:
    """A job's numbers. `encoder` names the vectors that they were fitted on, if they use any."""
    return kind(**_values(parameter_file(job, encoder)))


def parameter_file(job: str, encoder: str | None = None) -> Path:
    return FOLDER / (f"{job}.{encoder}.json" if encoder else f"{job}.json")


@cache
def _values(path: Path) -> dict[str, Any]:
    values = json.loads(path.read_bytes())["parameters"]
    return {name: tuple(v) if isinstance(v, list) else v for name, v in values.items()}
