"""The spans of a sentence that could answer a question, each with the reader's features."""

import re
from collections.abc import Iterable
from itertools import dropwhile, islice, pairwise, takewhile
from typing import Any, NamedTuple
from unicodedata import category

import numpy as np

from polyseme.answering.clauses import clauses_of
from polyseme.answering.slots import Entailment, Question, may_answer
from polyseme.answering.template import Analysis
from polyseme.encoders import Encoder
from polyseme.lexicon import Lexicon
from polyseme.measures.taxonomy import taxonomy_of
from polyseme.text import pos as tags
from polyseme.text.pos import ADJ, ADP, ADV, AUX, DET, NOUN, NUM, PERSON, PROPN, PUNCT, VERB

TYPES = ("person", "place", "time", "count", "measure", "reason", "manner", "thing", "kind")
"""What a question may ask for. A "kind" is named by a noun: which river."""

_LONGEST_SPAN = 12
_SHORT_QUESTION = 6
"""With more words than this, a question never fits one clause's slots."""
SENSE_SIMILARITY, UNRELATED_COSINE = 0.8, 0.35
"""What a word counts for where only its sense matches, and the cosine that counts for nothing."""
_YEAR = re.compile(r"(1\d|20)\d\d\w?")
ADVERBIAL = ("place", "time", "")
NAMES, _NOMINAL = (PROPN, PERSON), (NOUN, PROPN, PERSON, NUM)


def _by_tag(values: dict[int, Any], default: Any) -> np.ndarray:
    return np.array([values.get(tag, default) for tag in range(len(tags.POS_TAGS))])


_DISTANCES = _by_tag(
    {VERB: 2, tags.CCONJ: 1, tags.SCONJ: 2, **dict.fromkeys([*_NOMINAL, ADJ, PUNCT], 0.7)}, 0.2
)
"""How far a token that the question lacks parts its neighbours."""
_MAY_BOUND = _by_tag(dict.fromkeys([*_NOMINAL, ADJ, ADV, VERB, tags.OTHER], True), False)
_CLASSES = np.eye(8)[
    _by_tag({NOUN: 0, PROPN: 1, PERSON: 1, NUM: 2, ADJ: 3, VERB: 4, AUX: 4, ADP: 5, PUNCT: 6}, 7)
]


class Features(NamedTuple):
    """Each group has some rows, with a value for each span."""

    sentence: Any
    """How much of the question the sentence, the one before and the paragraph have, and lack."""
    proximity: Any
    """How near the span the question's words stand, and whether on the side that they should."""
    overlap: Any
    """How much of the span only repeats the question."""
    kind: Any
    """Whether the span is, has or stands beside what the question's noun names."""
    roles: Any
    """Whether it is the agent or patient that is asked for, and the verb's other one is right."""
    slots: Any
    """Whether the method of slots finds it too."""
    boundaries: Any
    """The word classes on both sides of its start and its end, and those within it."""
    types: Any
    """Whether it is a name, a date, a number and so on: for any question, then for each type."""


class Query(NamedTuple):
    """A question's content words. The noun that names the answer's kind, if any, is the last."""

    question: Question
    type: str
    end: int
    """The token after the question word and its noun."""
    tokens: list[int]
    vectors: np.ndarray
    weights: np.ndarray
    """They add up to 1."""
    sides: np.ndarray
    """Where each would stand in a statement: -1 before the answer, 1 after it, 0 either."""
    verb: int | None
    """The main verb's place in `tokens`."""
    has_kind: bool
    is_copular: bool
    preposition: str


class Sentence(NamedTuple):
    analysis: Analysis
    tokens: range
    coverage: float
    similarities: np.ndarray
    """Of each of the query's words to each token."""
    elsewhere: np.ndarray
    """Their best in the sentence before, and in the whole paragraph."""
    cosines: np.ndarray
    """Of each token with the query's last word."""


class Candidates(NamedTuple):
    sentence: Sentence
    firsts: np.ndarray
    ends: np.ndarray
    """Counted from the sentence's first token."""
    features: Features


