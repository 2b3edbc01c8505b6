"""The wordnets and the sense-tagged texts of languages other than English."""

from functools import cache
from pathlib import Path

import nltk

import polyseme as ps
from polyseme.lexicon.registry import downloads

GOLD = {code: f"semeval2013-{code}" for code in ("de", "es", "it")}
GOLD |= {code: f"examples-{code}" for code in ("sl", "gl")}
_WITHOUT_EXAMPLES = {"sl": "lemmas-slv.tab.gz", "gl": "lemmas-glg.tab.gz"}


def gold(data: Path, code: str) -> Path:
    return data / f"wsd/multilingual/{GOLD[code]}.jsonl"


@cache
def wordnet(data: Path, code: str) -> ps.Lexicon:
    """As `lexicon get` makes it, from the data's files where it has them and else from NLTK's."""
    if code in _WITHOUT_EXAMPLES:
        return ps.Lexicon.load(data / "wsd/multilingual" / _WITHOUT_EXAMPLES[code])

    def located(path: str) -> Path:
        if (own := data / "wordnets/omw" / path.removeprefix("wns/")).exists():
            return own
        corpus = "extended_omw" if "wikt" in path else "omw-1.4"
        return Path(nltk.data.find(f"corpora/{corpus}/{path.removeprefix('wns/')}"))

    return ps.join_wordnets([located(file.path) for file in downloads()[code]], language=code)
