"""What the tagger's kernels need to know of WordNet. The build hook works it out once."""

from functools import cache
from typing import NamedTuple

import numpy as np

from polyseme.encoders import get_encoder
from polyseme.kernels.signatures import Int8Rows, Int16s, Int32s, RaggedInt32s, UInt8s
from polyseme.lexicon import wordnet
from polyseme.storage import BUILT_DATA, Column, Store, bundled
from polyseme.vectors import quantized

CAPITALISED, INSTANCE = 1, 2

_PATH = BUILT_DATA / "inventory.store"
_KIND = "inventory"


class Inventory(NamedTuple):
    form_words: RaggedInt32s
    word_pos: UInt8s
    word_senses: RaggedInt32s
    sense_words: Int32s
    sense_synsets: Int32s
    sense_counts: Int32s
    word_forms: Int32s
    """The form that is each word's lemma."""
    sense_flags: UInt8s
    sense_kinds: Int16s
    """Senses of one kind share a lexicographer file and their verb frames."""
    usages: Int8Rows
    """For each synset, the vector of the words in its definition and examples."""


@cache
def inventory() -> Inventory:
    store, tables = bundled(_PATH, _KIND), wordnet().tables
    shared = [getattr(tables, name) for name in Inventory._fields[:6]]
    own = [store.array(name) for name in Inventory._fields[6:]]
    return Inventory._make([*shared, *own])


def build_inventory() -> None:
    lexicon = wordnet()
    tables = lexicon.tables
    is_capitalised = np.array([lemma[0].isupper() for lemma in tables.sense_lemmas])
    is_instance = lexicon.graph("instance_hypernyms").lengths()[tables.sense_synsets] > 0
    word_forms = np.array([lexicon.form_number(lemma) for lemma in tables.word_lemmas], np.int32)
    kinds = zip(tables.synset_lexnames[tables.sense_synsets], tables.sense_frames, strict=True)
    numbers: dict[tuple[int, str], int] = {}
    glosses = map(" ".join, zip(tables.definitions, tables.examples, strict=True))
    # Even numbers take 2 MB less of the wheel, and each row's cosine with the exact one is 0.999.
    halves = np.rint(quantized(get_encoder().texts(glosses)) / 2).clip(-63, 63)
    columns: dict[str, Column] = {
        "word_forms": word_forms,
        "sense_flags": (CAPITALISED * is_capitalised + INSTANCE * is_instance).astype(np.uint8),
        "sense_kinds": np.array(
            [numbers.setdefault(kind, len(numbers)) for kind in kinds], np.int16
        ),
        "usages": (2 * halves).astype(np.int8),
    }
    Store.of(_KIND, 1, columns).save(_PATH)
