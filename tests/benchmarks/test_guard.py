import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from benchmarks.guard import floors
from benchmarks.guard.jobs import JOBS, Score
from benchmarks.misspelling import average_precision
from benchmarks.retrieval import Collection


@pytest.fixture
def guard(tmp_path, monkeypatch):
    """Runs the command on a job that gives the named scores."""
    (tmp_path / "floors.json").write_text("{}")
    monkeypatch.setattr(floors, "FLOORS", tmp_path / "floors.json")
    monkeypatch.setattr(floors, "ProcessPoolExecutor", lambda *_: ThreadPoolExecutor())

    def run(*options, **scores):
        monkeypatch.setitem(JOBS, "roots", lambda _: [Score(*pair, 9) for pair in scores.items()])
        return CliRunner().invoke(floors.main, [str(tmp_path), "roots", *options])

    assert run("--record", first=60.0, second=70.0).exit_code == 0
    return run


def test_a_score_may_fall_to_its_floor(guard):
    assert guard(first=59.7, second=80.0).exit_code == 0


@pytest.mark.parametrize(
    "scores",
    [
        {"first": 59.69, "second": 70.0},
        {"first": float("nan"), "second": 70.0},
        {"second": 70.0},
        {"first": 60.0, "second": 70.0, "first of all": 99.0},
    ],
)
def test_a_score_that_is_low_missing_or_new_fails(guard, scores):
    result = guard(**scores)
    assert result.exit_code == 1
    assert "roots: first" in result.stderr and "second" not in result.stderr


def test_every_job_has_floors():
    assert json.loads(floors.FLOORS.read_text("utf-8")).keys() == JOBS.keys()


def test_an_error_that_is_never_found_counts_against_precision():
    doubts, errors = {1: 0.9, 2: 0.8, 3: 0.7}, dict.fromkeys([1, 3, 4], "word")
    assert average_precision(doubts, errors) == pytest.approx((1 + 2 / 3) / 3)


def test_a_query_with_no_hit_scores_nothing():
    collection = Collection("", "en", {}, {}, {"a": {"1": 1}, "b": {"2": 1}})
    assert collection.ndcg({"a": ["2", "3", "1"], "b": []}) == 0.25