class _Classes(NamedTuple):
    """What each span looks like."""

    is_quantity: np.ndarray
    is_number: np.ndarray
    has_money: np.ndarray
    has_time: np.ndarray
    is_date: np.ndarray
    is_place: np.ndarray
    follows_at: np.ndarray
    is_person: np.ndarray
    is_name: np.ndarray
    is_common: np.ndarray
    has_verb: np.ndarray


class _Roles(NamedTuple):
    """How the agent and patient of a sentence's verb compare with those of the question's."""

    is_asked: np.ndarray
    is_other: np.ndarray
    """For each token: whether it has the role that the question asks for, or else the other."""
    agreeing: int = 0
    rivals: int = 0
    """How many of the two the sentence gives to the same thing, and to one that is not asked of."""
    is_reversed: bool = False


class _Spans:
    """The runs of a sentence's tokens that could be an answer. None cuts a name or a bracket."""

    def __init__(
        self,
        keys: list[str],
        pos: np.ndarray,
        is_asked: np.ndarray,
        is_cause: np.ndarray,
        is_barred: np.ndarray,
    ) -> None:
        is_hyphen = np.array([not key for key in keys])
        is_joined = (pos[1:] == pos[:-1]) & np.isin(pos[1:], (*NAMES, NUM))
        is_joined = is_joined & (is_asked[1:] == is_asked[:-1]) | is_hyphen[1:] | is_hyphen[:-1]
        is_joined |= [_is_currency(a) or b == "%" for a, b in pairwise(keys)] or False
        may_start = (_MAY_BOUND[pos] | is_cause) & np.r_[True, ~is_joined]
        may_end = _MAY_BOUND[pos] & (pos != tags.OTHER) & np.r_[~is_joined, True]
        starts, ends = np.flatnonzero(may_start), np.flatnonzero(may_end) + 1
        lengths = ends - starts[:, None]
        rows, columns = np.nonzero((lengths > 0) & (lengths <= _LONGEST_SPAN))
        self.firsts, self.ends = starts[rows], ends[columns]
        is_break = np.array([key in ("(", ")", "[", "]", ";") for key in keys])
        self.keep(self.sum(is_break | is_barred) == 0)

    def keep(self, kept: np.ndarray) -> None:
        self.firsts, self.ends = self.firsts[kept], self.ends[kept]

    def sum(self, values: np.ndarray) -> np.ndarray:
        sums = np.zeros(len(values) + 1)
        np.cumsum(values, out=sums[1:])
        return sums[self.ends] - sums[self.firsts]

    def before(self, is_skipped: np.ndarray) -> np.ndarray:
        """The nearest token before each span that is not skipped, or -1."""
        places = np.where(is_skipped, -1, np.arange(len(is_skipped)))
        return np.maximum.accumulate(np.append(-1, places))[self.firsts]

    def after(self, is_skipped: np.ndarray) -> np.ndarray:
        """The same after it, or the number of tokens."""
        places = np.where(is_skipped, len(is_skipped), np.arange(len(is_skipped)))
        return np.minimum.accumulate(np.append(places, len(places))[::-1])[::-1][self.ends]


