"""A plain monolingual dictionary, whose numbered senses are either synonyms or descriptions.

    big 1. huge, enormous 2. grown up and able to look after oneself
    enormous: huge
    huge (adj.)
      1. enormous; big

Each sense is a synset that starts with its headword.
"""

import re
from collections.abc import Iterator

from polyseme.lexicon.draft import Draft, DraftSense
from polyseme.lexicon.formats.source import Source
from polyseme.text.folding import fold

_NUMBER = re.compile(r"(?<![^\s:])(\d{1,3})[.)](?!\d)")
_AFTER_HEADWORD = re.compile(r":|\t| [-–—=] |(?<!\S)1[.)](?!\d)")
_NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|(?<!\S)(?:n|v|adj|adv)\.(?!\S)|^\s*(?:see |→)")
_FIRST_SENSE = re.compile(r"(?:^|\s)1[.)]\s*[^\s\d]")
_LONGEST_HEADWORD = 6


def recognises(text: str) -> bool:
    """Whether a file that starts with this text has numbered senses."""
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    return 10 * sum(bool(_FIRST_SENSE.search(line)) for line in lines) > len(lines)


def read(source: Source) -> Draft:
    draft = Draft(source.name, source.language or "en", format="dictionary")
    entries = list(_entries(source))
    headwords = {fold(headword) for headword, _ in entries}
    for headword, senses in entries:
        for rank, sense in enumerate(senses or [""]):
            synonyms, descriptions = [], []
            for part in filter(str.strip, sense.split(";")):
                words = [word for item in _NOTE.sub(" ", part).split(",") if (word := _tidy(item))]
                # A synonym may lack an entry, but a phrase without one is a description.
                if words and all(" " not in word or fold(word) in headwords for word in words):
                    synonyms += words
                else:
                    descriptions.append(" ".join(part.split()))
            first = DraftSense(headword, rank=rank - len(senses))
            draft.add("u", [first, *map(DraftSense, synonyms)], "; ".join(descriptions))
    return draft


def _entries(source: Source) -> Iterator[tuple[str, list[str]]]:
    """Each headword with its senses. A line that is indented or numbered continues an entry."""
    blocks: list[tuple[int, list[str]]] = []
    margin = None
    for number, line in source.lines():
        text, indent = line.strip(), len(line) - len(line.lstrip())
        if not text or text.startswith("#"):
            continue
        margin = indent if margin is None else margin
        if blocks and (indent > margin or _NUMBER.match(text)):
            blocks[-1][1].append(text)
        else:
            blocks.append((number, [text]))
    for number, lines in blocks:
        text = lines[0] + "\t" + " ".join(lines[1:])
        end = next(_AFTER_HEADWORD.finditer(text))
        headword = _tidy(_NOTE.sub(" ", text[: end.start()]))
        if not 0 < len(headword.split()) <= _LONGEST_HEADWORD:
            raise source.broken(number, lines[0], 'a headword and its senses: "big 1. huge 2. ..."')
        yield headword, _senses(text[end.start() :].lstrip(":\t -–—="))


def _senses(text: str) -> list[str]:
    """A number starts a sense only if it is the next one, or one is skipped."""
    senses, start, last = [], 0, 0
    for number in _NUMBER.finditer(text):
        if last < int(number[1]) <= (last + 2 if last else 1):
            senses.append(text[start : number.start()])
            start, last = number.end(), int(number[1])
    return [sense for sense in [*senses, text[start:]] if _tidy(_NOTE.sub("", sense))]


def _tidy(word: str) -> str:
    return " ".join(word.split()).strip(" .,;")
