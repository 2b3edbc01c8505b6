"""All that is particular to a language. Its file is named by its code, and has one `Language`."""

import importlib
import pkgutil
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from polyseme.errors import InputError
from polyseme.text.codes import language_code
from polyseme.text.language import ANALYSIS_VERSION, Language, stop_word_sets
from polyseme.text.lexeme import Word

if TYPE_CHECKING:
    from polyseme.text.doc import Doc

__all__ = [
    "ANALYSIS_VERSION",
    "Language",
    "Word",
    "any_language",
    "get_language",
    "likeliest_stop_words",
    "looks_foreign",
    "own_codes",
]

_SAMPLE, _FEWEST_STOP_WORDS = 200, 4


def get_language(code: str) -> Language:
    """The language with a code such as `de`, `DE` or `de-AT`."""
    language = any_language(code)
    if language.code in own_codes() or language.has_word_list:
        return language
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    known = ", ".join(sorted({*own_codes(), *SUPPORTED_LANGUAGES}))
    raise InputError(f'There is no language "{language.code}". Use one of {known}.')


@lru_cache(256)
def any_language(code: str) -> Language:
    """As `get_language`, but for a lexicon, which may be in a language that has no word list."""
    return _language(language_code(code))


def looks_foreign(language: Language, doc: "Doc") -> bool:
    """Whether the texts are plainly in another: by default, one with far more stop words here."""
    if (verdict := language.looks_foreign(doc)) is not None:
        return verdict
    if not language.stop_words:
        return False
    sample = {word.lower() for word in doc.spellings.strings[:_SAMPLE]}
    most = max(len(sample & get_language(code).stop_words) for code in own_codes())
    return most >= _FEWEST_STOP_WORDS + 2 * len(sample & language.stop_words)


def likeliest_stop_words(words: set[str]) -> set[str]:
    """Of some words in lower case, the stop words of whichever language has most among them."""
    own = (get_language(code).stop_words for code in own_codes())
    return max((words & known for known in (*own, *stop_word_sets())), key=len)


@cache
def own_codes() -> list[str]:
    """Of the languages that have rules of their own."""
    return sorted(module.name for module in pkgutil.iter_modules(__path__))


@cache
def _language(code: str) -> Language:
    if code in own_codes():
        module = importlib.import_module(f"{__name__}.{code}")
        kinds = (kind for kind in Language.__subclasses__() if kind.__module__ == module.__name__)
        return next(kinds)(code)
    return Language(code)
