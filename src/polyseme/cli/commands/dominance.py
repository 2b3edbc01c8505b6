from typing import Any

import click

import polyseme as ps
from polyseme.cli import options, output, profiling


@click.command()
@click.argument("word")
@click.argument("text", required=False)
@options.files
@profiling.profiles_option
@click.option(
    "--method",
    type=click.Choice(["each", "pooled"], case_sensitive=False),
    default="each",
    show_default=True,
    help="Decide each occurrence, or pool the words of all contexts.",
)
@click.option("--votes", is_flag=True, help="Count each occurrence or word for one sense only.")
@click.option(
    "--sense",
    "senses",
    multiple=True,
    metavar="NAME",
    help="A category or synset to weigh, in place of the word's own. May be repeated.",
)
@options.encoding
@options.as_json
def dominance(
    word: str,
    text: str | None,
    files: tuple[str, ...],
    profiles: str,
    encoding: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Show how the senses of a word share a text."""
    opened = ps.Profiles.open(profiles)
    documents = options.documents(text, files, encoding, opened.language)
    records = (share.to_dict() for share in ps.dominance(word, documents, opened, **settings))
    output.print_records(records, ["category", "share", "synsets"], as_json=as_json)
