import sys
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

import click

import polyseme as ps
from polyseme.cli import options, output
from polyseme.cli.scheduling import scheduler_option
from polyseme.cli.tagging import tagger_options

if TYPE_CHECKING:
    from polyseme.integrations.dask import Cluster
    from polyseme.tagging.writers import Tagged


@click.command()
@click.argument("words", metavar="[TEXT]", nargs=-1)
@options.files
@tagger_options
@click.option(
    "--input",
    "kind",
    type=click.Choice(["raw", "tokens", "conllu", "all-words"]),
    help="tokens is text with spaces between tokens.  [default: by the file's name, or raw]",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "json", "jsonl", "conllu", "html", "keys"], case_sensitive=False),
    default="table",
    show_default=True,
    help="keys is for all-words input.",
)
@options.as_json
@click.option(
    "--alternatives",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Show each word's next N senses too.",
)
@click.option(
    "--span", type=(int, int), metavar="START END", help="Rank the senses of this span of TEXT."
)
@options.encoding
@options.jobs
@scheduler_option
def tag(
    words: tuple[str, ...],
    files: tuple[str, ...],
    tagger: "ps.Tagger",
    kind: str | None,
    form: str,
    as_json: bool,
    alternatives: int,
    span: tuple[int, int] | None,
    encoding: str | None,
    jobs: int | None,
    mapper: "Cluster | None",
) -> None:
    """Tag each content word with its sense.

    Reads TEXT, the files of -f, or else standard input.
    """
    from polyseme.tagging.files import tag_documents, tag_files
    from polyseme.tagging.writers import table_header

    if as_json and form not in ("table", "json", "jsonl"):
        raise ps.InputError(f"Give either --json or --format {form}, not both.")
    text, form = " ".join(words), "json" if as_json or form == "jsonl" else form
    if alternatives and form not in ("table", "json"):
        raise ps.InputError(f"--alternatives is for a table or JSON, not for {form}.")
    if words and files:
        raise ps.InputError("Give either a text or -f, not both.")
    if span:
        if not words or form not in ("table", "json"):
            raise ps.InputError("--span takes a TEXT, and prints a table or JSON.")
        ranked = tagger.rank(text, *span)
        records = (word.to_dict() | {"definition": word.synset.definition} for word in ranked)
        return output.print_records(records, table_header(tagger.coarse), as_json=form == "json")
    if words:
        if kind in ("conllu", "all-words"):
            raise ps.InputError(f"--input {kind} reads a file. Name it with -f.")
        documents = options.documents(text, files, encoding, tagger.lexicon.language)
        tagged = tag_documents(tagger, documents, kind, jobs=jobs, mapper=mapper)
    elif files or not sys.stdin.isatty():
        columns = options.chosen_columns()
        tagged = tag_files(
            tagger, files or ["-"], kind, encoding, columns, jobs=jobs, mapper=mapper
        )
    else:
        raise ps.InputError("Give a text to tag, or a file with -f.")
    has_documents = bool(files) or not (words or form == "table")
    if not has_documents:
        tagged = (passage._replace(document=None) for passage in tagged)
    header = ["document"] * has_documents + table_header(tagger.coarse)
    return _print(tagged, form, header, alternatives)


def _print(tagged: "Iterable[Tagged]", form: str, header: list[str], alternatives: int) -> None:
    from polyseme.tagging import all_words, conllu, writers

    # This thread formats while others tag. They need the lock briefly, and should not wait.
    sys.setswitchinterval(0.0005)
    if form == "table":
        rows = chain.from_iterable(writers.table_rows(passage, alternatives) for passage in tagged)
        return output.print_table(header, rows)
    write: dict[str, Callable[..., Iterable[str]]] = {
        "json": partial(writers.json_lines, alternatives=alternatives),
        "conllu": conllu.conllu_lines,
        "html": writers.html,
        "keys": all_words.key_lines,
    }
    for piece in write[form](tagged):
        output.write(piece)
    return None
