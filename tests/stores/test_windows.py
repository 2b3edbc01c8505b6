"""Windows refuses to replace or delete a file that is mapped. Linux is made to do the same here."""

from pathlib import Path

import pytest

import polyseme as ps
from polyseme import storage
from tests.stores import sources

MAPS = Path("/proc/self/maps")

pytestmark = [
    pytest.mark.skipif(not MAPS.exists(), reason="It reads Linux's list of mapped files."),
    pytest.mark.filterwarnings("ignore:This text does not look like"),
]


@pytest.fixture(autouse=True)
def pinning(monkeypatch):
    def check(path):
        """By inode, since a hard link is the same file."""
        mapped = {int(line.split()[4]) for line in MAPS.read_bytes().splitlines()}
        if any(each.stat().st_ino in mapped for each in [path, *path.rglob("*")] if each.exists()):
            raise PermissionError(13, "The file is in use", str(path))

    def guarded(call):
        def run(*paths, **options):
            for path in paths:
                check(Path(path))
            return call(*paths, **options)

        return run

    monkeypatch.setattr(storage, "_MAPPING_PINS", True)
    for name in ("replace", "rename", "unlink"):
        monkeypatch.setattr(Path, name, guarded(getattr(Path, name)))


def test_a_lexicon_in_use_can_be_replaced_and_removed():
    held = ps.add_lexicon(ps.Lexicon.from_records(sources.GLOSSARY), "cranes")
    ps.add_lexicon(ps.Lexicon.from_records(sources.GLOSSARY[:1]), "cranes", replace=True)
    assert len(ps.Lexicon.load("cranes")) == 1
    ps.lexicon.remove_lexicon("cranes")
    assert len(held.synsets("cranes")) == 2


def test_a_model_in_use_can_be_trained_again(tmp_path):
    ps.train(sources.EXAMPLES).save(tmp_path)
    held = ps.Tagger(model=tmp_path)
    ps.train(sources.EXAMPLES, lexicon=ps.Lexicon.from_records(sources.GLOSSARY)).save(tmp_path)
    assert ps.Tagger(model=tmp_path).lexicon.synset("heron")
    assert held.rank("The crane lifted a beam.", 4, 9)[0].synset.name == "hoist"


def test_an_open_index_can_be_updated_and_is_cleared_away_later(tmp_path):
    def add(word):
        return ps.Index.build([ps.Document(word, word)], tmp_path, language="id")

    held = add("heron")
    assert (len(add("crane")), len(held)) == (2, 1)
    assert len(list(tmp_path.glob("generation-*"))) == 2
    del held
    assert len(add("owl")) == 3
    assert len(list(tmp_path.glob("generation-*"))) == 1
