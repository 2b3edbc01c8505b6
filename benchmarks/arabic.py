"""Arabic test sets: words with their roots, and news articles with their topics."""

import csv
import re
import tarfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.metrics import f1_score
from sklearn.preprocessing import normalize

EXAMPLES = 5

Gold = list[tuple[str, set[str]]]
"""Each word that has a root, with the roots that count as right."""

_BUCKWALTER = str.maketrans("A'btvjHxd*rzs$SDTZEgfqklmnhwy", "ءءبتثجحخدذرزسشصضطظعغفقكلمنهوي")
_HAMZAS = str.maketrans("أإآاؤئ", "ءءءءءء")


def classical_roots(data: Path) -> Gold:
    with (data / "arabic" / "roots-classical.csv").open(encoding="utf-8") as file:
        rows = [(row["word"], row["root"].split("\\")) for row in csv.DictReader(file)]
    gold = [(word, {root.strip() for root in roots} - {"#", ""}) for word, roots in rows]
    return [(word, roots) for word, roots in gold if roots]


def quranic_roots(data: Path) -> Gold:
    text = (data / "arabic" / "quranic-corpus-morpology.xml").read_text("utf-8")
    rows = re.findall(r'token="([^"]+)"[^>]*?ROOT:([^ "]+)', text)
    return [(word, {root.translate(_BUCKWALTER)}) for word, root in rows]


def root_accuracy(gold: Gold, root_of: Callable[[str], str | None]) -> float:
    """The percentage of the words that get a right root, whatever the form of its hamza."""
    found = {word: (root_of(word) or "").translate(_HAMZAS) for word in dict(gold)}
    right = sum(found[word] in {root.translate(_HAMZAS) for root in roots} for word, roots in gold)
    return 100 * right / len(gold)


def ant_news(data: Path) -> list[tuple[str, str]]:
    """The topic of each article, and its title, abstract and text."""
    with tarfile.open(data / "arabic" / "ant-v1.1.tar.gz") as archive:
        files = [(m.name, archive.extractfile(m).read().decode()) for m in archive if m.isfile()]
    parts = re.compile(r"<(?:TITLE|ABSTRACT|TEXT)>(.*?)</", re.DOTALL)
    return [(name.partition("/")[0], "\n".join(parts.findall(text))) for name, text in files]


def macro_f1(vectors, topics: np.ndarray, draws: int = 10) -> float:
    """Of the nearest centroid, on the articles that are not examples, as a mean over the draws."""
    vectors, names = csr_array(vectors) if issparse(vectors) else vectors, np.unique(topics)
    scores = []
    for random in map(np.random.default_rng, range(draws)):
        shown = [random.choice(np.flatnonzero(topics == n), EXAMPLES, replace=False) for n in names]
        centroids = normalize(np.array([vectors[rows].sum(axis=0) for rows in shown]))
        nearest = (vectors @ centroids.T).argmax(axis=1)
        rest = np.setdiff1d(np.arange(len(topics)), shown)
        scores.append(f1_score(topics[rest], names[nearest[rest]], average="macro"))
    return 100 * float(np.mean(scores))
