"""Words and their senses: a wordnet, a dictionary or a user's glossary, behind one type."""

from polyseme.lexicon.lexicon import Lexicon, LexiconSource, Sense, Synset, english, wordnet
from polyseme.lexicon.registry import (
    add_lexicon,
    added_lexicons,
    get_lexicon,
    join_wordnets,
    remove_lexicon,
)
from polyseme.lexicon.thesaurus import Category, Thesaurus

__all__ = [
    "Category",
    "Lexicon",
    "LexiconSource",
    "Sense",
    "Synset",
    "Thesaurus",
    "add_lexicon",
    "added_lexicons",
    "english",
    "get_lexicon",
    "join_wordnets",
    "remove_lexicon",
    "wordnet",
]
