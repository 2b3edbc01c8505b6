from typing import Any

import click

from polyseme.cli import options, output, overwriting


@click.command()
@click.argument("index", metavar="DIR")
@click.option(
    "--out", type=click.Path(dir_okay=False), help="The file to write.  [default: standard output]"
)
@click.option(
    "--min-count",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    help="The uses that a sense needs.",
)
@click.option(
    "--min-share",
    type=click.FloatRange(0, 1, max_open=True),
    default=0.5,
    show_default=True,
    help="The share of a word's uses that a sense must exceed to keep that word.",
)
@options.pos
@overwriting.force
@options.as_json
def synonyms(index: str, out: str | None, force: bool, as_json: bool, **limits: Any) -> None:
    """Write a Solr or Elasticsearch synonym file for the senses that an index uses."""
    from polyseme.integrations.synonyms import export_synonyms, solr_lines, used_synonyms

    if out is not None:
        overwriting.check_outputs([out], [index], force=force)
        record = {"file": out, "rules": export_synonyms(index, out, **limits)}
        output.print_records([record], list(record), as_json=as_json)
    elif as_json:
        output.print_json(
            {"synset": synset.name, "words": words, "definition": synset.definition}
            for synset, words in used_synonyms(index, **limits).items()
        )
    else:
        output.write("".join(solr_lines(used_synonyms(index, **limits))))
