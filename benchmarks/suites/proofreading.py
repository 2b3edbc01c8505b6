"""Real-word errors in English text of another domain than the profiles', beside a trigram model.

The text is PUD's even-numbered sentences, of news and Wikipedia. Nothing was fitted on them.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polyseme as ps
from benchmarks import treebanks
from benchmarks.corpora import documents, english_split
from benchmarks.measuring import Figure, seconds
from benchmarks.misspelling import Errors, Trigrams, confuse, precision_at
from polyseme.usage.proofreading import MIN_CONFIDENCE

SEEDS = 10


def run(data: Path) -> Iterator[Figure]:
    train = english_split()[0]
    profiles, errors = ps.profile(documents(train)), Errors(train)
    clean = "\n\n".join(treebanks.texts(data, "en_pud-ud-test")[1::2])
    slipped = [errors.put_into(clean, seed) for seed in range(SEEDS)]
    answers = {(n, start): w for n, (_, own) in enumerate(slipped) for start, w in own.items()}
    for name, options in {
        "With profiles": {"profiles": profiles},
        "No profiles": {},
        "By profiles alone": {"profiles": profiles, "method": "profiles"},
    }.items():
        yield from figures(name, partial(ps.proofread, **options), clean, slipped, answers)
    peer = Trigrams(train, errors)
    doubts = {
        (n, at): odds for n, (text, _) in enumerate(slipped) for at, odds in peer.doubts(text)
    }
    yield Figure("Trigrams: precision at recall 0.4", precision_at(0.4, doubts, answers))


def figures(name: str, read: partial, clean: str, slipped: list, answers: dict) -> Iterator[Figure]:
    suspects = (read(text, min_confidence=0.01) for text, _ in slipped)
    doubts = {(n, each.start): each.confidence for n, own in enumerate(suspects) for each in own}
    yield Figure(f"{name}: precision at recall 0.4", precision_at(0.4, doubts, answers))
    found = sum(doubts.get(place, 0) >= MIN_CONFIDENCE for place in answers)
    yield Figure(f"Recall by default, of {len(answers)} slips", found / len(answers))
    text, confused = confuse(clean, 5)
    found = sum(confused.get(each.start) == each.suggestion for each in read(text))
    yield Figure(f"Put right, of {len(confused)} sound-alikes", found / len(confused))
    words = len(clean.split())
    yield Figure("False alarms in 10,000 clean words", 10_000 * len(read(clean)) / words)
    yield Figure("Words a second", words / seconds(lambda: read(clean), 1))
