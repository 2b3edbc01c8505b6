"""Running the parts of a job on a Dask cluster.

What is sent must work on another machine, which has Polyseme but none of the user's files.
"""

import asyncio
import copyreg
import gc
import io
import pickle
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.metadata import distributions
from importlib.util import find_spec
from typing import Any, NamedTuple, Self

import numpy as np

from polyseme.batching import packed
from polyseme.encoders import get_encoder
from polyseme.errors import InputError, PolysemeError
from polyseme.storage import Store
from polyseme.text.languages import ANALYSIS_VERSION

try:
    from distributed import Client, Future, KilledWorker
    from distributed.comm.core import CommClosedError
except ImportError as error:
    raise InputError('A scheduler needs Dask: pip install "polyseme[dask]".') from error

_TASKS_A_THREAD = 3
"""Past two a thread, Dask spreads tasks over all workers, wherever their function is."""
_FETCHED_AHEAD = 3
_CHECK_SECONDS = 2
_DISCONNECTED = (asyncio.CancelledError, futures.CancelledError, CommClosedError)
_LARGE_ARRAY = 1 << 18


Results = tuple[bytes, list[np.ndarray]]
"""A pickle, and the large arrays in it, which Dask can then send without copying."""


class _Fetch(NamedTuple):
    future: Future
    result: futures.Future[Results]


class ClusterError(PolysemeError):
    """The scheduler or its workers cannot do the work."""


