import click

from polyseme.cli import options, output, overwriting


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--out", required=True, metavar="FILE", help="The file to write, for --ic.")
@click.option(
    "--smoothing",
    type=click.FloatRange(min=0),
    default=1.0,
    show_default=True,
    help="Added to every synset's count.",
)
@options.lexicon
@options.lexicon_language
@options.text_columns
@options.encoding
@options.as_json
def ic(
    paths: tuple[str, ...],
    out: str,
    smoothing: float,
    lexicon: str | None,
    language: str | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Count information content from a corpus, for the measures res, jcn and lin."""
    from polyseme.measures import InformationContent

    source = options.open_lexicon(lexicon, language)
    overwriting.check_replacement(out, paths)
    InformationContent.check_replaceable(out)
    documents = options.documents(None, paths, encoding, source.language)
    texts = (paragraph.text for document in documents for paragraph in document.paragraphs())
    InformationContent.from_corpus(texts, source, smoothing=smoothing).save(out)
    record = {"file": out, "lexicon": source.name, "synsets": len(source)}
    output.print_records([record], list(record), as_json=as_json)
