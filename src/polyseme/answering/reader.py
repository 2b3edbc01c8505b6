"""The extractive reader: the span of a text that answers a question, and how likely it is to.

A log-linear model, after the baseline of Rajpurkar et al. (2016), with the tagger's senses and the
encoder in place of a parser. The question's words are aligned with the text's, the sentences that
have most of them are read, and each of their spans competes with there being no answer.
"""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from polyseme.answering.slots import Entailment, Question
from polyseme.answering.spans import (
    ADVERBIAL,
    NAMES,
    SENSE_SIMILARITY,
    UNRELATED_COSINE,
    Candidates,
    Query,
    Sentence,
    candidates_of,
    lexname_of,
)
from polyseme.answering.template import Analysis
from polyseme.matching.relations import antonyms
from polyseme.measures.taxonomy import taxonomy_of
from polyseme.tagging import Tagger
from polyseme.text import pos as tags
from polyseme.text.pos import ADJ, ADP, ADV, AUX, DET, NOUN, NUM, PERSON, PROPN, PUNCT, VERB
from polyseme.vectors import unit

SAME_ANSWER = 0.5
"""Two spans are one answer if the F1 of their words is at least this."""

_SENTENCES, _LEAST_COVERAGE, _MOST_STEPS = 3, 0.2, 4
_TYPE_OF_LEXNAME = {"noun.person": "person", "noun.location": "place", "noun.time": "time"}


class Found(NamedTuple):
    sentence: Sentence
    tokens: range
    confidence: float


class Reader:
    def __init__(self, tagger: Tagger, entailment: Entailment) -> None:
        self._lexicon, self._encoder, self._entailment = tagger.lexicon, tagger.encoder, entailment
        self._above = taxonomy_of(self._lexicon).steps_up

    def candidates(self, question: Question, texts: Iterable[Analysis]) -> list[Candidates]:
        query = self._query(question)
        if not query.tokens:
            return []
        aligned = (sentence for text in texts for sentence in self._aligned(query, text))
        best = nlargest(_SENTENCES, aligned, lambda sentence: sentence.coverage)
        found = (
            candidates_of(
                self._lexicon, self._encoder, self._entailment, query, sentence, best[0].coverage
            )
            for sentence in best
        )
        return [candidates for candidates in found if len(candidates.firsts)]

    def _query(self, question: Question) -> Query:
        text, cues = question.analysis, question.analysis.template.cues
        assert question.opener
        keys, pos, opener = text.keys, text.pos, question.opener.tokens
        wanted, end = _type_of(question)
        if wanted in ("count", "measure", "thing") and end == opener.stop + (wanted != "thing"):
            kind, end = _noun_phrase(text, end)
        else:
            kind = None
        after = [t for t in range(end, len(keys)) if pos[t] != PUNCT]
        is_helped = bool(after) and (pos[after[0]] == AUX or keys[after[0]] in cues["do"])
        verbs = [t for t in after[is_helped:] if pos[t] == VERB and text.is_open(t)]
        verb = question.verb if question.verb in after else next(iter(verbs), None)
        is_copular = bool(after) and "be" in text.roles(after[0]) and verb is None
        if is_copular and kind is None and wanted == "thing":
            kind = _noun_phrase(text, after[0] + 1)[0]
        if wanted == "thing" and kind is not None:
            wanted = _TYPE_OF_LEXNAME.get(lexname_of(self._lexicon, text, kind), "kind")
            wanted = "time" if "time" in text.roles(kind) else wanted
        tokens = [
            t
            for t in range(len(keys))
            if text.is_open(t) and t != kind and not opener.start <= t < _type_of(question)[1]
            if keys[t] not in cues["kind"]
            and keys[t] not in cues["do"]
            and "verb" not in text.roles(t)
        ] + ([] if kind is None else [kind])

        stranded = after[-1] if after and pos[after[-1]] in (ADP, tags.PART) else None
        fronted = opener.start - 1 if opener.start and pos[opener.start - 1] == ADP else None
        preposition = stranded if fronted is None else fronted
        is_subject = verb is not None and all(pos[t] in (AUX, ADV) for t in after if t < verb)
        places = np.array(tokens, int)
        if not after:  # "They merged with what?"
            sides = -np.ones(len(tokens))
        elif is_subject and fronted is None:
            sides = np.where(places < end, 0, 1)
        elif verb is not None and (preposition is not None or question.asked not in ADVERBIAL):
            sides = np.where(places < end, 0, np.where(places <= verb, -1, 0))
        else:
            sides = np.zeros(len(tokens))
        vectors = self._encoder.lexemes([text.template.lemma(keys[t]) for t in tokens])
        lengths = np.linalg.norm(vectors, axis=1)
        weights = np.where(lengths > 0, lengths, 1)  # A number has no vector.
        if kind is not None:
            weights[-1] /= 2  # A text often has the answer in its place.
        return Query(
            *(question, wanted, end, tokens, unit(vectors), weights / weights.sum(), sides),
            tokens.index(verb) if verb in tokens else None,
            *(kind is not None, is_copular, "" if preposition is None else keys[preposition]),
        )

    def _aligned(self, query: Query, text: Analysis) -> Iterator[Sentence]:
        """The statements that have most of the query's words: as stems, senses or near vectors."""
        doc, asked, template = text.doc, query.question.analysis, text.template
        if not len(doc):
            return
        (ids, strings), lexeme = doc.spellings, template.language.lexeme
        lemmas = list(map(template.lemma, strings))
        stems = np.array([(*lexeme(string).terms, "")[0] for string in strings], object)
        cosines = query.vectors @ unit(self._encoder.lexemes(lemmas)).T * (stems != "")
        similarities = ((cosines - UNRELATED_COSINE) / (1 - UNRELATED_COSINE)).clip(0)
        for row, token in zip(similarities, query.tokens, strict=True):
            opposed = antonyms(self._lexicon, asked.keys[token])
            row[[lemma in opposed for lemma in lemmas]] = 0
            row[stems == (*lexeme(asked.words[token]).terms, None)[0]] = 1
        similarities = similarities[:, ids]
        by_sense: dict[int, list[int]] = {}
        for token, senses in text.senses.items():
            by_sense.setdefault(senses[0], []).append(token)
        for row, token in zip(similarities, query.tokens, strict=True):
            meant, own = (
                asked.senses.get(token, ()),
                self._lexicon.synset_numbers(asked.keys[token]),
            )
            for sense, places in by_sense.items() if asked.pos[token] not in NAMES else ():
                above = self._above(sense)
                if sense in own or any(above.get(up, np.inf) <= _MOST_STEPS for up in meant):
                    row[places] = row[places].clip(SENSE_SIMILARITY)
        if query.verb is not None:
            row, token = similarities[query.verb], query.tokens[query.verb]
            verb = asked.keys[token], asked.senses.get(token, ())
            for place in np.flatnonzero((row > 0) & (row < 1) & (doc.pos == VERB)).tolist():
                if likely := text.senses.get(place):
                    is_way = self._entailment.is_way(text.keys[place], likely, *verb)
                    row[place] = max(row[place], is_way * SENSE_SIMILARITY)

        starts = doc.sentence_starts
        best, owners = np.maximum.reduceat(similarities, starts[:-1], 1), doc.owners[starts[:-1]]
        coverages = query.weights @ best
        coverages[[text.keys[end - 1] == "?" for end in starts[1:].tolist()]] = 0
        for number in np.argsort(-coverages, kind="stable")[:_SENTENCES].tolist():
            if coverages[number] >= _LEAST_COVERAGE:
                tokens, follows = (
                    text.tokens(number),
                    number and owners[number - 1] == owners[number],
                )
                around = best[:, number - 1] * follows, best[:, owners == owners[number]].max(1)
                own_tokens = slice(tokens.start, tokens.stop)
                yield Sentence(
                    *(text, tokens, coverages[number], similarities[:, own_tokens].copy()),
                    *(np.array(around), cosines[-1, ids[own_tokens]]),
                )


