"""Search: its quality beside a stemmed BM25, and its speed at 100,000 paragraphs."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import bm25s
from Stemmer import Stemmer

from benchmarks.indexing import speed_figures
from benchmarks.measuring import Figure
from benchmarks.retrieval import Collection, arcd, cranfield, known_items, med

SNOWBALL = {"ar": "arabic", "en": "english"}


def run(data: Path) -> Iterator[Figure]:
    for collection in (cranfield(data), med(data), arcd(data), known_items(med(data))):
        yield from quality_figures(collection)
    yield from speed_figures(data, 100_000)


def quality_figures(collection: Collection) -> Iterator[Figure]:
    """The settings were chosen on the odd-numbered queries."""
    with TemporaryDirectory() as folder:
        found = collection.run(collection.index(folder), collection.queries, "meaning")
    runs = found, peer_run(collection)
    for part, ids in {"all": [*collection.queries], "even": [*collection.queries][1::2]}.items():
        ours, theirs = (collection.ndcg({id: each[id] for id in ids}) for each in runs)
        yield Figure(f"{collection.name}, {part} queries, nDCG@10", ours, "bm25s", theirs)


def peer_run(collection: Collection) -> dict[str, list[str]]:
    options = {
        "stemmer": Stemmer(SNOWBALL[collection.language]),
        "stopwords": "en" if collection.language == "en" else None,
        "show_progress": False,
    }
    peer, ids = bm25s.BM25(), list(collection.documents)
    peer.index(bm25s.tokenize(list(collection.documents.values()), **options), show_progress=False)
    asked = bm25s.tokenize(list(collection.queries.values()), **options)
    found, _ = peer.retrieve(asked, k=10, show_progress=False)
    pairs = zip(collection.queries, found, strict=True)
    return {query: [ids[n] for n in rows] for query, rows in pairs}
