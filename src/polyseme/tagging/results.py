"""What the tagger gives back: arrays, with a word object made only when one is asked for.

`decide` makes them from the probabilities that a method gave the candidates.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple, overload

import numpy as np

from polyseme import notebook
from polyseme.kernels import kernel
from polyseme.kernels.signatures import Float32s, Int32s
from polyseme.lexicon import Lexicon, Sense, Synset
from polyseme.lexicon.lexicon import tagged_sense
from polyseme.tagging.candidates import Candidates, Mark
from polyseme.tagging.coarse import LABELS, family, supersense


class Layout(NamedTuple):
    """As much of a `Doc` as the writers need: it is light to keep, and to send."""

    text_starts: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    opens_sentence: np.ndarray
    pos: np.ndarray


class Decisions(NamedTuple):
    """The tagged words of a batch of texts."""

    layout: Layout
    text_starts: list[int]
    """The first word of each text, and the number of words."""
    # By word
    starts: np.ndarray
    ends: np.ndarray
    senses: np.ndarray
    confidences: np.ndarray
    candidate_starts: np.ndarray
    candidate_ends: np.ndarray
    # By candidate
    candidates: np.ndarray
    probabilities: np.ndarray


class Part(NamedTuple):
    """One text of a batch, which starts at `offset` in the whole."""

    lexicon: Lexicon
    coarse: str | None
    decisions: Decisions
    number: int
    text: str
    offset: int

    @property
    def rows(self) -> slice:
        return slice(*self.decisions.text_starts[self.number : self.number + 2])


@dataclass(slots=True, repr=False, unsafe_hash=True)
class TaggedWord:
    """A word or phrase with its sense. `start` and `end` count code points."""

    text: str
    start: int
    end: int
    confidence: float
    """The estimated probability that the sense is right."""
    _sense: int
    _part: Part = field(compare=False)
    _row: int = field(compare=False)

    @property
    def sense(self) -> Sense:
        return tagged_sense(self._part.lexicon, self._sense, self.text)

    @property
    def synset(self) -> Synset:
        lexicon = self._part.lexicon
        synsets, unlisted = lexicon.tables.sense_synsets, len(lexicon.tables.sense_synsets)
        number = synsets.item(self._sense) if self._sense < unlisted else self._sense - unlisted
        return Synset(lexicon, number)

    @property
    def is_listed(self) -> bool:
        """Whether the lexicon has this word under this synset. Outside English it need not."""
        return self.sense.is_listed

    @property
    def lemma(self) -> str:
        return self.sense.lemma

    @property
    def pos(self) -> str:
        return self.synset.pos

    @property
    def sense_key(self) -> str | None:
        return self.sense.key

    @property
    def supersense(self) -> str | None:
        """A lexicographer file such as `noun.animal`, or a glossary's category."""
        return supersense(self.sense)

    @property
    def family(self) -> Synset:
        """The first of the word's synsets that are related in meaning to this one."""
        return family(self.sense)

    @property
    def alternatives(self) -> list["TaggedWord"]:
        """This word with each sense of its part of speech, or each coarse group, best first."""
        place = self.text, self.start, self.end
        return [TaggedWord(*place, *pair, self._part, self._row) for pair in self.ranking()]

    def ranking(self) -> list[tuple[float, int]]:
        """The confidence, and the index of the sense, of each of the `alternatives`."""
        batch = self._part.decisions
        places = slice(batch.candidate_starts[self._row], batch.candidate_ends[self._row])
        pairs = zip(
            batch.probabilities[places].tolist(), batch.candidates[places].tolist(), strict=True
        )
        kept = filter(itemgetter(0), pairs) if self._part.coarse else pairs
        return sorted(kept, key=itemgetter(0), reverse=True)

    def to_dict(self) -> dict[str, Any]:
        """The record that `polyseme tag --json` prints."""
        place = {"start": self.start, "end": self.end, "text": self.text}
        fields = sense_fields(self.sense, self._part.coarse)
        return place | fields | {"confidence": round(self.confidence, 3)}

    def __repr__(self) -> str:
        return f"<{self.text!r} {self.start}:{self.end} {self.synset.name} {self.confidence:.2f}>"


def sense_fields(sense: Sense, coarse: str | None) -> dict[str, Any]:
    synset = sense.synset
    fields: dict[str, Any] = {
        "lemma": sense.lemma,
        "pos": synset.pos,
        "synset": synset.name,
        "sense_key": sense.key,
    }
    fields |= {} if sense.is_listed else {"listed": False}
    return fields | {coarse: LABELS[coarse](sense)} if coarse else fields


