import click

from polyseme.cli import options, output


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--all-senses", is_flag=True, help="Compare whole words, and not likely senses.")
@options.pos
@options.lexicon
@options.lexicon_language
@options.encoding
@options.as_json
def matching(
    files: tuple[str, ...],
    all_senses: bool,
    pos: str | None,
    lexicon: str | None,
    language: str | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Score `match` on labelled or rated pairs.

    Gives the accuracy for a table with a "relation" column, such as WBLESS or BiBLESS, and the
    rank correlation of the graded score for rated pairs, such as HyperLex.
    """
    from polyseme.evaluation.matching import evaluate_matching
    from polyseme.matching import Matcher

    matcher = Matcher(options.open_lexicon(lexicon, language), pos=pos, all_senses=all_senses)
    records = [
        {"file": file} | evaluate_matching(file, matcher, encoding=encoding).to_dict()
        for file in files
    ]
    output.print_records(records, list(records[0]), as_json=as_json)
