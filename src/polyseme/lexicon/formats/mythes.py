"""MyThes, the thesaurus format of LibreOffice. The first line names the encoding.

    adulator|1
    (noun)|flatterer|follower (generic term)

A group of synonyms is repeated under each of its words, and becomes one synset. The format has no
syntax for relations: each thesaurus marks them in its own language, on a word or on a whole line.
"""

import codecs
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from polyseme.documents.decoding import open_bytes
from polyseme.lexicon.draft import Draft, DraftSense
from polyseme.lexicon.formats.source import Source
from polyseme.text.codes import language_code
from polyseme.text.folding import fold


def _by_mark(**marks: str) -> dict[str, str]:
    return {mark.strip(): name for name, listed in marks.items() for mark in listed.split(",")}


_POS = _by_mark(
    n="noun, n, nom, s, m, f, subst, substantivo, sam, podst, lietv, същ, اسم, مصدر, ना",
    v="verb, v, verbe, verbo, tr, intr, prnl, gl, slov, гл, فعل",
    a="adj, a, adjectif, adxectivo, agg, prid, příd, прил, वि",
    r="adv, adverbe, adverbio, avv, prisl, přísl, нар",
)
_RELATIONS = _by_mark(
    hypernyms="""generic term, hypernym, oberbegriff, overbegreb, yfirheiti, pojęcie nadrzędne,
        nadpomenka, hiperònim, kategória, kat, гипероним""",
    hyponyms="""hyponym, unterbegriff, underbegreb, undirheiti, pojęcie podrzędne, podpomenka,
        hipònim, гипоним""",
    # Debian's Spanish file has the last spelling.
    antonyms="""antonym, ant, gegenteil, andheiti, antonim, protipomenka, antonyme, антоним,
        antònim, antónimo, antônimo, antï¿½nimo""",
    similar_tos="similar term, сходный термин",
    also_sees="related term, связанный термин, пор, névnap",
)
_SYNONYM = ("synonym", "синоним", "sinônimo")
_USAGE = frozenset(
    """
    inf informal formal coll colloquial slang vulgar archaic dated rare fig vulg fam pop reg loc
    ugs geh fachspr derb veraltet hauptform schweiz österr
    familier argot figurat vulgarisme cultisme norae p
    daglig fagudtryk vulgær muntlig pot przestarz książk żart specjalist wulg oficj poet obraźl
    nadużyw euf hovorovo term archaizmus poeticky vulgarizmus ekspresivno zastarelo starinsko
    pogovorno slabšalno narečno strokovno žargon înv rar livr прост разг устар ирон розм
    """.split()  # noqa: SIM905
)
"""How the labels of register and region begin. A word that has one is still a synonym."""

_ASIDE = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_LABEL = re.compile(r"\s*[(\[]?([^()\[\]]*)")
_LETTERS = re.compile(r"[^\s.,/-]+")
_LANGUAGE = re.compile("th(?:es|esaurus)?[_-]([a-z]{2,3})(?![a-z])")
_UNLISTED = 2**20
"""The rank of a sense that is never met under its own word, which comes after those that are."""


class _Item(NamedTuple):
    key: str
    word: str
    relation: str
    unknown_mark: str


class _Line(NamedTuple):
    label: str
    items: tuple[_Item, ...]

    def has_synonym(self, key: str) -> bool:
        return any(i.key == key and not (i.relation or i.unknown_mark) for i in self.items)


@dataclass(slots=True)
class _Meaning:
    """A headword's synonyms and related words, each under its key."""

    pos: str
    words: dict[str, str]
    related: dict[tuple[str, str], str] = field(default_factory=dict)
    """By relation and key."""


