"""The wordnets and the sense-tagged texts of languages other than English."""

from functools import cache
from pathlib import Path

import polyseme as ps
from polyseme.lexicon.registry import downloads

GOLD = {code: f"semeval2013-{code}" for code in ("de", "es", "it")}
GOLD |= {code: f"examples-{code}" for code in ("sl", "gl")}
_WITHOUT_EXAMPLES = {"sl": "lemmas-slv.tab.gz", "gl": "lemmas-glg.tab.gz"}


def gold(data: Path, code: str) -> Path:
    return data / f"wsd/multilingual/{GOLD[code]}.jsonl"


@cache
def wordnet(data: Path, nltk_data: Path, code: str) -> ps.Lexicon:
    """As `lexicon get` makes it, from the data's files where it has them and else from NLTK's."""
    if code in _WITHOUT_EXAMPLES:
        return ps.Lexicon.load(data / "wsd/multilingual" / _WITHOUT_EXAMPLES[code])
    folders = (
        data / "wordnets/omw",
        *(nltk_data / "corpora" / n for n in ("omw-1.4", "extended_omw")),
    )
    choices = (
        [folder / file.path[len("wns/") :] for folder in folders] for file in downloads()[code]
    )
    return ps.join_wordnets([next(filter(Path.exists, paths)) for paths in choices], language=code)
