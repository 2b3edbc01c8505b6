"""The constants of the clustering. docs/senses.md names the data that they were tuned on."""

from typing import NamedTuple

from polyseme.induction.likeness import Blend
from polyseme.induction.merging import Linkage


class Settings(NamedTuple):
    blend: Blend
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
        """Groups with a stronger link are one sense.

        More paragraphs lie closer by their number alone. A word that is mostly `capitalised` is
        a name, and a name has more bearers than a common word has senses. That matters
        less as the paragraphs grow many enough to show them.
        """
        plenty = max(1, count / 100)
        link = self.link * closeness**self.closeness_power / plenty**self.size_power
        return link * self.name_factor ** (capitalised / plenty**0.5)


WITH_VECTORS = Settings(
    Blend(weight=20, power=2, shared_words=8.4, background=0),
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
    Blend(weight=8, power=1, shared_words=1.3, background=0.71),
    # Links are near 0 here, and unchecked the largest group would take in all others.
    Linkage(doubt=0.12, pull=0.17, dominance=-0.83),
    link=0.036,
    closeness_power=0.7,
    size_power=0.23,
    name_factor=1,
    size_bias=0.0035,
    inertia=0,
)
