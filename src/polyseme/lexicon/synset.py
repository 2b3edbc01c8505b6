"""Synsets and senses: light views of one row of a lexicon."""

from collections.abc import Callable, Iterator
from functools import total_ordering
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from polyseme.errors import InputError
from polyseme.lexicon.layout import PARTS_OF_SPEECH, items_of
from polyseme.lexicon.relations import COORDINATE, DOWNWARD, UPWARD
from polyseme.notebook import card

if TYPE_CHECKING:
    from polyseme.lexicon.lexicon import Lexicon

Related = TypeVar("Related", bound="_Row")


def _relation(name: str) -> Callable[[Related], list[Related]]:
    def targets(self: Related) -> list[Related]:
        return [type(self)(self.lexicon, target) for target in self._targets(name)]

    targets.__name__ = name
    return targets


@total_ordering
class _Row:
    """What synsets and senses share: identity, order, and relations under NLTK's names."""

    __slots__ = ("index", "lexicon")

    def __init__(self, lexicon: "Lexicon", index: int) -> None:
        self.lexicon = lexicon
        self.index = index

    hypernyms = _relation("hypernyms")
    instance_hypernyms = _relation("instance_hypernyms")
    hyponyms = _relation("hyponyms")
    instance_hyponyms = _relation("instance_hyponyms")
    member_holonyms = _relation("member_holonyms")
    substance_holonyms = _relation("substance_holonyms")
    part_holonyms = _relation("part_holonyms")
    member_meronyms = _relation("member_meronyms")
    substance_meronyms = _relation("substance_meronyms")
    part_meronyms = _relation("part_meronyms")
    entailments = _relation("entailments")
    causes = _relation("causes")
    antonyms = _relation("antonyms")
    similar_tos = _relation("similar_tos")
    also_sees = _relation("also_sees")
    pertainyms = _relation("pertainyms")
    participles = _relation("participles")
    derivationally_related_forms = _relation("derivationally_related_forms")
    attributes = _relation("attributes")
    topic_domains = _relation("topic_domains")
    in_topic_domains = _relation("in_topic_domains")
    region_domains = _relation("region_domains")
    in_region_domains = _relation("in_region_domains")
    usage_domains = _relation("usage_domains")
    in_usage_domains = _relation("in_usage_domains")
    verb_groups = _relation("verb_groups")

    def _targets(self, relation: str) -> list[int]:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, type(self))
            and self.index == other.index
            and self.lexicon.fingerprint == other.lexicon.fingerprint
        )

    def __lt__(self, other: Self) -> bool:
        return self.index < other.index

    def __hash__(self) -> int:
        return self.index

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.lexicon, self.index)


class Step(NamedTuple):
    """A synset that a walk reached, and how."""

    synset: "Synset"
    relation: str
    depth: int
    source: "Synset"


_BETWEEN_SENSES = {"antonyms", "pertainyms", "participles", "derivationally_related_forms"}


