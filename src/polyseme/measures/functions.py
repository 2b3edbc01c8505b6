"""The measures as plain functions. Each takes the `Options` as keywords."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np

from polyseme.errors import InputError
from polyseme.lexicon import Lexicon, Sense, Synset
from polyseme.measures.comparison import Comparison, Neighbour
from polyseme.measures.information import InformationContent
from polyseme.measures.lexicon_scorer import LexiconScorer
from polyseme.measures.scorer import Scorer
from polyseme.measures.terms import Item, Items
from polyseme.notebook import Table

if TYPE_CHECKING:
    from polyseme.spaces.profiles import Profiles

_OF_PROFILES = ("profiles", "association", "language", "other_language")
_OF_A_LEXICON = (Synset, Sense)


class Options(TypedDict, total=False):
    pos: str | None
    """Use only the senses of words that have this part of speech."""
    lexicon: Lexicon | None
    """By default that of the first synset given, or else the bundled WordNet."""
    other_lexicon: Lexicon | None
    """Where the second side's words are found, if not in `lexicon`."""
    ic: InformationContent | None
    jobs: int | None
    profiles: "Profiles | str | os.PathLike[str] | None"
    """Compare by the profiles of a corpus. The measure is then by default `blend`."""
    association: str | None
    """For profiles: "pmi" or "cp"."""
    language: str | None
    other_language: str | None
    """For profiles: the language of each side, which is by default the corpus's."""


def similarity(
    a: Item, b: Item, measure: str = "vector", **options: Unpack[Options]
) -> float | None:
    """How close two words or synsets are, or None if the measure cannot compare them."""
    return scorer_of(measure, options, a, b).score(a, b)


def compare(a: Item, b: Item, measure: str = "vector", **options: Unpack[Options]) -> Comparison:
    """As `similarity`, with the closest pair of senses and the path between them."""
    return scorer_of(measure, options, a, b).compare(a, b)


def similarities(
    left: Items, right: Items, measure: str = "vector", **options: Unpack[Options]
) -> np.ndarray:
    """The score of each `left[i]` with `right[i]`, or NaN. One warning counts unknown words."""
    left, right = _listed(left), _listed(right)
    return scorer_of(measure, options, _first(left), _first(right)).scores(left, right)


def comparisons(
    pairs: Iterable[tuple[Item, Item]], measure: str = "vector", **options: Unpack[Options]
) -> Iterator[Comparison]:
    """`compare` for a stream of pairs, in order. An unknown word gives a score of None."""
    return scorer_of(measure, options).comparisons(pairs)


def similarity_matrix(
    rows: Items, columns: Items | None = None, measure: str = "vector", **options: Unpack[Options]
) -> np.ndarray:
    """The float32 score of each row with each column. The columns default to the rows."""
    rows = _listed(rows)
    return scorer_of(measure, options, _first(rows)).matrix(rows, columns)


def similarity_blocks(
    rows: Items, columns: Items | None = None, measure: str = "vector", **options: Unpack[Options]
) -> Iterator[tuple[slice, np.ndarray]]:
    """A matrix too large to hold, a few rows at a time: each slice of the rows, with its scores."""
    rows = _listed(rows)
    return scorer_of(measure, options, _first(rows)).blocks(rows, columns)


def nearest(
    item: Item, top: int = 10, measure: str = "vector", **options: Unpack[Options]
) -> list[Neighbour]:
    """The words nearest to a word, or the synsets nearest to a synset, best first."""
    return Table(scorer_of(measure, options, item).nearest(item, top))


def choose(
    target: Item, choices: Iterable[str], measure: str = "vector", **options: Unpack[Options]
) -> list[Neighbour]:
    """The choices, closest to the target first. A choice may be any phrase."""
    return Table(scorer_of(measure, options, target).choose(target, choices))


def scorer_of(measure: str, options: Options, a: object = None, b: object = None) -> Scorer:
    """`a` and `b` are items, which name the lexicon if they are synsets and the options do not."""
    if (profiles := options.get("profiles")) is not None:
        from polyseme.spaces.profiles import Profiles

        options["profiles"] = Profiles.open(profiles)
    elif options.get("lexicon") is None and isinstance(a, _OF_A_LEXICON):
        options["lexicon"] = a.lexicon
    elif options.get("lexicon") is None and isinstance(b, _OF_A_LEXICON):
        options["lexicon"] = b.lexicon
    return _scorer(measure, **options)  # type: ignore[arg-type]


@lru_cache(maxsize=32)
def _scorer(measure: str, **options: Any) -> Scorer:
    given = {name: value for name, value in options.items() if value is not None}
    has_profiles = "profiles" in given
    for name in given.keys() & Options.__annotations__.keys() - {"jobs"}:
        if (name in _OF_PROFILES) != has_profiles:
            fix = "does not go with" if has_profiles else "needs"
            raise InputError(f"--{name.replace('_', '-')} {fix} --profiles.")
    if not has_profiles:
        return LexiconScorer(measure, **given)
    from polyseme.measures.profile_scorer import ProfileScorer

    return ProfileScorer("blend" if measure == "vector" else measure, **given)


def _listed(items: Items) -> Items:
    return list(items) if isinstance(items, Iterator) else items


def _first(items: Items) -> object:
    return next(iter(items), None) if isinstance(items, Iterable) else None
