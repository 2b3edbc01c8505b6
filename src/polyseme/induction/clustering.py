"""Clustering frames into senses, and the tree above and below them that a granularity cuts.

docs/senses.md names the data that the settings were tuned on.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from polyseme.encoders import Encoder
from polyseme.errors import InputError
from polyseme.induction.contexts import WINDOW, Contexts, ContextWords, capitalised
from polyseme.induction.features import FeatureSpace, tagger_of
from polyseme.induction.frames import Frames, Labeller, find_frames
from polyseme.induction.linkage import Evidence, Linkage, Merges, merge
from polyseme.induction.linking import linker
from polyseme.induction.similarity import (
    Centroids,
    ContextVectors,
    Similarities,
    Smoothing,
    compare,
    renumbered,
)
from polyseme.parallel import ordered_map
from polyseme.progress import progress
from polyseme.text.occurrences import Target

SAMPLE = 2000
"""Senses are learned from so many different paragraphs, and the rest are assigned to them."""
_BATCH = 4000
_DIGITS = dict.fromkeys(range(ord("0"), ord("9") + 1))
_FINEST = 6
"""Frames of a sense part at a cut of 1 if they have nothing in common, and of 1 + this if all."""


class Settings(NamedTuple):
    smoothing: Smoothing
    linkage: Linkage
    link: float
    closeness_power: float
    size_power: float
    name_factor: float
    size_bias: float
    """What a group gains for each factor of e in its size, when a paragraph is placed."""
    inertia: float
    """What it gains if the paragraph is in it already."""

    def least_link(self, closeness: float, count: int, capitalised: float) -> float:
        """Centroids with a stronger link are one sense.

        More paragraphs lie closer by their number alone. A word that is mostly `capitalised` is
        a name, and a name has more bearers than a common word has senses. That matters
        less as the paragraphs grow many enough to show them.
        """
        plenty = max(1, count / 100)
        link = self.link * closeness**self.closeness_power / plenty**self.size_power
        return link * self.name_factor ** (capitalised / plenty**0.5)


WITH_VECTORS = Settings(
    Smoothing(weight=20, power=2, shared_words=8.4, background=0),
    Linkage(
        doubt=0.28,
        pull=0.147,
        dominance=0.5,
        isolation=-3,
        agreement=3.6,
        standing=-1.3,
        lead=-9.4,
        dissent=-0.3,
        case=-1.2,
    ),
    link=3.9,
    closeness_power=1.18,
    size_power=0.24,
    name_factor=1.6,
    size_bias=0.018,
    inertia=0.035,
)
WORDS_ALONE = Settings(
    Smoothing(weight=8, power=1, shared_words=1.3, background=0.71),
    # Links are near 0 here, and unchecked the largest group would take in all others.
    Linkage(doubt=0.12, pull=0.17, dominance=-0.83),
    link=0.036,
    closeness_power=0.7,
    size_power=0.23,
    name_factor=1,
    size_bias=0.0035,
    inertia=0,
)


class SenseTree:
    """Its links are scaled so that a cut at 1 gives the senses of the default granularity.

    Its leaves are the parts that frames have in one sense.
    """

    def __init__(
        self,
        vectors: ContextVectors,
        similarity: Similarities,
        frames: np.ndarray,
        evidence: Evidence,
        settings: Settings,
        least_link: float,
    ) -> None:
        self._vectors, self._settings = vectors, settings
        merges = merge(similarity.links, frames, (settings.linkage, evidence))
        self._senses = self._moved(merges.cut(least_link)[frames], np.zeros_like(frames))
        pairs, links = merge(similarity.links, self._senses, (settings.linkage, evidence))
        self._above = Merges(pairs, np.minimum(links / least_link, 0.99))

        self._leaves = self._moved(frames + self._senses * len(frames), self._senses)
        # By plain average link: with a pull, one large group would shed a frame at a time.
        within = np.where(self._senses[:, None] == self._senses, similarity.smoothed, -1)
        pairs, links = merge(within, self._leaves)
        self._below = Merges(pairs, 1 + _FINEST * links)

    def cut(self, link: float, leaves: np.ndarray) -> np.ndarray:
        """The group of each of `leaves`. A cut at a higher link only divides those of a lower."""
        if link > 1:
            return self._below.cut(link)[leaves]
        return self._above.cut(link)[_parents(self._leaves, self._senses)][leaves]

    def leaves(self, others: ContextVectors | None = None) -> np.ndarray:
        """The leaf of each of its own vectors, or the one that each new one belongs to."""
        if others is None:
            return self._leaves
        senses, leaves = (self._scores(groups, others) for groups in self._groups)
        is_inside = senses.argmax(1)[:, None] == _parents(self._leaves, self._senses)
        return np.where(is_inside, leaves, -np.inf).argmax(1)

    def _moved(self, labels: np.ndarray, within: np.ndarray) -> np.ndarray:
        """Each context's best group in its part of `within`, of those that are large enough."""
        labels = renumbered(labels)
        scores, parents = self._scores(Centroids(self._vectors, labels)), _parents(labels, within)
        scores[np.arange(len(labels)), labels] += self._settings.inertia
        scores[within[:, None] != parents] = -np.inf
        least_size = max(2, round(len(labels) ** 0.5 / 6))
        for _ in range(2):  # The move itself may leave a group too small.
            sizes, largest = np.bincount(labels, minlength=len(parents)), np.zeros_like(parents)
            ascending = np.argsort(sizes, kind="stable")
            largest[parents[ascending]] = ascending
            is_largest = largest[parents] == np.arange(len(parents))
            scores[:, (sizes < least_size) & ~is_largest] = -np.inf
            labels = scores.argmax(1)
        return renumbered(labels)

    def _scores(self, groups: Centroids, others: ContextVectors | None = None) -> np.ndarray:
        """In doubt, a context belongs to the larger group."""
        return groups.fits(others) + self._settings.size_bias * np.log(groups.sizes)

    @cached_property
    def _groups(self) -> tuple[Centroids, Centroids]:
        return Centroids(self._vectors, self._senses), Centroids(self._vectors, self._leaves)