def candidates_of(
    lexicon: Lexicon,
    encoder: Encoder,
    entailment: Entailment,
    query: Query,
    sentence: Sentence,
    best_coverage: float,
) -> Candidates:
    text, tokens = sentence.analysis, sentence.tokens
    keys, cues = text.keys[tokens.start : tokens.stop], text.template.cues
    pos = np.array(text.pos[tokens.start : tokens.stop])
    (is_barred, is_entailed, is_value), clauses = _clauses(entailment, query, sentence)
    similarities = sentence.similarities * ~is_barred
    repeats = similarities[: len(query.tokens) - query.has_kind].max(0, initial=0)
    is_cause = np.array([key in cues[query.type] for key in keys])
    is_cause[:-1] &= (pos[1:] != NUM) | (query.type == "time")
    spans = _Spans(keys, pos, repeats == 1, is_cause, is_barred)
    content = np.array(list(map(text.is_open, tokens)))
    classes = _classes(lexicon, sentence, spans, pos)
    is_new = spans.sum(content & (similarities.max(0) < 1)) > 0
    roles = _roles(query, sentence, similarities)
    kept = is_new & _may_be(query.type, classes, is_cause[spans.firsts]) & (not roles.is_reversed)
    spans.keep(kept)
    classes = _Classes._make(column[kept] for column in classes)
    size = spans.sum(content).clip(1)
    in_clause = np.zeros(len(keys))
    for clause in clauses:
        coverage = query.weights @ similarities[:, clause].max(1)
        in_clause[clause] = in_clause[clause].clip(coverage)
    is_inner = np.r_[False, np.isin(pos, (*_NOMINAL, ADJ)) & (similarities.max(0) < 1), False]
    types = np.zeros((1 + len(TYPES), 1, 1))
    types[[0, 1 + TYPES.index(query.type)]] = 1
    padded = np.r_[PUNCT, pos, PUNCT]
    edges = (spans.firsts, spans.firsts + 1, spans.ends, spans.ends + 1)
    columns = Features(
        _coverage(query, sentence, similarities, best_coverage, is_entailed.any()),
        _proximity(query, sentence, similarities, spans, pos),
        [spans.sum(repeats) / size, spans.sum(repeats == 1) > 0],
        _kind(lexicon, encoder, query, sentence, spans, pos, classes.is_quantity),
        [
            spans.sum(roles.is_asked) > 0,
            roles.is_asked.any() & (spans.sum(roles.is_asked) == 0),
            spans.sum(roles.is_other) > 0,
            roles.agreeing,
            roles.rivals,
        ],
        [spans.sum(is_entailed) > 0, spans.sum(is_value) / size, in_clause[spans.ends - 1]],
        [
            *(column for edge in edges for column in _CLASSES[padded[edge]].T),
            *(spans.sum(column) > 0 for column in _CLASSES[pos].T[4:]),
            np.log(size),
            size == 1,
            is_inner[spans.firsts],
            is_inner[spans.ends + 1],
            spans.sum(pos == tags.CCONJ) > 0,
            np.r_[pos, PUNCT][spans.ends] == tags.CCONJ,
        ],
        (types * np.array([*classes, is_cause[spans.firsts], np.log(size)])).reshape(
            len(types) * (len(classes) + 2), -1
        ),
    )
    features = Features._make(np.zeros((len(group), len(size)), np.float32) for group in columns)
    for rows, group in zip(features, columns, strict=True):
        for row, column in zip(rows, group, strict=True):
            row[:] = column
    return Candidates(sentence, spans.firsts, spans.ends, features)


def _clauses(
    entailment: Entailment, query: Query, sentence: Sentence
) -> tuple[np.ndarray, list[list[int]]]:
    """Which tokens are only denied or doubted, are in a fitting clause, and fill its slot.

    Then the tokens of each clause.
    """
    question, clauses = query.question, []
    marks = np.zeros((4, len(sentence.tokens)), bool)
    is_barred, is_entailed, is_value, is_stated = marks

    def places(phrases: Iterable[Iterable[Any]]) -> list[int]:
        return [t - sentence.tokens.start for p in phrases for u in p for t in u.tokens]

    asked = [goal.clause for goal in question.goals]
    for clause in clauses_of(sentence.analysis.units(sentence.tokens)):
        own = places([clause.units()])
        is_fit = any(
            (may_answer(clause, other) or other.doubts) and clause.is_negated == other.is_negated
            for other in asked
        )
        (is_stated if is_fit else is_barred)[own] = True
        clauses += [own] if own else []
        for goal in question.goals[: len(query.tokens) <= _SHORT_QUESTION]:
            if (values := entailment.values(question, goal, clause)) is not None:
                is_entailed[own], is_value[places(values)] = True, True
    is_barred &= ~is_stated
    return marks[:3], clauses


