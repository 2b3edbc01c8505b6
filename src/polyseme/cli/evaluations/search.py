import click

from polyseme.cli import options, output, overwriting
from polyseme.errors import InputError


@click.command()
@click.argument("folder", metavar="DIR")
@click.option(
    "--queries", required=True, metavar="FILE", help="JSON Lines, a table or TREC topics."
)
@click.option(
    "--qrels", "--judgements", required=True, metavar="FILE", help="BEIR or TREC judgements."
)
@click.option(
    "--method",
    "methods",
    type=click.Choice(["meaning", "bm25"], case_sensitive=False),
    multiple=True,
    default=["meaning"],
    show_default=True,
    help="May be repeated, to compare.",
)
@click.option(
    "--depth", default=1000, show_default=True, type=click.IntRange(min=1), help="Hits a query."
)
@click.option("--run", "run_path", metavar="FILE", help="Write the hits as a TREC run.")
@overwriting.force
@click.option("--language", metavar="CODE", help="The queries' language: the index's, or en.")
@options.encoding
@options.as_json
def search(
    folder: str,
    queries: str,
    qrels: str,
    methods: tuple[str, ...],
    depth: int,
    run_path: str | None,
    force: bool,
    language: str | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Score the search of an index: nDCG@10, MAP and recall@100."""
    from polyseme.documents.queries import read_queries
    from polyseme.evaluation.search import read_judgements, run_queries, score_run, write_run
    from polyseme.search import Index

    if run_path and len(methods) > 1:
        raise InputError("A run holds the hits of one method. Give --method once with --run.")
    overwriting.check_outputs([run_path], [folder, queries, qrels], force=force)
    index, judgements = Index.open(folder), read_judgements(qrels, encoding=encoding)
    asked = read_queries(queries, encoding=encoding, language=index.language)
    # BEIR keeps the queries of every split in one file.
    judged = {id: text for id, text in asked.items() if id in judgements} or asked
    records = []
    for method in methods:
        run = run_queries(index, judged, method=method, depth=depth, language=language)
        records.append({"method": method, **score_run(run, judgements).to_dict()})
        if run_path:
            write_run(run, run_path, f"polyseme-{method}")
    output.print_records(records, list(records[0]), as_json=as_json)
