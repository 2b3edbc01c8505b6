from typing import Any

import click

import polyseme as ps
from polyseme.cli import field_options, options, output, overwriting

_field = click.option("--field", metavar="NAME", help="Only this field.")
_context = click.option("--context", metavar="TEXT", help="A text that selects the word's meaning.")
_PARAGRAPHS_A_CELL = 100


@click.group()
def fields() -> None:
    """Semantic fields, and the conceptual vectors that have them for axes."""


@fields.command("list")
@field_options.space
@options.as_json
def list_(space: "ps.ConceptSpace", as_json: bool) -> None:
    """Show each field and its words."""
    records = (
        {"field": field.name, "meanings": len(field.synsets), "words": words}
        for field in space.fields
        for words in [field.words if as_json else field.words[:10]]
    )
    output.print_records(records, ["field", "meanings", "words"], as_json=as_json)


@fields.command()
@click.argument("word", required=False)
@_field
@field_options.space
@options.as_json
def show(word: str | None, field: str | None, space: "ps.ConceptSpace", as_json: bool) -> None:
    """Show a word's or a field's meanings, with their traits."""
    records = (meaning.to_dict() for meaning in space.fields.meanings(word, field=field))
    output.print_records(records, ["field", "meaning", "words", "traits"], as_json=as_json)


@fields.command()
@click.argument("words", nargs=-1)
@_field
@field_options.space
@options.as_json
def matrix(
    words: tuple[str, ...], field: str | None, space: "ps.ConceptSpace", as_json: bool
) -> None:
    """Show forms against meanings.

    Synonyms share a row, and a homonym has several.
    """
    found = space.fields.matrix(words, field=field)
    if as_json:
        homonyms = set(found.homonyms)
        output.print_json(
            {
                "meaning": meaning.name,
                "forms": forms,
                "homonyms": [f for f in forms if f in homonyms],
            }
            for meaning, cells in zip(found.meanings, found.cells, strict=True)
            for forms in [[found.forms[column] for column in cells.nonzero()[0]]]
        )
        return
    rows = zip(found.meanings, found.cells.tolist(), strict=True)
    marked = ([meaning.name, *(".x"[cell] for cell in cells)] for meaning, cells in rows)
    output.print_table(["meaning", *found.forms], marked)


@fields.command()
@click.argument("words", nargs=-1, required=True)
@field_options.top(10, "of the fields nearest to each meaning")
@field_options.space
@options.as_json
def distances(words: tuple[str, ...], top: int, space: "ps.ConceptSpace", as_json: bool) -> None:
    """Show how far some words' meanings are from each field."""
    meanings = list(dict.fromkeys(m for word in words for m in space.meanings(word)))
    table, names = space.distances(meanings), [meaning.name for meaning in meanings]
    shown = sorted(set(table.argsort(axis=0, kind="stable")[:top].ravel().tolist()))
    rows = [(space.fields.names[field], table[field].tolist()) for field in shown]
    if as_json:
        output.print_json(
            {"field": f, "distances": dict(zip(names, row, strict=True))} for f, row in rows
        )
    else:
        output.print_table(["field", *names], ([field, *row] for field, row in rows))


@fields.command()
@click.argument("text")
@_context
@field_options.top(10, "fields")
@field_options.space
@options.as_json
def vector(
    text: str, context: str | None, top: int, space: "ps.ConceptSpace", as_json: bool
) -> None:
    """Show the largest components of the vector of a word or text."""
    leading = space.leading_fields(space.vector(text, context), top)
    records = ({"field": field, "weight": weight} for field, weight in leading)
    output.print_records(records, ["field", "weight"], as_json=as_json)


@fields.command()
@click.argument("a")
@click.argument("b")
@_context
@field_options.space
@options.as_json
def angle(a: str, b: str, context: str | None, space: "ps.ConceptSpace", as_json: bool) -> None:
    """Give the angular distance of two words or texts. Up to pi/4 they are close."""
    from polyseme.spaces.conceptual import CLOSE

    radians = space.angle(a, b, context)
    record = {"a": a, "b": b, "angle": radians, "close": radians <= CLOSE}
    output.print_records([record], list(record), as_json=as_json)


