from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyseme as ps
from polyseme.tagging.lesk import best_combination

# Lesk's own example (1986)
PINE_CONE = [
    ("pine", "kinds of evergreen tree with needle-shaped leaves"),
    ("pine", "waste away through sorrow or illness"),
    ("cone", "solid body which narrows to a point"),
    ("cone", "something of this shape whether solid or hollow"),
    ("cone", "fruit of certain evergreen trees"),
]


def lexicon(rows):
    return ps.Lexicon.from_records({"word": word, "definition": text} for word, text in rows)


@pytest.mark.parametrize("method", ["joint-lesk", "lesk"])
@pytest.mark.parametrize("order", [1, -1])
def test_pine_cone(method, order):
    words = ps.Tagger(method, lexicon=lexicon(PINE_CONE[::order]))("pine cone")
    assert [word.synset.definition for word in words] == [PINE_CONE[0][1], PINE_CONE[4][1]]


def test_the_joint_choice_stays_within_a_sentence():
    words = ps.Tagger("joint-lesk", lexicon=lexicon(PINE_CONE))("A pine. A cone.")
    assert words[1].synset.definition == PINE_CONE[2][1]


@given(st.lists(st.integers(1, 4), min_size=1, max_size=4), st.integers(0, 1000))
def test_the_beam_finds_the_best_of_few_combinations(sizes, seed):
    bounds = np.cumsum([0, *sizes])
    overlaps = np.random.default_rng(seed).integers(0, 4, (bounds[-1], bounds[-1]))
    overlaps += overlaps.T

    def total(choice):
        return sum(overlaps[pair] for pair in combinations(choice, 2))

    best = max(map(total, product(*(range(*pair) for pair in pairwise(bounds)))))
    assert total(best_combination(overlaps, bounds)) == best


def test_a_sentence_with_countless_combinations_ends():
    words = ps.Tagger("joint-lesk")("the good line, a hard point, " * 50)
    assert len(words) >= 150


@pytest.mark.parametrize("priors", [True, False])
def test_lesk_on_wordnet(priors):
    tagger = ps.Tagger("lesk", priors=priors)
    texts = ["The bank lends money and takes deposits.", "The bank of the river was a muddy slope."]
    assert [words[0].synset.name for words in tagger.pipe(texts)] == [
        "depository_financial_institution.n.01",
        "bank.n.01",
    ]
    assert tagger("") == tagger("the of") == []


def test_without_priors_the_order_of_senses_does_not_matter():
    def confidences(rows, priors):
        ranked = ps.Tagger("lesk", lexicon=lexicon(rows), priors=priors).rank("a tall cone", 7, 11)
        return {word.synset.definition: round(word.confidence, 4) for word in ranked}

    assert confidences(PINE_CONE, False) == confidences(PINE_CONE[::-1], False)
    assert confidences(PINE_CONE, True) != confidences(PINE_CONE[::-1], True)
