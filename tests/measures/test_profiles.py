import numpy as np
import pytest

import polyseme as ps
from polyseme.measures.catalogue import PROFILE_MEASURES
from tests import toy_corpora as toy

pytestmark = pytest.mark.filterwarnings("ignore:The corpus is small")
WORDS = ["star", "Planets", "actor", "loan"]


@pytest.fixture
def how():
    return {"profiles": toy.english_profiles()}


@pytest.mark.parametrize("measure", PROFILE_MEASURES)
def test_every_interface_gives_the_same_symmetric_scores(how, measure):
    matrix = ps.similarity_matrix(WORDS, None, measure, **how)
    assert matrix == pytest.approx(matrix.T, abs=1e-6)
    assert matrix.diagonal() == pytest.approx(1, abs=1e-5)
    assert min(matrix[0, 1], matrix[0, 2]) > max(matrix[1, 2], matrix[0, 3]) + 0.2
    assert ps.similarities(["star"] * 4, WORDS, measure, **how) == pytest.approx(matrix[0])
    assert ps.similarity("star", "actor", measure, **how) == pytest.approx(matrix[0, 2])
    assert ps.nearest("loan", 1, measure, **how)[0].word in toy.TOPICS["finance"].split()


@pytest.mark.parametrize("association", ["pmi", "cp"])
def test_words_are_as_close_as_their_closest_categories(how, association):
    profiles = how["profiles"]
    sky, fame = profiles.strengths(association).toarray()[:2]
    found = ps.compare("comet", "actor", "cosine", association=association, **how)
    assert found.score == pytest.approx(sky @ fame / np.sqrt((sky @ sky) * (fame @ fame)), 1e-4)
    found = ps.compare("star", "actor", "cosine", association=association, **how)
    assert (found.score, *map(str, found.senses)) == (pytest.approx(1), "fame", "fame")


def test_unknown_words_give_no_score(how):
    assert ps.similarity("star", "xyzzy", **how) is None
    with pytest.warns(ps.PolysemeWarning, match="2 of 3 pairs.*xyzzy"):
        scores = ps.similarities(["star", "xyzzy", None], ["sun"] * 3, **how)
    assert np.isnan(scores).tolist() == [False, True, True]
    assert len(ps.similarities([], [], **how)) == 0
    with pytest.raises(ps.NotFoundError, match="Did you mean planet"):
        ps.nearest("plannet", **how)


def test_options_may_be_phrases(how):
    with pytest.warns(ps.PolysemeWarning, match="1 of 3 options"):
        ranked = ps.choose("comet", ["xyzzy", "a big loan", "the orbit of a moon"], **how)
    assert [option.word for option in ranked] == ["the orbit of a moon", "a big loan", "xyzzy"]


def test_synsets_and_words_that_the_corpus_lacks(wn):
    profiles = toy.wordnet_profiles()
    items = [
        "star.n.01",
        wn.synset("star.n.01"),
        profiles.thesaurus.category("star.n.01"),
        "quasar",
    ]
    scores = ps.similarity_matrix(items, ["telescope", "guitar"], profiles=profiles)
    assert (scores[:, 0] > scores[:, 1] + 0.3).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "wup"}, "Profiles have no measure"),
        ({"association": "cp"}, "blend has its own"),
        ({"measure": "lin", "association": "dice"}, "pmi or cp"),
        ({"pos": "n"}, "does not go with `profiles=`"),
        ({"other_language": "de"}, "know words of en, not de"),
        ({"profiles": None, "measure": "jsd"}, "needs `profiles=`"),
    ],
)
def test_bad_options(how, options, message):
    with pytest.raises(ps.InputError, match=message):
        ps.similarity("star", "sun", **how | options)