def read(source: Source) -> Draft:
    named = _LANGUAGE.match(source.path.name.lower())
    language = source.language or (language_code(named[1]) if named else "en")
    draft = Draft(source.name, language, format="mythes")
    thesaurus = _Thesaurus(replace(source, encoding=_encoding(source)))
    numbers: dict[tuple[str, frozenset[str], frozenset[str]], int] = {}
    groups: list[dict[str, DraftSense]] = []
    related: list[dict[tuple[str, str], str]] = []
    for key, rank, meaning in thesaurus.meanings():
        above = frozenset(word for relation, word in meaning.related if relation == "hypernyms")
        number = numbers.setdefault((meaning.pos, frozenset(meaning.words), above), len(numbers))
        if number == len(groups):
            groups.append({k: DraftSense(w, rank=_UNLISTED) for k, w in meaning.words.items()})
            related.append(meaning.related)
            draft.add(meaning.pos, groups[-1].values())
        else:
            related[number] |= meaning.related
        if key:
            groups[number][key].rank = rank
    if unknown := thesaurus.unknown_marks:
        commonest = ", ".join(f'"{mark}"' for mark, _ in unknown.most_common(3))
        draft.warn(
            f"{unknown.total():,} words have a mark of unknown meaning, such as {commonest}. "
            "They are related by also_sees, and are not synonyms."
        )
    _link(draft, groups, related)
    return draft


def _encoding(source: Source) -> str | None:
    """The encoding on the first line, unless a byte order mark or the user overrules it."""
    with open_bytes(source.path) as stream:
        name = stream.readline(40).decode("latin-1").strip().removeprefix("microsoft-")
    try:
        return source.encoding or (codecs.lookup(name).name if name.isascii() else None)
    except (LookupError, ValueError):
        return None


class _Thesaurus:
    """The whole file, since one entry may show what a mark in another means."""

    def __init__(self, source: Source) -> None:
        self.unknown_marks = Counter[str]()
        self._entries = list(_entries(source))
        self._lines_of: dict[str, list[_Line]] = defaultdict(list)
        for headword, lines in self._entries:
            self._lines_of[fold(headword)] += lines
        self._labels_synonyms = any(
            line.label in _SYNONYM for _, lines in self._entries for line in lines
        )

    def meanings(self) -> Iterator[tuple[str, int, _Meaning]]:
        """Each meaning, after its headword's key and its place under that word."""
        for headword, lines in self._entries:
            key, meanings = fold(headword), list[_Meaning]()
            own = {key: headword} if key else {}
            leading: dict[tuple[str, str], str] = {}
            for line in lines:
                if relation := self._relation_of(line):  # It adds to the meaning above it.
                    related = meanings[-1].related if meanings else leading
                    related |= {(i.relation or relation, i.key): i.word for i in line.items}
                else:
                    meaning = self._meaning(key, line)
                    meaning.words = meaning.words if key in meaning.words else own | meaning.words
                    meanings.append(meaning)
            if leading:
                meanings = meanings or [_Meaning("u", own)]
                meanings[0].related |= leading
            yield from ((key, rank, meaning) for rank, meaning in enumerate(meanings))

    def _relation_of(self, line: _Line) -> str:
        """A label is a part of speech or a gloss, except in a file that labels its synonyms."""
        if relation := _RELATIONS.get(line.label):
            return relation
        if self._labels_synonyms and line.label not in (*_SYNONYM, "", "-", *_POS):
            self.unknown_marks[line.label] += len(line.items)
            return "also_sees"
        return ""

    def _meaning(self, headword: str, line: _Line) -> _Meaning:
        meaning = _Meaning(_pos_of(line.label), {})
        for key, word, relation, unknown_mark in line.items:
            if unknown_mark and not self._is_confirmed(key, headword, line):
                self.unknown_marks[unknown_mark] += 1
                relation = "also_sees"
            if relation:
                meaning.related[relation, key] = word
            else:
                meaning.words[key] = word
        return meaning

    def _is_confirmed(self, key: str, headword: str, line: _Line) -> bool:
        """Whether a word's own entry has the same line, or has the headword as a plain synonym."""
        return key == headword or any(
            other is line or (other.label == line.label and other.has_synonym(headword))
            for other in self._lines_of.get(key, ())
        )