class Synset(_Row):
    """One meaning, with the lemmas that express it. `index` is its row in the lexicon."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return self.lexicon.tables.names[self.index]

    @property
    def id(self) -> str:
        return self.lexicon.tables.ids[self.index]

    @property
    def ili(self) -> str | None:
        return self.lexicon.tables.ilis[self.index] or None

    @property
    def pos(self) -> str:
        """n, v, a or r. Satellites are a."""
        return PARTS_OF_SPEECH[self.lexicon.tables.synset_pos[self.index]]

    @property
    def is_satellite(self) -> bool:
        return bool(self.lexicon.tables.satellites[self.index])

    @property
    def lemmas(self) -> list[str]:
        return items_of(self.lexicon.tables.lemmas[self.index])

    @property
    def definition(self) -> str:
        return self.lexicon.tables.definitions[self.index]

    @property
    def examples(self) -> list[str]:
        return items_of(self.lexicon.tables.examples[self.index])

    @property
    def translations(self) -> list[str]:
        """A bilingual dictionary's words for this meaning."""
        return items_of(self.lexicon.tables.translations[self.index])

    @property
    def lexname(self) -> str:
        """The category: a lexicographer file such as `noun.animal`, or a head of Roget's."""
        return self.lexicon.lexnames[self.lexicon.tables.synset_lexnames[self.index]]

    @property
    def senses(self) -> list["Sense"]:
        start, end = self.lexicon.tables.sense_starts[self.index : self.index + 2].tolist()
        return [Sense(self.lexicon, number) for number in range(start, end)]

    @property
    def count(self) -> int:
        """How often the lexicon's tagged corpus uses this meaning."""
        return sum(sense.count for sense in self.senses)

    @property
    def frames(self) -> list[str]:
        """The sentence frames of any of a verb's senses."""
        return list(dict.fromkeys(frame for sense in self.senses for frame in sense.frames))

    def counterpart(self, lexicon: "Lexicon | None" = None) -> "Synset | None":
        """The same meaning in another wordnet, by default the bundled one, if it is there."""
        from polyseme.lexicon.lexicon import wordnet

        lexicon = wordnet() if lexicon is None else lexicon
        number = int(self.lexicon.counterparts(lexicon)[self.index])
        return Synset(lexicon, number) if number >= 0 else None

    def troponyms(self) -> list["Synset"]:
        """The manners of doing what a verb says."""
        return self.hyponyms() if self.pos == "v" else []

    def coordinate_terms(self) -> list["Synset"]:
        """The other synsets that have a hypernym of this one."""
        return self.related(COORDINATE)

    def related(self, relation: str) -> list["Synset"]:
        """The synsets one step of `walk` away."""
        return [step.synset for step in self.walk(relation, depth=1)]

    def closure(self, relation: str, depth: int | None = None) -> list["Synset"]:
        """The synsets that `walk` reaches, nearest first."""
        return [step.synset for step in self.walk(relation, depth)]

    def walk(self, relation: str, depth: int | None = None) -> Iterator[Step]:
        """Follow a relation breadth first, visiting each synset once.

        Links between senses count for their synsets. "hypernyms" and "hyponyms" take in instances,
        and "meronyms", "holonyms" and "domains" take in all their kinds.
        """
        if not isinstance(relation, str):  # NLTK's `closure` takes a function.
            raise InputError('Give the relation by its name, as in closure("hypernyms").')
        relations = self.lexicon.resolve_relation(relation)
        if depth is not None and depth < 1:
            raise InputError(f"The depth must be at least 1, not {depth}.")
        seen, frontier, level = {self.index}, [self], 0
        while frontier and level != depth:
            sources, frontier, level = frontier, [], level + 1
            for source in sources:
                for name, target in source._links(relations):
                    if target not in seen:
                        seen.add(target)
                        frontier.append(Synset(self.lexicon, target))
                        yield Step(frontier[-1], name, level, source)

    def hypernym_paths(self) -> list[list["Synset"]]:
        """Every path from a root down to this synset. A loop ends where it would close."""
        paths, unfinished = [], [[self]]
        while unfinished:
            path = unfinished.pop()
            above = [synset for synset in path[-1].related("hypernyms") if synset not in path]
            unfinished += ([*path, synset] for synset in reversed(above))
            if not above:
                paths.append(path[::-1])
        return paths

    def root_hypernyms(self) -> list["Synset"]:
        """The tops of the hierarchy above this synset. Those in a loop have none."""
        return [top for top in (self, *self.closure("hypernyms")) if not top.related("hypernyms")]

    def to_dict(self) -> dict[str, Any]:
        """The record that `polyseme define --json` prints."""
        return {
            "synset": self.name,
            "id": self.id,
            "pos": self.pos,
            "lemmas": self.lemmas,
            "definition": self.definition,
            "examples": self.examples,
            "lexname": self.lexname,
            "ili": self.ili,
        }

    def _targets(self, relation: str) -> list[int]:
        links = self._links((relation,), through_senses=relation in _BETWEEN_SENSES)
        return list(dict.fromkeys(target for _, target in links))

    def _links(
        self, relations: tuple[str, ...], *, through_senses: bool = True
    ) -> list[tuple[str, int]]:
        if relations == (COORDINATE,):
            above = [Synset(self.lexicon, target) for _, target in self._links(UPWARD)]
            return [(COORDINATE, target) for up in above for _, target in up._links(DOWNWARD)]
        tables, names = self.lexicon.tables, self.lexicon.relations
        links = tables.synset_links.row(self.index).tolist()
        if through_senses:
            starts, values = tables.sense_links
            first, last = starts[tables.sense_starts[self.index : self.index + 2]]
            synsets = tables.sense_synsets.data
            links += ((number, synsets[sense]) for number, sense in values[first:last].tolist())
        return [(names[number], target) for number, target in links if names[number] in relations]

    def __repr__(self) -> str:
        return f"Synset({self.name!r})"

    def _repr_html_(self) -> str:
        return card(self.to_dict())

    def __str__(self) -> str:
        return self.name


class Sense(_Row):
    """One lemma in one synset. Its relations lead to other senses."""

    __slots__ = ()

    @property
    def lemma(self) -> str:
        return self.lexicon.tables.sense_lemmas[self.index]

    @property
    def synset(self) -> Synset:
        return Synset(self.lexicon, int(self.lexicon.tables.sense_synsets[self.index]))

    @property
    def key(self) -> str | None:
        return self.lexicon.tables.sense_keys[self.index] or None

    @property
    def count(self) -> int:
        """How often the lexicon's tagged corpus uses this sense."""
        return int(self.lexicon.tables.sense_counts[self.index])

    @property
    def frames(self) -> list[str]:
        """A verb's sentence frames, such as "Somebody ----s something"."""
        return items_of(self.lexicon.tables.sense_frames[self.index])

    @property
    def forms(self) -> list[str]:
        """The other forms that the lexicon lists, such as an Arabic noun's broken plurals."""
        return items_of(self.lexicon.tables.sense_forms[self.index])

    @property
    def roots(self) -> list[str]:
        """The root of an Arabic word. A few words have two."""
        return items_of(self.lexicon.tables.sense_roots[self.index])

    def _targets(self, relation: str) -> list[int]:
        links = self.lexicon.tables.sense_links.row(self.index).tolist()
        return [target for number, target in links if self.lexicon.relations[number] == relation]

    def __repr__(self) -> str:
        return f"Sense({self.lemma!r}, {self.synset.name!r})"
