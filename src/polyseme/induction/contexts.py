"""A word's contexts: the paragraphs that hold it, its concordance lines and its collocates."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, count
from math import log2
from typing import Any, NamedTuple, Protocol, Self, runtime_checkable

import numpy as np
from lxml.html import defs

from polyseme.arrays import Ragged, starts_of
from polyseme.batching import packed
from polyseme.columns import filled
from polyseme.documents import Document
from polyseme.documents.document import heading_of, split_paragraphs
from polyseme.documents.markup import html_document
from polyseme.documents.store import Passage
from polyseme.errors import InputError
from polyseme.progress import progress
from polyseme.text.characters import INNER_HYPHEN
from polyseme.text.doc import Doc
from polyseme.text.languages import Language
from polyseme.text.occurrences import Occurrences, Span, Target

WINDOW = 250
"""A context has so many characters to each side of the word."""

_CHARACTERS_A_BATCH = 500_000
_ELEMENT = rf"[a-z][a-z0-9:-]*|(?i:{'|'.join(sorted(defs.tags))})"
_TAG = re.compile(rf"<(?:!--|/?(?:{_ELEMENT})(?:\s*/?>|\s+[\w:-]+\s*=))")
"""An element is in lower case, or HTML's own: news wires write names as <Acme Corp> and <ACM>."""
_OTHER_BRACKET = re.compile(f"(?!{_TAG.pattern})<")
_ENTITY = re.compile(r"&#?\w{1,32};")
_ESCAPINGS = 4
"""Snippets are often escaped again by each program that they go through."""
_SNIPPET = 1000
_FEWEST_LINES = 5
_NUMBER = "\0number"
_ADDRESS = re.compile(r"[@/]|^www\.|\.(?:com|org|net|edu|gov|html?|php)$|^https?$|^www$")
_DEBRIS = frozenset(["n't", "n’t", "nbsp", "quot"])
"""Half of a contraction, and what is left of entities that lost their signs."""


@runtime_checkable
class Indexed(Protocol):
    """What is needed of an `Index`."""

    language: str

    def paragraphs(self, word: str | None = ..., limit: int | None = ...) -> Iterator[Passage]: ...


Texts = str | Indexed | Iterable[str | Document]


class Use(NamedTuple):
    """A paragraph, and one place in it that holds the word."""

    source: int
    """Its text's number among those that were given."""
    document: str | int
    """Its document's id, or the number of a plain string."""
    text: str
    start: int
    end: int

    def window(self, reach: int) -> Span:
        """The word with about `reach` characters to each side, cut at spaces."""
        text, first, last = self.text, max(0, self.start - reach), self.end + reach
        if len(text) <= 2 * reach:
            return 0, len(text)
        first = first and (text.find(" ", first, self.start) + 1 or first)
        space = text.rfind(" ", self.end, last) if last < len(text) else -1
        return first, space if space > 0 else last

    def around(self, reach: int) -> str:
        return self.text[slice(*self.window(reach))]


class ContextWords(NamedTuple):
    """The words of many contexts, in order. Punctuation is left out."""

    lengths: np.ndarray
    """Of each context."""
    types: np.ndarray
    """Each word's place in `spellings`."""
    is_joined: np.ndarray
    """No punctuation parts it from the word before."""
    spellings: list[str]

    @classmethod
    def read(cls, doc: Doc, target: Target, found: Occurrences, tokens: Ragged) -> Self:
        """Each row of `tokens` is a context."""
        ids, strings = doc.spellings.ids.copy(), [*doc.spellings.strings, target.solid]
        if target.language.is_spaced and len(target.words) == 1:  # It may be there in pieces.
            ids[found.firsts] = ids[found.lasts] = len(strings) - 1
        is_joined = np.roll(~doc.is_punctuation | (doc.shapes & INNER_HYPHEN > 0), 1)
        is_joined = is_joined[tokens.values] & (np.diff(tokens.owners(), prepend=-1) == 0)
        return cls(tokens.lengths(), ids[tokens.values], is_joined, strings)._compact()

    @classmethod
    def joined(cls, parts: Sequence[Self], language: Language) -> Self:
        """Where inflections are listed, case has no part in finding a lemma, and is dropped."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        key, types = str.lower if language.lists_inflections else str, []
        for part in parts:
            types.append(np.array([numbers[key(s)] for s in part.spellings], np.int32)[part.types])
        lengths, _, is_joined, _ = zip(*parts, strict=True)
        return cls._make([*map(np.concatenate, (lengths, types, is_joined)), list(numbers)])

    def owners(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.lengths), dtype=np.int32), self.lengths)

    def take(self, rows: np.ndarray) -> Self:
        starts = starts_of(self.lengths)
        types, is_joined = (Ragged(starts, column).take(rows).values for column in self[1:3])
        return self._make([self.lengths[rows], types, is_joined, self.spellings])._compact()

    def _compact(self) -> Self:
        is_used = np.bincount(self.types, minlength=len(self.spellings)) > 0
        spellings = [self.spellings[number] for number in np.flatnonzero(is_used).tolist()]
        numbers = is_used.cumsum(dtype=np.int32) - 1
        return self._replace(types=numbers[self.types], spellings=spellings)


class Contexts(NamedTuple):
    uses: list[Use]
    words: list[ContextWords]
    """Of the uses' windows, a batch at a time."""
    texts: int
    """How many were looked through."""


