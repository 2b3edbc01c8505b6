"""Semantic fields, and conceptual vectors over them (Bakhouche and Tlili-Guiassa)."""

from polyseme.spaces.conceptual.fields import Fields, Meaning
from polyseme.spaces.conceptual.space import CLOSE, ConceptSpace, angles

__all__ = ["CLOSE", "ConceptSpace", "Fields", "Meaning", "angles"]
