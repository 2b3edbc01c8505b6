"""Closed sets beside pyfim's best algorithm, and whole lattices beside caspailleur."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import polyseme as ps
from benchmarks.measuring import POLYSEME, Figure, process, seconds
from polyseme.lattice import Context
from polyseme.matching import word_context

CLOSED_SETS = [
    ("mushroom", 1, 238_709),
    ("chess", 1598, 369_451),
    ("retail", 10, 159_397),
    ("retail", 2, 2_109_006),
]
LATTICES = [
    ("mushroom.dat", 813, 4_885, 18_745),
    ("mushroom.dat", 82, 51_640, 245_382),
    ("mushroom.dat", 1, 238_709, 1_362_867),
    ("contexts/livingbeings_en.cxt", 0, 19, 32),
    ("contexts/tealady.cxt", 0, 65, 148),
    ("contexts/music_en.cxt", 0, 163, 507),
]


def run(data: Path) -> Iterator[Figure]:
    folder = data / "lattices"
    for name, support, *counts in LATTICES:
        assert _counts(Context.load(folder / name), support) == tuple(counts), name
    for name, support, count in CLOSED_SETS:
        rows = _transactions(folder / f"{name}.dat")
        assert len(Context.from_rows(rows).lattice(support)) == count, name
        yield from _closed_sets(name, rows, support)
    glosses = [re.findall("[a-z]{4,}", text) for text in ps.wordnet().tables.definitions]
    yield from _closed_sets("text (WordNet's definitions)", glosses, 3)
    yield from _closed_sets("100 of those definitions", glosses[5000:5100], 2)
    words = word_context()
    rows = [words.rows.row(number).tolist() for number in range(len(words.objects))]
    yield from _closed_sets("WordNet's words", rows, 1, ("fpgrowth",))  # Here eclat is far slower.

    mushroom = Context.load(folder / "mushroom.dat")
    ours = seconds(lambda: _counts(mushroom, 82))
    theirs = _caspailleur(mushroom, 82)
    yield Figure("mushroom at 82, with edges (s)", ours, "caspailleur, edges only", theirs, True)
    yield Figure("All of mushroom, with edges (s)", seconds(lambda: _counts(mushroom, 0), 1))
    # A new `Lexicon` has nothing cached, so that this counts building the context too.
    whole = seconds(lambda: _counts(word_context(None, ps.Lexicon(ps.wordnet().tables.store)), 0))
    yield Figure("All WordNet's words, from the lexicon to the edges (s)", whole)
    diagram = Context.load(folder / "contexts/tealady.cxt").lattice()
    yield Figure("A diagram of 65 concepts (ms)", 1000 * seconds(diagram.to_svg))
    wide = Context.from_matrix(np.random.default_rng(0).random((200, 5000)) < 0.1)
    yield Figure("Refusing a random context of 200 x 5,000 (s)", seconds(lambda: _refuse(wide), 1))
    command = (*POLYSEME, "lattice", folder / "mushroom.dat", "--count")
    elapsed, memory = process(*command, repeats=1)
    yield Figure("`lattice mushroom.dat --count` (s)", elapsed)
    yield Figure("`lattice mushroom.dat --count` (MB)", memory)


def _closed_sets(
    name: str, rows: list[list], support: int, algorithms: tuple[str, ...] = ("fpgrowth", "eclat")
) -> Iterator[Figure]:
    """Both sides start from Python lists."""
    import fim

    repeats = 100 if len(rows) < 1000 else 3

    def theirs(algorithm: str, report: str) -> float:
        mine = partial(getattr(fim, algorithm), rows, "c", -support, report=report)
        return seconds(mine, repeats if len(rows) < 1000 else 1)

    counted, best = min((theirs(algorithm, "#"), algorithm) for algorithm in algorithms)
    title, peer = f"Closed sets of {name} at {support}", f"pyfim {best}"
    ours = seconds(lambda: Context.from_rows(rows).lattice(support).intents, repeats)
    yield Figure(f"{title}, listed (ms)", 1e3 * ours, peer, 1e3 * theirs(best, "a"), True)
    ours = seconds(lambda: Context.from_rows(rows).lattice(support), repeats)
    yield Figure(f"{title}, only counted (ms)", 1e3 * ours, peer, 1e3 * counted, True)


def _caspailleur(context: Context, support: int) -> float:
    """The time for its edges alone: its miner does not run on today's scikit-learn."""
    from caspailleur import io, order

    intents = sorted((c.attribute_numbers.tolist() for c in context.lattice(support)), key=len)
    bits = list(io.isets2bas(intents, len(context.attributes)))
    return seconds(lambda: order.sort_intents_inclusion(bits), 1)


def _counts(context: Context, support: int) -> tuple[int, int]:
    lattice = context.lattice(support)
    return len(lattice), len(lattice.edges)


def _refuse(context: Context) -> None:
    try:
        context.lattice()
    except ps.LimitError:
        return
    raise AssertionError("The lattice was not refused.")


def _transactions(path: Path) -> list[list[int]]:
    return [list(map(int, line.split())) for line in path.read_text().splitlines()]