class TaggedText(Sequence[TaggedWord]):
    """The tagged words of a text, in order. The plural attributes are arrays, one value a word."""

    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)

    @property
    def offset(self) -> int:
        """Where `text` starts in its document. Only a streamed passage starts after 0."""
        return self.parts[0].offset

    @property
    def lexicon(self) -> Lexicon:
        return self.parts[0].lexicon

    @property
    def coarse(self) -> str | None:
        """The kind of coarse sense that the tagger was asked for."""
        return self.parts[0].coarse

    @property
    def starts(self) -> np.ndarray:
        return np.concatenate([p.decisions.starts[p.rows] + p.offset for p in self.parts])

    @property
    def ends(self) -> np.ndarray:
        return np.concatenate([p.decisions.ends[p.rows] + p.offset for p in self.parts])

    @property
    def senses(self) -> np.ndarray:
        """The `index` of each word's sense."""
        return np.concatenate([part.decisions.senses[part.rows] for part in self.parts])

    @property
    def synsets(self) -> np.ndarray:
        """The `index` of each word's synset."""
        return self.lexicon.tables.synsets_of(self.senses)

    @property
    def confidences(self) -> np.ndarray:
        return np.concatenate([part.decisions.confidences[part.rows] for part in self.parts])

    def __iter__(self) -> Iterator[TaggedWord]:
        for part in self.parts:
            batch, rows, text, offset = part.decisions, part.rows, part.text, part.offset
            columns = batch.starts, batch.ends, batch.confidences, batch.senses
            words = zip(*(column[rows].tolist() for column in columns), strict=True)
            for row, (start, end, confidence, sense) in enumerate(words, rows.start):
                yield TaggedWord(
                    text[start:end], offset + start, offset + end, confidence, sense, part, row
                )

    @cached_property
    def _words(self) -> list[TaggedWord]:
        return list(self)

    @overload
    def __getitem__(self, index: int) -> TaggedWord: ...
    @overload
    def __getitem__(self, index: slice) -> list[TaggedWord]: ...
    def __getitem__(self, index: int | slice) -> TaggedWord | list[TaggedWord]:
        return self._words[index]

    def __len__(self) -> int:
        return sum(part.rows.stop - part.rows.start for part in self.parts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TaggedText | list) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(self._words)

    def _repr_html_(self) -> str:
        words, offset = list(islice(self, notebook.MOST_ROWS)), self.offset
        records = [word.to_dict() | {"definition": word.synset.definition} for word in words]
        spans = [(word.start - offset, word.end - offset, word.synset.name) for word in words]
        text = self.text[: (spans[-1][1] if spans else 0) + 200]
        return notebook.table(records, len(self), notebook.marked(text, spans))


def decide(
    found: Candidates, probabilities: np.ndarray, min_confidence: float, marks: Sequence[Mark] = ()
) -> Decisions:
    """Words that were marked keep the spans of their marks."""
    doc = found.doc
    layout = Layout(doc.text_starts, doc.starts, doc.ends, doc.opens_sentence, doc.pos)
    best, probabilities = _best(found.bounds, probabilities, found.certainties)
    kept = np.flatnonzero(probabilities[best] >= min_confidence)
    firsts, best = found.firsts[kept], best[kept]
    if found.marks is None:
        starts, ends = layout.starts[firsts], layout.ends[found.lasts[kept]]
    else:
        spans = np.array([(mark.start, mark.end) for mark in marks]).reshape(-1, 2)
        starts, ends = spans[found.marks[kept]].T
    return Decisions(
        layout,
        np.searchsorted(firsts, layout.text_starts).tolist(),
        starts.astype(np.int64),
        ends.astype(np.int64),
        found.senses[best],
        probabilities[best],
        found.bounds[kept],
        found.bounds[kept + 1],
        found.senses,
        probabilities,
    )


@kernel
def _best(
    bounds: Int32s, probabilities: Float32s, certainties: Float32s
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's first best candidate, and every probability scaled by its word's certainty."""
    best, scaled = bounds[:-1].copy(), np.empty_like(probabilities)
    for word in range(len(best)):
        for place in range(bounds[word], bounds[word + 1]):
            scaled[place] = min(1.0, probabilities[place] * certainties[word])
            if probabilities[place] > probabilities[best[word]]:
                best[word] = place
    return best, scaled