def _classes(lexicon: Lexicon, sentence: Sentence, spans: _Spans, pos: np.ndarray) -> _Classes:
    text, tokens, lasts = sentence.analysis, sentence.tokens, spans.ends - 1
    keys, roles = text.keys[tokens.start : tokens.stop], list(map(text.roles, tokens))
    lexnames = np.array([lexname_of(lexicon, text, token) for token in tokens])
    is_year = np.array([bool(_YEAR.fullmatch(key)) for key in keys])
    is_time = np.array(["time" in own and "be" not in own for own in roles])
    is_time |= (pos == NUM) & (is_year | [":" in key for key in keys])
    is_time[:-1] |= (pos[:-1] == NUM) & is_time[1:] & (pos[1:] == PROPN)  # 5 May
    is_dated = np.append(["time" in own and "be" not in own for own in roles[1:]], False)
    is_dated = (is_dated | np.append(lexnames[1:] == "noun.time", False)) & np.isin(pos, (NUM, ADJ))
    is_money = np.array(list(map(_is_currency, keys)))
    is_place = (lexnames == "noun.location") | ["place" in own for own in roles]
    is_name, is_number = np.isin(pos, NAMES), (pos == NUM) & ~is_time
    is_at = np.array([False, *("at" in own for own in roles)])
    opens_number = (is_number | is_money)[spans.firsts]
    return _Classes(
        opens_number,
        opens_number & (pos[lasts] == NUM),
        spans.sum(is_money) > 0,
        spans.sum(is_time | (lexnames == "noun.time") | is_dated) > 0,
        spans.sum(is_time | (pos == NUM)) == spans.ends - spans.firsts,
        is_place[lasts],
        is_at[spans.before(pos == DET) + 1] & ~is_time[lasts] & ~opens_number,
        (pos[lasts] == PERSON) | (lexnames[lasts] == "noun.person"),
        is_name[spans.firsts] & is_name[lasts] & ~is_time[lasts],
        (pos[lasts] == NOUN) & ~is_time[lasts] & ~opens_number,
        spans.sum(pos == VERB) > 0,
    )


def _kind(
    lexicon: Lexicon,
    encoder: Encoder,
    query: Query,
    sentence: Sentence,
    spans: _Spans,
    pos: np.ndarray,
    is_number: Any,
) -> list[Any]:
    if not query.has_kind:
        return [0] * 8
    text, asked, kind = sentence.analysis, query.question.analysis, query.tokens[-1]
    own = set(lexicon.synset_numbers(asked.keys[kind]))
    is_same = sentence.similarities[-1] == 1
    is_below = ~is_same & [
        any(
            not own.isdisjoint(taxonomy_of(lexicon).steps_up(sense))
            for sense in text.senses.get(token, ())
        )
        for token in sentence.tokens
    ]
    quantities = encoder.texts(text.template.cues["quantity"])
    padded, is_count = np.r_[is_same, False, False], query.type in ("count", "measure")
    return [
        spans.sum(is_below) > 0,
        (sentence.cosines * ~is_same)[spans.ends - 1] * (not is_count),
        (spans.sum(is_same) > 0) & (spans.ends - spans.firsts > 1) & (not is_count),
        spans.sum(is_same) == spans.ends - spans.firsts,
        padded[spans.ends] & (not is_count),
        padded[spans.before(np.isin(pos, (DET, PUNCT, ADP)))],
        (padded[spans.ends] | padded[spans.ends + 1]) & is_count,
        is_number * ((quantities @ query.vectors[-1]).max() - UNRELATED_COSINE) * (not is_count),
    ]


def lexname_of(lexicon: Lexicon, text: Analysis, token: int) -> str:
    senses = text.senses.get(token)
    return lexicon.synset(senses[0]).lexname if senses else ""


def _may_be(wanted: str, spans: _Classes, opens_cause: np.ndarray) -> np.ndarray | bool:
    """A span of the wrong type is no answer, however well placed."""
    is_thing = ~(spans.is_quantity | spans.has_money | spans.has_time & ~spans.is_name)
    is_thing &= ~spans.has_verb & (
        spans.is_common | spans.is_name | spans.is_person | spans.is_place
    )
    return {
        "person": is_thing,
        "place": is_thing,
        "time": spans.has_time | opens_cause,
        "count": spans.is_quantity,
        "measure": spans.is_quantity | spans.has_time,
        "reason": opens_cause,
    }.get(wanted, True)


