"""The weights of the tagging method `lesk`, for each kind of lexicon.

A score is linear in its weights, so each kind of evidence is gathered once. The weights then
maximise the likelihood of the right senses.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import polyseme as ps
from benchmarks import coarsewsd, samples, treebanks
from polyseme.encoders import get_encoder
from polyseme.lexicon.headwords import headwords
from polyseme.parameters import Parameters
from polyseme.tagging.candidates import Candidates, Mark
from polyseme.tagging.english.finder import EnglishFinder
from polyseme.tagging.lesk import Lesk, LeskWeights, Weights
from polyseme.tagging.lookup import LookupFinder
from polyseme.tagging.tokenized import read_all_words, read_keys
from training.fitting import Fit, Range, maximize

ODD = slice(None, None, 2)
PULL = 2e-3
"""In nats an item. The sets are small, and the weights must serve lexicons unlike theirs."""
STEPS = Weights(overlap=1, similarity=1, typicality=0.5, size=0.1, usage=0.1, prior=0.1)
START = LeskWeights(
    Weights(overlap=6.5, similarity=7, typicality=2, size=0.25, usage=0.65, prior=0.5),
    Weights(overlap=7, similarity=7.5, typicality=3.5, size=0.8, usage=0.9),
    Weights(overlap=7.5, similarity=6.5, typicality=2, size=0.1, prior=0.4),
    # Shared terms add under a point, and listing those of a large dictionary takes seconds.
    Weights(similarity=10, typicality=1, usage=1, prior=0.4),
    Weights(overlap=8, similarity=14, prior=0.5, case=1.5),
    Weights(overlap=25, prior=0.5),
)
"""Evidence that starts at 0 stays out."""
HELD_IN_GLOSSARIES = ("prior", "case")
"""CoarseWSD lists senses by frequency, as not every user does, and it is in lower case."""
HELD_IN_DICTIONARIES = ("usage", "prior", "typicality")
"""CC-CEDICT has no examples, and does not put the usual sense first as most dictionaries do."""

_WORDNETS = {
    "semeval2013-de": "wordnets/omw/wikt/wn-wikt-deu.tab",
    "examples-sl": "wsd/multilingual/lemmas-slv.tab.gz",
    "examples-gl": "wsd/multilingual/lemmas-glg.tab.gz",
}
_PUD_WORDNETS = {
    "de": "wordnets/omw/wikt/wn-wikt-deu.tab",
    "ar": "wordnets/omw/arb/wn-data-arb.tab",
    "zh": "wordnets/omw/cow/wn-data-cmn.tab",
}


class Sample(NamedTuple):
    """Some words' candidates, and which of those are right."""

    lexicon: ps.Lexicon
    found: Candidates
    is_right: np.ndarray

    def chances(self, probabilities: np.ndarray) -> np.ndarray:
        """Of being right, for each word that has both right and wrong candidates."""
        owners = self.found.owners()
        is_open = np.bincount(owners, self.is_right) * np.bincount(owners, ~self.is_right) > 0
        return np.bincount(owners, probabilities * self.is_right)[is_open]

    def likelihood(self, probabilities: np.ndarray) -> float:
        """The mean logarithm of `chances`."""
        return float(np.log(self.chances(probabilities) + 1e-9).mean())


def fit(data: Path) -> Fit:
    english, (learned, scored) = [semeval2007(data)], coarsewsd.halves(data)
    glossaries = [coarse(coarsewsd.glossary(learned, size), scored) for size in (0, 10)]
    fits = [
        _fit(english, START.wordnet),
        _fit(english, START.wordnet_without_priors),
        _fit(list(_translated(data)), START.translated_wordnet),
        _fit([_dictionary(data)], START.bilingual_dictionary, HELD_IN_DICTIONARIES),
        _fit(glossaries, START.glossary, HELD_IN_GLOSSARIES),
        _fit(glossaries, START.foreign_glossary, HELD_IN_GLOSSARIES),
    ]
    return Fit(
        LeskWeights._make({n: w for n, w in best._asdict().items() if w} for best, _ in fits),
        "SemEval-2007; CoarseWSD's train part; the odd-numbered items of SemEval-2013 in German, "
        "of the Slovene and Galician examples, and of PUD in German, Arabic and Chinese",
        {f"log likelihood, {kind}": f[1] for kind, f in zip(START._fields, fits, strict=True)},
        get_encoder().name,
    )


