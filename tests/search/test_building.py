import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from unittest.mock import Mock

import pytest

import polyseme as ps
from polyseme.documents import Document
from polyseme.documents.folder import claimed
from polyseme.documents.store import ParagraphWriter
from polyseme.search import Index

pytestmark = pytest.mark.filterwarnings("ignore:This text does not look like")

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


def write(path, texts):
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in texts.items())
    )


def found(index, query):
    return [hit.id for hit in index.search(query, method="bm25")]


@pytest.fixture
def docs(tmp_path):
    for name in ("apple", "pear", "plum"):
        write(tmp_path / "docs" / f"{name}.jsonl", {name: f"One {name} fell."})
    return tmp_path / "docs"


def test_a_second_run_adds_updates_and_drops(docs):
    out = docs / "index"  # Inside the collection, where it must not be read as part of it.
    before = Index.build(docs, out)
    (docs / "apple.jsonl").unlink()
    write(docs / "pear.jsonl", {"pear": "Now it is a quince."})
    write(docs / "fig.jsonl", {"fig": "One fig fell."})
    index = Index.build(docs, out)
    report = index.report
    assert (report.added, report.updated, report.removed, report.unchanged) == (1, 1, 1, 1)
    assert (found(index, "apple pear"), found(index, "quince")) == ([], ["pear"])
    assert sorted(passage.id for passage in index.paragraphs()) == ["fig", "pear", "plum"]
    assert before.search("apple")[0].snippet == "One apple fell."
    assert len(list(out.glob("generation-*"))) == 1
    assert Index.build(docs, out).report.unchanged == 3
    assert len(Index.build([Document("kiwi", "A kiwi.")], out, keep=True)) == 4


def test_tantivy_changes_no_file_that_two_generations_share(docs, tmp_path):
    out = Index.build(docs, tmp_path / "index").path
    shutil.copytree(out, tmp_path / "linked", copy_function=os.link)
    before = {path: path.read_bytes() for path in tmp_path.glob("linked/*/*/*")}
    write(docs / "pear.jsonl", {"pear": "Now it is a quince."})
    Index.build(docs, out)
    assert before and before == {path: path.read_bytes() for path in before}


def test_files_dated_1970_as_in_a_reproducible_archive_are_known_again(docs, tmp_path):
    for file in docs.iterdir():
        os.utime(file, (0, 0))
    Index.build(docs, tmp_path / "index")
    again = Index.build(docs, tmp_path / "index", keep=True)
    assert (again.report.unchanged, len(again)) == (3, 3)


def test_the_space_is_learned_again_once_enough_has_changed(tmp_path, invented):
    docs, refitted = tmp_path / "docs", []
    for seed, count in enumerate([2100, 300, 300]):
        write(docs / f"{seed}.jsonl", invented(count, seed=seed))
        index = Index.build(docs, tmp_path / "index")
        refitted.append(index.report.refitted)
        assert any(hit.id.startswith(f"3-{seed}-") for hit in index.search("t3w1", 100))
    assert refitted == [True, False, True]


def test_parts_can_be_analysed_elsewhere(docs, tmp_path):
    def elsewhere(analyzer, parts):
        return (
            pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(analyzer))(part))) for part in parts
        )

    here, there = (
        Index.build(docs, tmp_path / "a"),
        Index.build(docs, tmp_path / "b", mapper=elsewhere),
    )
    assert [h.to_dict() for h in there.search("fruit pear")] == [
        h.to_dict() for h in here.search("fruit pear")
    ]


def test_bad_files_and_duplicate_ids_are_reported(docs, tmp_path):
    write(docs / "again.jsonl", {"pear": "Another pear."})
    (docs / "half.csv").write_text('id,text\nx,A lemon\ny,"never closed')
    with pytest.warns(ps.PolysemeWarning) as warned:
        index = Index.build(docs, tmp_path / "index")
    assert (index.report.duplicates, len(index.report.skipped), len(warned)) == (["pear"], 1, 3)
    assert (len(index), found(index, "lemon"), found(index, "pear")) == (4, [], ["pear", "pear"])


def test_nothing_to_index_changes_nothing(docs, tmp_path):
    (tmp_path / "empty").mkdir()
    Index.build(docs, tmp_path / "index")
    for out in ("index", "new"):
        with pytest.raises(ps.InputError, match="no documents"):
            Index.build(tmp_path / "empty", tmp_path / out)
    assert (len(Index.open(tmp_path / "index")), (tmp_path / "new").exists()) == (3, False)


def test_another_folder_is_never_overwritten(docs):
    for out in (docs, docs / "pear.jsonl"):
        with pytest.raises(ps.InputError, match="not a Polyseme index"):
            Index.build(docs, out)
    assert len(list(docs.iterdir())) == 3
    with pytest.raises(ps.NotFoundError):
        Index.open(docs)


