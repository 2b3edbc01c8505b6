"""Clustering a word's uses into senses, and the tree above and below them that a granularity cuts.

Average link first makes a few dozen small groups. A linkage that `training/fitting/induction.py`
has fitted then merges those for as long as it is positive.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from polyseme.encoders import Encoder
from polyseme.errors import InputError
from polyseme.induction import contexts
from polyseme.induction.contexts import WINDOW, Contexts, ContextWords
from polyseme.induction.features import FeatureSpace, Views
from polyseme.induction.frames import Frames, find_frames
from polyseme.induction.linkage import Linkage, Merges, Sums, average_link, block_sums, merge
from polyseme.induction.similarity import (
    Centroids,
    ContextVectors,
    membership,
    nearest,
    renumbered,
    smoothed,
    sparse_cosines,
)
from polyseme.parallel import ordered_map
from polyseme.parameters import fitted, parameter_file
from polyseme.progress import progress
from polyseme.text.occurrences import Target
from polyseme.text.pos import NOUN, VERB

SAMPLE = 2000
"""Senses are learned from so many different paragraphs, and the rest are assigned to them."""
_BATCH = 2000
_DIGITS = dict.fromkeys(range(ord("0"), ord("9") + 1))
_SUBJECT = 1 / 3
"""Of the similarity of two paragraphs. The rest is for the very words that they share."""
_DENSITIES = 0.02, 0.2
"""The range that the weights were fitted on. Formulaic text lies above it."""
_GROUPS = 3.5
"""Average link leaves so many times the square root of the number of paragraphs."""


class Weights(NamedTuple):
    """Two groups are one sense if these, times what they name, add up to 0 or more."""

    bias: float
    neighbours: float
    """The cosine of the groups' centroids, with each paragraph smoothed with its neighbours."""
    terms: float
    """The cosine of the centroids of their words and phrases."""
    word: float
    """The mean cosine of the word in the one's contexts and in the other's."""
    readings: float
    """How far the tagger reads the word alike in both. It does not count for names."""
    smaller: float
    larger: float
    """The logarithms of their sizes."""
    density: float
    """The logarithm of what a paragraph shares in words with its nearest. It sets the scale."""
    usual: float
    """The mean smoothed cosine of all paragraphs."""


class Blocks(NamedTuple):
    """The similarities of some groups, each summed over all pairs of their paragraphs."""

    neighbours: np.ndarray
    terms: np.ndarray
    word: np.ndarray
    readings: np.ndarray
    sizes: np.ndarray
    density: float
    usual: float

    def merged(self, weights: Weights, kinds: np.ndarray, least_size: int = 0) -> Merges:
        w = weights
        plain = w.word * self.word + w.readings * self.readings
        bias = w.bias + w.density * self.density + w.usual * self.usual
        linkage = Linkage(bias, w.neighbours, w.terms, w.smaller, w.larger)
        return merge(Sums(plain, *self[:2]), self.sizes, linkage, kinds, least_size)


class Evidence:
    """How alike the paragraphs are, and the small groups that clustering starts from."""

    def __init__(self, views: Views, pos: np.ndarray, is_sure: np.ndarray, names: float) -> None:
        """`names` is how often the word has a capital. A name's own form says little of it."""
        self.views, self._common, count = views, np.float32(1 - names), len(pos)
        self.least_size = max(2, min(5, round(count**0.5 / 3)), round(count**0.5 / 6))
        """Of a sense."""
        is_split = min((pos[is_sure] == tag).sum() for tag in (NOUN, VERB)) > self.least_size
        self.kinds = (is_split & (pos == VERB)).astype(np.int64)
        """1 for a verb that is kept apart from the nouns."""
        self._terms = sparse_cosines(views.terms)
        if views.subject.shape[1]:
            cosines = _SUBJECT * views.subject @ views.subject.T + (1 - _SUBJECT) * self._terms
            np.fill_diagonal(cosines, 1)
            self.neighbours = smoothed(cosines, 5, 4)
        else:  # Shared words alone are so sparse that they must spread further.
            self.neighbours = smoothed(smoothed(self._terms, 10, 8), 10, 1)
        self._density = float(np.log(nearest(self._terms, 3)[1].mean().clip(*_DENSITIES)))
        self._usual = float(self.neighbours.sum() - count) / max(count * (count - 1), 1)
        own = np.hstack([views.word * 1.5**0.5, views.readings * 0.3**0.5])
        links = self.neighbours + 3 * self._terms + self._common * own @ own.T
        groups = average_link(links).groups(int(_GROUPS * count**0.5))
        self.groups = renumbered(2 * groups + self.kinds)
        self.group_kinds = _parents(self.groups, self.kinds)

    def blocks(self, labels: np.ndarray) -> Blocks:
        members = membership(labels)
        word, readings = members @ self.views.word, members @ self.views.readings
        return Blocks(
            block_sums(self.neighbours, labels),
            block_sums(self._terms, labels),
            word @ word.T,
            readings @ readings.T * self._common,
            np.bincount(labels),
            self._density,
            self._usual,
        )

    def links(self, labels: np.ndarray, weights: Weights) -> np.ndarray:
        """The terms of the link that tell each paragraph's fit to each group, less itself."""
        members, sizes = membership(labels), np.bincount(labels)
        is_own = labels[:, None] == np.arange(len(sizes))
        links = np.zeros(is_own.shape, np.float32)
        for table, weight in ((self.neighbours, weights.neighbours), (self._terms, weights.terms)):
            dots = (members @ table).T - is_own
            squares = (dots * is_own).sum(0) + sizes - is_own * (2 * dots + 1)
            links += weight * dots / np.sqrt(squares.clip(1))
        views, readings = self.views, weights.readings * float(self._common)
        for rows, weight in ((views.word, weights.word), (views.readings, readings)):
            dots = rows @ (members @ rows).T - is_own * np.square(rows).sum(1, keepdims=True)
            links += weight * dots / (sizes - is_own).clip(1)
        return links


