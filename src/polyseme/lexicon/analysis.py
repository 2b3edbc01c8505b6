"""A language's rules, with what the user's lexicons add to them: the roots of Arabic words."""

from polyseme.errors import InputError
from polyseme.lexicon.layout import items_of, pos_number
from polyseme.lexicon.lexicon import Lexicon
from polyseme.lexicon.registry import added_lexicons
from polyseme.text.languages import Language, Word, get_language
from polyseme.text.languages.ar import Entry

_rooted: dict[int, Language] = {}
"""By the lexicon's fingerprint, since each opening of a lexicon gives a new object."""


def analyze(text: str, language: str = "en", lexicon: Lexicon | None = None) -> list[Word]:
    """The words of a text, with their offsets, normal forms, lemmas and roots."""
    if not isinstance(text, str):
        raise InputError(f"A text must be a string, not {type(text).__name__}.")
    return added_rules(language, lexicon).analyze(text)


def added_rules(code: str, lexicon: Lexicon | None = None) -> Language:
    """As `rules_with`, where the lexicon is by default the first added one that has roots."""
    if lexicon is None and get_language(code).has_roots:
        lexicon = next(filter(_has_roots, added_lexicons(get_language(code).code).values()), None)
    return rules_with(code, lexicon)


def rules_with(code: str, lexicon: Lexicon | None) -> Language:
    """The rules of a language, which know the lexicon's roots if it has any."""
    rules = get_language(code)
    if lexicon is None or not rules.has_roots or not _has_roots(lexicon):
        return rules
    if lexicon.fingerprint not in _rooted:
        tables = lexicon.tables
        are_verbs = (tables.synset_pos[tables.sense_synsets] == pos_number("v")).tolist()
        columns = tables.sense_lemmas, tables.sense_forms, tables.sense_roots
        entries = (
            Entry(rules.tidy(word), rules.tidy(items_of(roots)[0]), is_verb)
            for lemma, plurals, roots, is_verb in zip(*columns, are_verbs, strict=True)
            if roots
            for word in (lemma, *items_of(plurals))
            if " " not in word
        )
        _rooted[lexicon.fingerprint] = rules.with_options(roots=tuple(dict.fromkeys(entries)))
    return _rooted[lexicon.fingerprint]


def _has_roots(lexicon: Lexicon) -> bool:
    return len(lexicon.tables.sense_roots.arrays[1]) > 0
