"""Sense induction beside LDA, LSA and TF-IDF with average link; sketches; semantic change.

`python -m training.fitting DATA induction` scores each set with weights fitted on the others.
"""

import json
import random
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import spearmanr

import polyseme as ps
from benchmarks import corpora, treebanks
from benchmarks.clusterers import average_link, lda, lsa
from benchmarks.measuring import POLYSEME, Figure, process, seconds
from polyseme.evaluation.induction import Problem, evaluate_induction, mean_score, read_problems
from polyseme.induction import induce
from polyseme.text.languages import get_language

_RELATIONS = {"obj": "object", "nsubj": "subject"}
_RELATIONS |= dict.fromkeys(["amod", "compound", "advmod"], "modifier")

AVERAGE_LINK = "TF-IDF, average link"
# We have one setting for all data. The rivals get one for each set, from `clusterers.tune`.
ON_AMBIENT = {
    AVERAGE_LINK: partial(average_link, distance=0.97, min_df=2),
    "LSA": partial(lsa, groups=6, dimensions=4),
    "LDA": partial(lda, groups=9, prior=1.0),
}
ON_COARSEWSD = {
    AVERAGE_LINK: partial(average_link, distance=0.993, min_df=1),
    "LSA": partial(lsa, groups=2, dimensions=8),
    "LDA": partial(lda, groups=2, prior=1.0),
}


def run(data: Path) -> Iterator[Figure]:
    ambient = read_problems(data / "induction/ambient")
    coarse = read_problems(data / "wsd/coarsewsd-20")
    parts = {"AMBIENT": slice(None), "AMBIENT, untouched half": slice(1, None, 2)}
    yield from _quality(ambient, parts, ON_AMBIENT)
    yield from _quality(coarse, {"CoarseWSD-20 test": slice(None)}, ON_COARSEWSD)
    yield from _extremes(coarse)

    def each(cluster: object) -> float:
        work = seconds(lambda: [cluster(word, texts) for word, texts, _ in ambient], 2)
        return 1e3 * work / len(ambient)

    theirs = each(ON_AMBIENT[AVERAGE_LINK])
    ours = each(lambda word, texts: induce(word, texts).assignments)
    yield Figure("100 snippets to labelled senses (ms)", ours, AVERAGE_LINK, theirs, True)
    ours = each(lambda word, texts: [sense.to_dict() for sense in induce(word, texts)])
    yield Figure("The same with subsenses, links and examples (ms)", ours)
    yield from _large(read_problems(data / "wsd/coarsewsd-20/java", split="train")[0])
    long = [" ".join(coarse[0].texts[n : n + 3]) for n in range(500)]
    elapsed = seconds(lambda: induce(coarse[0].word, long, method="accurate")[0].label, 1)
    yield Figure("500 paragraphs with `accurate` (s)", elapsed)
    for name, (precision, recall) in relation_scores(data).items():
        yield Figure(f"English PUD, {name} pairs: % right", 100 * precision)
        yield Figure(f"English PUD, {name} pairs: % found", 100 * recall)
    for method in ("fast", "accurate"):
        yield Figure(f"`changes` on DWUG, {method}, Spearman", change_correlation(data, method))
    yield from _indexed()


def relation_scores(data: Path, part: slice = slice(None)) -> dict[str, tuple[float, float]]:
    """Precision and recall of the sketch grammar, from the raw sentences."""
    sentences = treebanks.read(data, "en_pud-ud-test")[part]
    english, true = get_language("en"), set()
    for number, sentence in enumerate(sentences):
        tokens = treebanks.spans(sentence.filter(id=lambda id: isinstance(id, int)))
        starts = {token["id"]: start for start, _, token in tokens}
        for token in sentence:
            name = _RELATIONS.get(token["deprel"])
            if name and token["id"] in starts and token["upos"] not in ("PRON", "PART"):
                true.add((name, number, starts.get(token["head"]), starts[token["id"]]))
    doc = english.read([sentence.metadata["text"] for sentence in sentences])
    owners, starts = doc.owners.tolist(), doc.starts.tolist()
    ours = {
        (name, owners[head], starts[head], starts[dependent])
        for name, head, dependent, _ in english.relations(doc)
        if not english.lexeme(doc.spelling(dependent)).is_stop
    }
    counts = [Counter(arc[0] for arc in arcs) for arcs in (ours & true, ours, true)]
    return {
        name: (counts[0][name] / counts[1][name], counts[0][name] / counts[2][name])
        for name in dict.fromkeys(_RELATIONS.values())
    }