def _coverage(
    query: Query, sentence: Sentence, similarities: np.ndarray, best: float, is_entailed: bool
) -> list[float]:
    weights, asked = query.weights, query.question.analysis
    found = similarities.max(1).clip(is_entailed * SENSE_SIMILARITY)
    before, paragraph = np.maximum(found, sentence.elsewhere)
    is_name = np.isin(np.array(asked.pos)[query.tokens], (*NAMES, NUM))
    is_needed = np.arange(len(found)) < len(found) - query.has_kind
    is_same = similarities >= SENSE_SIMILARITY
    bigrams = (is_same[:-1, :-1] & is_same[1:, 1:]).any(1)
    # Another word stands where the question has one: "the train to York", asked of Bath.
    text, tokens = sentence.analysis, sentence.tokens
    content = [t - tokens.start for t in tokens if text.is_open(t)]
    near = np.pad(is_same[:, content], 1)
    beside = near[:-2, :-2].astype(int) + near[2:, 2:]
    is_alike = (
        np.array(asked.pos)[query.tokens, None]
        == np.array(text.pos[tokens.start : tokens.stop])[content]
    )
    is_other = is_alike & ~is_same[:, content].any(0)
    replaced = ((beside * is_other).max(1, initial=0) * (found < SENSE_SIMILARITY))[is_needed]
    return [
        1,
        weights @ found,
        weights @ before,
        weights @ paragraph,
        best - sentence.coverage,
        sentence.coverage == best,
        np.log1p(found.sum()),
        bigrams.sum() / len(found),
        found[is_needed].min(initial=1),
        (1 - found[is_needed].min(initial=1)) / len(found),
        (found[is_needed] < SENSE_SIMILARITY).any() / len(found),
        replaced.max(initial=0),
        (1 - found[is_name]).max(initial=0),
        (1 - paragraph[is_name]).max(initial=0),
        0 if query.verb is None else 1 - found[query.verb],
        0 if query.verb is None else found[query.verb] < UNRELATED_COSINE / 2,
    ]


def _proximity(
    query: Query, sentence: Sentence, similarities: np.ndarray, spans: _Spans, pos: np.ndarray
) -> list[Any]:
    text, tokens, weights = sentence.analysis, sentence.tokens, query.weights
    keys = np.array([*text.keys[tokens.start : tokens.stop], ""], object)
    matched = similarities.max(0)
    distances = np.append(0, np.cumsum(_DISTANCES[pos] * (1 - matched) + 0.1))
    logs = np.log(similarities.clip(1e-9, dtype=float))

    def reach(rate: float) -> tuple[np.ndarray, np.ndarray]:
        """Each word's best match before a span and after it, fading with the distance."""
        at, edge = rate * distances, np.full((len(logs), 1), -np.inf)
        left = np.maximum.accumulate(np.hstack([edge, logs + at[1:]]), 1) - at
        right = np.maximum.accumulate(np.hstack([logs - at[:-1], edge])[:, ::-1], 1)[:, ::-1] + at
        return np.exp(left[:, spans.firsts]), np.exp(right[:, spans.ends])

    sides, (left, right), far = query.sides[:, None], reach(0.6), np.maximum(*reach(0.15))
    verb = np.zeros(len(weights))
    if query.verb is not None:
        verb[query.verb], said = 1, tokens[similarities[query.verb].argmax()]
        if _is_passive(text, said) != _is_passive(
            query.question.analysis, query.tokens[query.verb]
        ):
            sides = -sides * (not query.preposition)
    expected = (sides < 0) * left + (sides > 0) * right
    opposite = ((sides > 0) * left + (sides < 0) * right - expected).clip(0)
    near = np.maximum(left, right)
    padded = np.append(matched, 0)
    previous = spans.before(np.isin(pos, (DET, tags.PRON, tags.OTHER)))
    is_link = np.array(["be" in text.roles(token) for token in tokens] + [False])
    is_link |= [key in text.template.cues["naming"] or key in (",", "(", ":") for key in keys]
    is_filler = is_link[:-1] | (pos == DET) | (pos == PUNCT)
    linked = np.maximum(padded[spans.before(is_filler)], padded[spans.after(is_filler)])
    return [
        *(weights @ values for values in (near, far, expected, opposite)),
        *(verb @ values for values in (near, far, expected, opposite)),
        opposite.max(0),
        padded[previous],
        padded[spans.after(np.isin(pos, (AUX, ADV)))],
        near.max(0),
        linked * query.is_copular,
        (weights @ near) * query.is_copular,
        (keys[previous] == query.preposition) & bool(query.preposition),
        (np.append(pos, PUNCT)[previous] == ADP)
        & (query.type in ("thing", "person", "kind"))
        & (not query.preposition),
    ]