def test_a_second_writer_is_refused_while_readers_go_on(docs, tmp_path):
    out = Index.build(docs, tmp_path / "index").path
    with claimed(out):
        with pytest.raises(ps.StoreError, match="Another process is writing"):
            Index.build(docs, out)
        assert found(Index.open(out), "plum") == ["plum"]


@pytest.mark.filterwarnings("ignore:The damaged index")
@pytest.mark.parametrize("pattern", ["manifest.store", "*/catalog.store", "*/tantivy/*.term"])
def test_damage_is_named_and_a_rebuild_mends_it(docs, tmp_path, pattern):
    out = Index.build(docs, tmp_path / "index").path
    next(out.glob(pattern)).write_bytes(b"POLYSEME" + bytes(range(20)))
    for attempt in (lambda: Index.open(out), lambda: Index.build(docs, out)):
        with pytest.raises(ps.StoreError, match="damaged"):
            attempt()
    assert len(Index.build(docs, out, rebuild=True)) == 3


def test_a_file_is_the_same_by_any_path(docs, monkeypatch):
    monkeypatch.chdir(docs.parent)
    out = Index.build("docs", docs.parent / "index").path
    assert Index.build(docs, out, keep=True).report.unchanged == 3
    monkeypatch.chdir(docs)
    write(docs / "pear.jsonl", {"pear": "Now it is a quince."})
    report = Index.build([".", "../docs"], out, keep=True).report
    assert (report.documents, report.added, report.updated) == (3, 0, 1)


def test_a_rebuild_of_a_damaged_index_keeps_its_language(docs, tmp_path):
    out = Index.build(docs, tmp_path / "index", language="id").path
    next(out.glob("*/catalog.store")).unlink()
    with pytest.warns(ps.PolysemeWarning, match="made anew"):
        assert Index.build(docs, out, rebuild=True).language == "id"


@posix_only
def test_an_interrupt_does_not_wait_for_a_merge(tmp_path):
    def merge():
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        merging.wait(60)
        merging.set()

    writer, merging = ParagraphWriter(tmp_path), threading.Event()
    writer._writer = Mock(wait_merging_threads=merge)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        writer.finish([])
    signal.signal(signal.SIGINT, handler)
    assert not merging.is_set()
    merging.set()


# One warm process forks a writer for each line of its input, which holds a limit on file sizes.
WRITERS = """
import os, resource, sys
from polyseme.cli import main
from polyseme import Index, analyze
analyze("warm", "id")
for limit in sys.stdin:
    if not (child := os.fork()):
        print(os.getpid(), file=sys.stderr, flush=True)
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(limit), int(limit)))
        main(["index", *sys.argv[1:], "--rebuild"])
    print("ended", os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), file=sys.stderr, flush=True)
"""


class Writers:
    def __init__(self, process):
        self._process = process

    def start(self, file_size=2**40):
        print(file_size, file=self._process.stdin, flush=True)
        return int(self._process.stderr.readline())

    def finish(self):
        """The writer's messages and exit status."""
        said = ""
        while not (line := self._process.stderr.readline()).startswith("ended"):
            assert line
            said += line
        return said, int(line.split()[1])


@pytest.fixture
def writers(docs, tmp_path, invented):
    """Processes that take an index from 3 documents to 1,003. Indonesian is quick to load."""
    Index.build(docs, tmp_path / "index", language="id")
    write(docs / "more.jsonl", invented(1000))
    command = [sys.executable, "-c", WRITERS, docs, "--out", tmp_path / "index"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "stdout": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as process:
        yield Writers(process)


def whole_size(path):
    index = Index.open(path)
    assert index.search("plum")[0].snippet == "One plum fell."
    assert len(list(index.paragraphs())) == len(index)
    return len(index)


@posix_only
def test_a_killed_writer_leaves_a_whole_index(writers, tmp_path):
    out, statuses = tmp_path / "index", []
    for stage in ("", "tantivy/*.store", "catalog.store", "space.store", "learned.store"):
        before = set(out.glob("generation-*"))
        writer, deadline = writers.start(), time.monotonic() + 60
        while time.monotonic() < deadline and not any(
            not stage or any(path.glob(stage)) for path in set(out.glob("generation-*")) - before
        ):
            time.sleep(0.001)
        with suppress(ProcessLookupError):
            os.kill(writer, signal.SIGKILL)
        statuses.append(writers.finish()[1])
        assert whole_size(out) in (3, 1003)
    assert -signal.SIGKILL in statuses
    writers.start()
    assert (writers.finish(), whole_size(out)) == (("", 0), 1003)
    assert len(list(out.glob("generation-*"))) == 1


@posix_only
def test_a_full_disk_leaves_the_last_index(writers, tmp_path):
    for file_size in (100, 10_000, 150_000):
        writers.start(file_size)
        said, status = writers.finish()
        assert (status, said.count("\n"), whole_size(tmp_path / "index")) == (2, 1, 3), said
    assert len(list(tmp_path.glob("index/generation-*"))) == 1
