"""Gathering a stream's items into batches of about one size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def packed(
    items: Iterable[Item], size_of: Callable[[Item], int], size: int, most: int | None = None
) -> Iterator[list[Item]]:
    """A batch ends once its items' sizes add up to `size`, or it has `most` of them."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size_of(item)
        if total >= size or len(batch) == most:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
