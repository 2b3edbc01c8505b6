"""`induce`: from a word and texts to its senses."""

from contextlib import suppress

from polyseme.documents.decoding import AnyPath
from polyseme.errors import InputError, NotFoundError
from polyseme.induction.gathering import Indexed, Texts, gather
from polyseme.induction.model import Model
from polyseme.induction.senses import InducedSenses, checked
from polyseme.induction.target import Target
from polyseme.lexicon import Lexicon
from polyseme.lexicon.registry import lexicon_for
from polyseme.parallel import worker_count
from polyseme.text.languages import Language, get_language

FEWEST_PARAGRAPHS = 5


def induce(
    word: str,
    texts: Texts,
    *,
    language: str | None = None,
    granularity: float = 0.5,
    lexicon: Lexicon | AnyPath | None = None,
    require_word: bool = True,
    jobs: int | None = None,
) -> InducedSenses:
    """The senses that a word or phrase has in some strings, some `Document`s or an `Index`.

    A `granularity` of 0 gives one sense, and 1 the finest that there are. `lexicon` is only what
    the senses are linked to. Without `require_word`, texts that lack the word are clustered too,
    as the hits of a search should be.
    """
    rules = language_of(texts, language)
    target, granularity, jobs = Target(word, rules), checked(granularity), worker_count(jobs)
    linked = linking_lexicon(lexicon, rules)
    uses, count = gather(target, texts, require_word=require_word)
    if not uses:
        raise NotFoundError(
            f'No paragraph holds "{target.text}". Check its spelling, and that the texts are in '
            f'the language "{rules.code}".'
        )
    if len(uses) < FEWEST_PARAGRAPHS:
        holding = "1 paragraph holds" if len(uses) == 1 else f"{len(uses)} paragraphs hold"
        raise InputError(
            f'Only {holding} "{target.text}", and telling senses apart takes at least '
            f"{FEWEST_PARAGRAPHS}. Give more text."
        )
    return InducedSenses(Model(target, uses, jobs), count, granularity, linked)


def language_of(texts: Texts, language: str | None) -> Language:
    """An index knows its own."""
    if not isinstance(texts, Indexed):
        return get_language(language or "en")
    if language and get_language(language).code != texts.language:
        raise InputError(f'The index is in the language "{texts.language}", not "{language}".')
    return get_language(texts.language)


def linking_lexicon(lexicon: Lexicon | AnyPath | None, language: Language) -> Lexicon | None:
    """The one that is given, or else the language's own, if it has just one."""
    if lexicon is None:
        with suppress(NotFoundError, InputError):
            return lexicon_for(None, language.code)
        return None
    chosen = lexicon_for(lexicon, language.code)
    if chosen.language != language.code:
        raise InputError(
            f'{chosen.name} is of the language "{chosen.language}", and the texts of '
            f'"{language.code}". Give a lexicon of that language, or name theirs with `language=`.'
        )
    return chosen
