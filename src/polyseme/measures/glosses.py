"""The words of each synset's extended gloss (Banerjee and Pedersen 2003), weighted by rarity."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polyseme.arrays import Ragged, Strings
from polyseme.lexicon import Lexicon
from polyseme.measures.bundled import bundled_table
from polyseme.storage import Column, Store

if TYPE_CHECKING:
    from scipy.sparse import csr_array

EXTENSIONS = ("hypernyms", "instance_hypernyms", "similar_tos", "pertainyms")
"""A gloss takes in those of the synsets that these relations lead to."""
EXTENSION_WEIGHT = 0.5
COMMONEST_SHARE = 0.04
"""A word that is in more of a large lexicon's glosses than this is a function word."""

_WORD = re.compile(r"[^\W_]{2,}|[^\W\x00-\x7f]")


class OwnGlosses(NamedTuple):
    """The numbers of the words that each synset's own text uses."""

    definitions: Ragged
    """With the lemmas."""
    examples: Ragged
    words: Strings


def extended_glosses(lexicon: Lexicon) -> "csr_array":
    """A unit row for each synset, with a column for each of `own_glosses(lexicon).words`."""
    from scipy.sparse import csr_array

    (bags, _, words), size = own_glosses(lexicon), len(lexicon)
    uses = np.bincount(bags.values, minlength=len(words))
    rarity = np.log1p(size / uses.clip(1)) * (uses <= max(COMMONEST_SHARE * size, 50))
    own = csr_array((rarity[bags.values], bags.values, bags.starts), shape=(size, len(words)))
    links = lexicon.graph(*EXTENSIONS)
    # A head adjective can have a hundred satellites, which would drown its own gloss.
    shares = EXTENSION_WEIGHT / np.sqrt(links.lengths()[links.owners()])
    extended = own + csr_array((shares, links.values, links.starts), shape=(size, size)) @ own
    extended.sort_indices()
    extended.data /= np.repeat(np.sqrt(extended.power(2).sum(axis=1)), np.diff(extended.indptr))
    return extended


@lru_cache(maxsize=8)
def own_glosses(lexicon: Lexicon) -> OwnGlosses:
    store = bundled_table("glosses", lexicon) or compile_glosses(lexicon)
    return OwnGlosses(store.ragged("definitions"), store.ragged("examples"), store.strings("words"))


def gloss_word(word: str, lexicon: Lexicon) -> str:
    """The one spelling under which all of a word's forms are counted."""
    return min(lexicon.lemmas(word), key=len, default=word)


def compile_glosses(lexicon: Lexicon) -> Store:
    tables = lexicon.tables
    numbers: dict[str, int] = {}

    @cache
    def number(word: str) -> int:
        return numbers.setdefault(gloss_word(word, lexicon), len(numbers))

    def bags(texts: Iterable[str]) -> Ragged:
        return Ragged.of([sorted(set(map(number, _WORD.findall(text.lower())))) for text in texts])

    definitions = bags(map(" ".join, zip(tables.lemmas, tables.definitions, strict=True)))
    columns: dict[str, Column] = {"definitions": definitions, "examples": bags(tables.examples)}
    return Store.of("glosses", 1, columns | {"words": Strings.of(numbers, searchable=True)})
