"""Search with an encoder. It needs `polyseme model get english` and `multilingual`."""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

import polyseme as ps
from benchmarks.indexing import make_queries, query_milliseconds, real_sentences, write_corpus
from benchmarks.measuring import Figure
from benchmarks.retrieval import Collection, across, encoded_collections, med
from polyseme.encoders.models import ENGLISH_SEARCH
from polyseme.search import dense
from polyseme.vectors import unit


def run(data: Path) -> Iterator[Figure]:
    encoder, vectors = ps.get_encoder(ENGLISH_SEARCH), []
    for collection in encoded_collections(data):
        vectors.append(encoder.texts(collection.documents.values()))
        cosines = encoder.search_queries(collection.queries.values()) @ vectors[-1].T
        name, ours = f"{collection.name}, nDCG@10", _ndcg(collection, "english")
        yield Figure(name, ours, "bm25s and MiniLM", hybrid_ndcg(collection, cosines))
    for collection in across(data):
        even = collection._replace(queries=dict([*collection.queries.items()][1::2]))
        yield Figure(f"{even.name}, even English questions, nDCG@10", _ndcg(even, "multilingual"))
    yield indexing_figure(data)
    yield from query_figures(data, np.concatenate(vectors), 100_000)


def hybrid_ndcg(collection: Collection, cosines: np.ndarray) -> float:
    """0.4 of BM25 and 0.6 of the cosine, each scaled to its top 100."""

    def scaled(scores: np.ndarray) -> np.ndarray:
        top = np.sort(scores)[:, -100:]
        return ((scores - top[:, :1]) / (top[:, -1:] - top[:, :1]).clip(1e-9)).clip(0)

    scores = 0.4 * scaled(collection.bm25s_scores()) + 0.6 * scaled(cosines)
    return collection.ndcg(collection.run_of(scores))


def indexing_figure(data: Path, count: int = 120) -> Figure:
    """On one thread each, with the models loaded. The peer only embeds."""
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    texts, peer = [*med(data).documents.values()][:count], SentenceTransformer(ENGLISH_SEARCH)
    documents = [ps.Document(str(number), text) for number, text in enumerate(texts)]
    for size in (2, count):
        with TemporaryDirectory() as folder:
            start = time.process_time()
            ps.Index.build(documents[:size], folder, encoder="english", jobs=1)
            middle = time.process_time()
        peer.encode(texts[:size])
    words, end = len(" ".join(texts).split()), time.process_time()
    speeds = words / (middle - start), "sentence-transformers", words / (end - middle)
    return Figure("Indexing with an encoder, words a CPU second", *speeds)


def query_figures(data: Path, real: np.ndarray, paragraphs: int) -> Iterator[Figure]:
    """Each paragraph gets a blend of real vectors in place of its own, which would take hours."""
    random, sentences = np.random.default_rng(0), real_sentences(data)
    encoder = ps.get_encoder(ENGLISH_SEARCH)

    def blends(texts: list[str]) -> np.ndarray:
        drawn = real[random.integers(len(real), size=(3, len(texts)))]
        return unit(drawn[0] + 0.6 * drawn[1] + 0.3 * drawn[2])

    with TemporaryDirectory() as folder:
        write_corpus(corpus := Path(folder, "corpus.jsonl"), sentences, paragraphs)
        with patch.object(encoder, "texts", blends):
            index = ps.Index.build(corpus, Path(folder, "index"), encoder=encoder)
        queries = make_queries(data, sentences)[::2]
        times = query_milliseconds(index, queries, "meaning")
        for share in (50, 95):
            name = f"Ten hits with snippets, {paragraphs:,} paragraphs, {share}% within ms"
            yield Figure(name, float(np.percentile(times, share)))
        found = [index.search(query).ranking.dense for query in queries[::3]]
        recalls = [_recall(each, paragraphs) for each in found if each]
        yield Figure("Recall of the ten nearest vectors", float(np.mean(recalls)))


def _recall(query: dense.DenseQuery, paragraphs: int) -> float:
    exact = np.argsort(-query.scores(np.arange(paragraphs)))[:10]
    return float(np.isin(exact, query.nearest(100)).mean())


def _ndcg(collection: Collection, encoder: str) -> float:
    with TemporaryDirectory() as folder:
        index = collection.index(folder, encoder=encoder)
        return collection.ndcg(collection.run(index, collection.queries, "meaning"))
