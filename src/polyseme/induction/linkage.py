"""Agglomerative clustering of groups of paragraphs, by average link with a few corrections."""

from typing import NamedTuple, Self

import numpy as np

from polyseme.induction.similarity import membership
from polyseme.kernels import inner, kernel
from polyseme.kernels.signatures import Float32Rows, Float32s

_FULL_SIZE = 500
"""Among more paragraphs than this, a group's pull goes by its share, and no longer by its size."""
_CONTRAST, _UNSEEN_PAIRS = 10, 30
"""A group is isolated as far as its own cosines are over so many times those to the other group.
Its own are taken with so many more pairs that have nothing in common, as a few prove little."""


class Linkage(NamedTuple):
    """The link of two groups is the mean similarity between them. Each correction is 0 for none.

    All but the first are added to the link's logarithm, times what is said of them.
    """

    doubt: float = 0.0
    """A few paragraphs need more evidence to stand apart from most of the others. This is added,
    times the square of the larger group's share and over the root of the smaller one's size."""
    pull: float = 0.0
    """The logarithm of the larger group's size: a wide sense takes in its topics."""
    dominance: float = 0.0
    """The square of the larger group's share."""
    isolation: float = 0.0
    """How isolated the smaller group is. This keeps a rare sense."""
    agreement: float = 0.0
    """How near both groups are to one synset."""
    standing: float = 0.0
    """How near the smaller group is to any synset."""
    lead: float = 0.0
    """The square of how much nearer to one synset it is than the larger."""
    dissent: float = 0.0
    """The square of the share of the tagger's choices that differ."""
    case: float = 0.0
    """The square of the difference in how often the word is written as a name."""


class Evidence(NamedTuple):
    """What the corrections go by: a row for each paragraph, or the sum of a group's rows.

    Without word vectors, all but the first have no columns.
    """

    cosines: Float32Rows
    """To each other row, before smoothing."""
    synset_cosines: Float32Rows
    probabilities: Float32Rows
    """A column for each synset that the tagger's lexicon has for the word."""
    names: Float32Rows
    """A single column."""

    def summed(self, labels: np.ndarray) -> Self:
        members = membership(labels)
        return type(self)(_block_sums(self.cosines, labels), *(members @ rows for rows in self[1:]))


class Merges(NamedTuple):
    """The steps that make one group of all, in order."""

    pairs: np.ndarray
    """The group that stays, and the one that joins it."""
    links: np.ndarray
    """They never rise."""

    def after(self, steps: int) -> np.ndarray:
        """The group that each has joined by then."""
        labels = np.arange(len(self.pairs) + 1)
        for kept, joining in self.pairs[:steps][::-1].tolist():
            labels[joining] = labels[kept]
        return labels

    def cut(self, least_link: float) -> np.ndarray:
        return self.after(int((self.links >= least_link).sum()))


def merge(
    similarity: np.ndarray, labels: np.ndarray, corrections: tuple[Linkage, Evidence] | None = None
) -> Merges:
    """Merge the groups that `labels` numbers from 0, given the paragraphs' similarities."""
    linkage, evidence = Linkage(), Evidence(*np.zeros((4, 0, 0), np.float32))
    if corrections:
        linkage, evidence = Linkage._make(map(float, corrections[0])), corrections[1].summed(labels)
    sizes = np.bincount(labels).astype(np.float32)
    pairs, links = _merge(_block_sums(similarity, labels), sizes, evidence, linkage)
    return Merges(pairs, np.minimum.accumulate(links).clip(0))


def _block_sums(table: np.ndarray, labels: np.ndarray) -> np.ndarray:
    members = membership(labels)
    return members @ (members @ table).T


@kernel
def _merge(
    sums: Float32Rows, sizes: Float32s, evidence: Evidence, linkage: Linkage
) -> tuple[np.ndarray, np.ndarray]:
    """Each group remembers its best partner, so that a step seldom reads more than one row.

    Of any two groups, the one that changed last has seen the other as it is, which is enough.
    """
    count, total = len(sizes), sizes.sum()
    pairs, heights = np.zeros((count - 1, 2), np.int64), np.zeros(count - 1)
    partners, best = np.full(count, -1), np.zeros(count)
    for step in range(count - 1):
        for a in range(count):
            if sizes[a] and partners[a] < 0:
                best[a] = -np.inf
                for b in range(count):
                    if sizes[b] and a != b:
                        link = sums[a, b] / (sizes[a] * sizes[b])
                        if len(evidence.cosines):
                            link = _corrected(link, a, b, sizes, total, evidence, linkage)
                        if link > best[a]:
                            partners[a], best[a] = b, link
        kept = best.argmax()
        joining = partners[kept]
        pairs[step, 0], pairs[step, 1], heights[step] = kept, joining, best[kept]
        sizes[kept] += sizes[joining]
        sizes[joining], best[joining] = 0, -np.inf
        for table in (sums, evidence.cosines):
            for other in range(len(table)):
                table[other, kept] += table[other, joining]
        for table in (sums, evidence[0], evidence[1], evidence[2], evidence[3]):
            for column in range(table.shape[1]):
                table[kept, column] += table[joining, column]
        for other in range(count):
            if partners[other] == kept or partners[other] == joining:
                partners[other] = -1
    return pairs, heights


@inner
def _corrected(
    link: float,
    a: int,
    b: int,
    sizes: np.ndarray,
    total: float,
    evidence: Evidence,
    linkage: Linkage,
) -> float:
    small, large = (a, b) if (sizes[a], a) < (sizes[b], b) else (b, a)
    few, many = sizes[small], sizes[large]
    both = nearest = lead = differing = names = 0.0
    for synset in range(evidence.synset_cosines.shape[1]):
        own, other = (
            evidence.synset_cosines[small, synset] / few,
            evidence.synset_cosines[large, synset] / many,
        )
        both, nearest, lead = max(both, min(own, other)), max(nearest, own), max(lead, own - other)
        chosen = evidence.probabilities[small, synset] / few
        differing += abs(chosen - evidence.probabilities[large, synset] / many) / 2
    if evidence.names.shape[1]:
        names = evidence.names[small, 0] / few - evidence.names[large, 0] / many
    within = (evidence.cosines[small, small] - few) / (few * (few - 1) + _UNSEEN_PAIRS)
    between = max(evidence.cosines[a, b] / (few * many), 0)
    share = many / total
    return (link + linkage.doubt * share**2 / np.sqrt(few)) * np.exp(
        linkage.pull * np.log(share * min(total, _FULL_SIZE))
        + linkage.dominance * share**2
        + linkage.isolation * max(within - _CONTRAST * between, 0)
        + linkage.agreement * both
        + linkage.standing * nearest
        + linkage.lead * lead**2
        + linkage.dissent * differing**2
        + linkage.case * names**2
    )
