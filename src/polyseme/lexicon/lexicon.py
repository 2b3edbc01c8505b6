"""Looking words, synsets and senses up."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.arrays import Ragged
from polyseme.errors import InputError, NotFoundError, did_you_mean
from polyseme.lexicon import stores
from polyseme.lexicon.interlingual import counterparts, synset_at_offset
from polyseme.lexicon.layout import Tables, pos_number
from polyseme.lexicon.relations import GROUPS
from polyseme.lexicon.spellings import arabic_stems
from polyseme.lexicon.synset import Sense, Synset
from polyseme.notebook import Table
from polyseme.storage import MAGIC, Store
from polyseme.text.codes import language_code
from polyseme.text.folding import fold, without_accents

_NAME = re.compile(r"(.+)[.#]([nvasru])[.#](\d{1,4})")


class Lexicon:
    """Words, their senses and the relations between them. Immutable, so threads can share one."""

    def __init__(self, store: Store) -> None:
        self.tables = Tables(store)
        self.name: str = store.meta["name"]
        self.language: str = store.meta["language"]
        self.relations: tuple[str, ...] = tuple(store.meta["relations"])
        self.lexnames: tuple[str, ...] = tuple(store.meta["lexnames"])
        self.format: str = store.meta["format"]
        self.about: dict[str, str] = store.meta["about"]
        self.fingerprint = store.fingerprint
        self._counterparts: dict[int, np.ndarray] = {}

    @property
    def is_bundled(self) -> bool:
        """Whether it is the WordNet 3.0 that comes with the package."""
        return self.fingerprint == wordnet().fingerprint

    @property
    def has_princeton_synsets(self) -> bool:
        """Whether the synsets, glosses and relations are WordNet 3.0's, in whatever language."""
        return self.is_bundled or self.format == "omw" or "princeton" in self.tables.store.meta

    @property
    def is_wordnet(self) -> bool:
        """Whether its synsets can have counterparts in other wordnets."""
        return self.format in ("wndb", "lmf", "omw")

    @cached_property
    def is_linked(self) -> bool:
        """Whether it is a wordnet whose synsets are mostly Princeton's too."""
        if self.has_princeton_synsets:
            return True
        return self.is_wordnet and bool(np.mean(self.counterparts() >= 0) > 0.5)

    @property
    def is_english_wordnet(self) -> bool:
        return self.language == "en" and self.is_linked

    @property
    def gloss_language(self) -> str:
        """Princeton's glosses serve a linked wordnet. A bilingual dictionary has translations."""
        if self.language == "en" or self.is_linked:
            return "en"
        return self.about.get("translation_language") or self.language

    @classmethod
    def load(
        cls,
        source: str | os.PathLike[str],
        *,
        name: str | None = None,
        format: str | None = None,
        language: str | None = None,
        encoding: str | None = None,
        word_column: str | None = None,
        definition_column: str | None = None,
    ) -> "Lexicon":
        """Open an added lexicon by its name, or a file or folder in any supported format.

        The options say what a file does not, and mean nothing to a compiled lexicon.
        """
        path = Path(source).expanduser()
        if isinstance(source, str) and not path.is_file():
            if source.lower() == stores.BUNDLED:
                return wordnet()
            path = stores.added_path(source) or path
        if not os.fspath(source) or not path.exists():
            hint = did_you_mean(str(source), [stores.BUNDLED, *stores.added_names()])
            hint = hint or " Check the path, or see `polyseme lexicon list`."
            raise NotFoundError(f'There is no file or added lexicon "{source}".{hint}')
        if _is_store(path):
            return cls(stores.open_store(path))

        from polyseme.lexicon.formats.source import Source
        from polyseme.lexicon.loading import compile_source

        name, language = name or stores.name_of(path), language and language_code(language)
        file = Source(path, name, language, encoding, word_column, definition_column)
        return compile_source(file, format)

    @classmethod
    def from_records(
        cls,
        records: Iterable[Mapping[str, Any]],
        name: str = "glossary",
        language: str | None = None,
    ) -> "Lexicon":
        """A glossary from rows such as `{"word": ..., "definition": ..., "examples": [...]}`."""
        from polyseme.lexicon.formats.glossary import read_records
        from polyseme.lexicon.formats.source import Source
        from polyseme.lexicon.loading import compiled

        source = Source(Path(name), name, language and language_code(language))
        return compiled(read_records(records, source))

    def export(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write WN-LMF (.xml), Solr synonyms (.txt), or a glossary (.csv, .tsv, .json, .xlsx)."""
        from polyseme.lexicon.exporting import export

        export(self, Path(path), format)

    def summary(self) -> dict[str, Any]:
        """The record that `polyseme lexicon list --json` prints. It counts synsets with words."""
        return {
            "name": self.name,
            "language": self.language,
            "format": self.format,
            "words": len(self.tables.word_pos),
            "synsets": int(np.count_nonzero(np.diff(self.tables.sense_starts))),
            "label": self.about.get("label", self.name),
            "license": self.about.get("license"),
        }

    def synsets(self, word: str, pos: str | None = None) -> list[Synset]:
        """What a word or phrase can mean, commonest first in each part of speech."""
        numbers = self.synset_numbers(word)
        if pos is None:
            return Table([Synset(self, number) for number in numbers])
        wanted, synset_pos = pos_number(pos), self.tables.synset_pos.data
        return Table([Synset(self, number) for number in numbers if synset_pos[number] == wanted])

    def senses(self, word: str, pos: str | None = None) -> list[Sense]:
        """As `synsets`, but each with the lemma that matched, its sense key and its count."""
        rows = map(self.tables.word_senses.row, self.word_numbers(word, pos))
        return [Sense(self, number) for row in rows for number in row.tolist()]

    def lemmas(self, word: str, pos: str | None = None) -> list[str]:
        """Every lemma that a word can be a form of: saw and see for the verb "saw"."""
        lemmas = self.tables.word_lemmas
        return list(dict.fromkeys(lemmas[number] for number in self.word_numbers(word, pos)))

    def synset(self, name: str | int | Synset) -> Synset:
        """The synset with this name (`dog.n.01`), id (`02084071-n`), ILI, sense key or `index`."""
        number = self.synset_number(name)
        if number < 0:
            raise NotFoundError(f'{self.name} has no synset "{name}".{self._near_names(str(name))}')
        return Synset(self, number)

    def sense(self, key: str) -> Sense:
        """The sense with this key, such as `dog%1:05:00::`."""
        number = self.tables.sense_keys.find(key) if key else -1
        if number < 0:
            raise NotFoundError(f'{self.name} has no sense key "{key}".{self._near_names(key)}')
        return Sense(self, number)

    def all_synsets(self, pos: str | None = None) -> list[Synset]:
        numbers: Iterable[int] = range(len(self))
        if pos is not None:
            numbers = np.flatnonzero(self.tables.synset_pos == pos_number(pos)).tolist()
        return [Synset(self, number) for number in numbers]

    def all_senses(self) -> list[Sense]:
        return [Sense(self, number) for number in range(len(self.tables.sense_synsets))]

    def suggest(self, word: str) -> str:
        """A sentence that offers lemmas spelled nearly as `word` is, or ""."""
        return did_you_mean(word.lower(), dict.fromkeys(self.tables.word_lemmas))

    def form_number(self, word: str) -> int:
        """A row of `tables.forms`, or -1. A word that is not found is tried less strictly."""
        if not isinstance(word, str):
            raise InputError(f"A word must be a string, not {type(word).__name__}.")
        find, key = self.tables.forms.find, fold(word)
        number = find(key)
        if number < 0 and not (key.isascii() and key.isalpha()):
            spellings = [key.replace(" ", ""), key.replace(".", "")]
            if self.language == "en":  # Elsewhere an accent makes another word: Bar, Bär.
                spellings.insert(1, without_accents(key))
            elif self.language == "ar":
                spellings += arabic_stems(key)
            elif self.language == "he":  # Stores of release 0.1 keep the Hebrew wordnet's mark.
                spellings.append(f"!{key}")
            for spelling in spellings:
                if (number := find(spelling)) >= 0:
                    break
        return number

    def synset_numbers(self, word: str) -> list[int]:
        """The `index` of each of `synsets(word)`."""
        form = self.form_number(word)
        return self.tables.form_synsets.row(form).tolist() if form >= 0 else []

    def word_numbers(self, word: str, pos: str | None = None) -> list[int]:
        """The rows of `tables.word_senses` that a word can be a form of."""
        form, wanted = self.form_number(word), None if pos is None else pos_number(pos)
        numbers = self.tables.form_words.row(form).tolist() if form >= 0 else []
        return [number for number in numbers if wanted in (None, self.tables.word_pos[number])]

    def synset_number(self, name: str | int | Synset) -> int:
        """The `index` of `synset(name)`, or -1."""
        if isinstance(name, Synset):
            return name.index if name.lexicon.fingerprint == self.fingerprint else -1
        if not isinstance(name, str):
            return int(name) if isinstance(name, int | np.integer) and 0 <= name < len(self) else -1
        tables, tidy = self.tables, "_".join(name.lower().split()).removeprefix("ili:")
        for key in (name, tidy) if tidy else ():
            if (number := tables.names.find(key)) >= 0 or (number := tables.ids.find(key)) >= 0:
                return number
            if (number := tables.ilis.find(key)) >= 0:
                return number
            if (sense := tables.sense_keys.find(key)) >= 0:
                return int(tables.sense_synsets[sense])
        if (number := synset_at_offset(tables, tidy)) >= 0:
            return number
        if parts := _NAME.fullmatch(tidy):  # Any of its lemmas can name a synset: auto.n.01.
            lemma, pos, place = parts[1], parts[2], int(parts[3])
            synsets = [s.synset for s in self.senses(lemma, pos) if s.lemma.lower() == lemma]
            synsets = [synset for synset in synsets if pos != "s" or synset.is_satellite]
            return synsets[place - 1].index if 0 < place <= len(synsets) else -1
        return -1

    def resolve_relation(self, relation: str) -> tuple[str, ...]:
        """The stored relations that a name stands for, in any case, singular or plural."""
        name = fold(relation).replace(" ", "_")
        for spelling in (name, name + "s"):
            if spelling in GROUPS or spelling in self.relations:
                return GROUPS.get(spelling, (spelling,))
        known = sorted({*GROUPS, *self.relations})
        hint = did_you_mean(name, known) or f" Use one of {', '.join(known)}."
        raise InputError(f'There is no relation "{relation}".{hint}')

    def graph(self, *relations: str) -> Ragged:
        """For each synset, those that it or one of its senses reaches by these stored relations."""
        tables, wanted = self.tables, [self.relations.index(name) for name in relations]
        synsets, senses = tables.synset_links, tables.sense_links
        direct, lexical = (np.isin(links.values[:, 0], wanted) for links in (synsets, senses))
        sources = np.r_[synsets.owners()[direct], tables.sense_synsets[senses.owners()[lexical]]]
        targets = np.r_[synsets.values[direct, 1], tables.sense_synsets[senses.values[lexical, 1]]]
        pairs = np.unique(sources.astype(np.int64) << 32 | targets)
        return Ragged.grouped(pairs >> 32, pairs.astype(np.int32), len(self))

    def counterparts(self, other: "Lexicon | None" = None) -> np.ndarray:
        """For each synset, the `index` of the same meaning in `other`, or -1.

        They are joined by interlingual id, or else by sense keys. `other` defaults to `wordnet()`.
        """
        other = wordnet() if other is None else other
        if other.fingerprint not in self._counterparts:
            numbers = counterparts(self.tables, other.tables)
            numbers.flags.writeable = False
            self._counterparts[other.fingerprint] = numbers
        return self._counterparts[other.fingerprint]

    def _near_names(self, name: str) -> str:
        word = re.split(r"%|\.[a-z]\.\d|\.[a-z]$", name)[0]
        if synsets := self.synsets(word):
            listed = ", ".join(synset.name for synset in synsets[:8])
            return f' The word "{word}" has {listed}{", ..." if len(synsets) > 8 else "."}'
        return did_you_mean(name.lower(), self.tables.names)

    def __len__(self) -> int:
        return len(self.tables.synset_pos)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.form_number(word) >= 0

    def __repr__(self) -> str:
        return f"<Lexicon {self.name}: {len(self):,} synsets>"

    def __reduce__(self) -> tuple[Any, ...]:
        return (wordnet, ()) if self is wordnet() else (Lexicon, (self.tables.store,))


def _is_store(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.suffix == ".store" or file.read(len(MAGIC)) == MAGIC


@cache
def wordnet() -> Lexicon:
    """Princeton WordNet 3.0, which comes with the package."""
    return Lexicon(stores.princeton().store)
