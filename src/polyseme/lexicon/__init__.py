"""Words and their senses: a wordnet, a dictionary or a user's glossary, behind one type."""

from polyseme.lexicon.lexicon import Lexicon, Sense, Synset, wordnet
from polyseme.lexicon.registry import add_lexicon, added_lexicons, get_lexicon, remove_lexicon
from polyseme.lexicon.thesaurus import Category, Thesaurus

__all__ = [
    "Category",
    "Lexicon",
    "Sense",
    "Synset",
    "Thesaurus",
    "add_lexicon",
    "added_lexicons",
    "get_lexicon",
    "remove_lexicon",
    "wordnet",
]