class Cluster:
    """A `map` on Dask's workers: the `mapper` of `Tagger.pipe`, `profile` and `Index.build`.

    `scheduler` is an address, or a `distributed.Client`, which is then left open. `patience` is the
    seconds to wait for the scheduler, and for a worker while there is none. Small parts travel
    together, in tasks of `task_bytes`.
    """

    def __init__(
        self, scheduler: str | Client, *, patience: float = 30, task_bytes: int = 1 << 19
    ) -> None:
        self._patience, self._task_bytes = patience, task_bytes
        self._owns_client = not isinstance(scheduler, Client)
        self._client = _client_of(scheduler, patience)
        self.address: str = self._client.scheduler.address

    def __call__(self, function: Callable[[Any], Any], parts: Iterable[Any]) -> Iterator[Any]:
        """The results in order. It reads only a few tasks ahead, so `parts` may be endless."""
        fetches = deque[_Fetch]()
        try:
            for future in self._submitted(_shipped(function), _tasks_of(parts, self._task_bytes)):
                fetches.append(self._fetch(future))
                if len(fetches) > _FETCHED_AHEAD:
                    yield from self._next_results(fetches)
            while fetches:
                yield from self._next_results(fetches)
        finally:
            for fetch in fetches:
                fetch.future.release()  # type: ignore[no-untyped-call]

    def _submitted(self, shipment: bytes, tasks: Iterable[bytes]) -> Iterator[Future]:
        """Nothing is scattered: the scheduler keeps each input, to redo a dead worker's tasks."""
        self._check_installed()
        name, running = f"polyseme-{uuid.uuid4().hex}", deque[Future]()
        function = self._submit(f"function-{name}", bytes, shipment)
        threads, counted = self._threads(), time.monotonic()
        for number, task in enumerate(tasks):
            running.append(self._submit((name, number), _apply, function, task))
            if time.monotonic() > counted + _CHECK_SECONDS:
                threads, counted = self._threads(), time.monotonic()
            while len(running) > _TASKS_A_THREAD * threads:
                yield running.popleft()
        while running:
            yield running.popleft()

    def _submit(self, key: Any, function: Callable[..., Any], *arguments: Any) -> Future:
        with self._losses_reported(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, key=key)

    def _fetch(self, future: Future) -> _Fetch:
        """`future.result(timeout)` would wait for ever if the last worker died while sending."""

        async def gathered() -> Results:
            return await self._client.gather(future, asynchronous=True)

        with self._losses_reported():
            loop = self._client.loop.asyncio_loop
            return _Fetch(future, asyncio.run_coroutine_threadsafe(gathered(), loop))

    def _next_results(self, fetches: deque[_Fetch]) -> list[Any]:
        while not futures.wait([fetches[0].result], min(self._patience, _CHECK_SECONDS)).done:
            self._threads()
        with self._losses_reported():
            return _unpacked(fetches.popleft().result.result())

    def _threads(self) -> int:
        """The workers' threads, once there is one."""
        deadline = time.monotonic() + self._patience
        with self._losses_reported():
            while not (threads := sum(self._client.nthreads().values())):
                if time.monotonic() > deadline:
                    raise ClusterError(
                        f"The scheduler at {self.address} has had no worker for "
                        f"{self._patience:g} s. Start one with `dask worker {self.address}`."
                    )
                time.sleep(0.1)
        return threads

    def _check_installed(self) -> None:
        with self._losses_reported():
            found = self._client.run(find_spec, "polyseme", on_error="ignore")
            found[self.address] = self._client.run_on_scheduler(find_spec, "polyseme")
        if lacking := [address for address, spec in found.items() if spec is None]:
            raise ClusterError(
                f"Polyseme is not installed at {', '.join(lacking[:5])}. "
                "The scheduler and every worker need it."
            )

    @contextmanager
    def _losses_reported(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker as error:
            raise ClusterError(
                "Several workers died on the same task. See their logs: they may need more memory."
            ) from error
        except (Exception, asyncio.CancelledError) as error:
            if self._client.status == "running" and not isinstance(error, _DISCONNECTED):
                raise
            raise ClusterError(
                f"The scheduler at {self.address} was lost. Start it, and run the job again."
            ) from error

    def close(self) -> None:
        if self._owns_client:
            self._client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Cluster {self.address}>"


def _client_of(address: str | Client, patience: float) -> Any:
    """A `Client`, most of whose methods have no annotations."""
    if isinstance(address, Client):
        return address
    hint = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
    refusal = f'"{address}" is not the address of a scheduler. {hint}'
    # Without an address, Dask would start a cluster of its own.
    if not isinstance(address, str) or ":" not in address:
        raise InputError(refusal)
    # A client that failed to connect closes when it is collected. If that happens on the new
    # client's thread, it waits for a lock that Dask holds until that thread has started.
    gc.collect()
    try:
        return Client(address, timeout=patience, set_as_default=False)  # type: ignore[no-untyped-call]
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(refusal) from error
    except OSError as error:
        raise ClusterError(
            f"No scheduler answered at {address} in {patience:g} s. {hint}"
        ) from error


def _shipped(function: Callable[[Any], Any]) -> bytes:
    """A function with all that it holds. A store would otherwise pickle as its path."""
    pickler = pickle.Pickler(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = copyreg.dispatch_table | {Store: _with_contents}
    pickler.dump(function)
    return pickle.dumps((release(), file.getvalue()))


def _tasks_of(parts: Iterable[Any], size: int) -> Iterator[bytes]:
    """Runs of parts, each pickled to at least `size` bytes unless it is the last."""
    pickles = (pickle.dumps(part, pickle.HIGHEST_PROTOCOL) for part in parts)
    return map(b"".join, packed(pickles, len, size))


def _apply(function: bytes, task: bytes) -> Results:
    """What a worker does."""
    arrays = []

    def stays_inside(buffer: pickle.PickleBuffer) -> bool:
        if is_large := buffer.raw().nbytes >= _LARGE_ARRAY:
            arrays.append(np.asarray(memoryview(buffer)))
        return not is_large

    run, file, results = _received(function), io.BytesIO(task), []
    while file.tell() < len(task):
        results.append(run(pickle.load(file)))
    return pickle.dumps(results, pickle.HIGHEST_PROTOCOL, buffer_callback=stays_inside), arrays


def _unpacked(results: Results) -> list[Any]:
    # The kernels are compiled for aligned arrays that can be written to.
    buffers = (np.require(array, requirements=["A", "W"]) for array in results[1])
    return pickle.loads(results[0], buffers=buffers)


@cache
def release() -> str:
    """What must be the same on two machines for them to give the same results."""
    versions = " ".join(sorted({found.version for found in distributions(name="polyseme")}))
    return f"{versions} (analysis {ANALYSIS_VERSION}, vectors {get_encoder().fingerprint:08x})"


@lru_cache(maxsize=2)
def _received(function: bytes) -> Callable[[Any], Any]:
    """A worker keeps the function, with its tables and caches, from one task to the next."""
    sender, whole = pickle.loads(function)
    if sender != release():
        raise InputError(
            f"A worker has Polyseme {release()}, and this machine has {sender}. "
            "Install the same release on both."
        )
    return pickle.loads(whole)


def _with_contents(store: Store) -> Any:
    pathless = Store.__new__(Store)
    vars(pathless).update(vars(store), path=None)
    return pathless.__reduce__()
