from .equivalence import equivalents as equivalents
from .indexing import extract_keywords as extract_keywords
from .indexing import index_texts as index_texts
from .sentences import key_sentences as key_sentences
from .sorting import by_category as by_category
from .sorting import categorize as categorize
from .sorting import nearest_texts as nearest_texts
from .uses import meaning_uses as meaning_uses
