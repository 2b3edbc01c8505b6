"""Lesk, naive Bayes, and tagging against glossaries and other wordnets: accuracy and speed."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import polyseme as ps
from benchmarks import coarsewsd, treebanks
from benchmarks.measuring import Figure, seconds
from benchmarks.peers import open_pywsd
from benchmarks.suites.tagging import english_sentences
from polyseme.evaluation.wsd import evaluate_wsd

_ALL = "wsd/all-words/ALL"
_WORDNETS = {
    "de": ("wikt/wn-wikt-deu.tab", "de_pud-ud-test"),
    "ar": ("arb/wn-data-arb.tab", "ar_pud-ud-test"),
    "zh": ("cow/wn-data-cmn.tab", "zh_pud-ud-test"),
    "hr": ("hrv/wn-data-hrv.tab", "hr_set-ud-dev"),
}


def run(data: Path) -> Iterator[Figure]:
    yield from _wordnet(data, english_sentences(data))
    yield from _coarse_wsd(data)
    yield from _languages(data, treebanks.texts(data, "en_pud-ud-test"))


def _wordnet(data: Path, sentences: list[str]) -> Iterator[Figure]:
    disambiguate = open_pywsd(data).disambiguate
    disambiguate(sentences[0])
    sample = sentences[1:150]
    theirs = len(" ".join(sample).split()) / seconds(lambda: [*map(disambiguate, sample)], 2)
    first = evaluate_wsd(ps.Tagger("first"), data / _ALL)[0]["f1"]
    open_english = ps.Lexicon.load(data / "wordnets/lmf/oewn-2024.xml.gz")
    for name, tagger in {
        "`lesk`": ps.Tagger("lesk"),
        "`lesk --no-priors`": ps.Tagger("lesk", priors=False),
        "`joint-lesk`": ps.Tagger("joint-lesk"),
        "`fast` with Open English WordNet": ps.Tagger(lexicon=open_english),
    }.items():
        scores = evaluate_wsd(tagger, data / _ALL)[0]
        yield Figure(f"{name}, F1 on ALL", scores["f1"], "first sense", first)
        yield Figure(f"{name}, words/s on one core", _speed(tagger, sentences), "pywsd", theirs)


def _coarse_wsd(data: Path) -> Iterator[Figure]:
    examples, test = (list(coarsewsd.read_part(data, part)) for part in ("train", "test"))
    glossary = coarsewsd.glossary(examples)
    first = coarsewsd.accuracy(ps.Tagger("first", lexicon=glossary), test)
    sampled = [coarsewsd.glossary(examples, 10, seed) for seed in range(3)]
    for name, taggers in {
        "one model-labelled definition a sense": [ps.Tagger(lexicon=glossary)],
        "the same, `lesk --no-priors`": [ps.Tagger("lesk", lexicon=glossary, priors=False)],
        "with 10 examples a sense, mean of 3 samples": [ps.Tagger(lexicon=g) for g in sampled],
        "`bayes` on all the training data": [ps.Tagger(model=ps.train(examples, lexicon=glossary))],
    }.items():
        accuracy = mean(coarsewsd.accuracy(tagger, test) for tagger in taggers)
        yield Figure(f"CoarseWSD-20, {name}, %", accuracy, "first sense", first)
    yield Figure("`train`, examples/s", len(examples) / seconds(lambda: ps.train(examples), 1))
    texts = [example.text for example in test[::10]]
    yield Figure("A glossary, words/s on one core", _speed(ps.Tagger(lexicon=glossary), texts))
    yield Figure("`bayes`, words/s on one core", _speed(taggers[0], texts))


def _languages(data: Path, english: list[str]) -> Iterator[Figure]:
    for code, (wordnet, treebank) in _WORDNETS.items():
        lexicon, texts = (
            ps.Lexicon.load(data / "wordnets/omw" / wordnet),
            treebanks.texts(data, treebank),
        )
        tagger = ps.Tagger("lesk", lexicon=lexicon)
        yield Figure(f"OMW {code}, words/s on one core", _speed(tagger, texts))
        if "pud" in treebank:
            ours, first = (
                100 * mean(treebanks.agreement(each, texts, english))
                for each in (tagger, ps.Tagger("first", lexicon=lexicon))
            )
            name = f"OMW {code}, agreement with `fast` on the English translation, %"
            yield Figure(name, ours, "first sense", first)


def _speed(tagger: ps.Tagger, sentences: list[str]) -> float:
    """The better of two passes: the first meets every word for the first time."""
    words = sum(len(ps.analyze(text, tagger.lexicon.language)) for text in sentences)
    return words / seconds(lambda: deque(map(list, tagger.pipe(sentences, jobs=1)), 0), repeats=2)
