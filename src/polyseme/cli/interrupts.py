"""Ctrl-C while a kernel runs. Python raises it in the next frame, which may be one of Numba's."""

import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def survived() -> Iterator[None]:
    """Within it, Ctrl-C is always a plain `KeyboardInterrupt`."""
    is_main = threading.current_thread() is threading.main_thread()
    is_ours = is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if is_ours:
        signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    except SystemError as error:
        if _is_interrupt(error):  # Numba went on building a result after it was raised.
            raise KeyboardInterrupt from None
        raise
    finally:
        if is_ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def _interrupt(number: int, frame: FrameType | None) -> None:
    """A kernel unpickles the type of its first result, and crashes if that raises."""
    if all(outer.f_code.co_name != "_numba_unpickle" for outer, _ in traceback.walk_stack(frame)):
        raise KeyboardInterrupt
    threading.Timer(0.01, _signal_main_thread, [number]).start()


def _signal_main_thread(number: int) -> None:
    """Not `os.kill`, which on Windows ends the process. There any thread's signal ends a wait."""
    if hasattr(signal, "pthread_kill") and (main := threading.main_thread().ident):
        signal.pthread_kill(main, number)
    else:
        signal.raise_signal(number)


def _is_interrupt(error: BaseException | None) -> bool:
    return error is not None and (
        isinstance(error, KeyboardInterrupt) or _is_interrupt(error.__cause__)
    )