def best_span(candidates: list[Candidates], weights: Sequence[float]) -> Found | None:
    """Its confidence is the probability of all the spans that are the same answer."""
    if not candidates:
        return None
    flat = np.array(weights, np.float32)
    scores = [flat @ np.concatenate(own.features) for own in candidates]
    total = np.logaddexp.reduce(np.concatenate([[0], *scores]))
    found = []
    for (sentence, firsts, ends, _), own in zip(candidates, scores, strict=True):
        best, probabilities = own.argmax(), np.exp(own - total)
        shared = np.minimum(ends, ends[best]) - np.maximum(firsts, firsts[best])
        f1 = 2 * shared / (ends - firsts + ends[best] - firsts[best])
        tokens = sentence.tokens[firsts[best] : ends[best]]
        found.append(Found(sentence, tokens, float(probabilities[f1 >= SAME_ANSWER].sum())))
    return max(found, key=lambda span: span.confidence)


def _type_of(question: Question) -> tuple[str, int]:
    """What its question word asks for, and the token after that word and any that belongs to it."""
    text, opener = question.analysis, question.opener
    assert opener
    cues, end = text.template.cues, opener.tokens.stop
    word, following = text.keys[end - 1], "".join(text.keys[end : end + 1])
    if word in cues["how"] and following and text.pos[end] not in (AUX, VERB, tags.CCONJ):
        return "count" if following in cues["many"] else "measure", end + 1
    if word in cues["how"] or word in cues["why"]:
        return "manner" if word in cues["how"] else "reason", end
    return "person" if "who" in opener.roles or word in cues["whose"] else question.asked, end


def _noun_phrase(text: Analysis, start: int) -> tuple[int | None, int]:
    """The head of the one at `start`, past any "kind of", and its end."""
    head, cues = None, text.template.cues
    for token in range(start, len(text.keys)):
        key, pos = text.keys[token], text.pos[token]
        if text.template.lemma(key) in cues["kind"] or not key:
            continue
        is_of = (
            pos == ADP
            and token > start
            and text.template.lemma(text.keys[token - 1]) in cues["kind"]
        )
        if pos in (NOUN, PROPN):
            head = token
        elif not (is_of or pos in (ADJ, NUM, PERSON, tags.PART) or (pos == DET and head is None)):
            return head, token
    return head, len(text.keys)
