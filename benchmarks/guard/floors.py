"""Scores beside their floors, and the file that records them."""

import json
import os
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from unittest import mock

import click

import polyseme as ps
from benchmarks.guard.jobs import JOBS, Score
from benchmarks.measuring import processor

FLOORS = Path(__file__).with_name("floors.json")
MARGIN = 0.3


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("jobs", nargs=-1, type=click.Choice(list(JOBS)))
@click.option("--record", is_flag=True, help=f"Set the jobs' floors to their scores less {MARGIN}.")
def main(data: Path, jobs: tuple[str, ...], record: bool) -> None:
    """Score the named jobs, or all, on the development data in DATA. Fail below a floor."""
    recorded, failures = json.loads(FLOORS.read_text("utf-8")), []
    click.echo(f"Package: {Path(ps.__file__).parent}\nProcessor: {processor()}")
    click.echo(f"\n{'':62}{'Items':>7}{'Score':>8}{'Floor':>8}{'Change':>8}")
    jobs = jobs or tuple(JOBS)
    with (
        tempfile.TemporaryDirectory() as home,
        # Lexicons that the user has added would change the results.
        mock.patch.dict(os.environ, POLYSEME_HOME=home),
        ProcessPoolExecutor(2, get_context("spawn")) as pool,
    ):
        for job, (scores, seconds) in zip(jobs, pool.map(partial(_run, data), jobs), strict=True):
            click.echo(f"{job} ({seconds:.0f} s)")
            old = recorded.get(job, {}).get("figures", {})
            new = _compared(scores, old)
            failures += [f"{job}: {name}" for name in new | old if _fails(name, new, old)]
            if record:
                recorded[job] = {"processor": processor(), "figures": new}
                FLOORS.write_text(json.dumps(recorded, indent=1) + "\n", "utf-8")
    if failures and not record:
        heading = "These are below their floors, have no floor, or were not scored:"
        raise click.ClickException("\n  ".join([heading, *failures]))


def _run(data: Path, job: str) -> tuple[list[Score], float]:
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore", category=ps.PolysemeWarning):
        return list(JOBS[job](data)), time.perf_counter() - start


def _compared(scores: list[Score], old: dict[str, dict]) -> dict[str, dict]:
    """Print each score beside its floor, and give the scores as they would be recorded."""
    new = {}
    for name, points, items in scores:
        score = round(points, 2)
        new[name] = {"score": score, "floor": round(score - MARGIN, 2)}
        row = f"  {name:60}{items:7,}{score:8.2f}"
        if name in old:
            row += f"{old[name]['floor']:8.2f}{score - old[name]['score']:+8.2f}"
            row += "  FAILS" * _fails(name, new, old)
        click.echo(row)
    return new


def _fails(name: str, new: dict[str, dict], old: dict[str, dict]) -> bool:
    """A score that is not a number fails too."""
    return not (name in new and name in old and new[name]["score"] >= old[name]["floor"])