def change_correlation(data: Path, method: str) -> float:
    rows = corpora.json_lines(data / "induction/dwug-en.jsonl.gz")
    true, scores = {row["word"]: row["change"] for row in rows}, []
    for word in true:
        own = [
            ps.Document("", r["text"], {"period": r["period"]}) for r in rows if r["word"] == word
        ]
        scores.append(ps.changes(own, "period", word, method=method)[0].score)
    return spearmanr(scores, list(true.values())).statistic


def _indexed() -> Iterator[Figure]:
    """NLTK's English, and its first paragraphs again, to make 10 million words."""
    documents, words = [], 0
    for text in cycle(chain(*corpora.english_split())):
        documents.append(ps.Document(str(len(documents)), text, {"half": len(documents) % 2}))
        if (words := words + len(text.split())) >= 10_000_000:
            break
    with TemporaryDirectory() as folder:
        index = ps.Index.build(documents, Path(folder, "index"))
        for word in ("bank", "time"):
            elapsed = seconds(partial(ps.sketch, word, index), 2)
            yield Figure(f"A sketch of {word} from 10 million words (s)", elapsed)
        asked = "changes", "--index", index.path, "--by", "half"
        elapsed, memory = process(*POLYSEME, *asked, repeats=1)
    yield Figure("`changes` over 10 million words (s)", elapsed)
    yield Figure("`changes` over 10 million words, peak MB", memory)


def _quality(problems: list[Problem], parts: dict[str, slice], rivals: dict) -> Iterator[Figure]:
    ours = evaluate_induction(problems)
    theirs = {name: evaluate_induction(problems, rival) for name, rival in rivals.items()}
    for part, rows in parts.items():
        mean = mean_score(ours[rows])
        means = {name: mean_score(scores[rows]) for name, scores in theirs.items()}
        for name, score in means.items():
            yield Figure(f"{part}, ARI", 100 * mean.ari, name, 100 * score.ari)
        name = max(means, key=lambda name: means[name].ari)
        yield Figure(f"{part}, Rand index", 100 * mean.rand, name, 100 * means[name].rand)
        yield Figure(f"{part}, Jaccard", 100 * mean.jaccard, name, 100 * means[name].jaccard)


def _extremes(problems: list[Problem]) -> Iterator[Figure]:
    """The sentences of one sense alone, and those of a common sense with five of another."""
    largest, found = [], []
    for word, texts, senses in problems:
        by_sense = [
            [t for t, s in zip(texts, senses, strict=True) if s == n] for n in sorted(set(senses))
        ]
        for common in by_sense:
            if len(common) >= 50:
                largest.append(induce(word, common)[0].share)
            for rare in by_sense if len(common) >= 250 else ():
                if rare is not common and len(rare) >= 5:
                    groups = np.array(induce(word, common[:495] + rare[:5]).assignments)
                    own = np.bincount(groups[-5:] + 1).argmax() - 1
                    hits = (groups[-5:] == own).sum()
                    found.append(hits >= 3 and 2 * hits >= (groups == own).sum())
    name = f"One CoarseWSD sense alone ({len(largest)} cases)"
    yield Figure(f"{name}: % that get one sense", 100 * np.mean(np.equal(largest, 1)))
    yield Figure(f"{name}: % in the largest sense", 100 * np.mean(largest))
    yield Figure(f"5 rare among 250 to 500 ({len(found)} cases): % found", 100 * np.mean(found))


def _large(problem: Problem) -> Iterator[Figure]:
    """Each paragraph is three sentences of one sense."""
    word, texts, senses = problem
    pools = {n: [t for t, s in zip(texts, senses, strict=True) if s == n] for n in set(senses)}
    draw = random.Random(0)
    paragraphs = [" ".join(draw.choices(pools[n], k=3)) for n in draw.choices(senses, k=10_000)]
    ours = seconds(lambda: induce(word, paragraphs).assignments, 2)
    theirs = seconds(lambda: ON_COARSEWSD["LSA"](word, paragraphs), 1)
    yield Figure("10,000 paragraphs (s)", ours, "LSA", theirs, True)
    with TemporaryDirectory() as folder:
        path = Path(folder, "paragraphs.jsonl")
        path.write_text(
            "\n".join(json.dumps({"id": n, "text": t}) for n, t in enumerate(paragraphs))
        )
        elapsed, memory = process(*POLYSEME, "senses", word, "-f", path, repeats=1)
    yield Figure("`senses` on 10,000 paragraphs (s)", elapsed)
    yield Figure("`senses` on 10,000 paragraphs, peak MB", memory)
