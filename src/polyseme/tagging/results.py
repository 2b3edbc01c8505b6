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
from polyseme.kernels.signatures import Float32s, Int32Rows, Int32s
from polyseme.lexicon import Lexicon, Sense, Synset
from polyseme.lexicon.lexicon import tagged_sense
from polyseme.tagging.candidates import Candidates, Mark
from polyseme.tagging.coarse import LABELS, family, supersense
from polyseme.tagging.unknown import UnknownWord, unknown_words

_NO_MARKS, _NO_PARTICLES = np.empty((0, 5), np.int32), np.empty(0, np.int32)

_LEAST_FIT = 0.25
"""Of all a word's senses together. To lose a right tag is taken to be worse than a wrong one."""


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
    # For the words that have no sense
    unfit: np.ndarray
    """The first token, start, end and best sense of each word that none of its senses fits."""
    is_claimed: np.ndarray
    """Whether a token is part of any word that the finder found."""
    marked: np.ndarray | None
    """The text, start, end and part of speech of each mark, if any were given."""


class Part(NamedTuple):
    """One text of a batch, which starts at `offset` in the whole."""

    lexicon: Lexicon
    coarse: str | None
    decisions: Decisions
    number: int
    text: str
    offset: int
    method: str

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

    @property
    def unknown(self) -> list[UnknownWord]:
        """The content words and names that have no sense, in order, each with its `reason`."""
        return [word for part in self.parts for word in unknown_words(part)]

    @cached_property
    def vectors(self) -> np.ndarray:
        """A float32 unit row for each word in its context. The text is read again for them."""
        from polyseme.tagging.vectors import word_vectors

        rows = []
        for part in self.parts:
            columns = part.decisions.starts, part.decisions.ends, part.decisions.senses
            own = (column[part.rows] for column in columns)
            rows.append(word_vectors(part.lexicon, part.method, part.text, *own))
        return np.concatenate(rows)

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
    """Words that were marked keep the spans of their marks.

    A word that very likely has none of its senses gets none, unless it is a target.
    """
    doc, marked, given = found.doc, None, _NO_MARKS
    layout = Layout(doc.text_starts, doc.starts, doc.ends, doc.opens_sentence, doc.pos)
    if found.marks is not None:
        rows = [(*mark[:3], -1 if mark.pos is None else mark.pos, mark.is_target) for mark in marks]
        table = np.array(rows, np.int32).reshape(-1, 5)
        marked, given = table[:, :4], table[found.marks]
    particles = _NO_PARTICLES if found.particles is None else found.particles
    words = found.firsts, found.lasts, particles, found.certainties, found.bounds, found.senses
    text_starts, columns, senses, confidences, probabilities, unfit, is_claimed = _decide(
        *layout[:3], *words, given, probabilities, float(min_confidence)
    )
    chosen = columns[0], columns[1], senses, confidences, columns[2], columns[3]
    rest = found.senses, probabilities, unfit, is_claimed, marked
    return Decisions._make([layout, text_starts.tolist(), *chosen, *rest])


@kernel
def _decide(
    text_starts: Int32s,
    starts: Int32s,
    ends: Int32s,
    firsts: Int32s,
    lasts: Int32s,
    particles: Int32s,
    certainties: Float32s,
    bounds: Int32s,
    candidates: Int32s,
    marks: Int32Rows,
    probabilities: Float32s,
    min_confidence: float,
) -> tuple[np.ndarray, ...]:
    """Each word takes its first best candidate. Probabilities are scaled by its certainty."""
    columns, unfit = np.empty((4, len(firsts)), np.int64), np.empty((len(firsts), 4), np.int32)
    senses, confidences = np.empty(len(firsts), np.int32), np.empty(len(firsts), np.float32)
    scaled, is_claimed = np.empty_like(probabilities), np.zeros(len(starts), np.bool_)
    word_starts, count, unfit_count, text = np.empty(len(text_starts), np.int64), 0, 0, 0
    for word in range(len(firsts)):
        best, total = bounds[word], 0.0
        for place in range(bounds[word], bounds[word + 1]):
            scaled[place] = min(1.0, probabilities[place] * certainties[word])
            best = place if probabilities[place] > probabilities[best] else best
            total += probabilities[place]
        is_claimed[firsts[word] : lasts[word] + 1] = True
        if len(particles) and particles[word] >= 0:
            is_claimed[particles[word]] = True
        start = marks[word, 1] if len(marks) else starts[firsts[word]]
        end = marks[word, 2] if len(marks) else ends[lasts[word]]
        while text < len(text_starts) and text_starts[text] <= firsts[word]:
            word_starts[text], text = count, text + 1
        if total < _LEAST_FIT and not (len(marks) and marks[word, 4]):
            unfit[unfit_count, 0], unfit[unfit_count, 3] = firsts[word], candidates[best]
            unfit[unfit_count, 1], unfit[unfit_count, 2] = start, end
            unfit_count += 1
        elif scaled[best] >= np.float32(min_confidence):
            columns[0, count], columns[1, count] = start, end
            columns[2, count], columns[3, count] = bounds[word], bounds[word + 1]
            senses[count], confidences[count] = candidates[best], scaled[best]
            count += 1
    word_starts[text:] = count
    kept, unfit = columns[:, :count], unfit[:unfit_count].copy()
    return word_starts, kept, senses[:count], confidences[:count], scaled, unfit, is_claimed
