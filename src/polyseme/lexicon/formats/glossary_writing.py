"""Writing a lexicon as a glossary, which a person can edit and `Lexicon.load` reads back."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

from polyseme.documents.tables import write_csv, write_workbook
from polyseme.lexicon.formats.glossary import COLUMNS
from polyseme.lexicon.lexicon import Lexicon
from polyseme.progress import progress


def write(lexicon: Lexicon, file: IO[bytes], kind: str) -> None:
    """`kind` is csv, tsv, json or xlsx."""
    columns = [column for column in COLUMNS if column != "language" or lexicon.language != "en"]
    rows = ([record[column] for column in columns] for record in _records(lexicon))
    if kind == "json":
        records = [dict(zip(columns, row, strict=True)) for row in rows]
        file.write(json.dumps(records, ensure_ascii=False, indent=1).encode() + b"\n")
        return
    write_rows("Glossary", columns, rows, file, kind)


def write_rows(
    title: str, header: list[str], values: Iterable[list[Any]], file: IO[bytes], kind: str
) -> None:
    """A table in csv, tsv or xlsx, whose cells are texts or lists of texts."""
    rows = [list(map(_cell, row)) for row in values]
    if kind == "xlsx":
        write_workbook(file, title, [header, *rows])
        return
    text = io.StringIO(newline="")
    write_csv(text, header, rows, "\t" if kind == "tsv" else ",")
    file.write(text.getvalue().encode("utf-8-sig"))  # Without the mark, Excel guesses wrongly.


def _records(lexicon: Lexicon) -> Iterator[dict[str, Any]]:
    for synset in progress("Writing", lexicon.all_synsets(), unit=" synsets"):
        if lemmas := [lemma.replace("_", " ") for lemma in synset.lemmas]:
            yield {
                "word": lemmas[0],
                "sense": synset.name,
                "pos": synset.pos.replace("u", ""),
                "definition": synset.definition,
                "examples": synset.examples,
                "synonyms": lemmas[1:],
                "category": synset.lexname,
                "broader": [above.name for above in synset.related("hypernyms") if above.lemmas],
                "language": lexicon.language,
            }


def _cell(value: str | list[str]) -> str:
    """Bars part the items of a list. A last bar keeps a lone item with a comma in one piece."""
    if isinstance(value, str):
        return value
    if any("|" in item for item in value):
        return "\n".join(value * 2 if len(value) == 1 else value)
    return " | ".join(value) + (" |" if len(value) == 1 and {*",;،؛"} & {*value[0]} else "")
