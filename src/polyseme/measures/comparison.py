"""What the measures give: a score, with the senses that gave it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from polyseme.lexicon import Category, Synset
from polyseme.measures.terms import Item, label
from polyseme.notebook import card

if TYPE_CHECKING:
    from polyseme.measures.measure import Measure
    from polyseme.measures.profiles import ProfileMeasure


@dataclass(slots=True)
class Comparison:
    measure: "Measure | ProfileMeasure" = field(repr=False)
    a: Item
    b: Item
    score: float | None
    _first: int = field(repr=False)
    _second: int = field(repr=False)

    @property
    def senses(self) -> tuple[Synset | Category, Synset | Category] | None:
        """The synsets of `a` and of `b` that are closest, or with profiles the categories."""
        if self.score is None or self._first < 0:
            return None
        return self.measure.sense(self._first), self.measure.sense(self._second)

    @property
    def path(self) -> list[Synset | None]:
        """From one sense up to the common ancestor and down to the other. None is a virtual root.

        A measure that uses no ancestor shows the shortest path. It is empty if there is none.
        """
        return self.measure.path(self._first, self._second) if self.senses else []

    def to_dict(self, *, explain: bool = False) -> dict[str, Any]:
        """The record that `polyseme similarity --json` prints."""
        senses, name = self.senses, self.measure.sense_field
        return {
            "a": label(self.a),
            "b": label(self.b),
            "score": self.score,
            "measure": self.measure.name,
            f"{name}_a": senses and senses[0].name,
            f"{name}_b": senses and senses[1].name,
            **(self.measure.explanation(self._first, self._second) if explain and senses else {}),
        }

    def _repr_html_(self) -> str:
        return card(self.to_dict(explain=True))


class Neighbour(NamedTuple):
    word: str
    score: float | None
    sense: Synset | Category | None
    """The word's synset that is closest, or with profiles its category."""

    def to_dict(self) -> dict[str, Any]:
        """The record that `polyseme nearest --json` and `choose --json` print."""
        name = "category" if isinstance(self.sense, Category) else "synset"
        return {"word": self.word, "score": self.score, name: self.sense and self.sense.name}
