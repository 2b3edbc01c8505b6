from .categorization import by_category as by_category
from .categorization import categorize as categorize
from .categorization import nearest_texts as nearest_texts
from .equivalence import equivalents as equivalents
from .extraction import extract_keywords as extract_keywords
from .extraction import index_texts as index_texts
from .extraction import key_sentences as key_sentences
from .extraction import meaning_uses as meaning_uses
