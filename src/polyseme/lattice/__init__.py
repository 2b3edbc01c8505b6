"""Formal concept analysis: contexts, their lattices, and diagrams. It knows nothing of words."""

from polyseme.lattice.concepts import MAX_CONCEPTS, Concept, Context, Lattice

__all__ = ["MAX_CONCEPTS", "Concept", "Context", "Lattice"]
