"""Making a thesaurus by clustering synsets. The build hook makes the default one."""

import numpy as np
from scipy.sparse import csr_array

from polyseme.encoders import Encoder, get_encoder
from polyseme.lexicon import Lexicon, english, wordnet
from polyseme.lexicon.derived import prebuild
from polyseme.lexicon.draft import distinct
from polyseme.lexicon.thesaurus import KIND, PATH, Thesaurus
from polyseme.spaces.kmeans import fit_centres, nearest_centres
from polyseme.storage import Store
from polyseme.vectors import SCALE, quantized, row_sums, unit

CATEGORIES = 1000
MOST_CATEGORIES = 2000
_ROUNDS = 10
_RARE_STEP = 4
"""One in so many untagged synsets shapes the categories, or species would take up a third."""


def build_thesaurus() -> None:
    lexicon, tables = wordnet(), wordnet().tables
    is_tagged = tables.synset_counts() > 0
    sample = np.flatnonzero(is_tagged | (np.arange(len(lexicon)) % _RARE_STEP == 0))
    thesaurus = _clustered(lexicon, get_encoder().senses(lexicon), sample)
    columns = {"synset_categories": thesaurus.synset_categories}
    Store.of(KIND, 1, columns, {"names": thesaurus.names}).save(PATH)
    prebuild(KIND, english(), _nearest_categories)


def _nearest_categories(lexicon: Lexicon) -> Store:
    """The supplement's synsets join the categories whose members they lie nearest to."""
    members, vectors = Thesaurus.load().members, get_encoder().senses(lexicon)
    sums = row_sums(members, np.ones(len(members.values)), vectors[members.values])
    centres = quantized(sums).astype(np.float32)
    nearest = nearest_centres(vectors[len(wordnet()) :], centres)
    return Store.of(KIND, 1, {"synset_categories": nearest.astype(np.int32)})


def coarsened(thesaurus: Thesaurus, encoder: Encoder) -> Thesaurus:
    """A thesaurus of many small groups, such as MyThes, merged into about `CATEGORIES`."""
    if len(thesaurus) <= MOST_CATEGORIES:
        return thesaurus
    lexicon, groups, members = thesaurus.lexicon, thesaurus.synset_categories, thesaurus.members
    if encoder.reads(lexicon.language):
        vectors = encoder.senses(lexicon)[members.values[members.starts[:-1]]]
    else:
        vectors = _by_shared_words(thesaurus)
    sample = members.values[:: len(members.values) // (40 * CATEGORIES) + 1]
    merged = _clustered(lexicon, vectors[groups], sample)
    return Thesaurus(lexicon, merged.names, np.where(groups < 0, -1, merged.synset_categories))


def _by_shared_words(thesaurus: Thesaurus) -> np.ndarray:
    """A vector for each category: random at first, then drawn towards those that share words."""
    tables = thesaurus.lexicon.tables
    owners = thesaurus.synset_categories[tables.sense_synsets]
    cells = (owners[owners >= 0], tables.sense_words[owners >= 0])
    members = csr_array((np.ones(len(cells[0]), np.float32), cells))
    vectors = np.random.default_rng(0).standard_normal((len(thesaurus), 128), np.float32)
    for _ in range(_ROUNDS):
        vectors = unit(members @ unit(members.T @ vectors))
        vectors -= vectors.mean(axis=0)
    return quantized(vectors)


def _clustered(lexicon: Lexicon, vectors: np.ndarray, sample: np.ndarray) -> Thesaurus:
    centres = fit_centres(vectors[sample], CATEGORIES, _ROUNDS)
    nearest = nearest_centres(vectors, centres)
    cosines = np.einsum("ij,ij->i", vectors, centres[nearest])
    categories = np.unique(nearest, return_inverse=True)[1].astype(np.int32)
    return Thesaurus(lexicon, _names(lexicon, categories, cosines / SCALE**2), categories)


def _names(lexicon: Lexicon, categories: np.ndarray, cosines: np.ndarray) -> list[str]:
    """Three words for each: central, common, and mostly used in this sense."""
    tables = lexicon.tables
    counts, words = tables.sense_counts + 0.5, tables.sense_words
    shares = counts / np.bincount(words, counts)[words]
    merits = cosines[tables.sense_synsets] ** 3 * np.log(2 + counts) * np.sqrt(shares)
    chosen: list[dict[str, str]] = [{} for _ in range(categories.max() + 1)]
    senses = np.argsort(-merits.round(6), kind="stable")
    owners = categories[tables.sense_synsets[senses]]
    for sense, category in zip(senses.tolist(), owners.tolist(), strict=True):
        if len(chosen[category]) < 3:
            lemma = tables.sense_lemmas[sense].replace("_", " ")
            chosen[category].setdefault(lemma[:4].lower(), lemma)  # Not "music" and "musical".
    return distinct(", ".join(lemmas.values()) for lemmas in chosen)
