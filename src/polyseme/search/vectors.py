"""Each paragraph's place in the learned space, and finding the paragraphs nearest to a query.

A paragraph's vector is its learned one followed by its general one. A large index sorts them into
cells by k-means, and a query scans only the cells that lie nearest to it.
"""

from pathlib import Path

import numpy as np

from polyseme.arrays import Ragged
from polyseme.progress import progress
from polyseme.search.catalog import Catalog, blocks, open_part, save_part
from polyseme.spaces.kmeans import fit_centres, nearest_centres
from polyseme.spaces.learned import LearnedSpace
from polyseme.vectors import SCALE

SCANNED = 12_000
"""A query is compared with about this many paragraphs."""

_SAMPLE = 40_000
_SAMPLE_TERMS = 3_000_000
_LEARNED_SCALE = 127.0
"""The first axis can hold most of a vector, so no component may be cut."""


class Vectors:
    def __init__(self, generation: Path, catalog: Catalog) -> None:
        model, placed = open_part(generation, "space"), open_part(generation, "learned")
        self.space = LearnedSpace(model.array("terms"), model.array("vectors"))
        self.centres = model.array("centres")
        self.learned, self.cells = placed.array("vectors"), placed.array("cells")
        self._members = placed.ragged("members")
        self.catalog, self._general = catalog, catalog.general

    def of(self, rows: np.ndarray) -> np.ndarray:
        return _joined(self.learned[rows], self._general[rows])

    def near(self, vector: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows in the cells nearest to a vector, and the dot product of each with it."""
        cells = np.argsort(-(self.centres @ vector), kind="stable")
        sizes = np.cumsum(self._members.lengths()[cells])
        rows = self._members.take(cells[: sizes.searchsorted(SCANNED) + 1]).values
        width = self.learned.shape[1]
        products = np.zeros(len(rows), np.float32)
        for stored, part in (
            (self.learned, vector[:width] / _LEARNED_SCALE),
            (self._general, vector[width:] / SCALE),
        ):
            for start in range(0, len(rows) if part.any() else 0, 512):  # To stay in the cache.
                block = stored.take(rows[start : start + 512], axis=0)
                products[start : start + 512] += block.astype(np.float32) @ part
        return rows, products


def place_paragraphs(
    generation: Path, catalog: Catalog, placed: tuple[Vectors, np.ndarray] | None = None
) -> None:
    """Give each paragraph a vector and a cell.

    The first are `placed` already, as these rows of those vectors. If none is, the space is new.
    """
    space, centres = (placed[0].space, placed[0].centres) if placed else _fit(generation, catalog)
    learned = np.empty((len(catalog), space.vectors.shape[1]), np.int8)
    cells, done = np.empty(len(catalog), np.int32), 0
    if placed:
        last, kept = placed
        done = len(kept)
        last.learned.take(kept, axis=0, out=learned[:done], mode="clip")
        cells[:done] = last.cells[kept]
    for rows in progress("Placing", list(blocks(np.arange(done, len(catalog))))):
        learned[rows] = _quantized(space.project(catalog.term_weights(rows)))
        cells[rows] = nearest_centres(_joined(learned[rows], catalog.general[rows]), centres)
    members = Ragged.grouped(cells, np.arange(len(catalog), dtype=np.int32), len(centres))
    save_part(generation, "learned", {"vectors": learned, "cells": cells, "members": members})


def _fit(generation: Path, catalog: Catalog) -> tuple[LearnedSpace, np.ndarray]:
    """Learn the space and the cells' centres from a sample of the paragraphs, and save them."""
    size = min(len(catalog), _SAMPLE, int(_SAMPLE_TERMS / catalog.mean_length))
    sample = np.sort(np.random.default_rng(0).choice(len(catalog), size, replace=False))
    weights = catalog.term_weights(sample)
    space = LearnedSpace.fit(weights)
    vectors = _joined(_quantized(space.project(weights)), catalog.general[sample])
    centres = fit_centres(vectors, int(len(catalog) ** 0.5) if len(catalog) > SCANNED else 1, 4)
    save_part(generation, "space", space._asdict() | {"centres": centres})
    return space, centres


def _quantized(vectors: np.ndarray) -> np.ndarray:
    return np.rint(vectors * _LEARNED_SCALE).astype(np.int8)


def _joined(learned: np.ndarray, general: np.ndarray) -> np.ndarray:
    return np.hstack([learned / np.float32(_LEARNED_SCALE), general / np.float32(SCALE)])
