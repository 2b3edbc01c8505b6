"""Importing lexicons, each as a whole process that leaves a copy on disk."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from benchmarks.measuring import POLYSEME, Figure, process
from polyseme.lexicon.stores import HOME_VARIABLE

_WN = "import sys, wn; wn.config.data_directory = sys.argv[1]; "
_WN_ADD = _WN + "wn.add(sys.argv[2], progress_handler=None)"
_WN_LOOKUP = _WN + "[synset.definition() for synset in wn.synsets('bank')]"

_OTHERS = {
    "the Croatian Wordnet (OMW)": "wordnets/omw/hrv/wn-data-hrv.tab",
    "Roget's Thesaurus": "thesauri/10681-body.txt",
    "CC-CEDICT": "dictionaries/cedict_1_0_ts_utf-8_mdbg.txt.gz",
}


_FREEDICT = Path("/usr/share/dictd/freedict-deu-eng.index")


def _in_use(home: Path, add: tuple[str | Path, ...]) -> Iterator[Figure]:
    """A command's cost beside its cost with WordNet. The best run is one that derives nothing."""
    (terms := home / "terms.csv").write_text("word,definition\ncloud,our three data centres\n")
    layers = "--lexicon", terms, "--lexicon", "english"
    runs = {
        "similarity, a glossary over english": ("similarity", ("cloud", "internet", *layers)),
        "define, a glossary over english": ("define", ("cloud", *layers)),
    }
    if _FREEDICT.exists():
        process(*add, _FREEDICT, "--name", "fd", repeats=1)
        runs["similarity, FreeDict German"] = "similarity", ("Hund", "Katze", "--lexicon", "fd")
        runs["tag, FreeDict German"] = "tag", ("Die Bank erhöht die Zinsen.", "--lexicon", "fd")
    plain = {"similarity": ("dog", "cat"), "define": ("cloud",), "tag": ("The bank raises rates.",)}
    for name, (command, arguments) in runs.items():
        ours = process(*POLYSEME, command, *arguments)
        theirs = process(*POLYSEME, command, *plain[command], "--lexicon", "wordnet")
        for unit, our, their in zip(("s", "MB"), ours, theirs, strict=True):
            yield Figure(f"{name}, {unit}", our, "WordNet", their, lower_is_better=True)


def run(data: Path) -> Iterator[Figure]:
    oewn = data / "wordnets/lmf/oewn-2024.xml.gz"
    add = (*POLYSEME, "lexicon", "add", "--replace")
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, {HOME_VARIABLE: home}):
        ours = process(*add, oewn, "--name", "oewn", repeats=2)
        theirs = []
        for attempt in "ab":  # wn skips a lexicon that it has, so each run needs a new folder.
            (folder := Path(home, attempt)).mkdir()
            theirs.append(process(sys.executable, "-c", _WN_ADD, folder, oewn, repeats=1))
        for unit, our, their in zip(("s", "MB"), ours, min(theirs), strict=True):
            name = f"Import Open English WordNet from WN-LMF, {unit}"
            yield Figure(name, our, "wn", their, lower_is_better=True)
        yield Figure(
            "Start to first lookup in it, s",
            process(*POLYSEME, "define", "bank", "--lexicon", "oewn", "--json")[0],
            "wn",
            process(sys.executable, "-c", _WN_LOOKUP, folder)[0],
            lower_is_better=True,
        )
        export = (*POLYSEME, "lexicon", "export", "oewn", Path(home, "oewn.xml"))
        yield Figure("Export it as WN-LMF, s", process(*export, repeats=1)[0])
        yield from _in_use(Path(home), add)
        for label, path in _OTHERS.items():
            yield Figure(f"Import {label}, s", process(*add, data / path, repeats=1)[0])
