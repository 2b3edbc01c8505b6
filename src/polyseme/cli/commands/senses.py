"""`senses`: the senses that are induced from documents, as a tree or as lists."""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from polyseme.cli import options, output, overwriting
from polyseme.errors import InputError, NotFoundError, did_you_mean

if TYPE_CHECKING:
    from rich.text import Text
    from rich.tree import Tree

    from polyseme.induction import InducedSense, InducedSenses
    from polyseme.induction.contexts import Texts

_SHOWN_CHILDREN, _SHOWN_WORDS, _SHOWN_EXAMPLES = 5, 8, 2
_WIDTH = 60
_GLOSSARIES = (".csv", ".tsv", ".json", ".xlsx")


@click.command()
@click.argument("words", metavar="[WORD]", nargs=-1)
@click.option("--index", "folder", metavar="DIR", help="An index that `polyseme index` has made.")
@options.files
@options.granularity
@click.option(
    "--depth",
    default=2,
    show_default=True,
    type=click.IntRange(1, 3),
    help="Levels of the tree to show.",
)
@click.option("--concordance", is_flag=True, help="List each sense's lines, with the word centred.")
@click.option("--collocations", is_flag=True, help="List the words that each sense goes with.")
@click.option("--sense", "label", metavar="LABEL|NUMBER", help="Only this sense or subsense.")
@click.option(
    "--csv", "table", metavar="FILE", help="Write the list as CSV; - for standard output."
)
@click.option("--save", metavar="FILE", help="Save a lexicon to edit: .csv, .tsv, .json or .xlsx.")
@overwriting.force
@click.option(
    "--scan", is_flag=True, help="List the words whose use departs most from the lexicon."
)
@options.top(20, "Words of --scan, or collocations a sense.")
@click.option(
    "--min-paragraphs",
    default=20,
    show_default=True,
    type=click.IntRange(min=5),
    help="What a word needs for --scan.",
)
@click.option(
    "--language", metavar="CODE", help="The texts' language.  [default: the index's, or en]"
)
@options.lexicon
@options.encoding
@options.jobs
@options.as_json
def senses(
    words: tuple[str, ...],
    folder: str | None,
    files: tuple[str, ...],
    granularity: float,
    depth: int,
    concordance: bool,
    collocations: bool,
    label: str | None,
    table: str | None,
    save: str | None,
    force: bool,
    scan: bool,
    top: int,
    min_paragraphs: int,
    language: str | None,
    lexicon: options.Layers,
    encoding: str | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Discover the senses that a word or phrase has in your documents.

    Each is linked to the nearest synset of the lexicon, or marked as new.
    """
    from polyseme.documents.decoding import format_suffix
    from polyseme.induction import departures, induce, lexicon_of

    if scan == bool(words):
        raise InputError("Give either a WORD or --scan.")
    if concordance + collocations + scan > 1 or (scan and label):
        raise InputError(
            "Give one of --concordance, --collocations and --scan at most, and --sense with a WORD."
        )
    if save and (label or format_suffix(save) not in _GLOSSARIES):
        raise InputError(
            f"--save writes every sense, to a file whose name ends in {', '.join(_GLOSSARIES)}. "
            "To keep only some, delete the others' rows."
        )
    if table and format_suffix(table) in _GLOSSARIES[1:]:
        raise InputError(f"--csv writes CSV, and {table} names another format. End it in .csv.")
    overwriting.check_outputs([table, save], [folder, *files, lexicon], force=force)
    texts = _texts(folder, files, language, encoding)
    shared: dict[str, Any] = {"language": language, "lexicon": lexicon, "jobs": jobs}
    if scan:
        departing = departures(texts, top, min_paragraphs=min_paragraphs, **shared)
        induced = [word.senses.cut(granularity) for word in departing]
        columns = ["word", "score", "paragraphs", "new_share", "new_senses"]
        _print([word.to_dict() for word in departing], columns, table, as_json)
    else:
        induced = [found := induce(" ".join(words), texts, granularity=granularity, **shared)]
        chosen = [_named(found, label)] if label else list(found)
        if concordance and not (table or as_json):
            _show_concordance(chosen)
        elif concordance:
            lines = [
                {"sense": s.label, **line.to_dict()}
                for s in chosen
                for line in s.concordance(_WIDTH)
            ]
            _print(lines, ["sense", "document", "left", "word", "right"], table, as_json)
        elif collocations:
            pairs = [
                {"sense": s.label, **pair.to_dict()}
                for s in chosen
                for pair in s.collocations()[:top]
            ]
            _print(pairs, ["sense", "word", "before", "after", "score"], table, as_json)
        elif table or as_json:
            columns = ["word", "label", "share", "paragraphs", "synset", "new", "words"]
            _print([sense.to_dict() for sense in chosen], columns, table, as_json)
        else:
            output.show(_tree(found, chosen, depth))
    if save and induced:
        lexicon_of(induced).export(save)
        output.note(f"Saved {sum(map(len, induced))} senses to {save}.")


def _texts(
    folder: str | None, files: tuple[str, ...], language: str | None, encoding: str | None
) -> "Texts":
    if bool(folder) == bool(files):
        raise InputError("Give either --index DIR or -f PATH, to say which documents to read.")
    if folder:
        from polyseme.search import Index

        return Index.open(folder)
    return options.documents(None, files, encoding, language or "en")


def _named(found: "InducedSenses", name: str) -> "InducedSense":
    numbered = dict(_numbered(list(found), ""))
    known = numbered | {sense.label.casefold(): sense for sense in numbered.values()}
    if (key := name.strip().casefold()) not in known:
        hint = did_you_mean(key, known) or f" It has {'; '.join(sense.label for sense in found)}."
        raise NotFoundError(f'"{found.word}" has no sense "{name}".{hint}')
    return known[key]


def _numbered(senses: list["InducedSense"], prefix: str) -> Iterator[tuple[str, "InducedSense"]]:
    for number, sense in enumerate(senses, 1):
        yield f"{prefix}{number}", sense
        yield from _numbered(sense.children, f"{prefix}{number}.")


def _print(
    records: list[dict[str, Any]], columns: list[str], table: str | None, as_json: bool
) -> None:
    from polyseme.documents.tables import write_csv
    from polyseme.storage import replacing

    if not records:
        output.note("Nothing was found.")
    if table is None:
        output.print_records(records, columns, as_json=as_json)
        return
    cells = ([record[column] for column in columns] for record in records)
    text = io.StringIO(newline="")
    write_csv(
        text, columns, ([" | ".join(c) if isinstance(c, list) else c for c in row] for row in cells)
    )
    if table == "-":
        output.write(text.getvalue())
        return
    with replacing(table) as file:  # Without the mark, Excel guesses the encoding wrongly.
        file.write(text.getvalue().encode("utf-8-sig", "backslashreplace"))


def _tree(found: "InducedSenses", chosen: list["InducedSense"], depth: int) -> "Tree":
    from rich.text import Text
    from rich.tree import Tree

    numbers = {sense: number for number, sense in _numbered(list(found), "")}

    def add(parent: Tree, sense: "InducedSense", level: int) -> None:
        text = output.plain(f"{numbers[sense]}  ")
        text.append(output.plain(sense.label, "bold cyan" if level == 1 else "cyan"))
        text.append(f"  {sense.share:.0%} ({len(sense.numbers):,})  ")
        words = output.plain(", ".join(sense.words[: _SHOWN_WORDS // level]), "green")
        if level > 1:
            text.append(words)
        else:
            examples = (_marked(found, example) for example in sense.examples[:_SHOWN_EXAMPLES])
            text = Text("\n").join([text.append(_link(sense)), words, *examples])
        node = parent.add(text)
        children = sense.children if level < depth else []
        for child in children[:_SHOWN_CHILDREN]:
            add(node, child, level + 1)
        if hidden := children[_SHOWN_CHILDREN:]:
            node.add(output.plain(f"{len(hidden)} more  {sum(s.share for s in hidden):.0%}", "dim"))

    counted = f"{len(found)} sense{'s' * (len(found) > 1)} in {len(found.paragraphs):,} paragraphs"
    root = Tree(output.plain(found.word, "bold").append(f"  {counted}", "not bold"))
    for sense in chosen:
        add(root, sense, 1)
    return root


def _link(sense: "InducedSense") -> "Text":
    if sense.synset:
        return output.plain(f"{sense.synset.name}: {sense.synset.definition}", "italic")
    return output.plain("new" if sense.is_new else "", "bold magenta")


def _marked(found: "InducedSenses", example: str) -> "Text":
    text = output.plain(f"“{example}”")
    for start, end in found.spans(text.plain):
        text.stylize("bold yellow", start, end)
    return text


def _show_concordance(chosen: list["InducedSense"]) -> None:
    import shutil

    from rich.cells import cell_len
    from rich.console import Group

    side = max(20, min(_WIDTH, shutil.get_terminal_size((160, 24)).columns // 2 - 10))
    rows = []
    for sense in chosen:
        rows.append(output.plain(f"{sense.label}  {sense.share:.0%}", "bold cyan"))
        for line in sense.concordance(side):
            left, right = output.plain(line.left).plain, output.plain(line.right)
            while cell_len(left) > side:  # A Chinese character takes two cells.
                left = left[1:]
            right.truncate(side)
            row = output.plain(" " * (side - cell_len(left)) + left)
            rows.append(row.append(output.plain(line.word, "bold yellow")).append(right))
    output.show(Group(*rows))
