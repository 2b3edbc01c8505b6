"""Turning a draft's relations into arrays, and reporting those that lead nowhere or in a circle."""

from itertools import chain, repeat
from typing import Any

import numpy as np

from polyseme.arrays import Ragged
from polyseme.lexicon.draft import Draft
from polyseme.lexicon.layout import Tables
from polyseme.lexicon.relations import INVERSES, POINTERS, UPWARD
from polyseme.storage import Column

_PEELINGS = 30


def link_columns(draft: Draft, listed: Ragged, senses: int) -> tuple[list[str], dict[str, Column]]:
    """The relations' names, and their columns. `listed` numbers each synset's draft senses."""
    flat: list[Any] = list(chain.from_iterable(draft.links))
    sources, names, targets, *places = (flat[n::5] for n in range(5))
    relations = list(dict.fromkeys([*POINTERS.values(), *names]))
    ids = [synset.id for synset in draft.synsets]
    sides = _places(sources + targets, ids).reshape(2, -1)
    rows = np.c_[sides[0], _places(names, relations), sides[1]]
    ends, sense_places = rows[:, ::2], np.array(places, np.int32).T
    is_sound = (ends >= 0).all(1) & (sense_places < np.r_[listed.lengths(), 0][ends]).all(1)
    if not is_sound.all():
        first = draft.links[is_sound.argmin()]
        draft.warn(
            f"left out {(~is_sound).sum():,} relations that lead nowhere, such as the one from "
            f"{first[0]} to {first[2]}."
        )
    is_lexical = is_sound & (sense_places >= 0).all(1)
    lexical, direct = rows[is_lexical], rows[is_sound & ~is_lexical]
    lexical[:, ::2] = listed.values[listed.starts[ends[is_lexical]] + sense_places[is_lexical]]
    if draft.format != "wndb":  # Princeton's compiler has added these already.
        direct = np.r_[direct, _inverted(direct, relations)]
    return relations, {
        "synset_links": _by_source(np.r_[direct, draft.inherited_links], len(ids)),
        "sense_links": _by_source(lexical, senses),
    }


def report_cycles(draft: Draft, tables: Tables) -> None:
    """Warn of synsets that are their own ancestors. Their links stay, since every walk ends."""
    links, relations = tables.synset_links, tables.store.meta["relations"]
    is_upward = np.isin(links.values[:, 0], [relations.index(relation) for relation in UPWARD])
    below, above = links.owners()[is_upward], links.values[is_upward, 1]
    for _ in range(_PEELINGS):  # No link from a leaf is in a cycle, and most often none is left.
        is_inner = np.isin(below, above, kind="table")
        below, above = below[is_inner], above[is_inner]
    if not len(below):
        return
    from scipy.sparse import csgraph, csr_array

    graph = csr_array((np.ones(len(below)), (below, above)), shape=(len(tables.ids),) * 2)
    _, components = csgraph.connected_components(graph, connection="strong")
    looped = np.unique(below[components[below] == components[above]])
    if len(looped):
        examples = ", ".join(tables.names[number] for number in looped[:4])
        draft.warn(
            f"a cycle of hypernyms makes {len(looped):,} synsets their own ancestors, "
            f"such as {examples}."
        )


def _places(keys: list[str], known: list[str]) -> np.ndarray:
    numbers = dict(zip(known, range(len(known)), strict=True))
    return np.fromiter(map(numbers.get, keys, repeat(-1)), np.int32, len(keys))


def _inverted(rows: np.ndarray, relations: list[str]) -> np.ndarray:
    inverses = _places([INVERSES.get(name, "") for name in relations], relations)[rows[:, 1]]
    return np.c_[rows[:, 2], inverses, rows[:, 0]][inverses >= 0]


def _by_source(rows: np.ndarray, count: int) -> Ragged:
    """Group rows of source, relation and target, keeping the first of equal ones."""
    sources, relations, targets = rows.astype(np.int64).T
    _, firsts = np.unique((relations * count + sources) * count + targets, return_index=True)
    rows = rows[np.sort(firsts)].astype(np.int32)
    return Ragged.grouped(rows[:, 0], rows[:, 1:], count)
