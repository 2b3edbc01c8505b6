"""The taxonomy measures, beside NLTK and on the inputs that other tools get wrong."""

import math
from itertools import pairwise

import numpy as np
import pytest
from nltk.corpus.reader.wordnet import WordNetICCorpusReader

import polyseme as ps
from polyseme.measures import JCN_CAP, InformationContent, compare, similarities, similarity
from polyseme.measures.information import COUNTS_FILE
from polyseme.measures.taxonomy import MAX_DEPTH, taxonomy_of

TAXONOMY_MEASURES = ["path", "logpath", "lch", "wup", "res", "jcn", "lin"]


@pytest.fixture(scope="module")
def noun_pairs(wn, nltk_wordnet):
    """Random pairs are far apart, so half of these are neighbours in the file."""
    random = np.random.default_rng(1)
    left = random.integers(1, 82_000, 1200)
    right = np.r_[random.integers(1, 82_115, 600), left[600:] + random.integers(1, 40, 600)]
    theirs = [[nltk_wordnet.synset(wn.synset(n).name) for n in side] for side in (left, right)]
    return left, right, list(zip(*theirs, strict=True))


@pytest.mark.parametrize("measure", ["path", "lch"])
def test_path_and_lch_are_nltks(noun_pairs, measure):
    left, right, theirs = noun_pairs
    expected = [getattr(a, f"{measure}_similarity")(b) for a, b in theirs]
    assert similarities(left, right, measure) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("file", [COUNTS_FILE, "ic-semcor.dat"])
def test_content_measures_are_nltks_given_the_same_counts(noun_pairs, nltk_data, file):
    folder = nltk_data / "corpora/wordnet_ic"
    if not (folder / file).exists():
        pytest.skip("This build had no files of information content.")
    counts = WordNetICCorpusReader(str(folder), ".*").ic(file)
    ic = None if file == COUNTS_FILE else InformationContent.load(folder / file)
    left, right, theirs = noun_pairs
    counted = np.array([all(counts["n"][s.offset()] for s in pair) for pair in theirs])
    assert counted.sum() > 30
    for measure in ("res", "jcn", "lin"):
        ours = similarities(left, right, measure, ic=ic)
        assert np.isfinite(ours).all()
        for score, (a, b) in zip(ours[counted], np.array(theirs)[counted], strict=True):
            expected = getattr(a, f"{measure}_similarity")(b, counts)
            assert score == pytest.approx(min(expected, JCN_CAP), rel=1e-9)


@pytest.mark.parametrize(
    ("a", "b", "measure", "expected", "ancestor"),
    [
        ("man.n.01", "woman.n.01", "wup", 16 / 18, "adult.n.01"),
        ("dog.n.01", "cat.n.01", "wup", 24 / 28, "carnivore.n.01"),
        ("dog.n.01", "cat.n.01", "logpath", -math.log(5), "carnivore.n.01"),
        ("entity.n.01", "entity.n.01", "lin", 1, "entity.n.01"),
        ("entity.n.01", "entity.n.01", "jcn", JCN_CAP, "entity.n.01"),
        ("trust.n.01", "facula.n.02", "res", 0, "entity.n.01"),
        ("car", "automobile", "path", 1, "car.n.01"),
        ("breathe.v.01", "think.v.03", "path", 1 / 3, "*ROOT*"),
    ],
)
def test_known_values(a, b, measure, expected, ancestor):
    assert similarity(a, b, measure) == similarity(b, a, measure) == pytest.approx(expected)
    assert compare(a, b, measure).to_dict(explain=True)["ancestor"] == ancestor


@pytest.mark.parametrize("measure", ["path", "wup", "lin"])
def test_every_synset_is_fully_similar_to_itself(wn, measure):
    every = np.arange(len(wn))
    assert (similarities(every, every, measure) == 1).all()


@pytest.mark.parametrize("measure", [*TAXONOMY_MEASURES, "vector"])
def test_every_synset_against_each_of_its_ancestors(wn, measure):
    ancestors = taxonomy_of(wn).ancestors
    real = ancestors.values < len(wn)
    below, above = ancestors.owners()[real], ancestors.values[real]
    scores = similarities(below, above, measure)
    own = similarities(np.arange(len(wn)), np.arange(len(wn)), measure)
    assert np.isfinite(scores).all()
    assert (scores == similarities(above, below, measure)).all()
    assert (scores <= np.minimum(own[below], own[above])).all()


@pytest.mark.parametrize("measure", TAXONOMY_MEASURES)
def test_one_rule_for_senses_with_no_common_ancestor(measure):
    assert similarity("cat.n.01", "buy.v.01", measure) is None
    assert similarity("red.s.01", "fast.a.01", measure) is None
    assert math.isfinite(similarity("restrain.v.01", "inhibit.v.04", measure))
    assert math.isfinite(similarity("trust.n.01", "facula.n.02", measure))


def test_a_path_follows_hypernyms_and_has_the_length_that_was_scored(wn):
    for a, b in np.random.default_rng(2).integers(0, 82_115, (100, 2)).tolist():
        found = compare(a, b, "path")
        path = found.path
        assert (path[0].index, path[-1].index, len(path)) == (a, b, round(1 / found.score))
        for one, other in pairwise(path):
            assert other in one.related("hypernyms") or one in other.related("hypernyms")


def test_loops_are_walked_once(hierarchy):
    loop = {"hen": ["egg"], "egg": ["hen"], "chick": ["hen"], "stone": ["stone"]}
    with pytest.warns(ps.PolysemeWarning):
        lexicon = hierarchy(loop)
    assert similarity("chick", "egg", "path", lexicon=lexicon) == 1 / 3
    assert [s and s.name for s in compare("chick", "stone", "wup", lexicon=lexicon).path] == [
        *("chick", "hen", None, "stone")
    ]


def test_a_hierarchy_past_the_limit_is_refused(hierarchy):
    chain = hierarchy({f"w{n}": [f"w{n - 1}"] if n else [] for n in range(MAX_DEPTH + 5)})
    with pytest.raises(ps.LimitError, match="levels deep"):
        similarity("w1", "w2", "path", lexicon=chain)
