"""How much one request may ask for. Each limit keeps the slowest answer to a few seconds."""

BODY_BYTES = 4_000_000
ADDRESS_BYTES = 60_000
CHARACTERS = 1_000_000
"""In all the texts of a request."""
VECTOR_CHARACTERS = 20_000
"""In the texts whose words are answered with their vectors."""
WORD_CHARACTERS = 200
BATCH = 10_000
"""Texts or pairs."""
WORDS = 1000
QUERIES = 100
HITS = 100
PHRASES = 20
FIELD_WORDS = 60
ENCODED = 1000
"""Paragraphs that the method "accurate" reads to find senses."""
EXPLAINED = 10
"""Changed words whose senses are found, and those that "accurate" ranks."""
CONCEPTS = 300
