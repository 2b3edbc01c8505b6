"""The concepts of a context, and their order."""

import json
import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

import numpy as np

from polyseme.arrays import Ragged
from polyseme.errors import InputError
from polyseme.lattice import writing
from polyseme.lattice.concept import Concept
from polyseme.progress import progress
from polyseme.storage import replacing

if TYPE_CHECKING:
    from polyseme.lattice.context import Context


class Lattice:
    """Concepts by number: the top is 0, and each comes after all that are above it.

    Only their supports are known at first. The rest is computed when it is first asked for.
    """

    def __init__(
        self, context: "Context", min_support: int, max_concepts: int, jobs: int | None
    ) -> None:
        from polyseme.lattice.mined import mined

        if not isinstance(min_support, int | np.integer) or min_support < 0:
            raise InputError(f"The minimum support is a number of objects, not {min_support!r}.")
        limit = min(int(max_concepts), 2**26)  # The kernels count gains in 32 bits.
        self._mined, self._jobs = mined(context, int(min_support), limit, jobs), jobs
        self.context = context
        self.min_support = min_support
        self.supports = self._mined.supports
        """Each concept's number of objects."""
        self.upside_down = False
        """Whether diagrams put the top concept at the foot, as those of word fields do."""

    @cached_property
    def intents(self) -> Ragged:
        """Each concept's attribute numbers, ascending."""
        return self._mined.intents()

    @cached_property
    def extents(self) -> Ragged:
        """Each concept's object numbers, ascending."""
        return self._mined.extents()

    @cached_property
    def edges(self) -> np.ndarray:
        """The covering relation: rows of a concept's number and that of one just below it."""
        return self._mined.edges(self._jobs)

    def to_svg(self, labels: str = "reduced") -> str:
        """A diagram with each name at its own concept, or with `full` extents and intents."""
        from polyseme.lattice.svg import to_svg

        return to_svg(self, labels)

    def to_dict(self) -> dict[str, Any]:
        """What a JSON file of the lattice holds."""
        writing.check_size(self)
        return {
            "objects": list(self.context.objects),
            "attributes": list(self.context.attributes),
            "min_support": int(self.min_support),
            "concepts": [
                {"id": number, "extent": concept.extent, "intent": concept.intent}
                for number, concept in enumerate(progress("Writing", self, unit=" concepts"))
            ],
            "edges": self.edges.tolist(),
        }

    def to_text(self, format: str, labels: str = "reduced") -> str:
        """The lattice as `svg`, `json`, `dot` or `flogic`, or its context as `cxt`."""
        match format.lower().lstrip("."):
            case "svg":
                return self.to_svg(labels)
            case "json":
                return json.dumps(self.to_dict(), ensure_ascii=False, default=str) + "\n"
            case "dot" | "gv":
                return writing.to_dot(self, labels)
            case "flogic" | "flr":
                return writing.to_flogic(self)
            case "cxt":
                return writing.to_cxt(self.context)
        raise InputError(
            f'A lattice cannot be written as "{format}". Use svg, json, dot, flogic or cxt, as the '
            "file's ending (.flr for flogic) or with --format."
        )

    def save(
        self, path: str | os.PathLike[str], format: str | None = None, labels: str = "reduced"
    ) -> None:
        """Write `to_text`, by default in the format of the file's ending."""
        text = self.to_text(format or PurePath(path).suffix, labels)
        with replacing(path) as file:
            file.write(text.encode("utf-8", "backslashreplace"))

    def _repr_svg_(self) -> str | None:
        """What a notebook shows."""
        return self.to_svg() if len(self) <= 100 else None

    def __getitem__(self, number: int) -> Concept:
        if not -len(self) <= number < len(self):
            raise IndexError(f"The lattice has {len(self)} concepts, and none at {number}.")
        return self.context.concept_of_intent(self.intents.row(number % len(self)))

    def __iter__(self) -> Iterator[Concept]:
        for number in range(len(self)):
            yield Concept(self.context, self.extents.row(number), self.intents.row(number))

    def __len__(self) -> int:
        return len(self.supports)

    def __repr__(self) -> str:
        return f"<Lattice: {len(self):,} concepts>"
