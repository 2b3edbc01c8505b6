"""The Global WordNet Association's XML format, WN-LMF, in versions 1.0 to 1.4."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

from polyseme.errors import InputError
from polyseme.lexicon.draft import WHOLE, Draft, DraftSense, DraftSynset
from polyseme.lexicon.formats.lmf_names import OTHER, RELATIONS
from polyseme.lexicon.formats.source import Source
from polyseme.lexicon.formats.xml_events import Attributes, Events, Handler
from polyseme.lexicon.interlingual import put_on_princeton
from polyseme.lexicon.lexicon import wordnet
from polyseme.lexicon.relations import DOWNWARD, UPWARD
from polyseme.text.codes import language_code

_ABOUT = ("id", "label", "version", "license", "url", "email", "citation")
_POS = {pos: pos for pos in "nvasr"}
# Open English WordNet spells a sense key into an id: oewn-good__5.00.00.nice.00.
_KEY_IN_ID = re.compile(r"(\d)\.(\d\d)\.(\d\d)\.(.*)\.(\d*)")
_AFTER_COMMON_WORDS = 1000


@dataclass(slots=True)
class _Entry:
    id: str
    lemma: str = ""
    pos: str = ""
    forms: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()


@dataclass(slots=True)
class _Sense(DraftSense):
    id: str = ""
    entry: _Entry = field(default_factory=lambda: _Entry(""))
    synset: str = ""
    place: int = WHOLE


def read(source: Source) -> Draft:
    """Every lexicon and extension of a file as one, or those in the language that is asked for."""
    draft = _Reader(source).read()
    if draft.language != "en" and not any(link[1] in UPWARD + DOWNWARD for link in draft.links):
        # A translation of Princeton's wordnet, which leaves the relations to the original.
        princeton = wordnet().tables
        shared = sum(bool(s.ili) and princeton.ilis.find(s.ili) >= 0 for s in draft.synsets)
        if 2 * shared > len(draft.synsets):
            put_on_princeton(draft, princeton)
    return draft


class _Reader:
    """Has a method for each element. Ids that may point ahead are followed at the end."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._draft = Draft(source.name, "", format="lmf")
        self._languages: list[str] = []
        # By their ids
        self._entries: dict[str, _Entry] = {}
        self._senses: dict[str, _Sense] = {}
        self._synsets: dict[str, DraftSynset] = {}
        self._frames: dict[str, str] = {}
        # What refers to those
        self._unplaced: dict[str, list[_Sense]] = defaultdict(list)
        self._sense_links: list[tuple[str, str, str]] = []
        self._sense_examples: list[tuple[str, str]] = []
        self._subcats: list[tuple[_Sense, str]] = []
        self._missing: list[str] = []
        # The open elements
        self._entry, self._sense, self._synset = _Entry(""), "", ""
        self._entry_senses: list[str] = []
        self._is_indexed = False

        self._events = events = Events(source)
        self._handlers: dict[str, Handler] = {
            "Lexicon": self._lexicon,
            "LexiconExtension": self._lexicon,
            "LexicalEntry": self._new_entry,
            "ExternalLexicalEntry": self._old_entry,
            "Lemma": self._lemma,
            "Form": self._form,
            "Tag": events.text_to(self._tag),
            "Sense": self._new_sense,
            "ExternalSense": self._old_sense,
            "SenseRelation": self._sense_relation,
            "Count": events.text_to(self._count),
            "Synset": self._new_synset,
            "ExternalSynset": self._old_synset,
            "Definition": events.text_to(self._definition),
            "Example": events.text_to(self._example),
            "SyntacticBehaviour": self._behaviour,
        }

    def read(self) -> Draft:
        self._events.send_starts_to(self._outside)
        self._events.parse()
        draft = self._draft
        if self._languages and not draft.language:
            raise InputError(
                f'{self._source.path} has no lexicon in "{self._source.language}", only in '
                f"{', '.join(dict.fromkeys(self._languages))}. Leave out --language."
            )
        self._place_the_rest()
        self._follow_senses()
        draft.synsets = list(self._synsets.values())
        vars(self).clear()  # The handlers refer back to the reader, which would keep it all alive.
        return draft

    def _outside(self, tag: str, attributes: Attributes) -> None:
        if tag in ("Lexicon", "LexiconExtension"):
            self._lexicon(attributes)

    def _inside(self, tag: str, attributes: Attributes) -> None:
        if tag == "SynsetRelation":  # A quarter of all elements, so it is spared a call.
            relation = RELATIONS.get(attributes["relType"]) or _own_relation(attributes)
            if relation == "similar_tos" and self._is_verb(self._synset):
                relation = "verb_groups"
            self._draft.links.append((self._synset, relation, attributes["target"], WHOLE, WHOLE))
        elif handler := self._handlers.get(tag):
            handler(attributes)

    def _lexicon(self, attributes: Attributes) -> None:
        self._languages.append(language := language_code(attributes["language"]))
        is_wanted = self._source.language in (None, language)
        self._events.send_starts_to(self._inside if is_wanted else self._outside)
        if is_wanted and not self._draft.language:
            self._draft.language = language or "en"
            self._draft.about = {key: attributes[key] for key in _ABOUT if attributes.get(key)}

    def _new_entry(self, attributes: Attributes) -> None:
        self._entries[attributes["id"]] = self._entry = _Entry(attributes["id"])
        self._entry_senses, self._is_indexed, self._synset = [], "index" in attributes, ""

    def _old_entry(self, attributes: Attributes) -> None:
        known = self._entries.get(attributes["id"])
        self._new_entry(attributes)
        self._entries[attributes["id"]] = self._entry = known or self._entry

    def _lemma(self, attributes: Attributes) -> None:
        self._entry.lemma, self._entry.pos = attributes["writtenForm"], attributes["partOfSpeech"]

    def _form(self, attributes: Attributes) -> None:
        self._entry.forms += (attributes["writtenForm"],)

    def _tag(self, text: str) -> None:
        if text == "root":  # An Arabic word's root is written as a form with this tag.
            self._entry.roots += self._entry.forms[-1:]
            self._entry.forms = self._entry.forms[:-1]

    def _new_sense(self, attributes: Attributes) -> None:
        self._sense = id = attributes["id"]
        entry, lemma = self._entry, self._entry.lemma
        self._entry_senses.append(id)
        if "n" in attributes and attributes["n"].isdecimal():
            rank = int(attributes["n"][:9])
        else:  # Nothing orders the senses of "Bank" among those of "bank".
            is_name = lemma[:1].isupper() and not self._is_indexed
            rank = len(self._entry_senses) + _AFTER_COMMON_WORDS * is_name
        key = attributes.get("dc:identifier") or _key(lemma, id)
        sense = _Sense(lemma, key, 0, rank, (), entry.forms, entry.roots, id, entry, id)
        if self._senses.setdefault(id, sense) is not sense:
            self._events.fail(f'the id "{id}" is used twice')
        if lemma.strip():
            self._unplaced[attributes["synset"]].append(sense)
        else:
            self._missing.append(entry.id)
        if "subcat" in attributes:
            self._subcats.append((sense, attributes["subcat"]))

    def _old_sense(self, attributes: Attributes) -> None:
        self._sense = attributes["id"]

    def _sense_relation(self, attributes: Attributes) -> None:
        relation = RELATIONS.get(attributes["relType"]) or _own_relation(attributes)
        self._sense_links.append((self._sense, relation, attributes["target"]))

    def _count(self, text: str) -> None:
        if not text.isdecimal():
            self._events.fail(f"a count must be a whole number, not {text[:20]!r}")
        if sense := self._senses.get(self._sense):
            sense.count = min(sense.count + int(text[:10]), 2**31 - 1)

    def _new_synset(self, attributes: Attributes) -> None:
        self._synset = id = attributes["id"]
        get = attributes.get
        ili = "" if (ili := get("ili", "")) == "in" else ili  # "in" only proposes a new concept.
        lexname = get("lexfile") or get("dc:subject", "")
        synset = DraftSynset(id, _POS.get(get("partOfSpeech", ""), "u"), [], "", (), lexname, ili)
        if self._synsets.setdefault(id, synset) is not synset:
            self._events.fail(f'the id "{id}" is used twice')
        if id in self._unplaced:
            self._place(synset, self._unplaced.pop(id), get("members", ""))

    def _old_synset(self, attributes: Attributes) -> None:
        self._synset = attributes["id"]

    def _definition(self, text: str) -> None:
        if synset := self._synsets.get(self._synset):
            synset.definition = f"{synset.definition}; {text}" if synset.definition else text

    def _example(self, text: str) -> None:
        if synset := self._synsets.get(self._synset):
            synset.examples = (*synset.examples, text)
        elif not self._synset:
            self._sense_examples.append((self._sense, text))

    def _behaviour(self, attributes: Attributes) -> None:
        """A frame goes to the senses that name it, those it names, or those of its entry."""
        frame = attributes["subcategorizationFrame"]
        if "id" in attributes:
            self._frames[attributes["id"]] = frame
        is_for_entry = not self._synset and "id" not in attributes
        ids = attributes.get("senses", "").split() or self._entry_senses * is_for_entry
        for sense in filter(None, map(self._senses.get, ids)):
            sense.frames = (*sense.frames, frame)

    def _is_verb(self, synset_id: str) -> bool:
        return synset_id in self._synsets and self._synsets[synset_id].pos == "v"

    def _place(self, synset: DraftSynset, senses: list[_Sense], members: str = "") -> None:
        if members and len(senses) > 1:  # They are senses, or in Open English WordNet entries.
            order = {member: place for place, member in enumerate(members.split())}
            senses.sort(key=lambda sense: order.get(sense.id) or order.get(sense.entry.id, 0))
        for sense in senses:
            sense.synset, sense.place = synset.id, len(synset.senses)
            synset.senses.append(sense)
        if synset.pos == "u":
            synset.pos = _POS.get(senses[0].entry.pos, "u")

    def _place_the_rest(self) -> None:
        """The senses of extensions, which come after their synsets."""
        for id, senses in self._unplaced.items():
            if id not in self._synsets:
                self._missing.append(id)
            self._place(self._synsets.setdefault(id, DraftSynset(id, "u", [])), senses)
        if self._missing:
            self._draft.warn(
                f"senses refer to {len(self._missing):,} synsets or lemmas that are not in the "
                f"file, such as {self._missing[0]}. An extension needs its base in its file."
            )

    def _follow_senses(self) -> None:
        """Give the senses their frames, and their synsets their examples and relations."""
        find = self._senses.get
        for sense, ids in self._subcats:
            sense.frames = (*sense.frames, *filter(None, map(self._frames.get, ids.split())))
        for id, example in self._sense_examples:
            if (found := find(id)) and (synset := self._synsets.get(found.synset)):
                synset.examples = (*synset.examples, example)
        for id, relation, target_id in self._sense_links:
            source = find(id) or _Sense("", synset=id)
            target = find(target_id) or _Sense("", synset=target_id)  # It may be a synset.
            if relation == "similar_tos" and self._is_verb(source.synset):
                relation = "verb_groups"
            link = source.synset, relation, target.synset, source.place, target.place
            self._draft.links.append(link)


def _own_relation(attributes: Attributes) -> str:
    name = attributes["relType"]
    if name == "other" and (kind := attributes.get("dc:type")):
        return RELATIONS.get(kind) or OTHER + "_".join(kind.lower().replace("-", " ").split())
    return name


def _key(lemma: str, sense_id: str) -> str:
    """The sense key that an id spells, or else the id."""
    tail = _key_tail(sense_id.rpartition("__")[2])
    return lemma.lower().replace(" ", "_") + tail if tail else sense_id


@lru_cache(1024)
def _key_tail(spelled: str) -> str:
    parts = _KEY_IN_ID.fullmatch(spelled)
    return "%" + ":".join(parts.groups()).replace("-ap-", "'").replace("-sp-", "_") if parts else ""
