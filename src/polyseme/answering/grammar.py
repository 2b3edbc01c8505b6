"""The little English grammar that keeps a loose match from becoming a wrong answer."""

from collections import Counter
from functools import lru_cache

from polyseme.lexicon import wordnet

_DETERMINERS = frozenset(["a", "an", "the", "his", "her", "its", "their", "my", "your", "our"])
_LEAST_VERB_SHARE = 0.25


def syntax_of(words: list[str], first: int, last: int) -> tuple[str, bool]:
    """The part of speech of `words[first:last]`, and whether it is a verb in the past.

    It goes by WordNet's counts and the words on either side. The tagger does worse on questions,
    and on sentences as short as a forecast's.
    """
    pos, may_be_verb, is_past = _usual(" ".join(words[first:last]))
    if first and words[first - 1] in _DETERMINERS:
        pos = "n" if pos == "v" else pos
    elif may_be_verb and pos == "n" and _DETERMINERS.intersection(words[last : last + 1]):
        pos = "v"
    return pos, is_past and pos == "v"


@lru_cache(1 << 16)
def _usual(word: str) -> tuple[str, bool, bool]:
    """The part of speech that it mostly has, whether it can be a verb, and one in the past."""
    counts = Counter[str]()
    for sense in wordnet().senses(word):
        counts[sense.synset.pos.replace("r", "a")] += sense.count + 1
    first, verbs = word.split()[0], wordnet().lemmas(word, "v")
    is_inflected = any(verb.replace("-", "_").split("_")[0] != first for verb in verbs)
    is_past = is_inflected and not first.endswith(("s", "ing"))
    if counts["a"] > (counts["v"] or counts["n"]) and not is_past:
        return "a", bool(verbs), is_past
    return "v" if counts["v"] > _LEAST_VERB_SHARE * counts.total() else "n", bool(verbs), is_past
