"""Progress bars. One appears on standard error after two seconds, and only on a terminal."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm import tqdm

DELAY = 2


def progress(
    description: str,
    items: Iterable[Any] | None = None,
    *,
    total: int | None = None,
    unit: str = "",
) -> "tqdm[Any]":
    """Iterate over the bar to go through `items`, or enter it and call its `update`."""
    from tqdm import tqdm

    options: dict[str, Any] = {"unit_scale": True, "delay": DELAY, "leave": False, "disable": None}
    return tqdm(items, description, total, unit=unit, **options)
