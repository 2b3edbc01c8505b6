import click

from polyseme.cli import options, output


@click.command()
@click.argument("path")
@click.option(
    "--split",
    type=click.Choice(["test", "train"], case_sensitive=False),
    default="test",
    show_default=True,
    help="The part of CoarseWSD-20.",
)
@options.granularity
@options.language
@options.encoding
@options.as_json
def induction(
    path: str, split: str, granularity: float, language: str, encoding: str | None, as_json: bool
) -> None:
    """Score `senses` against texts sorted by sense: ARI, Rand index and Jaccard index.

    PATH is the folder of AMBIENT or of CoarseWSD-20, or a table with the columns "word", "text"
    and "sense". A text with no sense is clustered, but not scored. The last row is the mean.
    """
    from polyseme.evaluation.induction import evaluate_induction, mean_score, read_problems
    from polyseme.induction import induce

    def cluster(word: str, texts: list[str]) -> list[int]:
        return induce(
            word, texts, language=language, granularity=granularity, require_word=False
        ).assignments

    problems = read_problems(path, split=split, encoding=encoding, language=language)
    scores = evaluate_induction(problems, cluster)
    records = [score.to_dict() for score in [*scores, mean_score(scores)]]
    output.print_records(records, list(records[0]), as_json=as_json)