class SenseModel:
    """What is learned of one word from its paragraphs. Senses are views of it."""

    def __init__(
        self, target: Target, contexts: Contexts, encoder: Encoder, jobs: int | None
    ) -> None:
        self.target, self.encoder = target, encoder
        self.uses, self.texts = contexts.uses, contexts.texts
        windows, firsts = [use.around(WINDOW) for use in self.uses], dict[str, int]()
        keys = (window.lower().translate(_DIGITS) for window in windows)
        originals = np.array([firsts.setdefault(key, n) for n, key in enumerate(keys)])
        distinct = np.array(list(firsts.values()))
        # A sample at even steps could fall in with a pattern in the texts' order.
        sample = np.sort(np.random.default_rng(0).permutation(distinct)[:SAMPLE])
        self.features = features = FeatureSpace(target, [windows[n] for n in sample], encoder)
        if not len(features.fresh):
            raise InputError(
                f'The texts say nothing around "{target.text}" to tell its senses by. '
                "Give whole sentences or paragraphs."
            )
        self.learned = sample[features.fresh]
        """The paragraph of each row of `features`."""
        frames, self._tree = self._cluster()
        self.labeller = Labeller(features, frames)
        words = ContextWords.joined(contexts.words, target.language)

        def place(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return numbers, self._tree.leaves(features.place(words.take(numbers)))

        rest, leaves = np.setdiff1d(distinct, self.learned), np.zeros(len(self.uses), np.int64)
        batches = [rest[first : first + _BATCH] for first in range(0, len(rest), _BATCH)]
        placed = ordered_map(place, batches, jobs if len(batches) > 1 else 1)
        for numbers, own in progress("Assigning", placed, total=len(batches)):
            leaves[numbers] = own
        leaves[self.learned] = self._tree.leaves()
        self._leaves = leaves[originals]
        self._cuts: dict[float, np.ndarray] = {}

    def cut(self, link: float) -> np.ndarray:
        """Each paragraph's group when the tree is cut at this link."""
        if link not in self._cuts:
            self._cuts[link] = self._tree.cut(link, self._leaves)
        return self._cuts[link]

    def _cluster(self) -> tuple[Frames, SenseTree]:
        features, target = self.features, self.target
        settings, synset_cosines = (
            WITH_VECTORS if features.has_vectors else WORDS_ALONE,
            features.embeddings,
        )
        if features.has_vectors:
            lexicon = tagger_of(target.language.code).lexicon
            synset_cosines = (
                synset_cosines @ linker(lexicon, self.encoder).candidates(target.text)[1].T
            )
        similarity, usage = compare(features.vectors, settings.smoothing), features.usage
        evidence = Evidence(similarity.cosines, synset_cosines, usage.senses, usage.capitals[:, :1])
        frames = find_frames(features.items, similarity.smoothed)
        link = settings.least_link(similarity.closeness, len(self.learned), capitalised(self.uses))
        return frames, SenseTree(
            features.vectors, similarity, frames.labels, evidence, settings, link
        )


def _parents(fine: np.ndarray, coarse: np.ndarray) -> np.ndarray:
    """The coarse group that each fine one lies in."""
    parents = np.zeros(fine.max() + 1, np.int64)
    parents[fine] = coarse
    return parents
