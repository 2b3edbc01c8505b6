"""Which synsets are opposed in meaning: antonyms, and the synsets one step from antonyms."""

from functools import lru_cache
from typing import Any

from polyseme.arrays import Ragged
from polyseme.lexicon import Lexicon
from polyseme.measures.bundled import bundled_table
from polyseme.storage import Store


@lru_cache(maxsize=8)
def opposites_of(lexicon: Lexicon) -> Ragged:
    """For each synset, those opposed to it."""
    return (bundled_table("opposites", lexicon) or compile_opposites(lexicon)).ragged("opposites")


def compile_opposites(lexicon: Lexicon) -> Store:
    from scipy.sparse import csr_array, eye_array

    def links(*relations: str) -> Any:
        return lexicon.graph(*relations).matrix(len(lexicon), bool)

    itself = eye_array(len(lexicon), dtype=bool, format="csr")
    antonyms = links("antonyms")
    heads = itself + links("similar_tos").multiply(lexicon.tables.satellites[:, None])
    relatives = itself + links("derivationally_related_forms", "pertainyms")
    opposed = (
        heads @ antonyms @ heads.T  # freezing, scalding
        + relatives @ antonyms @ relatives.T  # strength, weaken
        + links("hypernyms") @ antonyms  # soar, fall
    )
    opposed = csr_array((opposed + opposed.T) > itself)
    opposed.sort_indices()
    rows = Ragged.of_matrix(opposed)
    return Store.of("opposites", 1, {"opposites": rows})
