"""What is learned of one word from its paragraphs. Senses are views of it."""

import numpy as np

from polyseme.errors import InputError
from polyseme.induction.contexts import Contexts
from polyseme.induction.frames import Frames, find_frames
from polyseme.induction.gathering import Use, capitalised
from polyseme.induction.likeness import compare
from polyseme.induction.linking import linker
from polyseme.induction.merging import Evidence
from polyseme.induction.naming import Namer
from polyseme.induction.settings import WITH_VECTORS, WORDS_ALONE
from polyseme.induction.target import Target
from polyseme.induction.tree import Tree
from polyseme.lexicon import wordnet
from polyseme.parallel import ordered_map
from polyseme.progress import progress

SAMPLE = 2000
"""Senses are learned from so many different paragraphs, and the rest are assigned to them."""
_REACH = 250
"""A context has so many characters to each side of the word."""
_BATCH = 4000
_DIGITS = dict.fromkeys(range(ord("0"), ord("9") + 1))


class Model:
    def __init__(self, target: Target, uses: list[Use], jobs: int | None) -> None:
        self.target, self.uses = target, uses
        windows, firsts = [use.around(_REACH) for use in uses], dict[str, int]()
        keys = (window.lower().translate(_DIGITS) for window in windows)
        originals = np.array([firsts.setdefault(key, n) for n, key in enumerate(keys)])
        distinct = np.array(list(firsts.values()))
        # A sample at even steps could fall in with a pattern in the texts' order.
        sample = np.sort(np.random.default_rng(0).permutation(distinct)[:SAMPLE])
        self.contexts = contexts = Contexts(target, [windows[number] for number in sample])
        if not len(contexts.fresh):
            raise InputError(
                f'The texts say nothing around "{target.text}" to tell its senses by. '
                "Give whole sentences or paragraphs."
            )
        self.learned = sample[contexts.fresh]
        """The paragraph of each row of `contexts`."""
        frames, self._tree = self._cluster()
        self.namer = Namer(contexts, frames)

        def place(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            points = contexts.place([windows[number] for number in numbers.tolist()])
            return numbers, self._tree.leaves(points)

        rest, leaves = np.setdiff1d(distinct, self.learned), np.zeros(len(uses), np.int64)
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

    def _cluster(self) -> tuple[Frames, Tree]:
        contexts, is_english = self.contexts, self.target.language.code == "en"
        settings, nearness = WITH_VECTORS if is_english else WORDS_ALONE, contexts.meanings
        if is_english:
            nearness = nearness @ linker(wordnet()).candidates(self.target.text)[1].T
        likeness, usage = compare(contexts.points, settings.blend), contexts.usage
        evidence = Evidence(likeness.cosines, nearness, usage.senses, usage.capitals[:, :1])
        frames = find_frames(contexts.items, likeness.blended)
        link = settings.least_link(likeness.closeness, len(self.learned), capitalised(self.uses))
        return frames, Tree(contexts.points, likeness, frames.labels, evidence, settings, link)
