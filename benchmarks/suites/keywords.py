"""Key phrases of Inspec's abstracts and KPCrowd's news, beside YAKE. Odd texts were fitted on."""

import time
from collections.abc import Iterator
from pathlib import Path

import yake

import polyseme as ps
from benchmarks import keyphrases
from benchmarks.measuring import Figure

PEER_TEXTS = 200


def run(data: Path) -> Iterator[Figure]:
    peer = yake.KeywordExtractor(top=10)
    ps.extract_keywords("A first text loads the tables.")
    for name in keyphrases.SETS:
        texts, gold = keyphrases.read(data, name, slice(None))
        some, start = texts[:PEER_TEXTS], time.process_time()
        ours = [each.to_dict()["keywords"] for each in ps.index_texts(texts, jobs=1)]
        middle = time.process_time()
        theirs = [[phrase for phrase, _ in peer.extract_keywords(text)] for text in some]
        speeds = _words(texts) / (middle - start), _words(some) / (time.process_time() - middle)
        yield Figure(f"{name}, F1@10", keyphrases.f1_at_10(ours, gold))
        yield Figure("The same, even-numbered", keyphrases.f1_at_10(ours[1::2], gold[1::2]))
        vectors = [each.words for each in ps.index_texts(some, method="vectors")]
        first = [
            keyphrases.f1_at_10(f[:PEER_TEXTS], gold[:PEER_TEXTS]) for f in (ours, theirs, vectors)
        ]
        yield Figure(f"The same, first {PEER_TEXTS}", first[0], "YAKE", first[1])
        yield Figure("The same, by the method vectors", first[2])
        yield Figure("Words in a second of one core", speeds[0], "YAKE", speeds[1])


def _words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)
