import click

import polyseme as ps
from polyseme.cli import options, output


@click.command()
@click.argument("question")
@click.argument("text", required=False)
@options.files
@click.option(
    "--template",
    metavar="PATH",
    help="A TOML file of the words that fill each slot.  [default: weather]",
)
@click.option("--no-matching", is_flag=True, help="Match each word only with its own forms.")
@options.lexicon
@options.language
@options.encoding
@options.as_json
def ask(
    question: str,
    text: str | None,
    files: tuple[str, ...],
    template: str | None,
    no_matching: bool,
    lexicon: str | None,
    language: str,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Answer a yes or no, what, where or when question from a text, and quote the evidence.

    \b
      polyseme ask "Is there precipitation today?" -f forecast.txt
    """
    from polyseme.answering import Answerer

    source = None if lexicon is None else ps.Lexicon.load(lexicon, language=language)
    answerer = Answerer(template, source, language=language, matching=not no_matching)
    answer = answerer(question, options.documents(text, files, encoding, answerer.language))
    if as_json:
        output.print_json([answer.to_dict()])
        return
    line = output.plain(answer.answer, "bold")
    output.show(line.append(output.plain(f" (hedged: {answer.hedge})" if answer.hedge else "")))
    if answer.evidence:
        place = f"{answer.document}: " if answer.document else ""
        output.show(output.plain(f'{place}"{answer.evidence}"', "dim"))
