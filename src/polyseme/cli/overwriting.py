"""The one rule for files that commands write: none that exists is replaced without --force.

A file that the command reads is not replaced even then. Stores, which nobody edits by hand, need
no --force: their writers replace an earlier store of the same kind, and nothing else.
"""

import os
from collections.abc import Iterable
from pathlib import Path

import click

from polyseme.errors import InputError

force = click.option("--force", is_flag=True, help="Replace an output file that exists.")


def check_outputs(
    outputs: list[str | None], inputs: list[str | tuple[str, ...] | None], *, force: bool
) -> None:
    """Refuse, before any work, an output that would cost the user a file, or that comes twice."""
    names = (name for one in inputs for name in (one if isinstance(one, tuple) else [one]))
    read = [Path(name).expanduser() for name in names if name and name != "-"]
    written = [name for name in outputs if name and name != "-"]
    if len({Path(name).resolve() for name in written}) < len(written):
        raise InputError(f"{written[0]} is named for two outputs. Give each its own file.")
    for name in filter(os.path.isfile, written):
        places = [Path(name), *Path(name).resolve().parents]
        for source in filter(os.path.exists, read):
            if any(map(source.samefile, places)):
                what = f"lies in {source}, which is" if source.is_dir() else "is"
                raise InputError(f"{name} {what} read by this command. Write to another file.")
        if not force and Path(name).stat().st_size:  # An empty one, as mktemp makes, is no loss.
            raise InputError(f"{name} exists. Write to another file, or replace it with --force.")


def check_replacement(out: str, paths: Iterable[str]) -> None:
    """A store is made from all its sources at once, so it is not replaced while one is away."""
    from polyseme.documents.files import is_empty_folder

    store = Path(out).expanduser()
    if store.is_file() or (store.is_dir() and not is_empty_folder(store)):
        for path in filter(is_empty_folder, paths):
            raise InputError(
                f"{path} is an empty folder, like a share that is not mounted, so {out} is left as "
                "it was. Leave that path out to do without it."
            )
