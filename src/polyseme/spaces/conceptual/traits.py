"""The traits of meanings and the names of fields, where no linguist has written any."""

from functools import cache

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack

from polyseme.arrays import Ragged
from polyseme.encoders import get_encoder
from polyseme.lexicon import Thesaurus, wordnet
from polyseme.lexicon.draft import distinct
from polyseme.lexicon.layout import UPWARD
from polyseme.text.languages import get_language
from polyseme.vectors import unit

_STEPS = 4
_KINDRED_FIELDS = 4
_COMMONEST = 0.005
"""An ancestor of more than this share of the meanings, such as "object", tells none apart."""
_ALWAYS_TELLING = 50
_WORDS_A_NAME = 3


def derived_traits(thesaurus: Thesaurus, is_used: np.ndarray) -> tuple[Ragged, list[str]]:
    """The traits of each synset, and their names.

    They are the synset, those above it, its field, and the fields akin to that. A lexicon with no
    hierarchy has only shared words to relate its meanings, so there its words are traits too.
    """
    lexicon, tables = thesaurus.lexicon, thesaurus.lexicon.tables
    above = lexicon.graph(*UPWARD).matrix(len(lexicon), bool)
    itself = reached = eye_array(len(lexicon), dtype=bool, format="csr")
    for _ in range(_STEPS):
        reached = itself + above @ reached
    most = max(_ALWAYS_TELLING, _COMMONEST * is_used.sum())
    reached = itself + reached.multiply(is_used.astype(np.int32) @ reached <= most)
    fields = thesaurus.members.matrix(len(lexicon), bool).T.tocsr()
    if thesaurus.names == Thesaurus.load().names:
        fields = fields @ _kindred_fields()
    blocks, names = [reached, fields], [*tables.names, *(f"field: {n}" for n in thesaurus.names)]
    if not above.nnz:
        blocks.append(
            Ragged(tables.sense_starts, tables.sense_words).matrix(len(tables.word_pos), bool)
        )
        names += (f"word: {lemma}" for lemma in tables.word_lemmas)
    traits = hstack(blocks, format="csr")
    traits.eliminate_zeros()
    traits.sum_duplicates()
    return Ragged.of_matrix(traits), names


def in_own_words(thesaurus: Thesaurus, is_used: np.ndarray) -> Thesaurus:
    """The default categories, named in the words of another language's wordnet.

    The meanings of the English name come first, and then the commonest.
    """
    lexicon, english = thesaurus.lexicon, wordnet()
    if lexicon.language == "en" or thesaurus.names != Thesaurus.load().names:
        return thesaurus
    tables, twins, fields = lexicon.tables, lexicon.counterparts(), thesaurus.synset_categories
    uses = english.tables.synset_counts()[twins]
    ambiguities = np.bincount(tables.sense_words)[tables.sense_words]
    named = [set(name.split(", ")) for name in thesaurus.names]

    def rank(synset: int) -> tuple[bool, float]:
        lemmas = english.synset(int(twins[synset])).lemmas
        return named[fields[synset]].isdisjoint(lemmas), -uses[synset]

    chosen: list[dict[str, None]] = [{} for _ in named]
    tidy = get_language(lexicon.language).tidy
    for synset in sorted(np.flatnonzero(is_used).tolist(), key=rank):
        if len(words := chosen[fields[synset]]) < _WORDS_A_NAME:
            first, last = tables.sense_starts[synset : synset + 2]
            lemma = tables.sense_lemmas[first + ambiguities[first:last].argmin()]
            words[" ".join(map(tidy, lemma.split("_")))] = None
    return Thesaurus(lexicon, distinct(map(", ".join, chosen)), fields)


@cache
def _kindred_fields() -> csr_array:
    """For each default field, itself and those nearest to it. No hierarchy joins bank to loan."""
    default = Thesaurus.load()
    members = default.members.matrix(len(default.lexicon), np.int32)
    centres = unit(members @ get_encoder().senses(default.lexicon))
    nearest = np.argpartition(-centres @ centres.T, _KINDRED_FIELDS, axis=1)[:, :_KINDRED_FIELDS]
    starts = np.arange(len(default) + 1) * _KINDRED_FIELDS
    return Ragged(starts, nearest.ravel()).matrix(len(default), bool)
