import click

from polyseme.cli import options, profiling


@click.command()
@click.argument("text", required=False)
@options.files
@profiling.profiles_option
@click.option("--word", help="Translate only this word, in any of its forms.")
@options.encoding
@options.as_json
def translate(
    text: str | None,
    files: tuple[str, ...],
    profiles: str,
    word: str | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Choose the English translation of each word from its context.

    The profiles must have been made with --bilingual.
    """
    from polyseme.usage import Translator

    translator = Translator(profiles)
    documents = options.documents(text, files, encoding, translator.profiles.language)
    found = translator.stream(documents)
    if word is not None:
        form = translator.profiles.inventory.language.form
        lemma = form(word).lemma.casefold()
        found = (pair for pair in found if form(pair[1].text).lemma.casefold() == lemma)
    profiling.print_findings(found, "translation", are_files=bool(files), as_json=as_json)
