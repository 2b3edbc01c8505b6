"""The spaCy component beside en_core_web_sm, and Dask beside a local run."""

import gc
import resource
import tempfile
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.clusters import LoopbackCluster
from benchmarks.corpora import wordnet_glosses
from benchmarks.measuring import POLYSEME, Figure, process, seconds
from benchmarks.suites.tagging import english_sentences

_COPIES = {"tag": 4, "profile": 30, "index": 3}
"""Of the text, so that each job takes a like time."""


def run(data: Path) -> Iterator[Figure]:
    yield from spacy_figures(english_sentences(data)[:1000])
    with tempfile.TemporaryDirectory() as folder:
        yield from dask_figures("\n\n".join(wordnet_glosses()), Path(folder))


def spacy_figures(sentences: list[str]) -> Iterator[Figure]:
    """The component is timed by itself, since the pipeline's own time varies by more than that."""
    import spacy

    import polyseme.integrations.spacy  # noqa: F401

    nlp = spacy.load("en_core_web_sm")
    component = nlp.create_pipe("polyseme")
    component(nlp(sentences[0]))
    paragraphs = [" ".join(sentences[n : n + 10]) for n in range(0, len(sentences), 10)]
    for name, texts, batched in (
        ("sentences through `nlp.pipe`", sentences, True),
        ("paragraphs through `nlp.pipe`", paragraphs, True),
        ("a sentence a call", sentences[:300], False),
    ):
        docs: list = []
        parsed = nlp.pipe(texts) if batched else map(nlp, texts)
        theirs = seconds(lambda d=docs, p=parsed: d.extend(p), repeats=1)
        tagged = component.pipe(docs) if batched else map(component, docs)
        gc.collect()  # Or the component would be charged for collecting what spaCy left.
        ours = seconds(lambda t=tagged: deque(t, 0), repeats=1)
        yield Figure(f"spaCy, {name}, % added to en_core_web_sm", 100 * ours / theirs)


def dask_figures(text: str, folder: Path) -> Iterator[Figure]:
    """Whole commands. The client, the scheduler and two workers share this machine's cores."""
    (warming := folder / "warming.txt").write_text(text[:3_500_000], "utf-8")
    with LoopbackCluster(folder) as cluster:
        remotely = "--scheduler", cluster.address
        roles = {"worker": list(cluster.workers.values()), "scheduler": [cluster.scheduler]}
        for job, copies in _COPIES.items():
            (path := folder / f"{job}.txt").write_text("\n\n".join([text] * copies), "utf-8")
            words = copies * len(text.split())
            process(*_command(job, warming, folder / f"{job}-warming"), *remotely, repeats=1)
            local, _ = process(*_command(job, path, folder / f"{job}-a"), "--jobs", "2", repeats=1)
            before = _cpu_seconds(roles)
            remote, _ = process(*_command(job, path, folder / f"{job}-b"), *remotely, repeats=1)
            name = f"Dask, `{job}` on {words:,} words"
            yield Figure(f"{name}, words/s", words / remote, "local, 2 cores", words / local)
            for role, after in _cpu_seconds(roles).items():
                yield Figure(f"{name}, words a {role} CPU second", words / (after - before[role]))


def _command(job: str, path: Path, out: Path) -> tuple[str | Path, ...]:
    return *POLYSEME, job, "--json", *(("-f", path) if job == "tag" else (path, "--out", out))


def _cpu_seconds(roles: dict[str, list]) -> dict[str, float]:
    """The client is a child that has ended."""
    return {
        role: sum(sum(psutil.Process(running.pid).cpu_times()[:2]) for running in processes)
        for role, processes in roles.items()
    } | {"client": sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])}