def vectors_of(views: Views) -> ContextVectors:
    share = _SUBJECT if views.subject.shape[1] else 0
    return ContextVectors(views.subject * share**0.5, views.terms * (1 - share) ** 0.5)


class Partition:
    """Groups of the sample, each within one part of a coarser division. Others can be placed."""

    def __init__(
        self,
        evidence: Evidence,
        weights: Weights,
        labels: np.ndarray,
        within: np.ndarray,
        least_size: int,
    ) -> None:
        """Each paragraph moves to the group of its part that it fits best, of the large enough."""
        labels = renumbered(labels)
        links, parents = evidence.links(labels, weights), _parents(labels, within)
        links[within[:, None] != parents] = -np.inf
        largest = np.zeros(within.max() + 1, int)
        for _ in range(2):  # The move itself may leave a group too small.
            sizes = np.bincount(labels, minlength=len(parents))
            ascending = np.argsort(sizes, kind="stable")
            largest[parents[ascending]] = ascending
            is_largest = largest[parents] == np.arange(len(parents))
            links[:, (sizes < least_size) & ~is_largest] = -np.inf
            labels = links.argmax(1)
        self.labels = renumbered(labels)
        self.parents = _parents(self.labels, within)
        """The part that each group lies in."""
        self._weights, self._views = weights, evidence.views
        self._centroids = Centroids(vectors_of(evidence.views), self.labels)

    def place(self, others: Views, within: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The best group of each in its part, and its cosine to that."""
        cosines = self._centroids.cosines(vectors_of(others))
        links = self._weights.terms * cosines
        if others.word.shape[1]:
            means = membership(self.labels) @ self._views.word / self._centroids.sizes[:, None]
            links += self._weights.word * others.word @ means.T
        best = np.where(within[:, None] == self.parents, links, -np.inf).argmax(1)
        return best, cosines[np.arange(len(best)), best]

    def typicalities(self) -> np.ndarray:
        """The cosine of each of the sample to the rest of its group."""
        return self._centroids.cosines()[np.arange(len(self.labels)), self.labels]


def weights_for(encoder: Encoder, language: str) -> Weights:
    """An encoder that has had no fit of its own takes those of the multilingual one."""
    if not encoder.reads(language):
        return fitted(Weights, "induction")
    has_own = "/" not in encoder.name and parameter_file("induction", encoder.name).exists()
    return fitted(Weights, "induction", encoder.name if has_own else "multilingual")


class SenseModel:
    """What is learned of one word from its paragraphs. Senses are views of it."""

    def __init__(self, target: Target, found: Contexts, encoder: Encoder, jobs: int | None) -> None:
        self.target, self.uses, self.texts = target, found.uses, found.texts
        firsts = dict[str, int]()
        keys = (use.around(WINDOW).lower().translate(_DIGITS) for use in self.uses)
        self._originals = np.array([firsts.setdefault(key, n) for n, key in enumerate(keys)])
        distinct = np.array(list(firsts.values()))
        # A sample at even steps could fall in with a pattern in the texts' order.
        sample = np.sort(np.random.default_rng(0).permutation(distinct)[:SAMPLE])
        self.features = features = FeatureSpace(target, self._take(sample), encoder, jobs)
        if not len(features.fresh):
            raise InputError(
                f'The texts say nothing around "{target.text}" to tell its senses by. '
                "Give whole sentences or paragraphs."
            )
        self.learned = sample[features.fresh]
        """The paragraph of each row of `features`."""
        names = 0 if target.language.capitalises_nouns else contexts.capitalised(self.uses)
        self.evidence = Evidence(features.views, features.pos, features.is_pos_sure(), names)

        rest = np.setdiff1d(distinct, self.learned)
        batches = [rest[first : first + _BATCH] for first in range(0, len(rest), _BATCH)]
        words = ContextWords.joined(found.words, target.language) if batches else found.words[0]

        def place(numbers: np.ndarray) -> tuple[np.ndarray, Views, np.ndarray]:
            uses = self._take(numbers)
            return numbers, features.place(uses, words.take(numbers)), self._kinds(uses)

        placed = ordered_map(place, batches, jobs if len(batches) > 1 else 1)
        self._rest = list(progress("Assigning", placed, total=len(batches)))
        self.cluster(weights_for(encoder, target.language.code))

    def cluster(self, weights: Weights) -> None:
        evidence, self._weights = self.evidence, weights
        groups, least_size = evidence.groups, evidence.least_size
        merged = evidence.blocks(groups).merged(weights, evidence.group_kinds, least_size).cut()
        self._senses = Partition(evidence, weights, merged[groups], evidence.kinds, least_size)
        self.sense_count = len(self._senses.parents)
        self.senses, self.typicalities = self._spread(self._senses, [p[2] for p in self._rest])
        """Each paragraph's sense, and its cosine to that sense's other paragraphs."""

    @cached_property
    def frames(self) -> Frames:
        return find_frames(self.features.items, self.evidence.neighbours)

    @property
    def leaf_count(self) -> int:
        return len(self._tree[1].pairs) + 1

    def cut(self, count: int) -> np.ndarray:
        """Each paragraph's group when the tree is cut into so many."""
        if count == self.sense_count:
            return self.senses
        leaves, merges = self._tree
        return merges.groups(count)[leaves]

    def divided(self, numbers: np.ndarray) -> np.ndarray:
        """The subgroup of each paragraph of a group: its senses, or else a few parts of its one."""
        if len(set((senses := self.senses[numbers]).tolist())) > 1:
            return senses
        leaves, merges = self._tree
        own = np.unique(leaves[numbers])
        steps = np.flatnonzero(np.isin(merges.pairs, own).all(1))
        if not len(steps):
            return senses
        undone = steps[-round(len(steps) ** 0.5)]
        return merges.groups(self.leaf_count - undone)[leaves[numbers]]

    @cached_property
    def _tree(self) -> tuple[np.ndarray, Merges]:
        """Each paragraph's leaf, which is the part that a frame has in a sense, and their tree."""
        evidence, senses = self.evidence, self._senses.labels
        labels = self.frames.labels + senses * len(senses)
        least_size = max(2, evidence.least_size // 2)
        leaves = Partition(evidence, self._weights, labels, senses, least_size)
        merges = evidence.blocks(leaves.labels).merged(self._weights, leaves.parents)
        return self._spread(leaves, [self.senses[part[0]] for part in self._rest])[0], merges

    def _spread(self, groups: Partition, within: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """The group of every paragraph, and how typical of it that is. A copy is not at all."""
        labels, cosines = np.zeros(len(self.uses), np.int64), np.full(len(self.uses), -1.0)
        for (numbers, views, _), parts in zip(self._rest, within, strict=True):
            labels[numbers], cosines[numbers] = groups.place(views, parts)
        labels[self.learned], cosines[self.learned] = groups.labels, groups.typicalities()
        return labels[self._originals], cosines

    def _kinds(self, uses: list[contexts.Use]) -> np.ndarray:
        """Paragraphs beyond the sample are tagged only if nouns and verbs are to be kept apart."""
        kinds = np.zeros(len(uses), np.int64)
        if self.evidence.kinds.any():
            texts, places = [use.text for use in uses], contexts.places_of(uses)
            spans = contexts.excerpts(texts, places.T, self.target.language, contexts.TAGGED_REACH)
            kinds[places[:, 0]] = spans.pos == VERB
        return kinds

    def _take(self, numbers: np.ndarray) -> list[contexts.Use]:
        return [self.uses[number] for number in numbers.tolist()]


def _parents(fine: np.ndarray, coarse: np.ndarray) -> np.ndarray:
    """The coarse group that each fine one lies in."""
    parents = np.zeros(fine.max() + 1, np.int64)
    parents[fine] = coarse
    return parents
