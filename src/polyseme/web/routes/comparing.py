"""Two words: how close they are, and what one is to the other."""

from typing import Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

import polyseme as ps
from polyseme.matching.matcher import matcher_of
from polyseme.measures.catalogue import MEASURES
from polyseme.measures.measure import VIRTUAL_ROOT
from polyseme.spaces.profiles import Profiles
from polyseme.web import limits, notices
from polyseme.web.disconnects import while_connected
from polyseme.web.routes.records import Asked, LexiconName, Opened, Pos, SynsetRecord, Word

router = APIRouter(tags=["Comparing"])

_BY_PROFILES = ("blend", "cosine", "word-cosine")


class Pairs(Asked):
    pairs: list[tuple[Word, Word]] = Field(
        max_length=limits.BATCH, fail_fast=True, examples=[[("dog", "cat"), ("rain", "weather")]]
    )
    pos: Pos = None
    lexicon: LexiconName = None


class MeasuredPairs(Pairs):
    measure: Word = "vector"


class MatchedPairs(Pairs):
    method: Word = "encoder"


class Score(BaseModel):
    a: str
    b: str
    score: float | None
    measure: str
    synset_a: str | None
    synset_b: str | None


class Scores(BaseModel):
    results: list[Score]
    warnings: list[str]


class ExplainedScore(Score):
    path: list[str] = Field([], description="From `synset_a` up to `ancestor` and down again.")
    ancestor: str | None = Field(None, description=f"A synset, or {VIRTUAL_ROOT} above all verbs.")


class MatchRecord(BaseModel):
    a: str
    b: str
    relation: Literal["equivalent", "narrower", "broader", "overlapping", "disjoint"]
    score: float
    synset_a: str | None
    synset_b: str | None
    reason: str


class ProfileScore(BaseModel):
    measure: str
    score: float | None
    category_a: str | None
    category_b: str | None
    profile_a: list[str] = []
    profile_b: list[str] = []


class FullComparison(BaseModel):
    match: MatchRecord | None = Field(description="Null where the lexicon lacks a word.")
    scores: list[ExplainedScore]
    by_profiles: list[ProfileScore]
    synsets: dict[str, SynsetRecord] = Field(description="Those that the scores name.")


@router.get("/similarity")
def similarity(
    a: Word,
    b: Word,
    workspace: Opened,
    measure: Word = "vector",
    pos: Pos = None,
    lexicon: LexiconName = None,
) -> ExplainedScore:
    """How close two words or synsets are, with their closest senses and the path between them."""
    found = ps.compare(a, b, measure, pos=pos, lexicon=workspace.lexicon(lexicon))
    return ExplainedScore(**found.to_dict(explain=True))


@router.post("/similarity/batch")
def similarity_batch(asked: MeasuredPairs, workspace: Opened, request: Request) -> Scores:
    """The score of each pair. It is null for an unknown word."""
    lexicon = workspace.lexicon(asked.lexicon)
    with notices.collected() as warnings:
        found = ps.comparisons(asked.pairs, asked.measure, pos=asked.pos, lexicon=lexicon, jobs=1)
        results = [Score(**comparison.to_dict()) for comparison in while_connected(request, found)]
    return Scores(results=results, warnings=warnings)


@router.get("/match")
def match(
    a: Word,
    b: Word,
    workspace: Opened,
    pos: Pos = None,
    lexicon: LexiconName = None,
    method: Word = "encoder",
) -> MatchRecord:
    """What `a` is to `b`, and why."""
    return MatchRecord(
        **ps.match(a, b, lexicon=workspace.lexicon(lexicon), pos=pos, method=method).to_dict()
    )


@router.post("/match/batch")
def match_batch(asked: MatchedPairs, workspace: Opened, request: Request) -> list[MatchRecord]:
    """The relation of each pair. An unknown word matches only itself."""
    matcher = matcher_of(workspace.lexicon(asked.lexicon), asked.pos, False, False, asked.method)
    matches = while_connected(request, matcher.pairs(asked.pairs))
    return [MatchRecord(**found.to_dict()) for found in matches]


@router.get("/compare")
def compare(
    a: Word, b: Word, workspace: Opened, pos: Pos = None, lexicon: LexiconName = None
) -> FullComparison:
    """The match of two words, and their score by every measure that the lexicon allows."""
    source, scores = workspace.lexicon(lexicon), []
    for measure in MEASURES:
        try:
            scores.append(similarity(a, b, workspace, measure, pos, lexicon))
        except ps.PolysemeError:  # The first measure asks least of the words and the lexicon.
            if measure == MEASURES[0]:
                raise
    try:
        matched = match(a, b, workspace, pos, lexicon)
    except ps.NotFoundError:
        matched = None
    names = {name for score in scores for name in (score.synset_a, score.synset_b, *score.path)}
    synsets = {
        name: SynsetRecord(**source.synset(name).to_dict())
        for name in sorted(filter(None, names - {VIRTUAL_ROOT}))
    }
    profiles = workspace.profiles
    by_profiles = [] if profiles is None else profile_scores(a, b, profiles)
    return FullComparison(match=matched, scores=scores, by_profiles=by_profiles, synsets=synsets)


def profile_scores(a: str, b: str, profiles: Profiles) -> list[ProfileScore]:
    found = (ps.compare(a, b, measure, profiles=profiles) for measure in _BY_PROFILES)
    return [ProfileScore(**comparison.to_dict(explain=True)) for comparison in found]
