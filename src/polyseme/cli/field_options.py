"""The options that `fields` and `keywords` share."""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import Any

import click

import polyseme as ps
from polyseme.cli import options
from polyseme.errors import InputError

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


def documents(paths: tuple[str, ...], space: "ps.ConceptSpace") -> Iterator["ps.Document"]:
    if not paths:
        raise InputError("Give the texts with -f PATH.")
    encoding = click.get_current_context().params["encoding"]
    return ps.read_documents(paths, encoding=encoding, language=space.language)


def text_or_documents(
    text: str | None, paths: tuple[str, ...], space: "ps.ConceptSpace"
) -> Iterable["str | ps.Document"]:
    """A TEXT must have a known word."""
    encoding = click.get_current_context().params["encoding"]
    found = options.documents(text, paths, encoding, space.language)
    if text is None:
        return found
    space.read_one(text)
    return [text]
