"""A template: the words that fill each slot, the words of grammar, and a dictionary."""

import os
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from polyseme.documents.decoding import AnyPath, read_text
from polyseme.errors import InputError, did_you_mean
from polyseme.lexicon import Lexicon
from polyseme.matching import Matcher
from polyseme.text.folding import fold
from polyseme.text.languages import get_language

SLOTS = ("thing", "place", "time")
ROLES = (
    *SLOTS,
    *("negation", "hedge", "at", "near", "qualifier", "and", "or", "with", "but", "except"),
    *("doubt", "content", "past", "future", "be", "by", "verb", "weak", "ignore"),
    *("what", "who", "where", "when", "unanswerable"),
)

_SHIPPED = Path(__file__).parent / "templates"
_KEYS = ("language", "dictionary", "implies", *ROLES)


class Entry(NamedTuple):
    word: str
    """As the template or its dictionary spells it."""
    roles: frozenset[str]


class Template:
    """Keys that a user's file leaves out, but for `dictionary`, are those of the weather's."""

    def __init__(self, path: AnyPath | None = None, language: str | None = None) -> None:
        is_shipped = path is None or (os.fspath(path) == "weather" and not Path(path).is_file())
        own = {} if path is None or is_shipped else _read(Path(path))
        self.language = get_language(own.get("language") or language or "en")
        shipped = _SHIPPED / f"weather-{self.language.code}.toml"
        if is_shipped and not shipped.is_file():
            raise InputError(
                f"There is a template for en and hr, but none for {self.language.code}. "
                "Write one, and name it with `template=`."
            )
        settings = _read(shipped) if shipped.is_file() else {}
        if not is_shipped:
            settings = settings | {"dictionary": None} | own
        self.implies: dict[str, str] = settings.get("implies", {})
        """What a question with each of these verbs asks for."""
        self.dictionary = None
        if settings["dictionary"]:
            lexicon = Lexicon.load(settings["dictionary"], language=self.language.code)
            self.dictionary = Matcher(lexicon, all_senses=True)

        roles: dict[str, set[str]] = defaultdict(set)
        for role in ROLES:
            for word in _listed(settings.get(role, "")):
                roles[word].add(role)
        for word, slot in list(self._dictionary_words(roles)):
            roles[word] = roles[word] or {slot}
        self._entries: dict[tuple[int, bool, tuple[str, ...]], Entry] = {}
        tokens = self.language.read(list(roles)).tokens
        for number, (word, its_roles) in enumerate(roles.items()):
            keys = map(tokens.key, range(*tokens.text_starts[number : number + 2]))
            # Words of grammar are found as they are written, and the others in any form.
            is_inflected = not its_roles.isdisjoint((*SLOTS, "verb", "weak", "doubt", "qualifier"))
            for kind, spelling in enumerate(self._spellings(list(filter(None, keys)))):
                if is_inflected or not kind:
                    key = (kind, word[0].isupper(), spelling)
                    self._entries.setdefault(key, Entry(word, frozenset(its_roles)))
        phrases = sorted((words for *_, words in self._entries if words), key=len)
        self._longest = {words[0]: len(words) for words in phrases}

    def longest_from(self, key: str) -> int:
        """The most words of an entry that starts with this one."""
        return max(self._longest.get(spelling, 1) for (spelling,) in self._spellings([key]))

    def find(self, keys: Sequence[str], may_be_name: bool) -> Entry | None:
        """The entry for these folded words, in this form or another."""
        for kind, spelling in enumerate(self._spellings(keys)):
            if kind and len(keys) == 1 and self.language.lexeme(keys[0]).is_stop:
                break
            for is_name in (True, False)[not may_be_name :]:
                if entry := self._entries.get((kind, is_name, spelling)):
                    return entry
        return None

    def _spellings(self, keys: Sequence[str]) -> Iterator[tuple[str, ...]]:
        """As written, as lemmas, and as stems where lemmas come from a patchy list."""
        yield tuple(keys)
        forms = list(map(self.language.lexeme, keys))
        yield tuple(form.lemma.lower() for form in forms)
        if self.language.code != "en":
            yield tuple(form.terms[0] if form.terms else form.normal for form in forms)

    def _dictionary_words(self, roles: dict[str, set[str]]) -> Iterator[tuple[str, str]]:
        """Each word of the dictionary with its slot: that of a listed word that it is within."""
        if self.dictionary is None:
            return
        slots: dict[str, str] = {}
        for word, its_roles in roles.items():
            for slot in its_roles.intersection(SLOTS) if self.dictionary.knows(word) else ():
                for relation in ("equivalent", "broader"):
                    slots |= {fold(m.b): slot for m in self.dictionary.matches(word, relation)}
        for lemma in self.dictionary.lexicon.tables.sense_lemmas:
            yield lemma.replace("_", " "), slots.get(fold(lemma), "thing")


def _read(path: Path) -> dict[str, Any]:
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    try:
        settings = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
    for key, value in settings.items():
        if key not in _KEYS:
            hint = did_you_mean(key, _KEYS) or f" Use {', '.join(_KEYS)}."
            raise InputError(f'{path} has a key "{key}" that templates do not.{hint}')
        kinds = dict if key == "implies" else (str, list) if key in ROLES else str
        texts = value.values() if isinstance(value, dict) else value
        if not isinstance(value, kinds) or not all(isinstance(text, str) for text in texts):
            example = '{ blow = "wind" }' if key == "implies" else '"..."'
            raise InputError(f"{path}: write {key} as words in quotes, as in {key} = {example}.")
    if settings.get("dictionary"):
        settings["dictionary"] = path.parent / settings["dictionary"]
    return settings


def _listed(words: str | list[str]) -> list[str]:
    items = words.split(",") if isinstance(words, str) else words
    return [" ".join(item.split()) for item in items if item.strip()]
