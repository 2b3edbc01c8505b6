"""What the commands that read a text with profiles have in common."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from polyseme.cli import output

if TYPE_CHECKING:
    from polyseme.documents import Document

profiles_option = click.option(
    "--profiles", required=True, metavar="DIR", help="The folder that `polyseme profile` made."
)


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