@fields.command()
@options.files
@field_options.space
@options.jobs
@options.as_json
def uses(
    files: tuple[str, ...],
    space: "ps.ConceptSpace",
    jobs: int | None,
    as_json: bool,
) -> None:
    """Show the paragraphs that use each meaning."""
    from polyseme.keywords import meaning_uses

    found = meaning_uses(field_options.documents(files, space), space, jobs=jobs)
    records = (use.to_dict() for use in found)
    output.print_records(records, ["meaning", "word", "synonyms", "paragraphs"], as_json=as_json)


@fields.command()
@click.argument("out")
@options.files
@field_options.space
@overwriting.force
def export(out: str, files: tuple[str, ...], space: "ps.ConceptSpace", force: bool) -> None:
    """Write the fields as a .csv, .tsv or .xlsx table to edit.

    With -f, each meaning lists the first 100 paragraphs of those texts that use it.
    """
    from polyseme.keywords import meaning_uses

    source = click.get_current_context().params["source"]
    overwriting.check_outputs([out], [*files, source], force=force)
    found = meaning_uses(field_options.documents(files, space), space) if files else []
    paragraphs = {use.meaning: use.paragraphs[:_PARAGRAPHS_A_CELL] for use in found}
    space.fields.with_paragraphs(paragraphs).export(out)


@fields.command()
@click.argument("word")
@click.option("--to", "language_to", metavar="CODE", help="The other language.  [default: en]")
@click.option("--to-fields", metavar="NAME|PATH", help="Its fields.  [default: its wordnet]")
@_context
@field_options.top(5, "words")
@field_options.space
@options.as_json
def equivalents(
    word: str,
    language_to: str | None,
    to_fields: str | None,
    context: str | None,
    top: int,
    space: "ps.ConceptSpace",
    as_json: bool,
) -> None:
    """Find a word's closest equivalents in another language."""
    from polyseme.keywords import equivalents

    target = ps.ConceptSpace(to_fields, language=language_to)
    records = (
        each.to_dict() for each in equivalents(word, space, target, context=context, top=top)
    )
    output.print_records(
        records, ["word", "meaning", "source", "angle", "distance"], as_json=as_json
    )


@fields.command()
@click.argument("query")
@options.files
@field_options.top(10, "documents")
@field_options.adapt
@field_options.space
@options.jobs
@options.as_json
def nearest(
    query: str,
    files: tuple[str, ...],
    space: "ps.ConceptSpace",
    as_json: bool,
    **settings: Any,
) -> None:
    """Find the documents nearest in angle to a word or text."""
    from polyseme.keywords import nearest_texts

    found = nearest_texts(query, field_options.documents(files, space), space, **settings)
    output.print_records(
        (text.to_dict() for text in found), ["document", "angle", "close"], as_json=as_json
    )


@fields.command()
@options.files
@click.option(
    "--examples",
    multiple=True,
    required=True,
    metavar="PATH",
    help="Texts with a category: in a column, or else the name of their folder.",
)
@field_options.adapt
@field_options.space
@options.jobs
@options.as_json
def categorize(
    files: tuple[str, ...],
    examples: tuple[str, ...],
    space: "ps.ConceptSpace",
    as_json: bool,
    **settings: Any,
) -> None:
    """Sort texts into the categories of a few examples."""
    from polyseme.keywords import by_category, categorize

    shown = by_category(field_options.documents(examples, space))
    found = categorize(field_options.documents(files, space), shown, space, **settings)
    records = (placement.to_dict() for placement in found)
    output.print_records(records, ["document", "category", "angle"], as_json=as_json)


@fields.command()
@click.argument("text", required=False)
@options.files
@field_options.top(3, "sentences of each text")
@field_options.space
@options.as_json
def summarize(
    text: str | None,
    files: tuple[str, ...],
    top: int,
    space: "ps.ConceptSpace",
    as_json: bool,
) -> None:
    """Pick the sentences that carry each text's main idea."""
    from polyseme.keywords import key_sentences

    found = key_sentences(field_options.text_or_documents(text, files, space), space, top=top)
    names = ["document"] * bool(files) + ["start", "end", "angle", "text"]
    records = ({name: getattr(sentence, name) for name in names} for sentence in found)
    output.print_records(records, names, as_json=as_json)
