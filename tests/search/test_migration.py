"""An index from another version of the text analysis is made again from its own paragraphs."""

import os
import shutil
import signal
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import polyseme as ps
from polyseme.documents import Document
from polyseme.documents.folder import current_generation
from polyseme.errors import PolysemeNotice
from polyseme.search import Index, analysis
from polyseme.search.analysis import Analyzer

pytestmark = [
    pytest.mark.filterwarnings("ignore:This text does not look like"),
    pytest.mark.filterwarnings("ignore:The index .* is from another version"),
]


def make_old(sources, out, **options):
    """With an analysis that reads every text backwards, so that only a migration can mend it."""
    analyse = Analyzer.__call__
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr(analysis, "ANALYSIS_VERSION", -1)
        patched.setattr(Analyzer, "__call__", lambda own, all: analyse(own, [t[::-1] for t in all]))
        return Index.build(sources, out, **options).path


@pytest.fixture
def old(tmp_path, monkeypatch):
    """Beside an index of the same files from today's analysis. Indonesian is quick to load."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("POLYSEME_HOME", str(tmp_path / "home"))
    Path("docs").mkdir()
    Path("docs/long.txt").write_text("  One plum fell.\n \n\nThen a pear.\n")
    Path("docs/rows.csv").write_text("id,title,text,year\na,Figs,One fell.,1960\nb,,,1961\n")
    Index.build("docs", "new", language="id")
    path = make_old("docs", "old", language="id")
    Path("docs").rename("away")
    return path


def results(index):
    hits = [*index.search("pear plum"), *index.search("figs", where={"year": 1960})]
    assert {hit.id for hit in hits} == {str(Path("docs/long.txt")), "a"}
    return [hit.to_dict() for hit in hits], list(index.paragraphs())


def is_migrated(path, *, notices):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        index = Index.open(path)
    assert [each.category for each in caught] == [PolysemeNotice] * notices
    return index.path == path and results(index) == results(Index.open("new"))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def deny_writing(monkeypatch, folder):
    """Permission bits do not bind root."""
    access = os.access
    monkeypatch.setattr(
        os,
        "access",
        lambda path, *mode: not Path(path).is_relative_to(folder) and access(path, *mode),
    )


def test_it_is_migrated_once_and_still_knows_its_files(old):
    assert is_migrated(old, notices=1) and is_migrated(old, notices=0)
    assert len(list(old.glob("generation-*"))) == 1
    Path("away").rename("docs")
    report = Index.build("docs", old).report
    assert (report.unchanged, report.updated, report.documents) == (2, 0, 3)


def test_an_update_migrates_the_rest(old):
    index = Index.build([Document("new", "A kiwi.")], old)
    assert (len(index), index.search("pear")[0].text) == (4, "Then a pear.")


def test_its_own_lexicon_is_kept(tmp_path):
    rows = [{"word": "heron", "sense": "wader", "pos": "n", "definition": "a bird"}]
    path = make_old([Document("a", "Two herons.")], tmp_path, lexicon=ps.Lexicon.from_records(rows))
    assert [hit.id for hit in Index.open(path).search(sense="wader")] == ["a"]


def test_a_read_only_index_is_served_from_a_copy_that_follows_it(old, monkeypatch):
    deny_writing(monkeypatch, old)
    before = contents(old)
    assert is_migrated(old, notices=1) and is_migrated(old, notices=0)
    assert contents(old) == before
    next(Path("home").glob("indexes/*/*/features.store")).unlink()
    assert is_migrated(old, notices=1)
    make_old([Document("new", "A kiwi.")], old)
    assert Index.open(old).search("kiwi")[0].id == "new"
    assert len(list(Path("home").glob("indexes/*/generation-*"))) == 1


def test_without_a_cache_a_temporary_folder_serves(old, monkeypatch):
    deny_writing(monkeypatch, old)
    Path("home").write_text("not a folder")
    assert is_migrated(old, notices=1) and is_migrated(old, notices=0)


def test_a_folder_that_only_seems_writable_is_served_from_a_copy(old):
    (old / "writer.lock").unlink(missing_ok=True)
    (old / "writer.lock").mkdir()
    assert is_migrated(old, notices=1)
    assert current_generation(old).meta["settings"]["analysis"] == -1


@pytest.mark.parametrize("is_writable", [True, False])
def test_openers_take_turns_and_one_does_the_work(old, monkeypatch, is_writable):
    if not is_writable:
        deny_writing(monkeypatch, old)
    with pytest.warns(PolysemeNotice) as notices, ThreadPoolExecutor(4) as pool:
        opened = list(pool.map(Index.open, [old] * 4))
    assert len(notices) == 1
    assert all(results(index) == results(Index.open("new")) for index in opened)


# A warm process forks openers. Each kills itself as it is about to take its n-th step on the disk.
KILLED = """
import os, shutil, signal, sys
from polyseme import Index, analyze
from polyseme.search.migration import open_current
analyze("warm", "id")

def count(event, arguments):
    global left
    if event in ("os.mkdir", "os.rename", "shutil.rmtree") and not (left := left - 1):
        os.kill(os.getpid(), signal.SIGKILL)

for left in range(1, 100):
    copy = shutil.copytree("old", f"killed/{left}")
    if not (child := os.fork()):
        sys.addaudithook(count)
        Index.open(copy)
        os._exit(0)
    print(status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
    if status >= 0:
        break
"""


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
def test_a_kill_at_any_step_loses_nothing(old):
    ran = subprocess.run([sys.executable, "-c", KILLED], capture_output=True, text=True, check=True)
    *killed, last = map(int, ran.stdout.split())
    assert (set(killed), last) == ({-signal.SIGKILL}, 0), ran.stderr
    states = set()
    for copy in Path("killed").iterdir():
        states.add(analysis.is_current(current_generation(copy)))
        assert results(Index.open(copy)) == results(Index.open("new"))
        shutil.rmtree(copy)
    assert states == {False, True} and len(killed) > 8


def test_a_read_only_index_keeps_its_links_until_it_is_closed(old, tmp_path, monkeypatch):
    deny_writing(monkeypatch, tmp_path / "new")
    Path("temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))
    index = Index.open("new")
    assert len(index) == 3 and any(Path("temporary").glob("*/meta.json"))
    del index
    assert not any(Path("temporary").glob("*/meta.json"))
