import json
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from click.testing import CliRunner

from polyseme import parameters
from training.fitting import Fit, Range, maximize
from training.fitting import __main__ as command


class Toy(NamedTuple):
    weight: float
    window: int
    grades: tuple[float, ...] = (0.5, 0.25)


RANGES = {"weight": Range(0.1), "window": Range(1, low=1)}


def test_the_optimiser_finds_the_best_point_of_the_grid_within_bounds():
    best = maximize(lambda p: -abs(p.weight - 1.73) - abs(p.window + 3), Toy(0.0, 5), RANGES)
    assert best == Toy(1.7, 1)
    assert type(best.window) is int


def test_a_gain_smaller_than_the_pull_moves_nothing():
    assert maximize(lambda p: 1e-3 * p.weight, Toy(0.5, 5), RANGES, pull=1e-3) == Toy(0.5, 5)


def test_the_loader_reads_what_the_command_writes(tmp_path, monkeypatch):
    job = SimpleNamespace(fit=lambda data: Fit(Toy(1.5, 2), "toys", {"accuracy": 1}, "static"))
    monkeypatch.setitem(sys.modules, "training.fitting.toy", job)
    monkeypatch.setattr(command, "JOBS", ["toy"])
    monkeypatch.setattr(parameters, "FOLDER", tmp_path)

    def run(*options):
        return CliRunner().invoke(command.main, [str(tmp_path), *options])

    assert run().exit_code == run("--check").exit_code == 0
    assert parameters.fitted(Toy, "toy", "static") == Toy(1.5, 2)
    job.fit = lambda data: Fit(Toy(1.0, 2), "toys", {}, "static")
    assert "out of date" in run("--check").output


@pytest.mark.parametrize("path", sorted(parameters.FOLDER.glob("*.json")), ids=lambda p: p.name)
def test_each_shipped_file_names_its_script_and_its_data(path):
    record = json.loads(path.read_bytes())
    assert (Path(__file__).parent.parent / record["script"]).stem == path.name.split(".")[0]
    assert (Path(__file__).parent.parent / record["script"]).is_file()
    assert record["data"]
