"""MyThes, the thesaurus format of LibreOffice. The first line names the encoding.

    adulator|1
    (noun)|flatterer|follower (generic term)

A group of synonyms is repeated under each of its words, and becomes one synset.
"""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from polyseme.documents.decoding import open_bytes
from polyseme.lexicon.draft import WHOLE, Draft, DraftSense, DraftSynset, Link
from polyseme.lexicon.formats.source import Source
from polyseme.text.codes import language_code
from polyseme.text.folding import fold

Marked = tuple[tuple[str, str], ...]
"""The words that a meaning lists under a relation, each after that relation's name."""

_POS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r", "اسم": "n", "مصدر": "n", "فعل": "v"}
_RELATIONS = {
    "generic term)": "hypernyms",
    "Oberbegriff)": "hypernyms",
    "Unterbegriff)": "hyponyms",
    "similar term)": "similar_tos",
    "related term)": "also_sees",
    "antonym)": "antonyms",
    "Antonym)": "antonyms",
    "Gegenteil)": "antonyms",
}
_ASIDE = re.compile(r"\([^()]*\)")
_LANGUAGE = re.compile("th_([a-z]{2,3})(?![a-z])")


def read(source: Source) -> Draft:
    named = _LANGUAGE.match(source.path.name.lower())
    language = source.language or (language_code(named[1]) if named else "en")
    draft = Draft(source.name, language, format="mythes")
    numbers: dict[tuple[str, frozenset[str], frozenset[str]], int] = {}
    groups: list[dict[str, DraftSense]] = []
    marked: list[dict[tuple[str, str], None]] = []
    parsed: dict[str, tuple[str, dict[str, str], Marked]] = {}
    for headword, rank, line in _meanings(replace(source, encoding=_encoding(source))):
        if line not in parsed:
            parsed[line] = _parsed(line)
        pos, words, others = parsed[line]
        key = fold(headword)
        if key and key not in words:
            words = {key: headword, **words}
        above = frozenset(word for relation, word in others if relation == "hypernyms")
        number = numbers.setdefault((pos, frozenset(words), above), len(numbers))
        if number == len(groups):
            # A sense that is never met under its own word comes after those that are.
            groups.append({key: DraftSense(word, rank=2**20) for key, word in words.items()})
            marked.append({})
            senses = list(groups[-1].values())
            draft.synsets.append(DraftSynset(f"{number + 1:08}-{pos}", pos, senses))
        marked[number].update(dict.fromkeys(others))
        if key:
            groups[number][key].rank = rank
    draft.links = list(_links(draft.synsets, groups, marked))
    return draft


def _encoding(source: Source) -> str | None:
    """The encoding on the first line, unless a byte order mark or the user overrules it."""
    with open_bytes(source.path) as stream:
        name = stream.readline(40).decode("latin-1").strip().removeprefix("microsoft-")
    try:
        return source.encoding or (codecs.lookup(name).name if name.isascii() else None)
    except (LookupError, ValueError):
        return None


def _meanings(source: Source) -> Iterator[tuple[str, int, str]]:
    """Each meaning's line, after its headword and its place under that word."""
    lines = ((number, line) for number, line in source.lines() if line.strip())
    for number, line in islice(lines, 1, None):
        headword, bar, count = line.strip().rpartition("|")
        if not bar or not count.isdecimal() or len(count) > 6:
            raise source.broken(number, line, "a word, a bar and the number of its meanings")
        meanings = list(islice(lines, int(count)))
        if len(meanings) < int(count):
            raise source.broken(number, line, "as many meanings as this line promises")
        for rank, (_, meaning) in enumerate(meanings):
            yield _bare(headword), rank, meaning


def _parsed(line: str) -> tuple[str, dict[str, str], Marked]:
    label, *items = line.strip().split("|")
    words, others = {}, []
    for item in items:
        if word := _bare(item):
            if relation := _RELATIONS.get(item.rpartition("(")[2]):
                others.append((relation, fold(word)))
            else:
                words[fold(word)] = word
    return _POS.get(label.strip("(). ").lower(), "u"), words, tuple(others)


def _bare(item: str) -> str:
    return " ".join(_ASIDE.sub("", item).split()) if "(" in item else item.strip()


def _links(
    synsets: list[DraftSynset],
    groups: list[dict[str, DraftSense]],
    marked: list[dict[tuple[str, str], None]],
) -> Iterator[Link]:
    """The file relates a meaning to words. Of each word's groups, take the most fully listed."""
    groups_of = defaultdict(list)
    for number, group in enumerate(groups):
        for word in group:
            groups_of[word].append(number)
    for number, others in enumerate(marked):
        listed = defaultdict(set)
        for relation, word in others:
            listed[relation].add(word)
        source, reached = synsets[number], set[tuple[str, str]]()
        for relation, word in others:
            if (relation, word) in reached:
                continue
            choices = [
                (
                    synsets[other].pos == source.pos,
                    (shared := len(listed[relation].intersection(groups[other])))
                    / len(groups[other]),
                    shared,
                    -groups[other][word].rank,
                    other,
                )
                for other in groups_of[word]
                if other != number
            ]
            if choices:
                target = max(choices)[-1]
                reached.update((relation, member) for member in groups[target])
                yield source.id, relation, synsets[target].id, WHOLE, WHOLE
