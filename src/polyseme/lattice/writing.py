"""Writing a lattice as Burmeister's format, DOT or F-logic."""

import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from polyseme.errors import LimitError
from polyseme.lattice.labels import labels_of, one_line
from polyseme.progress import progress

if TYPE_CHECKING:
    from polyseme.lattice.context import Context
    from polyseme.lattice.lattice import Lattice

MAX_WRITTEN = 20_000_000
"""The most names in the concepts of a lattice that is written."""
MAX_MARKS = 200_000_000
"""The most crosses and dots in a `.cxt` file."""


def to_cxt(context: "Context") -> str:
    height, width = len(context.objects), len(context.attributes)
    if height * width > MAX_MARKS:
        raise LimitError(
            f"A .cxt file of this context would have {height * width:,} marks, past the limit of "
            f"{MAX_MARKS:,}. Write JSON, which lists only the crosses."
        )
    marks = np.full((height, width + 1), ord("."), np.uint8)
    marks[context.rows.owners(), context.rows.values] = ord("X")
    marks[:, -1] = ord("\n")
    names = (one_line(name).strip() or "?" for name in (*context.objects, *context.attributes))
    lines = ["B", one_line(context.name), str(height), str(width), "", *names]
    return "\n".join(lines) + "\n" + marks.tobytes().decode()


def to_dot(lattice: "Lattice", labels: str) -> str:
    check_size(lattice)
    lines = [
        "digraph lattice {",
        f"  rankdir={'BT' if lattice.upside_down else 'TB'};",
        "  node [shape=box, style=rounded];",
        "  edge [dir=none];",
    ]
    for number, (objects, attributes) in enumerate(progress("Writing", labels_of(lattice, labels))):
        parts = [f"[{', '.join(attributes)}]" if attributes else "", ", ".join(objects)]
        look = "shape=point"
        if any(parts):
            look = "label=" + _dot_label(parts[:: -1 if lattice.upside_down else 1])
        lines.append(f"  k{number} [{look}];")
    lines += (f"  k{upper} -> k{lower};" for upper, lower in lattice.edges.tolist())
    return "\n".join([*lines, "}\n"])


def _dot_label(parts: list[str]) -> str:
    """Graphviz refuses a string of over 16 KB, and reads escapes and entities even in quotes."""
    lines = (
        line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        for part in parts
        for line in textwrap.wrap(part, 60, break_on_hyphens=False)
    )
    return '"' + '\\n" + "'.join(lines) + '"'


def to_flogic(lattice: "Lattice") -> str:
    """Frames as in Meštrović's paper, in FLORA-2's syntax."""
    check_size(lattice)
    lines = [
        f"k{number}:concept[extent -> {_atoms(concept.extent)}, "
        f"intent -> {_atoms(concept.intent)}].\n"
        for number, concept in enumerate(progress("Writing", lattice, unit=" concepts"))
    ]
    lines += (f"k{lower}[subconcept_of -> k{upper}].\n" for upper, lower in lattice.edges.tolist())
    return "".join(lines)


def _atoms(names: Iterable[Any]) -> str:
    escaped = (one_line(name).replace("\\", "\\\\").replace("'", "''") for name in names)
    return "[" + ", ".join(f"'{name}'" for name in escaped) + "]"


def check_size(lattice: "Lattice") -> None:
    objects = int(lattice.supports.sum(dtype=np.int64))
    if objects > MAX_WRITTEN or objects + len(lattice.intents.values) > MAX_WRITTEN:
        raise LimitError(
            f"The concepts hold over {MAX_WRITTEN:,} names, which is the most that is written. "
            "Keep fewer with a higher --min-support, or only --count them."
        )
