"""Each archive holds a store of every kind, as one release wrote them. All must go on opening."""

import math
import shutil
from pathlib import Path

import pytest

import polyseme as ps
from polyseme.measures import InformationContent
from polyseme.tagging import Model


def lexicon(folder):
    found = ps.Lexicon.load("cranes")
    found.tables.columns()  # Each is checked when first used.
    assert [synset.definition for synset in found.synsets("cranes")] == [
        "a bird",
        "a machine that lifts",
    ]
    assert [synset.name for synset in found.synset("animal").hyponyms()] == ["bird", "heron"]


def information_content(folder):
    counted = InformationContent.load(folder / "counts.ic", ps.Lexicon.load("cranes"))
    assert [counted["animal"], counted["heron"]] == pytest.approx([0, math.log(4)])


def model(folder):
    tagger = ps.Tagger(model=folder / "model")
    texts = ["The crane flew on its wings.", "The crane lifted a container."]
    assert [tagger.rank(text, 4, 9)[0].synset.name for text in texts] == ["bird", "hoist"]


def wordnet_model(folder):
    found = Model.open(folder / "wordnet-model")
    assert found.summary() == {"examples": 1, "words": 1, "senses": 1, "lexicon": "WordNet 3.0"}


def index(folder):
    found = ps.Index.open(folder / "index")
    assert [(each.id, each.text, each.fields) for each in ps.read_documents(found.path)] == [
        ("loan", "The bank raised its interest rates.", {"year": 1960}),
        ("river", "A heron stood by the river.\n\nThe crane caught a fish.", {}),
    ]
    assert [hit.id for hit in found.search(kind_of="bird.n.01")] == ["river"]
    assert found.search('"interest rates"', where={"year": 1960})[0].id == "loan"


def own_index(folder):
    found = ps.Index.open(folder / "own-index")
    assert found.lexicon.name == "cranes"
    assert [hit.id for hit in found.search("herons", sense="heron")] == ["river"]


def profiles(folder):
    found = ps.Profiles.open(folder / "profiles")
    shares = {category.name: share for category, share in found.categories("star").items()}
    assert shares == pytest.approx({"sky": 0.5, "fame": 0.5}, abs=0.05)
    assert ps.similarity("comet", "moon", profiles=found) > ps.similarity(
        "comet", "loan", profiles=found
    )


CHECKS = {
    "home": lexicon,
    "counts.ic": information_content,
    "model": model,
    "wordnet-model": wordnet_model,
    "index": index,
    "own-index": own_index,
    "profiles": profiles,
}


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def folder(request, tmp_path, monkeypatch):
    shutil.unpack_archive(request.param, tmp_path)
    monkeypatch.setenv("POLYSEME_HOME", str(tmp_path / "home"))
    return tmp_path


@pytest.mark.parametrize("name", CHECKS)
def test_it_opens_and_holds_what_was_saved(folder, name):
    CHECKS[name](folder)


def damaged(data):
    """Cut short at three places, and with a block of wrong bytes at three."""
    for place in (0, len(data) // 2, len(data) - 64):
        yield True, data[:place]
        yield False, data[:place] + bytes(b ^ 0x55 for b in data[place:][:70]) + data[place + 70 :]


@pytest.mark.parametrize("name", CHECKS)
def test_damage_is_refused_with_a_message(folder, name):
    paths = [folder / name, *(folder / name).rglob("[!.]*")]
    for path in [path for path in paths if path.is_file() and path.stat().st_size]:
        whole = path.read_bytes()
        for is_cut, data in damaged(whole):
            path.unlink()  # The last one may still be mapped.
            path.write_bytes(data)
            try:
                CHECKS[name](folder)
            except ps.PolysemeError as error:
                assert str(folder / name) in str(error)
            else:
                assert not is_cut, path  # Wrong bytes in an array that is not used do no harm.
        path.unlink()
        path.write_bytes(whole)


def test_an_old_index_can_be_added_to(folder):
    added = ps.Index.build([ps.Document("new", "An owl hooted.")], folder / "index", keep=True)
    assert added.search("owl")[0].id == "new"


@pytest.mark.filterwarnings("ignore:The damaged index")
def test_a_damaged_index_can_be_rebuilt(folder):
    next(folder.glob("index/*/tantivy/*.term")).write_bytes(b"")
    documents = [ps.Document("new", "An owl hooted.")]
    with pytest.raises(ps.StoreError, match="--rebuild"):
        ps.Index.build(documents, folder / "index")
    assert ps.Index.build(documents, folder / "index", rebuild=True).search("owl")[0].id == "new"
