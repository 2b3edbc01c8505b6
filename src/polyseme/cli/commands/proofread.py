import click

from polyseme.cli import options, profiling


@click.command()
@click.argument("text", required=False)
@options.files
@profiling.profiles_option
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1, min_open=True),
    default=0.25,
    show_default=True,
    help="Lower finds more errors, and raises more false alarms.",
)
@options.encoding
@options.as_json
def proofread(
    text: str | None,
    files: tuple[str, ...],
    profiles: str,
    min_confidence: float,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Find real words in the wrong place, such as "band" for "bank"."""
    from polyseme.usage import Proofreader

    reader = Proofreader(profiles, min_confidence=min_confidence)
    documents = options.documents(text, files, encoding, reader.profiles.language)
    profiling.print_findings(
        reader.stream(documents), "suggestion", are_files=bool(files), as_json=as_json
    )
