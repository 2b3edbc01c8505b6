"""Options that mean the same in every command."""

import os
import warnings
from collections.abc import Callable, Iterable, Sequence

import click

import polyseme as ps
from polyseme.errors import PolysemeWarning

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
encoding = click.option("--encoding", help="The files' encoding, where it is not found rightly.")
_files = click.option(
    "-f",
    "--file",
    "files",
    multiple=True,
    metavar="PATH",
    help="A file, a folder, or - for standard input. May be repeated.",
)
granularity = click.option(
    "--granularity",
    default=0.5,
    show_default=True,
    type=click.FloatRange(0, 1),
    help="Where to cut the tree: 0 gives one sense, and 1 the finest.",
)
jobs = click.option("--jobs", type=click.IntRange(min=1), help="Cores to use.  [default: all]")
language = click.option(
    "--language", default="en", show_default=True, metavar="CODE", help="The text's language."
)
lexicon = click.option(
    "--lexicon", metavar="NAME|PATH", help="The lexicon to use.  [default: WordNet 3.0]"
)
lexicon_language = click.option(
    "--language", metavar="CODE", help="Without --lexicon, use the one added for this language."
)
pos = click.option(
    "--pos",
    type=click.Choice(["n", "v", "a", "r"], case_sensitive=False),
    help="Only nouns, verbs, adjectives or adverbs.",
)


def text_columns(command: Callable[..., None]) -> Callable[..., None]:
    """The command's function does not get the value, which `chosen_columns` gives."""
    return click.option(
        "--text-column",
        "text_columns",
        multiple=True,
        metavar="NAME",
        expose_value=False,
        callback=lambda context, _, names: context.meta.update(text_columns=names),
        help="A column or key that holds text. May be repeated.  [default: all that are prose]",
    )(command)


def files(command: Callable[..., None]) -> Callable[..., None]:
    return _files(text_columns(command))


def chosen_columns() -> tuple[str, ...] | None:
    return click.get_current_context().meta["text_columns"] or None


def documents(
    text: str | None, files: Sequence[str], encoding: str | None, language: str
) -> "Iterable[ps.Document]":
    """Those of -f, or else TEXT as a document with no id."""
    if (text is None) == (not files):
        raise ps.InputError("Give either a TEXT or -f PATH.")
    if text is not None:
        if os.path.isfile(text):  # noqa: PTH113 (Path.is_file fails on a long text.)
            message = f'"{text}" is taken as the text itself. To read that file, put -f before it.'
            warnings.warn(message, PolysemeWarning, stacklevel=2)
        return [ps.Document("", text)]
    return ps.read_documents(
        files, encoding=encoding, language=language, text_columns=chosen_columns()
    )


def open_lexicon(source: str | None, language: str | None = None) -> "ps.Lexicon":
    """The lexicon that --lexicon names, or else the one added for --language."""
    from polyseme.lexicon.registry import lexicon_for

    return lexicon_for(source, language)