def _roles(query: Query, sentence: Sentence, similarities: np.ndarray) -> _Roles:
    masks = np.zeros((2, len(sentence.tokens)), bool)
    if query.verb is None or similarities[query.verb].max() < SENSE_SIMILARITY:
        return _Roles(masks[0], masks[1])
    question, start = query.question, sentence.tokens.start
    assert question.opener
    verb = start + int(similarities[query.verb].argmax())
    said = [
        [t - start for t in role] for role in _arguments(sentence.analysis, sentence.tokens, verb)
    ]
    everything = range(query.end, len(question.analysis.keys))
    asked = [
        [row for row, token in enumerate(query.tokens) if token in role]
        for role in _arguments(question.analysis, everything, query.tokens[query.verb])
    ]
    # The last word of a role is its head.
    fits = [
        [
            bool(ours) and (similarities[ours[-1], theirs] >= SENSE_SIMILARITY).any()
            for theirs in said
        ]
        for ours in asked
    ]
    gap = None
    if question.asked not in ADVERBIAL and not query.preposition and query.sides.any():
        is_subject = query.sides[query.verb] > 0
        gap = int(is_subject == _is_passive(question.analysis, query.tokens[query.verb]))
    for role, tokens in enumerate(said):
        masks[int(role != gap), tokens] = True
    return _Roles(
        masks[0],
        masks[1],
        int(fits[0][0]) + int(fits[1][1]),
        sum(
            bool(ours and theirs and similarities[ours].max() < SENSE_SIMILARITY)
            for ours, theirs in zip(asked, said, strict=True)
        ),
        any(fits[role][1 - role] and not fits[role][role] for role in (0, 1)),
    )


def _arguments(text: Analysis, tokens: range, verb: int) -> tuple[list[int], list[int]]:
    """The verb's agent and patient, where they stand right beside it."""

    def phrase(way: range, skipped: tuple[int, ...]) -> list[int]:
        rest = dropwhile(lambda token: text.pos[token] in skipped, way)
        found = takewhile(lambda t: text.pos[t] in (*_NOMINAL, ADJ) or not text.keys[t], rest)
        return sorted(token for token in found if "time" not in text.roles(token))

    subject = phrase(range(verb - 1, tokens.start - 1, -1), (AUX, ADV))
    if not _is_passive(text, verb):
        return subject, phrase(range(verb + 1, tokens.stop), (DET, tags.PRON))
    by = next((t for t in range(verb, tokens.stop) if "by" in text.roles(t)), tokens.stop)
    return phrase(range(by + 1, tokens.stop), (DET, tags.PRON)), subject


def _is_currency(key: str) -> bool:
    return len(key) == 1 and category(key) == "Sc"


def _is_passive(text: Analysis, verb: int) -> bool:
    if text.template.language.verb_form(text.words[verb]) != "past":
        return False
    if verb + 1 < len(text.keys) and "by" in text.roles(verb + 1):
        return True
    helpers = (t for t in range(verb - 1, -1, -1) if text.pos[t] in (AUX, VERB, PUNCT))
    return any("be" in text.roles(token) for token in islice(helpers, 1))
