"""What conceptual vectors are for: index terms, equivalents, neighbours, categories, summaries."""

from polyseme.keywords.equivalents import Equivalent, equivalents
from polyseme.keywords.indexing import Keyword, Keywords, extract_keywords, index_texts
from polyseme.keywords.sentences import KeySentence, key_sentences
from polyseme.keywords.sorting import NearText, Placement, by_category, categorize, nearest_texts
from polyseme.keywords.uses import MeaningUses, meaning_uses

__all__ = [
    "Equivalent",
    "KeySentence",
    "Keyword",
    "Keywords",
    "MeaningUses",
    "NearText",
    "Placement",
    "by_category",
    "categorize",
    "equivalents",
    "extract_keywords",
    "index_texts",
    "key_sentences",
    "meaning_uses",
    "nearest_texts",
]
