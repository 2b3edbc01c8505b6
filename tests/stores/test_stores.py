"""Each archive holds a store of every kind, as one release wrote them. All must go on opening."""

import json
import math
import os
import shutil
from pathlib import Path

import pytest

import polyseme as ps
from polyseme.measures import InformationContent
from polyseme.search import analysis
from polyseme.tagging import Model
from tests.stores import archives
from tests.stores.answers import QUESTIONS


def lexicon(folder):
    found = ps.Lexicon.load("cranes")
    found.tables.store.checked()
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
    "home/lexicons/cranes.store": lexicon,
    "counts.ic": information_content,
    "model": model,
    "wordnet-model": wordnet_model,
    "index": index,
    "own-index": own_index,
    "profiles": profiles,
}


pytestmark = pytest.mark.filterwarnings("ignore:The index .* is from another version")


@pytest.fixture(
    scope="module", params=sorted(Path(__file__).parent.glob("*.tar.xz")), ids=lambda p: p.name[:-7]
)
def unpacked(request, tmp_path_factory):
    archives.unpack(request.param, folder := tmp_path_factory.mktemp("stores"))
    return folder


@pytest.fixture
def folder(unpacked, tmp_path, monkeypatch):
    """A copy to change. Only the small files are ever changed in place."""

    def copy(source, target):
        (os.link if Path(source).stat().st_size > 1 << 20 else shutil.copy)(source, target)

    shutil.copytree(unpacked, tmp_path, copy_function=copy, dirs_exist_ok=True)
    monkeypatch.setenv("POLYSEME_HOME", str(tmp_path / "home"))
    return tmp_path


def assert_as_recorded(folder, name):
    """Numbers may differ in their last bits."""

    def near(number):
        return pytest.approx(float(number), abs=1e-4)

    recorded = json.loads((folder / "answers.json").read_text(), parse_float=near)
    found = json.loads(json.dumps(QUESTIONS[name](folder)))
    if isinstance(found, dict):  # A later release may find a word that was not found then.
        found = {key: found.get(key) for key in recorded[name]}
    assert found == recorded[name]


@pytest.mark.parametrize("name", QUESTIONS)
def test_it_answers_as_it_did_in_its_own_release(folder, name):
    assert_as_recorded(folder, name)


@pytest.mark.parametrize("name", ["english_index", "german_index", "other_indexes"])
def test_an_index_answers_the_same_after_a_change_of_analysis(folder, monkeypatch, name):
    monkeypatch.setattr(analysis, "ANALYSIS_VERSION", analysis.ANALYSIS_VERSION + 1)
    shutil.rmtree(folder / "home")
    with pytest.warns(ps.PolysemeWarning, match="analysed again"):
        assert_as_recorded(folder, name)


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
    CHECKS[name](folder)  # An index may first be migrated.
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
    added = ps.Index.build([ps.Document("new", "An owl hooted.")], folder / "index")
    assert [added.search(word)[0].id for word in ("owl", "heron")] == ["new", "river"]


def test_an_old_index_keeps_its_files_when_another_is_added(folder):
    (folder / "owl.txt").write_text("An owl hooted.")
    before = list(ps.read_documents(folder / "english-index"))
    report = ps.Index.build(folder / "owl.txt", folder / "english-index").report
    assert (report.documents, report.added, report.removed) == (len(before) + 1, 1, 0)


@pytest.mark.filterwarnings("ignore:The damaged index")
def test_a_damaged_index_can_be_rebuilt(folder):
    next(folder.glob("index/*/tantivy/*.term")).write_bytes(b"")
    documents = [ps.Document("new", "An owl hooted.")]
    with pytest.raises(ps.StoreError, match="rebuild=True"):
        ps.Index.build(documents, folder / "index")
    assert ps.Index.build(documents, folder / "index", rebuild=True).search("owl")[0].id == "new"
