from typing import Any

import click

import polyseme as ps
from polyseme.cli import options, output
from polyseme.cli.scheduling import scheduler_option


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--out", required=True, metavar="DIR", help="The index: a new folder, or one to update."
)
@click.option(
    "--language", metavar="CODE", help="The text's language.  [default: as before, or en]"
)
@options.lexicon
@click.option("--keep", is_flag=True, help="Keep even the files that have gone from the paths.")
@click.option("--prune", is_flag=True, help="Drop all that these paths do not hold, however much.")
@click.option("--rebuild", is_flag=True, help="Read every file again, changed or not.")
@options.text_columns
@options.encoding
@options.jobs
@scheduler_option
@options.as_json
def index(as_json: bool, **settings: Any) -> None:
    """Index files, folders and archives for `search`.

    Run it again to add new files, update changed ones and drop those that are gone.
    What came from other paths stays, and so does what cannot be read.
    """
    report = ps.Index.build(text_columns=options.chosen_columns(), **settings).report
    assert report
    columns = ["documents", "paragraphs", "added", "updated", "removed", "unchanged", "skipped"]
    output.print_records([report.to_dict()], columns, as_json=as_json)
