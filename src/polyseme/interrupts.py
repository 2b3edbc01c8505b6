"""Making Ctrl-C wait for a call that could not survive it."""

import _signal  # type: ignore[import-not-found]  # `signal` wraps it at ten times the cost.
from collections.abc import Callable
from signal import SIGINT
from threading import get_ident, main_thread
from typing import Any, TypeVar

Result = TypeVar("Result")


def uninterrupted(function: Callable[..., Result], *arguments: Any) -> Result:
    """`function(*arguments)`, and then the handler of any Ctrl-C that came meanwhile."""
    if get_ident() != main_thread().ident or not callable(handler := _signal.getsignal(SIGINT)):
        return function(*arguments)  # Python runs handlers on the main thread alone.
    caught: dict[int, Any] = {}
    _signal.signal(SIGINT, caught.__setitem__)
    try:
        return function(*arguments)
    finally:
        _signal.signal(SIGINT, handler)
        if caught:
            handler(*caught.popitem())
