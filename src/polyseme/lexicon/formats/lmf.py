"""The Global WordNet Association's XML format, WN-LMF, in versions 1.0 to 1.4.

Expat is driven directly, as no tree is needed. It never reads the DTD, and entities are refused.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import NoReturn
from xml.parsers import expat

from polyseme.documents.decoding import BLOCK
from polyseme.errors import InputError, PolysemeWarning
from polyseme.lexicon.draft import WHOLE, Draft, DraftSense, DraftSynset
from polyseme.lexicon.formats.lmf_names import OTHER, RELATIONS
from polyseme.lexicon.formats.source import Source
from polyseme.lexicon.interlingual import put_on_princeton
from polyseme.lexicon.lexicon import wordnet
from polyseme.lexicon.relations import DOWNWARD, UPWARD
from polyseme.text.codes import language_code

Attributes = dict[str, str]

_ABOUT = ("id", "label", "version", "license", "url", "email", "citation")
_POS = {pos: pos for pos in "nvasr"}
# Open English WordNet spells a sense key into an id: oewn-good__5.00.00.nice.00.
_KEY_IN_ID = re.compile(r"(\d)\.(\d\d)\.(\d\d)\.(.*)\.(\d*)")
_AFTER_COMMON_WORDS = 1000


def read(source: Source) -> Draft:
    """Every lexicon and extension of a file as one, or those in the language that is asked for."""
    reader = _Reader(source)
    reader.parse()
    draft = reader.finish()
    if draft.language != "en" and not any(link[1] in UPWARD + DOWNWARD for link in draft.links):
        # A translation of Princeton's wordnet, which leaves the relations to the original.
        princeton = wordnet().tables
        shared = sum(bool(s.ili) and princeton.ilis.find(s.ili) >= 0 for s in draft.synsets)
        if 2 * shared > len(draft.synsets):
            put_on_princeton(draft, princeton)
    return draft


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._draft = Draft(source.name, "", format="lmf")
        self._synsets: dict[str, DraftSynset] = {}
        self._members: dict[str, str] = {}
        self._senses: dict[str, DraftSense] = {}
        self._placed: dict[str, list[tuple[DraftSense, str, str]]] = defaultdict(list)
        """By a synset's id, each of its senses with its own id and that of its entry."""
        self._lemmaless: list[str] = []
        self._entries: dict[str, tuple[str, str, tuple[str, ...], tuple[str, ...]]] = {}
        """By its id, each entry's lemma, part of speech, other forms and roots."""
        self._sense_links: list[tuple[str, str, str]] = []
        self._sense_examples: list[tuple[str, str]] = []
        self._frames: dict[str, str] = {}
        self._subcats: list[tuple[DraftSense, str]] = []
        self._languages: list[str] = []
        # The ids of the open elements
        self._entry = self._sense = self._synset = ""
        self._entry_senses: list[str] = []
        self._is_indexed = False
        self._parser = expat.ParserCreate(source.encoding, intern=None)
        self._handlers: dict[str, Callable[[Attributes], None]] = {
            "Lexicon": self._lexicon,
            "LexiconExtension": self._lexicon,
            "LexicalEntry": self._open_entry,
            "ExternalLexicalEntry": self._open_entry,
            "Lemma": self._lemma,
            "Form": self._form,
            "Tag": self._text_to(self._tag),
            "Sense": self._new_sense,
            "ExternalSense": self._open_sense,
            "SenseRelation": self._sense_relation,
            "Count": self._text_to(self._count),
            "Synset": self._new_synset,
            "ExternalSynset": self._open_synset,
            "Definition": self._text_to(self._definition),
            "Example": self._text_to(self._example),
            "SyntacticBehaviour": self._behaviour,
        }

    def parse(self) -> None:
        parser = self._parser
        parser.buffer_text = True
        parser.StartElementHandler = self._outside
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity
        with self._source.opened() as stream:
            try:
                while block := stream.read(BLOCK):
                    parser.Parse(block)
                parser.Parse(b"", True)
            except expat.ExpatError as error:
                self._fail(f"the XML is broken ({expat.ErrorString(error.code)})")
            except KeyError as error:
                self._fail(f"an element lacks its {error} attribute")
            except InputError:
                raise
            except (LookupError, ValueError) as error:  # An encoding that Expat does not have
                self._fail(f"{error}. Save the file as UTF-8")
            finally:  # Without these cycles, memory is freed as soon as it is done with.
                self._handlers.clear()
                parser.StartElementHandler = parser.EndElementHandler = None
                parser.EntityDeclHandler = parser.SkippedEntityHandler = None
        if self._languages and not self._draft.language:
            raise InputError(
                f'{self._source.path} has no lexicon in "{self._source.language}", only in '
                f"{', '.join(dict.fromkeys(self._languages))}. Leave out --language."
            )

    def _fail(self, cause: str) -> NoReturn:
        raise InputError(f"{self._source.path}, line {self._parser.CurrentLineNumber}: {cause}.")

    def _refuse_entity(self, name: str, *_: object) -> None:
        self._fail(f'the XML entity "{name}" is never resolved. Put its text in its place')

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

    def _text_to(self, take: Callable[[str], None]) -> Callable[[Attributes], None]:
        """Only these elements get handlers for text and end tags, which halves the calls."""
        parser, parts = self._parser, list[str]()
        keeps_spaces = False

        def start(attributes: Attributes) -> None:
            nonlocal keeps_spaces
            keeps_spaces = attributes.get("xml:space") == "preserve"
            parser.CharacterDataHandler, parser.EndElementHandler = parts.append, end

        def end(_: str) -> None:
            text = "".join(parts)
            parts.clear()
            parser.CharacterDataHandler = parser.EndElementHandler = None
            is_tidy = keeps_spaces or (text.isprintable() and "  " not in f" {text} ")
            take(text if is_tidy else " ".join(text.split()))

        return start

    def _lexicon(self, attributes: Attributes) -> None:
        self._languages.append(language := language_code(attributes["language"]))
        is_wanted = self._source.language in (None, language)
        self._parser.StartElementHandler = self._inside if is_wanted else self._outside
        if is_wanted and not self._draft.language:
            self._draft.language = language or "en"
            self._draft.about = {key: attributes[key] for key in _ABOUT if attributes.get(key)}

    def _open_entry(self, attributes: Attributes) -> None:
        self._entry, self._entry_senses = attributes["id"], []
        self._is_indexed = "index" in attributes
        self._sense = self._synset = ""

    def _lemma(self, attributes: Attributes) -> None:
        self._entries[self._entry] = attributes["writtenForm"], attributes["partOfSpeech"], (), ()

    def _form(self, attributes: Attributes) -> None:
        if self._entry in self._entries:
            lemma, pos, forms, roots = self._entries[self._entry]
            self._entries[self._entry] = lemma, pos, (*forms, attributes["writtenForm"]), roots

    def _tag(self, text: str) -> None:
        """An Arabic word's root is written as a form with this tag."""
        if text == "root" and self._entry in self._entries:
            lemma, pos, forms, roots = self._entries[self._entry]
            self._entries[self._entry] = lemma, pos, forms[:-1], roots + forms[-1:]

    def _open_sense(self, attributes: Attributes) -> None:
        self._sense = attributes["id"]

    def _new_sense(self, attributes: Attributes) -> None:
        self._sense = sense_id = attributes["id"]
        if sense_id in self._senses:
            self._fail(f'the id "{sense_id}" is used twice')
        lemma, _, forms, roots = self._entries.get(self._entry, ("", "", (), ()))
        self._entry_senses.append(sense_id)
        if "n" in attributes and attributes["n"].isdecimal():
            rank = int(attributes["n"][:9])
        else:  # Nothing orders the senses of "Bank" among those of "bank".
            is_name = lemma[:1].isupper() and not self._is_indexed
            rank = len(self._entry_senses) + _AFTER_COMMON_WORDS * is_name
        key = attributes.get("dc:identifier") or _key(lemma, sense_id)
        sense = DraftSense(lemma, key, 0, rank, (), forms, roots)
        self._senses[sense_id] = sense
        if lemma.strip():
            self._placed[attributes["synset"]].append((sense, sense_id, self._entry))
        else:
            self._lemmaless.append(self._entry)
        if "subcat" in attributes:
            self._subcats.append((sense, attributes["subcat"]))

    def _sense_relation(self, attributes: Attributes) -> None:
        relation = RELATIONS.get(attributes["relType"]) or _own_relation(attributes)
        self._sense_links.append((self._sense, relation, attributes["target"]))

    def _count(self, text: str) -> None:
        if not text.isdecimal():
            self._fail(f"a count must be a whole number, not {text[:20]!r}")
        if self._sense in self._senses:
            sense = self._senses[self._sense]
            sense.count = min(sense.count + int(text[:10]), 2**31 - 1)

    def _open_synset(self, attributes: Attributes) -> None:
        self._synset, self._entry_senses = attributes["id"], []

    def _new_synset(self, attributes: Attributes) -> None:
        self._synset = synset_id = attributes["id"]
        if synset_id in self._synsets:
            self._fail(f'the id "{synset_id}" is used twice')
        get = attributes.get
        ili = "" if (ili := get("ili", "")) == "in" else ili  # "in" only proposes a new concept.
        lexname = get("lexfile") or get("dc:subject", "")
        pos = _POS.get(get("partOfSpeech", ""), "")
        self._synsets[synset_id] = DraftSynset(synset_id, pos, [], "", (), lexname, ili)
        self._members[synset_id] = get("members", "")

    def _is_verb(self, synset_id: str) -> bool:
        return synset_id in self._synsets and self._synsets[synset_id].pos == "v"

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
        for sense_id in attributes.get("senses", "").split() or self._entry_senses * is_for_entry:
            if sense_id in self._senses:
                sense = self._senses[sense_id]
                sense.frames = (*sense.frames, frame)

    def finish(self) -> Draft:
        places = self._place_senses()
        for sense, names in self._subcats:
            sense.frames = (*sense.frames, *filter(None, map(self._frames.get, names.split())))
        for sense_id, example in self._sense_examples:
            if sense_id in places:
                synset = self._synsets[places[sense_id][0]]
                synset.examples = (*synset.examples, example)
        for source, relation, target in self._sense_links:
            source, source_place = places.get(source) or (source, WHOLE)
            target, target_place = places.get(target) or (target, WHOLE)  # It may be a synset.
            if relation == "similar_tos" and self._is_verb(source):
                relation = "verb_groups"
            self._draft.links.append((source, relation, target, source_place, target_place))
        self._draft.synsets = list(self._synsets.values())
        for synset in self._draft.synsets:
            synset.pos = synset.pos or "u"
        return self._draft

    def _place_senses(self) -> dict[str, tuple[str, int]]:
        """Put the senses in their synsets, and give each one's synset and place in it."""
        places, missing = {}, self._lemmaless
        for synset_id, placed in self._placed.items():
            if (synset := self._synsets.get(synset_id)) is None:
                missing.append(synset_id)
                synset = self._synsets[synset_id] = DraftSynset(synset_id, "", [])
            if len(placed) > 1 and (members := self._members.get(synset_id)):
                # The members are senses, or in Open English WordNet their entries.
                order = {member: place for place, member in enumerate(members.split())}
                placed.sort(key=lambda row: order.get(row[1]) or order.get(row[2], 0))
            for place, (sense, sense_id, _) in enumerate(placed):
                synset.senses.append(sense)
                places[sense_id] = synset_id, place
            synset.pos = synset.pos or _POS.get(self._entries[placed[0][2]][1], "")
        if missing:
            warnings.warn(
                f"{self._source.name}: senses refer to {len(missing):,} synsets or lemmas that are "
                f"not in the file, such as {missing[0]}. An extension needs its base in its file.",
                PolysemeWarning,
                stacklevel=2,
            )
        return places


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
