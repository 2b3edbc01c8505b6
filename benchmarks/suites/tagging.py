"""Tagging English with the trained methods: accuracy, speed and memory."""

import random
import tempfile
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import polyseme as ps
from benchmarks import missing_senses, present_day, treebanks
from benchmarks.measuring import POLYSEME, Figure, process, seconds
from benchmarks.peers import open_pywsd
from polyseme.evaluation.wsd import evaluate_wsd
from polyseme.tagging.tokenized import read_all_words, read_conllu

_PUD = "corpora/ud/en_pud-ud-test.conllu"


def run(data: Path) -> Iterator[Figure]:
    yield from _accuracy(data)
    sentences = english_sentences(data)
    disambiguate = open_pywsd(data).disambiguate
    disambiguate(sentences[0])
    sample = sentences[1:400]
    theirs, again = (
        _words(sample) / seconds(lambda: [*map(disambiguate, sample)], repeats=1) for _ in range(2)
    )
    yield Figure("pywsd on text that it has just tagged, from its caches, words/s", again)
    for method, size in (("fast", 50_000), ("accurate", 2000)):
        tagger = ps.Tagger(method)
        texts = random.Random(0).choices(sentences, k=size)
        for name, work in {
            "sentences through `pipe`": lambda t=tagger, x=texts: deque(map(list, t.pipe(x)), 0),
            "one long text": lambda t=tagger, x=texts: t(" ".join(x)),
        }.items():
            yield Figure(
                f"`{method}`, {name}, words/s", _words(texts) / seconds(work), "pywsd", theirs
            )
        each = seconds(lambda t=tagger: [list(t(text)) for text in sample]) / len(sample)
        yield Figure(f"`{method}`, one sentence, ms", 1000 * each)
        command = *POLYSEME, "tag", "--method", method
        yield Figure(f"`{method}`, the command on one sentence, s", process(*command, sample[0])[0])
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "text.txt")).write_text(" ".join(texts * 4), "utf-8")
            for form in ("json", "table") if method == "fast" else ("json",):
                elapsed, memory = process(*command, "-f", path, "--format", form, repeats=1)
                name = f"`{method}`, the command on {4 * _words(texts):,} words, --format {form}"
                yield Figure(f"{name}, words/s", 4 * _words(texts) / elapsed, "pywsd", theirs)
                yield Figure(f"{name}, MB", memory)


def english_sentences(data: Path) -> list[str]:
    texts = [*read_conllu(data / _PUD), *read_all_words(data / "wsd/all-words/ALL/ALL.data.xml")]
    return [sentence for text in texts for sentence in text.text.split("\n\n") if sentence]


def _accuracy(data: Path) -> Iterator[Figure]:
    folder = data / "wsd/all-words/ALL"
    first = {row["part"]: row for row in evaluate_wsd(ps.Tagger("first"), folder)}
    first_raw = evaluate_wsd(ps.Tagger("first"), folder, raw=True)[0]["f1"]
    for method in ("fast", "accurate"):
        tagger = ps.Tagger(method)
        rows = evaluate_wsd(tagger, folder)
        for row in rows:
            baseline = first[row["part"]]["f1"]
            yield Figure(
                f"`{method}`, F1 on ALL: {row['part']}", row["f1"], "first sense", baseline
            )
        yield Figure(f"`{method}`, calibration error on ALL", rows[0]["calibration_error"])
        raw = evaluate_wsd(tagger, folder, raw=True)[0]["f1"]
        yield Figure(f"`{method}`, F1 on ALL from raw text", raw, "first sense", first_raw)
        best, total = missing_senses.auroc(method, folder / "ALL.data.xml")
        yield Figure(f"`{method}`, AUROC of confidence against hidden senses", best)
        yield Figure(f"`{method}`, the same for all of a word's senses together", total)
        layered = evaluate_wsd(ps.Tagger(method, lexicon="english"), folder, raw=True)[0]["f1"]
        yield Figure(f"`{method}`, the same with `english`", layered, "WordNet 3.0 alone", raw)
        answers = list(present_day.answers(tagger, present_day.TEST))
        for name, share in present_day.scores(answers).items():
            yield Figure(f"`{method}`, present-day text, {name}, %", share)
    right = treebanks.pos_answers(ps.Tagger(), treebanks.read(data, "en_pud-ud-test"))
    yield Figure("Part of speech of the tagged words in English PUD, %", 100 * mean(right))


def _words(texts: list[str]) -> int:
    """Punctuation does not count."""
    return sum(token[0].isalnum() for text in texts for token in text.split())
