"""Turning a `Draft` into the flat arrays of a lexicon store.

A *word* is a lemma in lower case with one part of speech. A *sense* pairs a word with a synset. A
*form* is a folded spelling, inflected or not, of one or more words. Synsets keep the draft's order,
and senses are numbered synset by synset.
"""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import chain, compress, count, pairwise
from operator import attrgetter
from typing import Any

import numpy as np

from polyseme.arrays import Ragged, Strings, starts_of
from polyseme.lexicon.draft import Draft, DraftSense, DraftSynset, Inflection
from polyseme.lexicon.inflection import Inflector
from polyseme.lexicon.layout import KIND, PARTS_OF_SPEECH, SEPARATOR, VERSION, pos_number
from polyseme.lexicon.linking import link_columns
from polyseme.lexicon.spellings import inflected_forms, lax_arabic
from polyseme.storage import Column, Store
from polyseme.text.folding import fold

_POS_NUMBERS = {pos: pos_number(pos) for pos in "nvasru"}


def compile_draft(draft: Draft) -> Store:
    numbering = _Numbering(draft)
    synset_lexnames, lexnames = _numbered(numbering.synsets["lexname"])
    relations, links = link_columns(draft, numbering.listed, len(numbering.sense_words))
    columns = {
        **_synset_columns(numbering),
        "synset_lexnames": synset_lexnames.astype(np.int32),
        **_sense_columns(numbering),
        **_form_columns(draft, numbering),
        **links,
    }
    meta = {
        "name": draft.name,
        "language": draft.language,
        "format": draft.format,
        "about": draft.about,
        "lexnames": lexnames,
        "relations": relations,
    }
    return Store.of(KIND, VERSION, columns, meta)


class _Numbering:
    """The numbers of a draft's senses and words. "Earth" and "earth" in a synset are one sense."""

    def __init__(self, draft: Draft) -> None:
        self.synsets = _fields(draft.synsets, DraftSynset)
        self.synset_pos = np.array([_POS_NUMBERS[pos] for pos in self.synsets["pos"]], np.uint8)
        self.satellites = np.array([pos == "s" for pos in self.synsets["pos"]], np.bool_)
        starts = starts_of(list(map(len, self.synsets["senses"])))
        drafted = _fields(chain.from_iterable(self.synsets["senses"]), DraftSense)
        self.written = drafted["lemma"] = list(map("_".join, map(str.split, drafted["lemma"])))
        """The lemma of each sense that the draft lists."""
        synsets = Ragged(starts, np.empty(0)).owners()
        spellings, lemmas = _numbered(map(str.lower, self.written))
        words, firsts = _numbered_in_turn(
            spellings * len(PARTS_OF_SPEECH) + self.synset_pos[synsets]
        )
        self.word_lemmas = [lemmas[number] for number in spellings[firsts].tolist()]
        self.word_pos = self.synset_pos[synsets[firsts]]
        senses, kept = _numbered_in_turn(synsets.astype(np.int64) << 32 | words)
        self.listed = Ragged(starts, senses)
        """For each synset, the number of each sense that the draft lists."""
        is_first = np.bincount(kept, minlength=len(senses)).tolist()
        self.senses = {name: list(compress(values, is_first)) for name, values in drafted.items()}
        self.sense_synsets, self.sense_words = synsets[kept], words[kept]
        ranked = np.argsort(self.senses["rank"], kind="stable").astype(np.int32)
        self.word_senses = Ragged.grouped(self.sense_words[ranked], ranked, len(firsts))


def _fields(rows: Iterable[Any], kind: type) -> dict[str, list[Any]]:
    """Each field of some dataclasses as a list. They lie all over memory, so visit each once."""
    names = [field.name for field in fields(kind)]
    flat = list(chain.from_iterable(map(attrgetter(*names), rows)))
    return {name: flat[place :: len(names)] for place, name in enumerate(names)}


def _numbered(strings: Iterable[str]) -> tuple[np.ndarray, list[str]]:
    """A number for each string, in the order of first appearance, and the distinct strings."""
    places: dict[str, int] = {}
    firsts = np.fromiter(map(places.setdefault, strings, count()), np.int64)
    return _ranks(firsts), list(places)