class Line(NamedTuple):
    document: str | int
    left: str
    word: str
    right: str

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


class Collocation(NamedTuple):
    word: str
    before: int
    after: int
    """How often it stands before the target, and after."""
    score: float
    """logDice (Rychlý, 2008): 14 if the two always go together, and 1 less for half as often."""

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


def find_contexts(target: Target, texts: Texts, *, require_word: bool) -> Contexts:
    uses, words, looked_at = list[Use](), [], 0

    def paragraphs() -> Iterator[Use]:
        nonlocal looked_at
        for looked_at, (id, own) in enumerate(progress("Reading", sources(texts, target)), 1):
            yield from (Use(looked_at - 1, id, without_markup(text), 0, 0) for text in own)

    for batch in packed(paragraphs(), lambda use: len(use.text), _CHARACTERS_A_BATCH):
        doc = target.language.read([use.text for use in batch])
        found, kept = target.find(doc), {} if require_word else dict(enumerate(batch))
        for row, start, end in np.transpose(target.one_each(doc, found)[:3]).tolist():
            kept[row] = Use(*batch[row][:3], start, end)
        firsts, lasts = doc.covered([(row, *use.window(WINDOW)) for row, use in kept.items()])
        words.append(ContextWords.read(doc, target, found, word_tokens(doc, firsts, lasts + 1)))
        uses += kept.values()
    return Contexts(uses, words, looked_at)


def word_tokens(doc: Doc, firsts: np.ndarray, ends: np.ndarray) -> Ragged:
    """The tokens of each range that are no punctuation. The ranges are in order."""
    tokens = np.flatnonzero(~doc.is_punctuation)
    bounds = tokens.searchsorted(np.c_[firsts, np.maximum(firsts, ends)].ravel())
    return Ragged(bounds, tokens).take(np.arange(0, len(bounds), 2))


def docs_of(texts: Iterable[str], language: Language) -> Iterator[Doc]:
    return map(language.read, packed(texts, len, _CHARACTERS_A_BATCH))


def sources(texts: Texts, target: Target | None) -> Iterator[tuple[str | int, Iterable[str]]]:
    """Each text's id and paragraphs. An index gives only those that may hold the target."""
    if isinstance(texts, Indexed):
        for passage in texts.paragraphs(target.text if target else None):
            yield passage.id, [passage.heading + passage.text]
        return
    if not isinstance(texts, Iterable):
        raise InputError(
            f"Give texts, documents or an index, not {type(texts).__name__}. "
            "For files, use read_documents(paths)."
        )
    for number, text in enumerate([texts] if isinstance(texts, str) else filled(texts)):
        if isinstance(text, str):
            yield number, _paragraphs(iter([text]), target)
        elif isinstance(text, Document):
            chunks = text.chunks()
            first = next(chunks, "")
            # With one line end, the title stays in the first paragraph.
            first = heading_of(first, text.fields)[:-1] + first
            yield text.id, _paragraphs(chain([first], chunks), target)
        else:
            raise InputError(f"Text {number} must be a string, not {type(text).__name__}.")


def without_markup(text: str) -> str:
    if not text.isascii():  # JSON can hold half of a surrogate pair.
        text = text.encode(errors="replace").decode()
    for _ in range(_ESCAPINGS):
        if "<" in text and _TAG.search(text):
            markup = _OTHER_BRACKET.sub("&lt;", text.replace("\0", " "))
            text = html_document("A text", f"<body>{markup}").text
        elif "&" in text and _ENTITY.search(text):
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
        else:
            break
    return text


