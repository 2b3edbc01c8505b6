"""The language and lexicon of an index, which it remembers from one run to the next."""

from pathlib import Path
from typing import Any

from polyseme.documents.decoding import AnyPath
from polyseme.documents.folder import Generation, inherit
from polyseme.encoders import get_encoder
from polyseme.errors import InputError
from polyseme.lexicon import Lexicon, added_lexicons, wordnet
from polyseme.search.analysis import Analyzer
from polyseme.text.languages import ANALYSIS_VERSION, get_language

_LEXICON = "lexicon.store"


def choose_analyzer(
    language: str | None, lexicon: Lexicon | AnyPath | None, last: Generation | None
) -> Analyzer:
    """What is not given is as it was in the last run, or else English and its WordNet."""
    before = last.meta["settings"]["language"] if last else "en"
    code = get_language(language or before).code
    if lexicon is None and last and code == before and (last.path / _LEXICON).exists():
        lexicon = last.path / _LEXICON
    if lexicon is None:
        return Analyzer(code, wordnet() if code == "en" else _added_wordnet(code))
    chosen = lexicon if isinstance(lexicon, Lexicon) else Lexicon.load(lexicon)
    if chosen.language != code:
        raise InputError(
            f'{chosen.name} is in "{chosen.language}", and the text in "{code}". Give `language=`.'
        )
    if code != "en" and not _is_linked(chosen):
        raise InputError(
            f"{chosen.name} is not linked to the English WordNet, so it cannot give senses to "
            f'"{code}" text. Use a wordnet of the Open Multilingual Wordnet.'
        )
    return Analyzer(code, chosen)


def analysis_marks() -> dict[str, Any]:
    """The settings that come with the release."""
    return {"analysis": ANALYSIS_VERSION, "vectors": _vectors_mark()}


def is_current(generation: Generation) -> bool:
    """Whether its paragraphs were analysed as this release analyses a query."""
    return analysis_marks().items() <= generation.meta["settings"].items()


def describe(analyzer: Analyzer, encoding: str | None) -> dict[str, Any]:
    """An index can be updated in place for as long as this stays the same."""
    return analysis_marks() | {
        "language": analyzer.language.code,
        "lexicon": analyzer.lexicon.fingerprint if analyzer.lexicon else None,
        "encoding": encoding,
    }


def reads_alike(settings: dict[str, Any], others: dict[str, Any]) -> bool:
    """Whether a file gives the same paragraphs under both."""
    names = {*settings, *others} - {*analysis_marks(), "lexicon"}
    return all(settings.get(name) == others.get(name) for name in names)


def save_lexicon(analyzer: Analyzer, generation: Path, last: Path | None) -> None:
    """Keep a copy of a user's lexicon, so that the index works wherever it is moved."""
    if last:
        inherit(last, generation, _LEXICON)
    elif analyzer.lexicon and not analyzer.lexicon.is_bundled:
        analyzer.lexicon.tables.store.save(generation / _LEXICON)


def saved_analyzer(generation: Generation) -> Analyzer:
    code, copy = generation.meta["settings"]["language"], generation.path / _LEXICON
    if copy.exists():
        return Analyzer(code, Lexicon.load(copy))
    return Analyzer(code, wordnet() if code == "en" else None)


def _vectors_mark() -> int:
    """Of some trained rows. The derived ones may round differently in another machine's build."""
    return get_encoder().fingerprint


def _added_wordnet(code: str) -> Lexicon | None:
    wordnets = (found for found in added_lexicons(code).values() if found.format in ("omw", "lmf"))
    return next(filter(_is_linked, wordnets), None)


def _is_linked(lexicon: Lexicon) -> bool:
    return bool((lexicon.counterparts() >= 0).any())
