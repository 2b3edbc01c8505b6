"""Stopping a request's work once its client has left. A thread cannot be stopped from outside."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from anyio import from_thread
from starlette.requests import ClientDisconnect, Request

Item = TypeVar("Item")

_CHECK_SECONDS = 0.05
"""To ask the event loop takes longer than many an item does."""


def while_connected(request: Request, items: Iterable[Item]) -> Iterator[Item]:
    """The items, for a route that runs on a thread. It raises once nobody waits for the answer."""
    checked = time.monotonic()
    for item in items:
        if time.monotonic() - checked >= _CHECK_SECONDS:
            if from_thread.run(request.is_disconnected):
                raise ClientDisconnect
            checked = time.monotonic()
        yield item
