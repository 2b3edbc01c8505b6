from typing import Any

import click

import polyseme as ps
from polyseme.cli import field_options, options, output


@click.command()
@click.argument("text", required=False)
@options.files
@field_options.top(10, "index terms for each text")
@field_options.adapt
@field_options.space
@options.jobs
@options.as_json
def keywords(
    text: str | None,
    files: tuple[str, ...],
    space: "ps.ConceptSpace",
    as_json: bool,
    **settings: Any,
) -> None:
    """Give each text its index terms and its leading semantic fields."""
    found = ps.index_texts(field_options.documents(files, space, text), space, **settings)
    if as_json:
        output.print_json(each.to_dict() for each in found)
        return
    rows = (
        [each.document, each.words or "(no known word)", " | ".join(dict(each.fields))]
        for each in found
    )
    first = 0 if files else 1
    output.print_table(["document", "keywords", "fields"][first:], (row[first:] for row in rows))
