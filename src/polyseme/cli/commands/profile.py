from typing import Any

import click

from polyseme.cli import options, output, overwriting
from polyseme.cli.scheduling import scheduler_option


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--out", required=True, metavar="DIR", help="A new folder, or profiles to replace.")
@click.option(
    "--language", metavar="CODE", help="The text's language.  [default: the dictionary's, or en]"
)
@click.option(
    "--thesaurus",
    metavar="NAME|PATH",
    help="Roget, MyThes, or a table of categories and words.  [default: 1,000 from WordNet]",
)
@click.option(
    "--bilingual",
    metavar="NAME|PATH",
    help="A dictionary into English, or an OMW wordnet, for text in another language.",
)
@click.option("--window", default=5, show_default=True, help="Content words on each side.")
@click.option("--plain", is_flag=True, help="Let all of a word's categories count alike.")
@options.text_columns
@options.encoding
@options.jobs
@scheduler_option
@options.as_json
def profile(paths: tuple[str, ...], out: str, as_json: bool, **settings: Any) -> None:
    """Make a small model of meaning from plain text.

    Use it with --profiles in similarity, nearest, choose, tag, concepts, dominance, translate and
    proofread.
    """
    from polyseme.spaces import profiles

    overwriting.check_replacement(out, paths)
    columns = options.chosen_columns()
    summary = profiles.profile(paths, out, text_columns=columns, **settings).summary()
    output.print_records([summary], list(summary), as_json=as_json)
