"""How likely a text makes each sense of the words being matched."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from polyseme.arrays import Ragged
from polyseme.errors import LimitError
from polyseme.lexicon import Lexicon
from polyseme.spaces.embedder import embedder
from polyseme.spaces.quantizing import SCALE
from polyseme.spaces.senses import sense_vectors
from polyseme.tagging import Tagger

MAX_CONTEXT = 20_000
"""The most characters in a context."""

# So high that a link to the other word only settles what the tagger leaves close.
_ODDS_PER_LOG_CONFIDENCE = 6.0
_ODDS_PER_COSINE = 30.0
_LONGEST_PHRASE = 3

_tagger = cache(Tagger)


def odds_in_context(
    lexicon: Lexicon, words: Sequence[str], senses: Ragged, odds: np.ndarray, context: str
) -> np.ndarray:
    """The tagger reads each word of WordNet that the text has, and all lean to its subject."""
    if len(context) > MAX_CONTEXT:
        raise LimitError(f"A context has at most {MAX_CONTEXT:,} characters. Give one paragraph.")
    mentions = _mentions(lexicon, context)
    odds = odds.copy()
    if lexicon.is_bundled:
        for place, word in enumerate(words):
            if spans := [mentions[n] for n in lexicon.word_numbers(word) if n in mentions]:
                ranked = _tagger().rank(context, *min(spans))
                confidences = {sense.synset.index: sense.confidence for sense in reversed(ranked)}
                own = slice(*senses.starts[place : place + 2])
                chances = [confidences.get(synset, 0) for synset in senses.values[own].tolist()]
                odds[own] = _ODDS_PER_LOG_CONFIDENCE * np.log(np.add(chances, 1e-6))
    subject = embedder().embed([context])[0] / SCALE
    return odds + _ODDS_PER_COSINE * (sense_vectors(lexicon)[senses.values] @ subject)


def _mentions(lexicon: Lexicon, context: str) -> dict[int, tuple[int, int]]:
    """Where the text first has each of the lexicon's words, in any form."""
    spans = [found.span() for found in re.finditer(r"\w+", context)]
    mentions: dict[int, tuple[int, int]] = {}
    for first, (start, _) in enumerate(spans):
        for _, end in spans[first : first + _LONGEST_PHRASE]:
            for number in lexicon.word_numbers(context[start:end]):
                mentions.setdefault(number, (start, end))
    return mentions
