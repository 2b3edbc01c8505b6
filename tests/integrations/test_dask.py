"""On a real scheduler and two worker processes."""

import os
import pickle
import socket
import sys
import time
from itertools import count, islice

import numpy as np
import psutil
import pytest

import polyseme as ps
from benchmarks.clusters import LoopbackCluster
from polyseme.integrations import dask
from polyseme.integrations.dask import Cluster, ClusterError
from polyseme.spaces.profiles import building

pytestmark = pytest.mark.filterwarnings("ignore:The corpus is small")


@pytest.fixture(scope="module")
def processes(tmp_path_factory):
    with LoopbackCluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture
def cluster(processes):
    processes.client.wait_for_workers(2, 180)
    return Cluster(processes.client, task_bytes=1)


@pytest.fixture
def corpus(glosses, tmp_path):
    path = tmp_path / "corpus.txt"
    path.write_text("\n\n".join(glosses), "utf-8")
    return path


def contents(folder):
    """An index's manifest, and tantivy's files, have random names in them."""
    paths = [*folder.glob("generation-*/*.store")] or folder.glob("*.store")
    return {path.name: path.read_bytes() for path in paths}


def test_everything_listens_on_loopback(processes):
    for process in (processes.scheduler, *processes.workers.values()):
        sockets = psutil.Process(process.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_both_workers_take_parts_of_an_endless_stream_in_order(processes, cluster):
    assert list(islice(cluster(abs, count()), 20)) == list(range(20))
    assert list(cluster(abs, [])) == []
    pids = set(cluster(os.readlink, ["/proc/self"] * 40)) if sys.platform == "linux" else None
    assert pids in (None, {str(worker.pid) for worker in processes.workers.values()})


def test_a_finished_or_abandoned_job_leaves_nothing_on_the_cluster(processes, cluster):
    next(cluster(abs, count()))
    list(cluster(abs, range(10)))
    deadline = time.monotonic() + 30
    while (held := processes.client.who_has()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not held


def test_an_index_keeps_other_documents_until_it_is_pruned(cluster, tmp_path):
    def build(word, **options):
        index = ps.Index.build([ps.Document(word, word)], tmp_path, mapper=cluster, **options)
        return sorted(hit.id for hit in index.search("heron crane owl", method="bm25"))

    assert build("heron", language="id") == ["heron"]
    assert build("crane", rebuild=True) == ["crane", "heron"]
    assert build("owl", prune=True) == ["owl"]


def test_tag_prints_the_same(processes, cli, corpus, tmp_path):
    (text := tmp_path / "short.txt").write_text(corpus.read_text("utf-8")[:30_000], "utf-8")
    for arguments in (
        ["-f", corpus, "--json"],
        ["-f", text, "--format", "conllu", "--coarse", "supersense"],
        ["-f", text, "--input", "tokens", "--json", "--alternatives", "2"],
        ["She sat on the bank of the river."],
    ):
        local = cli("tag", *arguments)
        remote = cli("tag", *arguments, "--scheduler", processes.address)
        assert (remote.exit_code, remote.stdout) == (0, local.stdout)
        assert local.stdout


def test_index_is_the_same(processes, records, corpus, tmp_path):
    local = records("index", corpus, "--out", tmp_path / "a")
    remote = records("index", corpus, "--out", tmp_path / "b", "--scheduler", processes.address)
    assert remote == local
    assert contents(tmp_path / "b") == contents(tmp_path / "a") != {}
    hits = [records("search", tmp_path / name, "large wild animal") for name in "ab"]
    assert hits[0] == hits[1] != []


def test_workers_need_none_of_the_users_files(cluster, glossary, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = ["The python ate its prey.", "I write code in python."]
    ps.train([(texts[0], "snake", "python"), (texts[1], "code", "python")]).save("model")
    taggers = [ps.Tagger(lexicon=glossary), ps.Tagger(model="model")]
    glossary.unlink()
    for tagger in taggers:
        remote = list(tagger.pipe(texts, mapper=cluster))
        assert remote == list(tagger.pipe(texts))
        assert remote[0].lexicon.fingerprint == tagger.lexicon.fingerprint
        assert remote[0][0].synset.name == "snake"


def test_large_arrays_come_back_as_the_kernels_need_them(cluster):
    arrays = [np.arange(300_001, dtype=np.uint8), np.arange(90_000.0).reshape(300, 300).T]
    for sent, found in zip(arrays, next(cluster(list, [arrays])), strict=True):
        np.testing.assert_array_equal(found, sent, strict=True)
        assert found.flags.aligned and found.flags.writeable


def test_a_workers_error_is_raised_as_it_is(cluster):
    with pytest.raises(ps.InputError, match="must be a string"):
        list(cluster(ps.analyze, [1]))


def test_another_release_is_refused():
    with pytest.raises(ps.InputError, match="same release"):
        dask._apply(pickle.dumps(("0.0", pickle.dumps(abs))), pickle.dumps(1))


@pytest.mark.parametrize("address", ["", "scheduler", "tcp://127.0.0.1:port"])
def test_a_bad_address_is_refused(cli, address):
    result = cli("tag", "a dog", "--scheduler", address)
    assert result.exit_code == 2
    assert "not the address of a scheduler" in result.stderr


def test_a_silent_address_is_reported():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(ClusterError, match="No scheduler answered"):
            Cluster(f"127.0.0.1:{unanswered.getsockname()[1]}", patience=0.2)


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "polyseme.integrations.dask")
    assert "polyseme[dask]" in cli("tag", "a dog", "--scheduler", "127.0.0.1:1").stderr


def test_profiles_are_the_same(processes, records, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(building, "PART_SIZE", 50_000)
    local = records("profile", corpus, "--out", tmp_path / "a")
    remote = records("profile", corpus, "--out", tmp_path / "b", "--scheduler", processes.address)
    assert remote == local
    assert contents(tmp_path / "b") == contents(tmp_path / "a") != {}


@pytest.mark.parametrize("job", ["tag", "profile", "index"])
def test_a_worker_killed_midway_changes_nothing(
    job, processes, cluster, glosses, corpus, tmp_path, monkeypatch
):
    monkeypatch.setattr(building, "PART_SIZE", 20_000)
    monkeypatch.setattr("polyseme.search.building._PART_CHARACTERS", 30_000)
    killed = []

    def killing(function, parts):
        for result in cluster(function, parts):
            if not killed:
                # The one that holds the most, whose results and function must be made again.
                held, workers = processes.client.has_what(), processes.client.scheduler_info()
                busiest = max(held, key=lambda address: len(held[address]))
                killed.append(processes.workers.pop(workers["workers"][busiest]["name"]))
                killed[0].kill()
                processes.add_worker()
            yield result

    def run(name, mapper):
        if job == "tag":
            return list(ps.Tagger().pipe(glosses, mapper=mapper))
        (ps.profile if job == "profile" else ps.Index.build)(corpus, tmp_path / name, mapper=mapper)
        return contents(tmp_path / name)

    assert run("remote", killing) == run("local", None)
    assert killed[0].wait() < 0


def test_losing_all_workers_or_the_scheduler_ends_the_job(tmp_path, caplog):
    with LoopbackCluster(tmp_path, workers=1) as processes:
        results = Cluster(processes.client, patience=0.3, task_bytes=1)(abs, count())
        next(results)
        processes.workers.popitem()[1].kill()
        with pytest.raises(ClusterError, match="no worker"):
            list(results)
        processes.client.close()
        with Cluster(processes.address, patience=1) as cluster:
            processes.scheduler.kill()
            processes.scheduler.wait()
            with pytest.raises(ClusterError, match="was lost"):
                list(cluster(abs, count()))
    assert "never retrieved" not in caplog.text
