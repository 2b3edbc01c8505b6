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
from polyseme.lexicon.draft import Draft, DraftSense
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
            draft.add(pos, groups[-1].values())
        marked[number].update(dict.fromkeys(others))
        if key:
            groups[number][key].rank = rank
    _link(draft, groups, marked)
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


def _link(
    draft: Draft, groups: list[dict[str, DraftSense]], marked: list[dict[tuple[str, str], None]]
) -> None:
    """The file relates a meaning to words. Of each word's groups, take the most fully listed."""
    groups_of, synsets = defaultdict(list), draft.synsets
    for number, group in enumerate(groups):
        for word in group:
            groups_of[word].append(number)

    def fit(other: int, source: int, word: str, listed: set[str]) -> tuple[float, ...]:
        group, is_alike = groups[other], synsets[other].pos == synsets[source].pos
        shared = len(listed.intersection(group))
        return is_alike, shared / len(group), shared, -group[word].rank, other

    for number, others in enumerate(marked):
        listed, reached = defaultdict(set), set[tuple[str, str]]()
        for relation, word in others:
            listed[relation].add(word)
        for relation, word in others:
            choices = [other for other in groups_of[word] if other != number]
            if choices and (relation, word) not in reached:
                target = max(choices, key=lambda other: fit(other, number, word, listed[relation]))
                reached.update((relation, member) for member in groups[target])
                draft.link(synsets[number], relation, synsets[target])
