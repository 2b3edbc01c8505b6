"""The little English grammar that keeps a loose match from becoming a wrong answer."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from polyseme.lexicon import wordnet

_DETERMINERS = frozenset(["a", "an", "the", "his", "her", "its", "their", "my", "your", "our"])
_LEAST_VERB_SHARE = 0.25


class Syntax(NamedTuple):
    pos: str = ""
    """`n`, `v`, or `a` for an adjective or adverb. Only English words have one."""
    is_past: bool = False
    """A past tense or a past participle."""


UNKNOWN = Syntax()


def syntax_of(words: list[str], first: int, last: int) -> Syntax:
    """That of `words[first:last]`, from WordNet's counts and the words on either side.

    The tagger does worse on questions and on sentences as short as a forecast's.
    """
    pos, as_verb = _usual(" ".join(words[first:last]))
    if first and words[first - 1] in _DETERMINERS:
        return Syntax("n" if pos == "v" else pos)
    if as_verb and (
        pos == "v" or (pos == "n" and _DETERMINERS.intersection(words[last : last + 1]))
    ):
        return as_verb
    return Syntax(pos)


@lru_cache(1 << 16)
def _usual(word: str) -> tuple[str, Syntax | None]:
    """The part of speech that it mostly has, and what it would be as a verb."""
    counts = Counter[str]()
    for sense in wordnet().senses(word):
        counts[sense.synset.pos] += sense.count + 1
    if not counts["v"]:
        return "a" if counts["a"] + counts["r"] > counts["n"] else "n", None
    verbs = wordnet().lemmas(word, "v")
    first = word.split()[0]
    is_inflected = any(verb.replace("-", "_").split("_")[0] != first for verb in verbs)
    as_verb = Syntax("v", is_inflected and not first.endswith(("s", "ing")))
    if counts["a"] + counts["r"] > counts["v"] and not as_verb.is_past:
        return "a", as_verb
    return "v" if counts["v"] > _LEAST_VERB_SHARE * counts.total() else "n", as_verb