def _fit(sets: list[Sample], start: Weights, held: Sequence[str] = ()) -> tuple[Weights, float]:
    """Each set counts alike."""
    used = [name for name, weight in start._asdict().items() if weight]

    def evidence(sample: Sample, name: str) -> np.ndarray:
        lesk = Lesk(sample.lexicon, get_encoder(), weights=Weights(**{name: 1}))
        return lesk.scores(sample.found)

    tables = [np.column_stack([evidence(sample, name) for name in used]) for sample in sets]

    def likelihood(weights: Weights) -> float:
        row = np.array([getattr(weights, name) for name in used])
        pairs = zip(sets, tables, strict=True)
        return np.mean([each.likelihood(each.found.softmax(table @ row)) for each, table in pairs])

    steps = {name: getattr(STEPS, name) for name in used if name not in held}
    return likeliest(likelihood, start, steps)


def likeliest(
    likelihood: Callable[[Parameters], float], start: Parameters, steps: dict[str, float]
) -> tuple[Parameters, float]:
    """No number changes its sign."""
    ranges = {
        name: Range(step, low=0) if getattr(start, name) > 0 else Range(step, high=0)
        for name, step in steps.items()
    }
    best = maximize(likelihood, start, ranges, PULL)
    return best, likelihood(best)


def semeval2007(data: Path) -> Sample:
    folder = data / "wsd/all-words/semeval2007"
    keys = read_keys(folder / "semeval2007.gold.key.txt")
    texts = list(read_all_words(folder / "semeval2007.data.xml"))
    words = [(n, word) for n, text in enumerate(texts) for word in text.words() if word.id]
    marks = [word.mark(texts[n].offset)._replace(text=n) for n, word in words]
    return marked(
        ps.wordnet(),
        [text.text for text in texts],
        marks,
        lambda n, s: s.key in keys[words[n][1].id],
    )


def coarse(lexicon: ps.Lexicon, examples: list[coarsewsd.Example]) -> Sample:
    marks = [Mark(n, example.start, example.end) for n, example in enumerate(examples)]
    texts = [example.text for example in examples]
    return marked(lexicon, texts, marks, lambda n, sense: sense.synset.name == examples[n].sense)


def marked(
    lexicon: ps.Lexicon,
    texts: list[str],
    marks: list[Mark] | None,
    is_right: Callable[[int, ps.Sense], bool],
) -> Sample:
    """`is_right` takes the place of a mark, or without marks that of a text."""
    doc = headwords(lexicon).language.read(texts)
    finder = EnglishFinder() if lexicon.is_bundled else LookupFinder(headwords(lexicon))
    found = finder.find(doc) if marks is None else finder.find_marked(doc, marks)
    places = found.doc.owners[found.firsts] if marks is None else found.marks
    senses = (ps.Sense(lexicon, sense) for sense in found.senses.tolist())
    answers = map(is_right, places[found.owners()].tolist(), senses)
    return Sample(lexicon, found, np.fromiter(answers, bool))


def _translated(data: Path) -> Iterator[Sample]:
    """In PUD, a sense is right if `fast` finds its synset in the English sentence."""
    paths = {*_WORDNETS.values(), *_PUD_WORDNETS.values()}
    lexicons = {path: ps.Lexicon.load(data / path) for path in paths}
    for name, path in _WORDNETS.items():
        uses = samples.sense_tagged(data / f"wsd/multilingual/{name}.jsonl")[ODD]
        marks = [Mark(n, use.start, use.end) for n, use in enumerate(uses)]
        texts, answers = [use.text for use in uses], [use.senses for use in uses]
        yield marked(lexicons[path], texts, marks, lambda n, s, ids=answers: s.synset.id in ids[n])
    english = ps.Tagger(lexicon="wordnet").pipe(treebanks.texts(data, "en_pud-ud-test")[ODD])
    meant = [{word.synset.id for word in words} for words in english]
    for code, path in _PUD_WORDNETS.items():
        texts = treebanks.texts(data, f"{code}_pud-ud-test")[ODD]
        yield marked(lexicons[path], texts, None, lambda n, sense: sense.synset.id in meant[n])


def _dictionary(data: Path) -> Sample:
    """An entry is right if the English sentence has one of its translations."""
    lexicon = ps.Lexicon.load(data / "dictionaries/cedict_1_0_ts_utf-8_mdbg.txt.gz")
    sentences = treebanks.read(data, "en_pud-ud-test")[ODD]
    lemmas = [{token["lemma"].lower() for token in sentence} for sentence in sentences]
    texts = treebanks.texts(data, "zh_pud-ud-test")[ODD]
    return marked(
        lexicon, texts, None, lambda n, s: not lemmas[n].isdisjoint(s.synset.translations)
    )