@lru_cache(1 << 17)
def term_of(word: str, language: Language) -> tuple[str, bool]:
    """What the forms of a word have in common, and whether it can tell a sense and label one."""
    lexeme = language.lexeme(word)
    name = (
        _NUMBER
        if lexeme.normal[:1].isdigit()
        else lexeme.terms[0]
        if lexeme.terms
        else lexeme.normal
    )
    is_plain = word.isalpha() or (word[0].isalpha() and not _ADDRESS.search(word))
    is_long = len(word) > 1 or (not (language.is_spaced or word.isascii()))
    return name, is_plain and is_long and word not in _DEBRIS and not lexeme.is_stop


def capitalised(uses: Iterable[Use]) -> float:
    """The share of them that write the word with a capital."""
    capitals = [use.text[use.start].isupper() for use in uses if use.end]
    return sum(capitals) / max(len(capitals), 1)


def concordance(target: Target, uses: Sequence[Use], width: int) -> list[Line]:
    if width < 0:
        raise InputError(f"The width is a number of characters, not {width}.")
    lines, first = [], 0
    for doc in docs_of((" ".join(use.text.split()) for use in uses), target.language):
        for row, start, end in np.transpose(target.find(doc)[:3]).tolist():
            text, document = doc.texts[row], uses[first + row].document
            left = text[max(0, start - width) : start]
            lines.append(Line(document, left, text[start:end], text[end : end + width]))
        first += len(doc.texts)
    return lines


def term_counts(target: Target, uses: Iterable[Use]) -> Counter[str]:
    counts = Counter[str]()
    for doc in docs_of((use.text for use in uses), target.language):
        ids, strings = doc.words.spellings
        for word, frequency in zip(strings, np.bincount(ids).tolist(), strict=True):
            counts[term_of(word, target.language)[0]] += frequency
    return counts


def collocations(
    target: Target, uses: Iterable[Use], totals: Counter[str], window: int, min_count: int
) -> list[Collocation]:
    """Best first. `totals` counts each term in the paragraphs of all senses."""
    if window < 1:
        raise InputError(f"The window must be at least 1 word, not {window}.")
    language, occurrences = target.language, 0
    before, after = Counter[str](), Counter[str]()
    for doc in docs_of((use.text for use in uses), language):
        words, found = doc.words, target.find(doc)
        occurrences += len(found.texts)
        firsts, ends = (words.tokens.searchsorted(c) for c in (found.firsts, found.lasts + 1))
        bounds = words.text_starts[found.texts], firsts, ends, words.text_starts[found.texts + 1]
        sides: dict[int, Counter[str]] = {}  # A word near two occurrences counts once.
        for opening, first, end, closing in np.transpose(bounds).tolist():
            for place in range(max(opening, first - window), first):
                sides.setdefault(place, before)
            sides |= dict.fromkeys(range(end, min(end + window, closing)), after)
        ids, strings = words.spellings.ids.tolist(), words.spellings.strings
        for place, side in sides.items():
            side[strings[ids[place]]] += 1

    own = {term_of(word, language)[0] for word in [*target.words, target.solid]}
    spellings = defaultdict(list)
    for word, _ in (before + after).most_common():
        term, is_content = term_of(word, language)
        if is_content and term not in own:
            spellings[term].append(word)
    found_all = []
    for term, forms in spellings.items():
        left, right = (sum(side[form] for form in forms) for side in (before, after))
        if left + right >= min_count:
            dice = min(1, 2 * (left + right) / (occurrences + totals[term]))
            found_all.append(Collocation(forms[0], left, right, round(14 + log2(dice), 3)))
    return sorted(found_all, key=lambda collocation: (-collocation.score, collocation.word))


def _paragraphs(chunks: Iterator[str], target: Target | None) -> Iterable[str]:
    """A title and its snippet stay together, and a list of sentences is split at its lines."""
    first = next(chunks)
    lines = [line for line in first[: 20 * _SNIPPET].splitlines() if line.strip()]
    if len(first) <= _SNIPPET and len(lines) <= 2:
        return [first + "".join(chunks)]
    paragraphs = (paragraph.text for paragraph in split_paragraphs(chain([first], chunks)))
    if target and len(lines) >= _FEWEST_LINES:
        found = target.find(target.language.read(lines[:20]))
        if len(set(found.texts.tolist())) >= 0.8 * len(lines[:20]):
            return chain.from_iterable(map(str.splitlines, paragraphs))
    return paragraphs
