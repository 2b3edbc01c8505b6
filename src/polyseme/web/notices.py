"""Giving the library's warnings to the client whose request caused them."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import Any

from polyseme.errors import PolysemeWarning

# `warnings.catch_warnings` is for a whole process, and requests run side by side.
_notices: ContextVar[list[str] | None] = ContextVar("notices", default=None)
_redirection, _users, _lock = ExitStack(), 0, Lock()


@contextmanager
def redirected() -> Iterator[None]:
    """While any of these lasts, `collected` gets the warnings. Others are shown as before.

    Each request takes one, since an application that is mounted in another has no lifespan.
    """
    global _users
    with _lock:
        if not _users:
            _redirection.enter_context(_collecting())
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _redirection.close()


@contextmanager
def _collecting() -> Iterator[None]:
    with warnings.catch_warnings(action="always", category=PolysemeWarning):
        show = warnings.showwarning

        def collect(message: Warning | str, *others: Any, **options: Any) -> None:
            notices = _notices.get()
            if notices is None or not isinstance(message, PolysemeWarning):
                show(message, *others, **options)
            elif str(message) not in notices:
                notices.append(str(message))

        warnings.showwarning = collect
        yield


@contextmanager
def collected() -> Iterator[list[str]]:
    notices: list[str] = []
    token = _notices.set(notices)
    try:
        yield notices
    finally:
        _notices.reset(token)
