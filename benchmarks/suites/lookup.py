"""Looking words up in WordNet."""

import gc
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polyseme as ps
from benchmarks.measuring import POLYSEME, Figure, process, seconds
from benchmarks.peers import NLTK_DATA, open_nltk_wordnet, wn_folder

_OURS = "import polyseme as ps; ps.wordnet().synsets('bank')[0].definition"
_WN = "import sys, wn; wn.config.data_directory = sys.argv[1]; wn.synsets('bank')[0].definition()"
_NLTK = (
    "import sys, nltk; nltk.data.path.insert(0, sys.argv[1]); from nltk.corpus import wordnet; "
    "wordnet.synsets('bank')[0].definition()"
)


def run(data: Path) -> Iterator[Figure]:
    python = sys.executable, "-c"
    ours, nltk = process(*python, _OURS, repeats=9), process(*python, _NLTK, NLTK_DATA)
    wn = process(*python, _WN, wn_folder(data), repeats=9)
    yield Figure("Start to first lookup, s", ours[0], "wn", wn[0], lower_is_better=True)
    yield Figure("Start to first lookup, s", ours[0], "NLTK", nltk[0], lower_is_better=True)
    yield Figure("Start to first lookup, MB", ours[1], "NLTK", nltk[1], lower_is_better=True)
    yield Figure("`polyseme define bank`, s", process(*POLYSEME, "define", "bank")[0])
    elapsed, memory = process(*POLYSEME, "tag", "She sat on the bank of the river.")
    yield Figure("`polyseme tag` on one sentence, s", elapsed)
    yield Figure("`polyseme tag` on one sentence, MB", memory)

    words = random.Random(0).sample(list(ps.wordnet().tables.word_lemmas), 20_000)
    # Ours are timed before NLTK is loaded, or the garbage collector would walk its objects too.
    our_rates, their_rates = _rates(ps.wordnet(), words), _rates(open_nltk_wordnet(), words)
    for name, *rates in zip(("first pass", "warm"), our_rates, their_rates, strict=True):
        yield Figure(f"Lookups a second, {name}", rates[0], "NLTK", rates[1])


def _rates(reader: Any, words: list[str]) -> list[float]:
    gc.collect()
    return [len(words) / seconds(lambda: [*map(reader.synsets, words)], n) for n in (1, 3)]
