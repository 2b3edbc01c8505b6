"""A batch of texts, read as far as the candidates of its words. Every method starts from this."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.spaces.embedder import embedder
from polyseme.tagging.candidates import Batch, Layout
from polyseme.tagging.english.inventory import inventory
from polyseme.tagging.english.phrases import find_phrases, phrase_probabilities, with_split_verbs
from polyseme.tagging.english.syntax import SyntaxNetwork, look_up, parse
from polyseme.tagging.english.targets import GUESS, Spans, Targets, choose_targets, segment
from polyseme.text.tokens import OPENS_SENTENCE, tokenize


class KnownSpan(NamedTuple):
    """A span of characters, with its form, and its class and word where they are given."""

    text: int
    start: int
    end: int
    form: int
    word_class: int = GUESS
    word: int = GUESS


class Reading(Batch):
    def __init__(self, texts: Sequence[str], network: SyntaxNetwork) -> None:
        self.tokens = tokens = tokenize(texts)
        self.words = look_up(tokens, embedder().tables, inventory())
        self.syntax = parse(tokens.text_starts, self.words.features, network)
        opens, classes = tokens.shapes & OPENS_SENTENCE > 0, self.syntax.classes
        layout = Layout(tokens.text_starts, tokens.starts, tokens.ends, opens, classes)
        super().__init__(texts, layout)

    def all_targets(self, phrase_weights: np.ndarray) -> Targets:
        """Every content word and phrase that WordNet has."""
        phrases = find_phrases(self.tokens, self.syntax.classes, inventory())
        probabilities = phrase_probabilities(phrases, phrase_weights)
        judged = with_split_verbs(phrases, probabilities, self.tokens, self.syntax.classes)
        spans = segment(self.tokens, self.words.forms, *judged)
        return choose_targets(spans, self.tokens, self.syntax, inventory())

    def marked_targets(self, marks: Sequence[KnownSpan]) -> Targets:
        """The marks that have candidates. The targets' `spans` are places in `marks`."""
        forms, classes, words = np.array(marks, np.int64).reshape(-1, 6).T[3:]
        firsts, lasts = self.layout.covered(marks)
        kept = np.flatnonzero((firsts <= lasts) & (forms >= 0))
        columns = (
            column[kept].astype(np.int32) for column in (firsts, lasts, forms, classes, words)
        )
        spans = Spans._make([*columns, np.ones(len(kept), np.float32)])
        targets = choose_targets(spans, self.tokens, self.syntax, inventory())
        return targets._replace(spans=kept[targets.spans].astype(np.int32))
