"""CoarseWSD-20 (Loureiro, Rezaee, Pilehvar and Camacho-Collados): 20 nouns in Wikipedia sentences.

The glossary beside this file is model-labelled: a model wrote one definition for each of the
benchmark's senses, from the sense's name.
"""

import csv
import json
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import polyseme as ps

GLOSSARY = Path(__file__).with_name("coarsewsd-glossary.csv")


class Example(NamedTuple):
    text: str
    sense: str
    word: str
    start: int
    end: int


def read_part(data: Path, part: str) -> Iterator[Example]:
    """The examples of the part "train" or "test"."""
    for folder in sorted(path.parent for path in data.glob("wsd/coarsewsd-20/*/classes_map.txt")):
        classes = json.loads((folder / "classes_map.txt").read_text("utf-8"))
        lines = (folder / f"{part}.data.txt").read_text("utf-8").rstrip("\n").split("\n")
        answers = (folder / f"{part}.gold.txt").read_text("utf-8").split()
        for line, answer in zip(lines, answers, strict=True):
            place, text = line.split("\t")
            tokens = text.split(" ")
            start = sum(len(token) + 1 for token in tokens[: int(place)])
            sense = classes[answer].removeprefix(f"{folder.name}_")
            yield Example(text, sense, folder.name, start, start + len(tokens[int(place)]))


@cache
def halves(data: Path) -> tuple[list[Example], list[Example]]:
    """Of the train part: examples to learn from, and to score. Each has at most 300 of a word."""
    examples = list(read_part(data, "train"))
    parts: tuple[list[Example], ...] = [], []
    for word in sorted({example.word for example in examples}):
        own = [example for example in examples if example.word == word]
        own = own[:: -(-len(own) // 600)]
        parts[0].extend(own[::2])
        parts[1].extend(own[1::2])
    return parts


def glossary(examples: list[Example], per_sense: int = 0, seed: int = 0) -> ps.Lexicon:
    """The model-labelled definitions, each with a random sample of its sense's examples."""
    texts = defaultdict(list)
    for example in random.Random(seed).sample(examples, len(examples)):
        texts[example.word, example.sense].append(example.text.replace("|", " "))
    with GLOSSARY.open(encoding="utf-8", newline="") as file:
        return ps.Lexicon.from_records(
            row | {"examples": texts[row["word"], row["sense"]][:per_sense]}
            for row in csv.DictReader(file)
        )


def accuracy(
    tagger: ps.Tagger, examples: list[Example], senses: Mapping[str, str] | None = None
) -> float:
    """The mean over the words, in percent. Each sentence is tagged alone.

    `senses` gives the benchmark's sense for a synset's name. Other synsets are then passed over.
    """
    answers = defaultdict(list)
    for text, sense, word, start, end in examples:
        names = [tagged.synset.name for tagged in tagger.rank(text, start, end)]
        if senses:
            names = [senses[name] for name in names if name in senses]
        answers[word].append(names[:1] == [sense])
    return 100 * mean(map(mean, answers.values()))
