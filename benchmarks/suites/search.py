"""Search: its quality beside a stemmed BM25, and its speed at 100,000 paragraphs."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import bm25s
from Stemmer import Stemmer

from benchmarks.indexing import speed_figures
from benchmarks.measuring import Figure
from benchmarks.retrieval import Collection, cranfield, known_items, med, questions
from polyseme.documents import Document
from polyseme.evaluation.search import Run, run_queries, score_run
from polyseme.search import Index

SNOWBALL = {"ar": "arabic", "en": "english"}


def run(data: Path) -> Iterator[Figure]:
    arcd = questions("ARCD", "ar", data / "arabic" / "arcd.json")
    for collection in (cranfield(data), med(data), arcd, known_items(med(data))):
        yield from quality_figures(collection)
    yield from speed_figures(data, 100_000)


def quality_figures(collection: Collection) -> Iterator[Figure]:
    """The settings were chosen on the odd-numbered queries."""
    with TemporaryDirectory() as folder:
        documents = (Document(*pair) for pair in collection.documents.items())
        index = Index.build(documents, folder, language=collection.language)
        runs = run_queries(index, collection.queries, depth=10), peer_run(collection)
    for part, ids in {"all": [*collection.queries], "even": [*collection.queries][1::2]}.items():
        judgements = {id: collection.judgements[id] for id in ids}
        ours, theirs = (score_run(each, judgements).ndcg_at_10 for each in runs)
        yield Figure(f"{collection.name}, {part} queries, nDCG@10", ours, "bm25s", theirs)


def peer_run(collection: Collection) -> Run:
    options = {
        "stemmer": Stemmer(SNOWBALL[collection.language]),
        "stopwords": "en" if collection.language == "en" else None,
        "show_progress": False,
    }
    peer, ids = bm25s.BM25(), list(collection.documents)
    peer.index(bm25s.tokenize(list(collection.documents.values()), **options), show_progress=False)
    asked = bm25s.tokenize(list(collection.queries.values()), **options)
    found = zip(collection.queries, *peer.retrieve(asked, k=10, show_progress=False), strict=True)
    return {
        query: [(ids[n], s) for n, s in zip(rows, scores, strict=True)]
        for query, rows, scores in found
    }
