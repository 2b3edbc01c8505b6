"""Words, normal forms, lemmas and stop words. `general.py` has the rules that the others refine."""

from functools import cache

from polyseme.errors import InputError
from polyseme.text.codes import language_code, simplemma_code
from polyseme.text.languages.arabic import Arabic
from polyseme.text.languages.chinese import Chinese
from polyseme.text.languages.croatian import Croatian
from polyseme.text.languages.english import English
from polyseme.text.languages.general import Language, Word
from polyseme.text.languages.german import German

__all__ = ["ANALYSIS_VERSION", "Language", "Word", "get_language"]

ANALYSIS_VERSION = 3
"""Goes up whenever a text would get other index terms, so that older indexes are made again."""

_OWN_RULES = {"ar": Arabic, "de": German, "en": English, "hr": Croatian, "zh": Chinese}


def get_language(code: str) -> Language:
    """The language with a code such as `de`, `DE` or `de-AT`."""
    return _language(language_code(code))


@cache
def _language(code: str) -> Language:
    if code in _OWN_RULES:
        return _OWN_RULES[code](code)

    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if simplemma_code(code) not in SUPPORTED_LANGUAGES:
        known = ", ".join(sorted({*_OWN_RULES, *SUPPORTED_LANGUAGES}))
        raise InputError(f'There is no language "{code}". Use one of {known}.')
    return Language(code)
