from collections.abc import Callable, Iterable
from functools import wraps
from itertools import compress
from typing import TYPE_CHECKING, Any, TypeAlias

import click

import polyseme as ps
from polyseme import keywords
from polyseme.cli import field_options, options, output, overwriting
from polyseme.cli.field_options import documents, top

if TYPE_CHECKING:
    from polyseme.notebook import Recorded

Space: TypeAlias = "ps.ConceptSpace"
Paths = tuple[str, ...]
Records: TypeAlias = "Iterable[dict[str, Any] | Recorded]"

_field = click.option("--field", metavar="NAME", help="Only this field.")
_context = click.option("--context", metavar="TEXT", help="A text that selects the word's meaning.")
_PARAGRAPHS_A_CELL = 100


def _listing(*columns: str) -> Callable[..., Any]:
    """For a command that gets a `space` and returns records. A table shows their `columns`."""

    def decorate(find: Callable[..., Records]) -> Callable[..., None]:
        @field_options.space
        @options.as_json
        @wraps(find)
        def command(as_json: bool, **given: Any) -> None:
            records = (each if isinstance(each, dict) else each.to_dict() for each in find(**given))
            shown = [column for column in columns if column != "document" or given["files"]]
            output.print_records(records, shown, as_json=as_json)

        return command

    return decorate


@click.group()
def fields() -> None:
    """Semantic fields, and the conceptual vectors that have them for axes."""


@fields.command("list")
@field_options.space
@options.as_json
def list_(space: Space, as_json: bool) -> None:
    """Show each field and its words."""
    most = None if as_json else 10
    records = (
        {"field": field.name, "meanings": len(field.synsets), "words": field.words[:most]}
        for field in space.fields
    )
    output.print_records(records, ["field", "meanings", "words"], as_json=as_json)


@fields.command()
@click.argument("word", required=False)
@_field
@_listing("field", "meaning", "words", "traits")
def show(word: str | None, field: str | None, space: Space) -> Records:
    """Show a word's or a field's meanings, with their traits."""
    return space.fields.meanings(word, field=field)


@fields.command()
@click.argument("words", nargs=-1)
@_field
@field_options.space
@options.as_json
def matrix(words: tuple[str, ...], field: str | None, space: Space, as_json: bool) -> None:
    """Show forms against meanings.

    Synonyms share a row, and a homonym has several.
    """
    found = space.fields.matrix(words, field=field)
    rows = zip((meaning.name for meaning in found.meanings), found.cells.tolist(), strict=True)
    if as_json:
        homonyms = set(found.homonyms)
        for name, cells in rows:
            forms = list(compress(found.forms, cells))
            shared = [form for form in forms if form in homonyms]
            output.print_json([{"meaning": name, "forms": forms, "homonyms": shared}])
    else:
        marked = ([name, *(".x"[cell] for cell in cells)] for name, cells in rows)
        output.print_table(["meaning", *found.forms], marked)


@fields.command()
@click.argument("words", nargs=-1, required=True)
@top(10, "of the fields nearest to each meaning")
@field_options.space
@options.as_json
def distances(words: tuple[str, ...], top: int, space: Space, as_json: bool) -> None:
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
@top(10, "fields")
@_listing("field", "weight")
def vector(text: str, context: str | None, top: int, space: Space) -> Records:
    """Show the largest components of the vector of a word or text."""
    leading = space.leading_fields(space.vector(text, context), top)
    return ({"field": field, "weight": weight} for field, weight in leading)


@fields.command()
@click.argument("a")
@click.argument("b")
@_context
@_listing("a", "b", "angle", "close")
def angle(a: str, b: str, context: str | None, space: Space) -> Records:
    """Give the angular distance of two words or texts. Up to pi/4 they are close."""
    from polyseme.spaces.conceptual import CLOSE

    radians = space.angle(a, b, context)
    return [{"a": a, "b": b, "angle": radians, "close": radians <= CLOSE}]


@fields.command()
@options.files
@options.jobs
@_listing("meaning", "word", "synonyms", "paragraphs")
def uses(files: Paths, space: Space, jobs: int | None) -> Records:
    """Show the paragraphs that use each meaning."""
    return keywords.meaning_uses(documents(files, space), space, jobs=jobs)


@fields.command()
@click.argument("out")
@options.files
@field_options.space
@overwriting.force
def export(out: str, files: Paths, space: Space, force: bool) -> None:
    """Write the fields as a .csv, .tsv or .xlsx table to edit.

    With -f, each meaning lists the first 100 paragraphs of those texts that use it.
    """
    source = click.get_current_context().params["source"]
    overwriting.check_outputs([out], [*files, source], force=force)
    found = keywords.meaning_uses(documents(files, space), space) if files else []
    space.fields.export(out, {use.meaning: use.paragraphs[:_PARAGRAPHS_A_CELL] for use in found})


@fields.command()
@click.argument("word")
@click.option("--to", metavar="CODE", help="The other language.  [default: en]")
@click.option("--to-fields", metavar="NAME|PATH", help="Its fields.  [default: its wordnet]")
@_context
@top(5, "words")
@_listing("word", "meaning", "source", "angle", "distance")
def equivalents(to: str | None, to_fields: str | None, space: Space, **rest: Any) -> Records:
    """Find a word's closest equivalents in another language."""
    target = ps.ConceptSpace(to_fields, language=to)
    return keywords.equivalents(source=space, target=target, **rest)


@fields.command()
@click.argument("query")
@options.files
@top(10, "documents")
@field_options.adapt
@options.jobs
@_listing("document", "angle", "close")
def nearest(query: str, files: Paths, space: Space, **rest: Any) -> Records:
    """Find the documents nearest in angle to a word or text."""
    return keywords.nearest_texts(query, documents(files, space), space, **rest)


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
@options.jobs
@_listing("document", "category", "angle")
def categorize(files: Paths, examples: Paths, space: Space, **rest: Any) -> Records:
    """Sort texts into the categories of a few examples."""
    shown = keywords.by_category(documents(examples, space))
    return keywords.categorize(documents(files, space), shown, space, **rest)


@fields.command()
@click.argument("text", required=False)
@options.files
@top(3, "sentences of each text")
@_listing("document", "start", "end", "angle", "text")
def summarize(text: str | None, files: Paths, top: int, space: Space) -> Records:
    """Pick the sentences that carry each text's main idea."""
    return keywords.key_sentences(documents(files, space, text), space, top=top)