def _numbered_in_turn(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each key, in the order of first appearance, and where each first appears."""
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return _ranks(firsts[inverse]).astype(np.int32), np.sort(firsts)


def _ranks(firsts: np.ndarray) -> np.ndarray:
    """From the place where each item first appears, how many distinct items come before that."""
    return np.cumsum(firsts == np.arange(len(firsts)))[firsts] - 1


def _lists(rows: Iterable[Iterable[str]]) -> Strings:
    return Strings.of(map(SEPARATOR.join, rows))


def _synset_columns(numbering: _Numbering) -> dict[str, Column]:
    synsets, written = numbering.synsets, numbering.written
    lemmas = (written[start:end] for start, end in pairwise(numbering.listed.starts.tolist()))
    sizes = np.bincount(numbering.sense_synsets, minlength=len(numbering.synset_pos))
    return {
        "ids": Strings.of(synsets["id"], searchable=True),
        "names": Strings.of(_names(numbering), searchable=True),
        "ilis": Strings.of(synsets["ili"], searchable=True),
        "lemmas": _lists(dict.fromkeys(row) if len(row) > 1 else row for row in lemmas),
        "definitions": Strings.of(synsets["definition"]),
        "examples": _lists(synsets["examples"]),
        "translations": _lists(synsets["translations"]),
        "synset_pos": numbering.synset_pos,
        "satellites": numbering.satellites,
        "sense_starts": starts_of(sizes),
    }


def _names(numbering: _Numbering) -> list[str]:
    """NLTK's names: the first lemma's sense number, with satellites counted among themselves."""
    synsets, (starts, ranked) = numbering.synsets, numbering.word_senses
    word_starts = starts[numbering.word_senses.owners()]
    is_satellite = numbering.satellites[numbering.sense_synsets[ranked]]
    satellites = starts_of(is_satellite)
    places = np.zeros(len(ranked), np.int32)
    places[ranked] = np.where(
        is_satellite,
        satellites[1:] - satellites[word_starts],
        np.arange(1, len(ranked) + 1) - word_starts,
    )
    numbers, firsts = np.unique(numbering.sense_synsets, return_index=True)
    names, poses, lemmas = synsets["name"].copy(), synsets["pos"], numbering.word_lemmas
    for number, word, place in np.c_[
        numbers, numbering.sense_words[firsts], places[firsts]
    ].tolist():
        names[number] = names[number] or f"{lemmas[word]}.{poses[number]}.{place:02}"
    return [name or synset_id for name, synset_id in zip(names, synsets["id"], strict=True)]


def _sense_columns(numbering: _Numbering) -> dict[str, Column]:
    senses = numbering.senses
    return {
        "sense_lemmas": Strings.of(senses["lemma"]),
        "sense_keys": Strings.of(senses["key"], searchable=True),
        "sense_frames": _lists(senses["frames"]),
        "sense_forms": _lists(senses["forms"]),
        "sense_roots": _lists(senses["roots"]),
        "sense_counts": np.array(senses["count"], np.int32),
        "sense_synsets": numbering.sense_synsets,
        "sense_words": numbering.sense_words,
        "word_lemmas": Strings.of(numbering.word_lemmas),
        "word_pos": numbering.word_pos,
        "word_senses": numbering.word_senses,
    }


def _form_columns(draft: Draft, numbering: _Numbering) -> dict[str, Column]:
    """A form's words go by part of speech, then its own lemmas, then the commonest.

    A bare name comes after inflected common words: "banks" is first of all the plural of bank.
    """
    senses, is_english = numbering.senses, draft.language == "en"
    lemmas = list(map(fold, numbering.word_lemmas))
    poses = [PARTS_OF_SPEECH[pos] for pos in numbering.word_pos.tolist()]
    counts = np.bincount(numbering.sense_words, senses["count"]).astype(np.int64)
    is_common = [not lemma[:1].isupper() for lemma in senses["lemma"]]
    is_name = np.bincount(numbering.sense_words, is_common) == 0
    words = set(zip(lemmas, poses, strict=True))
    inflector = Inflector(_inflections(draft, numbering), words, english=is_english)
    rows = list(map(inflector.spellings, lemmas, poses, is_name.tolist()))
    spellings = list(chain.from_iterable(rows))
    starts = starts_of(list(map(len, rows)))
    word = Ragged(starts, np.empty(0)).owners()
    if draft.language == "ar":
        exact = set(spellings)
        pairs = zip(spellings, word.tolist(), strict=True)
        lax = {(other, w): None for f, w in pairs for other in lax_arabic(f) if other not in exact}
        spellings += (spelling for spelling, _ in lax)
        word = np.r_[word, np.array([owner for _, owner in lax], np.int32)]
    form, forms = _numbered(spellings)
    is_lemma = np.zeros(len(word), np.bool_)
    is_lemma[starts[:-1]] = True
    is_late = ~is_lemma | (is_name & (counts == 0) & is_english)[word]
    weight = counts[word] + (~is_lemma & ~is_name[word])
    order = np.lexsort((word, -weight, is_late, numbering.word_pos[word]))
    form_words = Ragged.grouped(form[order], word[order], len(forms))
    return {
        "forms": Strings.of(forms, searchable=True),
        "form_words": form_words,
        "form_synsets": _form_synsets(form_words, numbering),
    }


def _inflections(draft: Draft, numbering: _Numbering) -> Iterator[Inflection]:
    """The forms that the lexicon lists, and outside English those of a word list."""
    yield from draft.inflections
    lemmas, pos = numbering.senses["lemma"], numbering.synset_pos[numbering.sense_synsets].tolist()
    for sense, forms in compress(enumerate(numbering.senses["forms"]), numbering.senses["forms"]):
        yield from (Inflection(form, lemmas[sense], PARTS_OF_SPEECH[pos[sense]]) for form in forms)
    if draft.language != "en":
        known = inflected_forms(draft.language, lemmas)
        for lemma, number in dict.fromkeys(zip(lemmas, pos, strict=True)):
            for form in known.get(lemma, ()):
                yield Inflection(form, lemma, PARTS_OF_SPEECH[number])


def _form_synsets(form_words: Ragged, numbering: _Numbering) -> Ragged:
    senses = numbering.word_senses.take(form_words.values)
    forms = form_words.owners()[senses.owners()]
    synsets = numbering.sense_synsets[senses.values]
    _, firsts = _numbered_in_turn(forms.astype(np.int64) << 32 | synsets)
    return Ragged.grouped(forms[firsts], synsets[firsts], len(form_words.starts) - 1)
