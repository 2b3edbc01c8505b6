"""What every job here takes: some texts, a space, and how many results to give."""

from collections.abc import Iterable, Iterator
from functools import cache

from polyseme.documents import Document
from polyseme.errors import InputError
from polyseme.spaces.conceptual import ConceptSpace
from polyseme.spaces.conceptual.vocabulary import Text, documents_of


@cache
def default_space() -> ConceptSpace:
    """That of the bundled WordNet."""
    return ConceptSpace()


def noting_ids(texts: Iterable[Text], ids: list[str]) -> Iterator[Document]:
    """The texts as they come. Only their ids are kept, in `ids`."""
    for document in documents_of(texts):
        ids.append(document.id)
        yield document


def check_top(top: int) -> None:
    if top < 1:
        raise InputError(f"Ask for at least 1 result, not {top}.")
