from typing import Any

import click

from polyseme.cli import options, output, overwriting


@click.command()
@click.argument("paths", metavar="EXAMPLES...", nargs=-1, required=True)
@click.option("--out", required=True, metavar="DIR", help="A new folder, or a model to replace.")
@click.option(
    "--lexicon",
    metavar="NAME|PATH",
    help="The lexicon whose senses the labels name.  [default: WordNet's, or the labels' own]",
)
@click.option("--language", metavar="CODE", help="The examples' language.  [default: en]")
@click.option(
    "--texts",
    multiple=True,
    metavar="PATH",
    help="The file or folder that corrected output of `tag` came from. May be repeated.",
)
@options.text_columns
@options.encoding
@options.as_json
def train(paths: tuple[str, ...], out: str, as_json: bool, **settings: Any) -> None:
    """Train a naive Bayes model on labelled examples, for `tag --model`.

    EXAMPLES are tables or JSON Lines with a word, a sense and a text, Senseval XML, or the output
    of `tag --json` with its synsets corrected.
    """
    from polyseme import tagging
    from polyseme.tagging.learning.model import FOLDER

    overwriting.check_replacement(out, paths)
    FOLDER.check_vacant(out)
    model = tagging.train(paths, text_columns=options.chosen_columns(), **settings)
    model.save(out)
    record = model.summary() | {"model": out}
    output.print_records([record], list(record), as_json=as_json)