def _entries(source: Source) -> Iterator[tuple[str, list[_Line]]]:
    """Each headword with its lines. Equal lines are one object."""
    item, parsed = lru_cache(None)(_item), dict[str, _Line]()
    lines = ((number, line) for number, line in source.lines() if line.strip())
    for number, line in islice(lines, 1, None):
        headword, bar, count = line.strip().rpartition("|")
        if not bar or not count.isdecimal() or len(count) > 6:
            raise source.broken(number, line, "a word, a bar and the number of its meanings")
        texts = [text for _, text in islice(lines, int(count))]
        if len(texts) < int(count):
            raise source.broken(number, line, "as many meanings as this line promises")
        for text in texts:
            if text not in parsed:
                label, *cells = text.split("|")
                items = tuple(filter(attrgetter("key"), map(item, cells)))
                parsed[text] = _Line(_label(label), items)
        yield item(headword).word, [parsed[text] for text in texts]


def _item(cell: str) -> _Item:
    """Brackets after a word hold its marks. Others mostly hold optional words: (sich) beeilen."""
    if "(" not in cell and "[" not in cell:
        return _Item(fold(cell), cell.strip(), "", "")
    parts = _ASIDE.split(cell)
    asides = list(map(_tidy, parts[1::2]))
    word = " ".join("".join(parts[::2]).split())
    if relation := next(filter(None, map(_RELATIONS.get, asides)), ""):
        return _Item(fold(word), word, relation, "")
    marks = (mark for n, mark in enumerate(asides, 1) if not "".join(parts[2 * n :: 2]).strip())
    return _Item(fold(word), word, "", next((mark for mark in marks if not _is_usage(mark)), ""))


@lru_cache(1024)
def _label(cell: str) -> str:
    return _tidy(_LABEL.findall(cell)[0])


def _tidy(mark: str) -> str:
    return mark.strip(". ").lower()


def _is_usage(mark: str) -> bool:
    first = _LETTERS.search(mark)
    return not first or first[0] in _USAGE or first[0] in _POS or mark in _SYNONYM


@lru_cache(1024)
def _pos_of(label: str) -> str:
    """A label that names several, as "Adjectif Nom" does, says nothing."""
    named = [_POS.get(word) for word in _LETTERS.findall(label)]
    return named[0] if named and named[0] and {*named} <= {named[0], None} else "u"


def _link(
    draft: Draft, groups: list[dict[str, DraftSense]], related: list[dict[tuple[str, str], str]]
) -> None:
    """The file relates a meaning to words. Of each word's groups, take the most fully listed."""
    groups_of, synsets = defaultdict(list), draft.synsets
    for number, group in enumerate(groups):
        for key in group:
            groups_of[key].append(number)

    def fit(other: int, source: int, key: str, listed: set[str]) -> tuple[float, ...]:
        group, is_alike = groups[other], synsets[other].pos == synsets[source].pos
        shared = len(listed.intersection(group))
        return is_alike, shared / len(group), shared, -group[key].rank, other

    for number, others in enumerate(related):
        listed, reached = defaultdict(set), set[tuple[str, str]]()
        for relation, key in others:
            listed[relation].add(key)
        for (relation, key), word in others.items():
            if not groups_of[key]:  # A word with no entry gets a synset of its own.
                groups_of[key].append(len(groups))
                groups.append({key: DraftSense(word)})
                draft.add(synsets[number].pos, groups[-1].values())
            choices = [other for other in groups_of[key] if other != number]
            if choices and (relation, key) not in reached:
                target = max(choices, key=lambda other: fit(other, number, key, listed[relation]))
                reached.update((relation, member) for member in groups[target])
                draft.link(synsets[number], relation, synsets[target])
