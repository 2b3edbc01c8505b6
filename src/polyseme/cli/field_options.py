"""The options that `fields` and `keywords` share."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import click

import polyseme as ps
from polyseme.cli import options

adapt = click.option(
    "--adapt/--no-adapt",
    default=True,
    help="Given 200 texts or more, learn the words' vectors from them.  [default: adapt]",
)


def space(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command its `space`."""

    @click.option(
        "--fields",
        "--lexicon",
        "source",
        metavar="NAME|PATH",
        help="A table of fields, a wordnet or a thesaurus.  [default: the language's wordnet]",
    )
    @click.option("--language", metavar="CODE", help="[default: that of the fields, or en]")
    @options.encoding
    @wraps(command)
    def with_space(
        source: str | None, language: str | None, encoding: str | None, **rest: Any
    ) -> None:
        # Where there are files of texts, --encoding is theirs.
        encoding = None if rest.get("files") else encoding
        command(space=ps.ConceptSpace(source, language=language, encoding=encoding), **rest)

    return with_space


def top(default: int, what: str) -> Callable[..., Any]:
    return click.option(
        "--top",
        type=click.IntRange(min=1),
        default=default,
        show_default=True,
        help=f"How many {what}.",
    )


def documents(
    paths: tuple[str, ...], space: "ps.ConceptSpace", text: str | None = None
) -> "Iterable[ps.Document]":
    """Those of -f, or else a TEXT, which must have a known word."""
    given = click.get_current_context().params
    if not paths and "text" not in given:
        raise ps.InputError("Give the texts with -f PATH.")
    found = options.documents(text, paths, given["encoding"], space.language)
    if text is not None:
        space.read_one(text)
    return found
