"""Answering questions from a text with yes, no or one of its spans."""

from polyseme.answering.answerer import Answer, Answerer, ask

__all__ = ["Answer", "Answerer", "ask"]
