"""What a search gives: hits with their snippets and reasons, and the senses of the query."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

from polyseme import notebook
from polyseme.documents.document import title_in
from polyseme.documents.store import Passage
from polyseme.lexicon import Synset
from polyseme.search.reasons import Match

SNIPPET_LENGTH = 300


class SenseCount(NamedTuple):
    word: str
    synset: Synset
    paragraphs: int

    def to_dict(self) -> dict[str, Any]:
        return {
            "word": self.word,
            "synset": self.synset.name,
            "definition": self.synset.definition,
            "paragraphs": self.paragraphs,
        }


class Hit:
    """A document, and its best paragraph. The paragraph is read when it is first asked for."""

    def __init__(
        self, id: str, score: float, rank: int, read: Callable[[], tuple[Passage, list[Match]]]
    ) -> None:
        self.id, self.score, self.rank, self._read = id, score, rank, read

    @property
    def text(self) -> str:
        """The whole paragraph."""
        return self._found[0].text

    @property
    def start(self) -> int:
        """Where the paragraph starts in the document."""
        return self._found[0].start

    @property
    def fields(self) -> dict[str, Any]:
        return self._found[0].fields

    @property
    def title(self) -> str:
        return title_in(self.fields)

    @property
    def snippet(self) -> str:
        """The paragraph or, of a long one, the stretch with the most matches."""
        return self.text[slice(*self._window)]

    @property
    def highlights(self) -> list[tuple[int, int]]:
        """Where the matches start and end in `snippet`. They do not overlap."""
        first, last = self._window
        spans: list[tuple[int, int]] = []
        for start, end, _, _ in sorted(self._found[1]):
            if first <= start and end <= last:
                start, end = start - first, end - first
                if spans and start < spans[-1][1]:
                    start, end = spans[-1][0], max(end, spans.pop()[1])
                spans.append((start, end))
        return spans

    @property
    def why(self) -> list[str]:
        """The best match for each word, phrase or kind in the query."""
        reasons: dict[str, str] = {}
        for match in self._found[1]:
            reasons.setdefault(match.sought, match.reason)
        return list(dict.fromkeys(reasons.values()))

    def to_dict(self) -> dict[str, Any]:
        names = ("id", "rank", "score", "title", "snippet", "highlights", "why", "start", "fields")
        return {name: getattr(self, name) for name in names}

    @cached_property
    def _found(self) -> tuple[Passage, list[Match]]:
        return self._read()

    @cached_property
    def _window(self) -> tuple[int, int]:
        text, matches = self.text, sorted(match for match in self._found[1] if match.start >= 0)
        if len(text) <= SNIPPET_LENGTH:
            return 0, len(text)
        lead = SNIPPET_LENGTH // 6

        def variety(start: int) -> int:
            return len({m.sought for m in matches if start <= m.start < start + 4 * lead})

        start = max((match.start for match in matches[:40]), key=variety, default=0)
        start = max(0, min(start - lead, len(text) - SNIPPET_LENGTH))
        end = start + SNIPPET_LENGTH
        if start:
            start = text.find(" ", start - 1, start + lead) + 1 or start
        if end < len(text):
            end = max(text.rfind(" ", end - lead, end + 1), 0) or end
        return start, end

    def __repr__(self) -> str:
        return f"<Hit {self.id}: {self.score:.3f}>"

    def _repr_html_(self) -> str:
        return notebook.table([_shown(self)])


class Results(list[Hit]):
    """One page of hits, best first."""

    def __init__(self, hits: Iterable[Hit], count_senses: Callable[[], list[SenseCount]]) -> None:
        super().__init__(hits)
        self._count_senses = count_senses

    @cached_property
    def senses(self) -> list[SenseCount]:
        """For each word of the query that the collection uses in several senses, those senses."""
        return self._count_senses()

    def _repr_html_(self) -> str:
        return notebook.table(list(map(_shown, self[: notebook.MOST_ROWS])), len(self))


def _shown(hit: Hit) -> dict[str, Any]:
    snippet = notebook.marked(hit.snippet, [(*span, "") for span in hit.highlights])
    return {"rank": hit.rank, "id": hit.id, "score": hit.score, "snippet": snippet, "why": hit.why}
