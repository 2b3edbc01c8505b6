"""The lattice of a word field."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from polyseme.errors import LimitError
from polyseme.matching import word_field
from polyseme.web import limits
from polyseme.web.routes.records import LexiconName, Opened, Pos, Word

router = APIRouter(tags=["Lattices"])


class ConceptRecord(BaseModel):
    id: int
    extent: list[str]
    intent: list[str]


class Diagram(BaseModel):
    objects: list[str]
    attributes: list[str]
    concepts: list[ConceptRecord]
    edges: list[tuple[int, int]] = Field(description="A concept, and one with fewer objects.")
    svg: str


@router.get("/lattice")
def lattice(
    word: Annotated[list[Word], Query(max_length=limits.FIELD_WORDS, description="Repeat it.")],
    workspace: Opened,
    labels: Literal["reduced", "full"] = "reduced",
    pos: Pos = None,
    lexicon: LexiconName = None,
) -> Diagram:
    """The concepts that some words make with their synonyms, and a diagram of them."""
    try:
        field = word_field(word, workspace.lexicon(lexicon), pos=pos, max_concepts=limits.CONCEPTS)
    except LimitError as error:
        raise LimitError(
            f"These words make over {limits.CONCEPTS} concepts, too many to draw here. "
            "Give fewer words, or use `polyseme lattice`."
        ) from error
    return Diagram(**field.to_dict(), svg=field.to_svg(labels))
