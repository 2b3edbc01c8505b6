"""Turning a `Draft` into the flat arrays of a lexicon store, which `layout.py` lists."""

from collections.abc import Iterable, Iterator
from itertools import chain, compress, pairwise

import numpy as np

from polyseme.arrays import Ragged, Strings, starts_of
from polyseme.lexicon.draft import Draft, Inflection
from polyseme.lexicon.inflection import Inflector
from polyseme.lexicon.layout import KIND, PARTS_OF_SPEECH, SEPARATOR, VERSION
from polyseme.lexicon.linking import link_columns
from polyseme.lexicon.numbering import Numbering, numbered, numbered_in_turn
from polyseme.lexicon.spellings import inflected_forms, lax_arabic
from polyseme.storage import Column, Store
from polyseme.text.folding import fold


def compile_draft(draft: Draft) -> Store:
    numbering = Numbering(draft)
    synset_lexnames, lexnames = numbered(numbering.synsets["lexname"])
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
    if any(numbering.senses["ids"]):
        columns["sense_ids"] = Strings.of(numbering.senses["ids"])
    return Store.of(
        KIND, VERSION, columns, meta | ({"princeton": True} if draft.is_princeton else {})
    )


def _lists(rows: Iterable[Iterable[str]]) -> Strings:
    return Strings.of(map(SEPARATOR.join, rows))


def _synset_columns(numbering: Numbering) -> dict[str, Column]:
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


def _names(numbering: Numbering) -> list[str]:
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
    words, names = numbering.sense_words[firsts].tolist(), synsets["id"].copy()
    poses, lemmas = synsets["pos"], numbering.word_lemmas
    for number, word, place in zip(numbers.tolist(), words, places[firsts].tolist(), strict=True):
        names[number] = f"{lemmas[word]}.{poses[number]}.{place:02}"
    return [given or made for given, made in zip(synsets["name"], names, strict=True)]


def _sense_columns(numbering: Numbering) -> dict[str, Column]:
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


def _form_columns(draft: Draft, numbering: Numbering) -> dict[str, Column]:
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
        spellings, word = _with_lax_arabic(spellings, word)
    form, forms = numbered(spellings)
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


def _with_lax_arabic(spellings: list[str], words: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Add to each word the other ways to type its spellings, unless they spell some word."""
    exact, pairs = set(spellings), zip(spellings, words.tolist(), strict=True)
    lax = {(way, word): None for one, word in pairs for way in lax_arabic(one) if way not in exact}
    owners = np.array([word for _, word in lax], np.int32)
    return spellings + [way for way, _ in lax], np.r_[words, owners]


def _inflections(draft: Draft, numbering: Numbering) -> Iterator[Inflection]:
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


def _form_synsets(form_words: Ragged, numbering: Numbering) -> Ragged:
    senses = numbering.word_senses.take(form_words.values)
    forms = form_words.owners()[senses.owners()]
    synsets = numbering.sense_synsets[senses.values]
    _, firsts = numbered_in_turn(forms.astype(np.int64) << 32 | synsets)
    return Ragged.grouped(forms[firsts], synsets[firsts], len(form_words.starts) - 1)
