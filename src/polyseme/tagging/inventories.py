"""What kind of sense inventory a lexicon is, which decides how it can be tagged against."""

import numpy as np

from polyseme.lexicon import Lexicon


def is_linked(lexicon: Lexicon) -> bool:
    """Whether it is a wordnet whose synsets are mostly Princeton's too."""
    if lexicon.has_princeton_synsets:
        return True
    return lexicon.format in ("wndb", "lmf") and bool(np.mean(lexicon.counterparts() >= 0) > 0.5)


def is_english_wordnet(lexicon: Lexicon) -> bool:
    return lexicon.language == "en" and is_linked(lexicon)


def gloss_language(lexicon: Lexicon) -> str:
    """Princeton's glosses serve a linked wordnet, and a bilingual dictionary has translations."""
    if lexicon.language == "en" or is_linked(lexicon):
        return "en"
    return lexicon.about.get("translation_language") or lexicon.language
