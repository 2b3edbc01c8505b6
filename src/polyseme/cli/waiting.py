"""The clock that a command shows on a terminal until its first output, whatever it is doing."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from polyseme.progress import DELAY

_stopped = threading.Event()
_threads: list[threading.Thread] = []


@contextmanager
def clock() -> Iterator[None]:
    is_typing = "-" in sys.argv and sys.stdin.isatty()
    if sys.stderr.isatty() and not is_typing:
        _stopped.clear()
        _threads.append(threading.Thread(target=_tick, daemon=True))
        _threads[0].start()
    try:
        yield
    finally:
        stop()


def stop() -> None:
    """Take the clock off the screen."""
    if _threads:
        _stopped.set()
        _threads.pop().join()


def _tick() -> None:
    if _stopped.wait(DELAY):
        return
    from tqdm import tqdm

    with tqdm(initial=DELAY, bar_format="Working: {n} s", leave=False) as line:
        while not _stopped.wait(1):
            line.update()
