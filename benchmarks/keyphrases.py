"""Key phrases against those that readers chose, compared by their stems."""

import re
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from Stemmer import Stemmer

from benchmarks import samples

SETS = ("Inspec", "500N-KPCrowd-v1.1")

_STEMMER = Stemmer("porter")


def stems(phrase: str) -> tuple[str, ...]:
    return tuple(_STEMMER.stemWords(re.findall(r"\w+", phrase.lower())))


def read(data: Path, name: str, part: slice) -> tuple[list[str], list[set[tuple[str, ...]]]]:
    """The texts, and all the key phrases of each, whether the text has them or not."""
    texts, keys = zip(*samples.key_phrases(data / f"keywords/{name}.zip")[part], strict=True)
    return list(texts), [set(map(stems, lines.splitlines())) - {()} for lines in keys]


def f1_at_10(found: Iterable[list[str]], gold: list[set[tuple[str, ...]]]) -> float:
    """The mean over the texts, in percent."""
    given = (set(map(stems, phrases[:10])) for phrases in found)
    return 200 * mean(len(a & b) / (len(a) + len(b)) for a, b in zip(given, gold, strict=True))
