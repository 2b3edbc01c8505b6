"""The sets in which people have sorted the uses of words by sense, for scoring induction."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks import samples
from benchmarks.corpora import german_articles, json_lines
from polyseme.evaluation.induction import Problem, read_problems

PSEUDO, LARGE, GERMAN_ALONE = "German pseudo-words", "German, large", "German, one meaning"
FEW, UNLISTED = "Few texts", "English pseudo-words"
LANGUAGES = {"RUSSE corpus": "ru", "RUSSE Wikipedia": "ru", "NorDiaChange": "nb"}
LANGUAGES |= dict.fromkeys([PSEUDO, LARGE, GERMAN_ALONE], "de")
"""The other sets are English."""
ALONE = "One meaning"
"""Each problem is one CoarseWSD sense, so its ARI is 1 if that stays whole, and otherwise 0."""

_FILES = {
    "Task 11": "semeval2013-task11",
    "DWUG": "dwug-en",
    "RUSSE corpus": "russe-rnc",
    "RUSSE Wikipedia": "russe-wiki",
    "NorDiaChange": "nordiachange",
}
_NOUNS = """
    Software Belagerung Infektion Tunnel Wasserstoff Komponist Kaffee Halbfinale Krankenhaus Erosion
    Inflation Orgel Getreide Flugzeug Erzbischof Aluminium Gemüse Moschee Impfung Alphabet Schnee
    Bergbau Milch Fernsehsender
"""
"""Each has one meaning, and so have these commoner ones, of which two go with any subject."""
_COMMON_NOUNS = "Universität Insel Rahmen Musik Flughafen Sprache Beispiel Armee Temperatur Film"
_MIXED_AS = ("zorple", "banana", "hammock", "Zorple")
_COARSE, _TASK_13, _FEWEST_ALONE = 250, 60, 50


def read_sets(data: Path, split: str = "train") -> dict[str, list[Problem]]:
    """`split` is CoarseWSD's. Its training part and task 13 are sampled."""
    sets = {"AMBIENT": read_problems(data / "induction/ambient")}
    for name, file in _FILES.items():
        rows = json_lines(data / f"induction/{file}.jsonl.gz")
        sets[name] = _problems((row["word"], row["text"], row["sense"]) for row in rows)
    uses = _problems((use.word, use.text, use.senses[0]) for use in samples.task13(data))
    sets["Task 13"] = [sampled(problem, _TASK_13) for problem in uses]
    coarse = read_problems(data / "wsd/coarsewsd-20", split=split)
    sets["CoarseWSD"] = [sampled(p, _COARSE) if split == "train" else p for p in coarse]
    return sets | {ALONE: alone(sets["CoarseWSD"])}


def alone(problems: list[Problem]) -> list[Problem]:
    """A problem for each sense that has enough texts."""
    return [
        Problem(word, own, [sense] * len(own))
        for word, texts, senses in problems
        for sense in sorted(set(map(str, senses)))
        if len(own := [t for t, s in zip(texts, senses, strict=True) if s == sense])
        >= _FEWEST_ALONE
    ]


def german_sets(data: Path) -> dict[str, list[Problem]]:
    """Nouns of German Wikipedia: alone, and two or three of unequal frequency made one word."""
    lines = [line for text in german_articles(data, 10_000) for line in text.splitlines()]
    lines = [line for line in lines if line.count(" ") >= 12]

    def uses(noun: str) -> Problem:
        own = [line for line in lines if noun in line and re.search(rf" {noun}\b(?!-)", line)]
        return Problem(noun, own, [noun] * len(own))

    rare, common = (list(map(uses, nouns.split())) for nouns in (_NOUNS, _COMMON_NOUNS))
    small = _mixed(rare, ["Quorbel"], [(120, 40), (120, 40, 20), (20, 10)])
    large = _mixed(common, ["Quorbel"], [(800, 250, 60)])
    single = [sampled(each, 120) for each in rare[::2]] + [sampled(p, 600) for p in common[:2]]
    return {PSEUDO: small, LARGE: large, GERMAN_ALONE: single}


def made_up_sets(coarse: list[Problem]) -> dict[str, list[Problem]]:
    """What the other English sets lack: a handful of texts, and senses that no lexicon has."""
    senses = sorted(alone(coarse), key=lambda problem: problem.senses[0])
    return {
        FEW: [Problem(word, texts[:20], own[:20]) for word, texts, own in coarse],
        UNLISTED: _mixed(senses, _MIXED_AS, [(40, 25), (12, 8), (50, 5)]),
    }


def _mixed(
    words: list[Problem], names: Sequence[str], sizes: list[tuple[int, ...]]
) -> list[Problem]:
    """Pseudo-words: each takes its texts from neighbouring words, and stands in their place."""
    mixed = []
    for first, name, counts in zip(range(0, len(words), 2), cycle(names), cycle(sizes)):
        parts = [sampled(words[(first + n) % len(words)], size) for n, size in enumerate(counts)]
        mixed += _problems(
            (name, re.sub(rf"\b{word}\b", name, text), word)
            for word, texts, _ in parts
            for text in texts
        )
    return mixed


def _problems(rows: Iterable[tuple[str, str, str | None]]) -> list[Problem]:
    grouped = defaultdict(list)
    for word, text, sense in rows:
        grouped[word].append((text, sense))
    return [Problem(word, *map(list, zip(*own, strict=True))) for word, own in grouped.items()]


def sampled(problem: Problem, size: int) -> Problem:
    word, texts, senses = problem
    rows = np.random.default_rng(0).permutation(len(texts))[:size].tolist()
    return Problem(word, [texts[row] for row in rows], [senses[row] for row in rows])
