"""The executor that every job's parts run on."""

import threading
from itertools import count, islice

import pytest

from polyseme import InputError
from polyseme.parallel import Executor


@pytest.mark.parametrize("jobs", [1, 3, None])
def test_results_of_endless_parts_come_in_order(jobs):
    assert list(islice(Executor(jobs)(str, count()), 50)) == list(map(str, range(50)))


def test_a_mapper_takes_the_place_of_threads():
    def threads(executor):
        return set(executor(lambda _: threading.get_ident(), range(9)))

    assert threading.get_ident() not in threads(Executor(2))
    assert threads(Executor(2, map)) == {threading.get_ident()}


def test_too_few_jobs_are_refused_before_any_part_is_read():
    with pytest.raises(InputError, match="at least 1"):
        Executor(0, map)
