"""Formal concept analysis: contexts, their lattices, and diagrams. It knows nothing of words."""

from polyseme.lattice.concept import Concept
from polyseme.lattice.context import MAX_CONCEPTS, Context
from polyseme.lattice.lattice import Lattice

__all__ = ["MAX_CONCEPTS", "Concept", "Context", "Lattice"]
