"""Which stretches of a paragraph answer a query, and why."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polyseme.documents.store import Passage, phrase_pieces
from polyseme.measures.taxonomy import taxonomy_of
from polyseme.search.query import Request
from polyseme.search.senses import TAG

Span = tuple[int, int]

_WORTH_SHOWING = 0.05


class Match(NamedTuple):
    """A stretch of a paragraph that answers the query."""

    start: int
    end: int
    reason: str
    sought: str
    """The word, phrase or kind in the query that it answers."""


def matches_in(passage: Passage, tags: bytes, request: Request) -> list[Match]:
    """Best first, for each thing sought. Offsets in the paragraph's heading are negative."""
    shift = len(passage.heading)
    found = _Matches(passage.heading + passage.text, np.frombuffer(tags, TAG), request)
    matches = [Match(start - shift, end - shift, *why) for start, end, *why in found]
    reason = "passes the filters" if request.is_strict else "is on a related subject"
    return matches or [Match(-1, -1, reason, "")]


class _Matches:
    def __init__(self, text: str, tags: np.ndarray, request: Request) -> None:
        self._text, self._request, self._rules = text, request, request.analyzer.language
        self._names = request.analyzer.senses.inventory.tables.names
        self._forms = {(a, b): self._rules.lexeme(text[a:b]) for a, b in self._rules.spans(text)}
        self._tags: dict[Span, list[int]] = {}
        for start, end, synset in tags.tolist():
            self._tags.setdefault((start, end), []).append(synset)

    def __iter__(self) -> Iterator[Match]:
        literal = [*self._phrases(), *self._words()]
        sought = {match[:2]: match.sought for match in literal}
        own = self._request.own.spans(self._text) if self._request.own else {}
        for span, name in own.items():
            reason = f'has "{self._text[slice(*span)]}" as {name}'
            yield Match(*span, reason, sought.get(span, name))
        yield from literal
        yield from self._senses({*sought, *own})
        yield from self._kinds()

    def _phrases(self) -> Iterator[Match]:
        forms = self._forms.items() if self._request.phrases else ()
        placed = [(span, piece) for span, form in forms for piece in phrase_pieces([form.normal])]
        pieces = [piece for _, piece in placed]
        for phrase in map(phrase_pieces, self._request.phrases):
            for place in range(len(pieces)):
                if pieces[place : place + len(phrase)] == phrase:
                    (start, _), (_, end) = placed[place][0], placed[place + len(phrase) - 1][0]
                    written = " ".join(self._text[start:end].split())
                    yield Match(start, end, f'has "{written}"', " ".join(phrase))

    def _words(self) -> list[Match]:
        clues = {clue.term: clue for clue in self._request.clues}
        same, akin = list[Match](), list[Match]()
        for span, form in self._forms.items():
            if clues.keys().isdisjoint(form.terms):
                continue
            clue = next(clues[term] for term in form.terms if term in clues)
            is_same = self._rules.lexeme(clue.word).terms[0] == form.terms[0]
            reason = f'has "{self._text[slice(*span)]}"'
            reason += "" if is_same else f', akin to "{clue.word}"'
            if len(clue.senses) > 1 and len(tagged := self._tags.get(span, [])) == 1:
                reason += f" as {self._names[tagged[0]]}"
            (same if is_same else akin).append(Match(*span, reason, clue.word))
        return same + akin

    def _senses(self, done: set[Span]) -> Iterator[Match]:
        pairs = [(span, synset) for span, synsets in self._tags.items() for synset in synsets]
        worths = self._request.nearness(np.array([synset for _, synset in pairs], np.int64))
        # A near sense is no reason where the paragraph has a better one for the same word.
        is_best = worths >= np.maximum(0.7 * worths.max(axis=0, initial=0), _WORTH_SHOWING)
        places, clues = np.nonzero(is_best)
        for hit in np.argsort(-worths[is_best], kind="stable").tolist():
            span, synset = pairs[places[hit]]
            if span not in done:
                done.add(span)
                word = self._request.clues[clues[hit]].word
                link = "like" if synset in self._request.nearness.meant[clues[hit]] else "close to"
                reason = f'"{self._text[slice(*span)]}" means {self._names[synset]}'
                reason += f', {link} "{word}"' if word else ""
                yield Match(span[0], span[1], reason, word)

    def _kinds(self) -> Iterator[Match]:
        for kind in self._request.kinds:
            name = self._names[kind]
            ancestors = taxonomy_of(self._request.analyzer.senses.inventory).ancestors
            for span, synsets in self._tags.items():
                if any(kind in ancestors.row(synset) for synset in synsets):
                    yield Match(*span, f'"{self._text[slice(*span)]}" is a kind of {name}', name)
