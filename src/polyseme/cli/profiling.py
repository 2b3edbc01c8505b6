"""What the commands that read a text with profiles have in common."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

from polyseme.cli import output
from polyseme.errors import InputError

if TYPE_CHECKING:
    from polyseme.documents import Document

profiles_option = click.option(
    "--profiles", required=True, metavar="DIR", help="The folder that `polyseme profile` made."
)


def documents_of(
    text: str | None, files: Sequence[str], encoding: str | None, language: str
) -> "Iterable[Document]":
    from polyseme.documents import Document, read_documents

    if (text is None) == (not files):
        raise InputError("Give either a TEXT or -f PATH.")
    if text is not None:
        return [Document("", text)]
    return read_documents(files, encoding=encoding, language=language)


def print_findings(
    findings: "Iterable[tuple[Document, Any]]", answer: str, *, are_files: bool, as_json: bool
) -> None:
    """`answer` names the field that each finding adds to its span."""
    records = (
        ({"document": document.id} if are_files else {}) | finding.to_dict()
        for document, finding in findings
    )
    columns = ["start", "end", "text", answer, "confidence", "alternatives"]
    output.print_records(records, ["document"] * are_files + columns, as_json=as_json)
