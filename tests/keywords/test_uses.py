import math
from functools import partial

import numpy as np
import pytest
from scipy.sparse import csr_array

import polyseme as ps
from polyseme import keywords
from polyseme.keywords.extraction import default_space
from polyseme.spaces.conceptual.text_vectors import word_cosines
from polyseme.vectors import unit

MONEY = "The bank raised the interest rate on loans and mortgages. A cat slept. Debts grew."
RIVER = "They fished from the bank of the river, where the stream meets the lake."
MUSIC = "The orchestra played a symphony with violins, cellos and a piano."

by_angle = partial(ps.extract_keywords, method="vectors")
all_by_angle = partial(ps.index_texts, method="vectors")


@pytest.fixture(scope="module")
def space():
    return default_space()


@pytest.fixture(scope="module")
def arabic(tmp_path_factory, wn):
    words = {
        "dog.n.01": "كلب",
        "cat.n.01": "قط",
        "bank.n.01": "ضفة",
        "depository_financial_institution.n.01": "مصرف",
        "soccer.n.01": "كرة القدم",
    }
    rows = (f"{wn.synset(name).id}\tarb:lemma\t{word}\n" for name, word in words.items())
    path = tmp_path_factory.mktemp("omw") / "arb.tab"
    path.write_text("".join(rows), "utf-8")
    return ps.ConceptSpace(path)


def test_keywords_are_the_words_nearest_to_the_text(space):
    found = by_angle(MONEY, top=20)
    assert {"interest rate", "loan", "mortgage", "debt"} <= set(found.words[:5])
    assert {"cat", "sleep"} <= set(found.words[5:])
    assert "loan" in found.fields[0][0]
    angles = [space.angle(term.meaning, MONEY) for term in found.terms]
    assert [term.angle for term in found.terms] == pytest.approx(angles, abs=1e-3)
    assert angles == pytest.approx(sorted(angles), abs=1e-3)


def test_a_title_counts_with_its_text():
    assert by_angle(ps.Document("a", "Qzx.", {"Title": "Violins"})).words == ["violin"]


def test_context_selects_among_a_homonyms_meanings(space):
    assert space.meaning("bank", RIVER).name == "bank.n.01"
    assert space.meaning("banks", MONEY).name == "depository_financial_institution.n.01"
    assert space.angle("bank", "shore", context=RIVER) < space.angle("bank", "shore", context=MONEY)
    assert space.are_close("car", "automobile") and not space.are_close("car", "violin")
    assert space.angle(MUSIC, MUSIC) == 0


def test_a_batch_is_the_same_on_any_number_of_cores(space):
    texts = [MONEY, RIVER, MUSIC] * 400
    assert list(all_by_angle(texts, jobs=1)) == list(all_by_angle(texts, jobs=2))
    assert list(all_by_angle([])) == []


def test_a_text_with_no_known_word_says_so(space):
    with pytest.raises(ps.NotFoundError, match="no known word"):
        by_angle("the qzx of 12 كتاب")
    with pytest.warns(ps.PolysemeWarning, match="2 texts have no known word"):
        found = list(all_by_angle(["qzx", MUSIC, None]))
    assert [bool(each.terms) for each in found] == [False, True, False]


def test_arabic_phrases_are_found_under_their_clitics(arabic):
    found = by_angle("\u200fملعب لكرةِ القدم قرب Bank وبالمصارف", arabic)
    assert sorted(found.words) == ["كرة القدم", "مصرف"]


def test_equivalents_in_another_language(arabic):
    assert keywords.equivalents("bank", None, arabic, context=RIVER)[0].word == "ضفة"
    assert keywords.equivalents("bank", None, arabic, context=MONEY)[0].word == "مصرف"
    assert keywords.equivalents("وكلبهم", arabic)[0][::3] == ("dog", 0)
    nearest = keywords.equivalents("poodle", None, arabic)[0]
    assert nearest.word == "كلب" and 0 < nearest.distance < 1


def test_an_exported_wordnet_keeps_its_equivalents(arabic, tmp_path):
    arabic.fields.export(tmp_path / "out.csv")
    assert keywords.equivalents("ضفة", ps.ConceptSpace(tmp_path / "out.csv"))[0][::3] == ("bank", 0)


def test_equivalents_between_two_tables(tmp_path):
    rows = {"en": "fall,drop,slow\nfall,plummet,fast\n", "ar": "fall,سقط,slow\nfall,هوى,fast\n"}
    for name, text in rows.items():
        (tmp_path / f"{name}.csv").write_text("field,word,speed\n" + text, "utf-8")
    english, arabic = (ps.ConceptSpace(tmp_path / f"{name}.csv") for name in rows)
    assert [each.word for each in keywords.equivalents("plummet", english, arabic)] == [
        "هوى",
        "سقط",
    ]
    with pytest.raises(ps.InputError, match="no field in common"):
        keywords.equivalents("plummet", english)


def test_nearest_texts_need_share_no_word():
    found = keywords.nearest_texts("a guitar concert", [MONEY, RIVER, MUSIC])
    assert found[0].document == "2" and found[0].angle < math.pi / 2


def test_categories():
    examples = {"money": [MONEY], "music": [MUSIC]}
    with pytest.warns(ps.PolysemeWarning):
        found = keywords.categorize(["credit and cash", "a guitar concert", "qzx"], examples)
    assert [placement.category for placement in found] == ["money", "music", None]
    with pytest.warns(ps.PolysemeWarning), pytest.raises(ps.InputError, match='"other"'):
        keywords.categorize([MONEY], examples | {"other": ["qzx"]})


def test_unknown_words_learn_their_vectors_from_a_collection(monkeypatch):
    random, topics = np.random.default_rng(0), {"Zorblat": MONEY, "Quixnar": MUSIC}
    texts = [
        f"{name} {' '.join(random.choice(text.split(), 8))}"
        for name, text in topics.items()
        for _ in range(150)
    ]
    examples = {name: [text] for name, text in topics.items()}
    placed = keywords.categorize([*topics, *texts], examples)
    assert [found.category for found in placed[:2]] == [*topics]
    for adapt in (True, False):
        found = next(all_by_angle(texts, top=3, adapt=adapt))
        assert ("zorblat" in found.words) == adapt == (None in found.to_dict()["meanings"])
    monkeypatch.setattr("polyseme.spaces.conceptual.space.TEXTS_A_PART", 700)
    in_parts = zip(all_by_angle(texts * 5), texts * 5, strict=True)
    assert all(text.split()[0].lower() in found.words for found, text in in_parts)


def test_the_angles_of_adapted_keywords_are_those_of_the_words_vectors():
    random = np.random.default_rng(0)
    weights = csr_array((random.random((30, 40)) * (random.random((30, 40)) < 0.08)).astype("f"))
    texts = unit(random.normal(size=(30, 5)))
    words = unit(np.c_[weights.T @ texts, np.ones(40)])[:, :-1]
    assert word_cosines(texts, weights) == pytest.approx((texts @ words.T)[weights.nonzero()], 1e-4)


def test_a_text_of_another_language_is_warned_of():
    with pytest.warns(ps.PolysemeWarning, match="Only 5% of the words are known"):
        by_angle("وصل المسافرون " * 10 + "web")


def test_another_languages_fields_are_named_in_its_words(arabic):
    assert by_angle("الكلب", arabic).fields[0][0] == "كلب"


def test_key_sentences_keep_their_order_and_offsets():
    text = "Mr. J. Smith took a loan at the bank.  A cat slept!\n\nHis mortgage and debts grew."
    found = list(keywords.key_sentences([text], top=2))
    expected = ["Mr. J. Smith took a loan at the bank.", "His mortgage and debts grew."]
    assert [text[each.start : each.end] for each in found] == expected
    assert [each.text for each in found] == expected


def test_each_meaning_lists_its_paragraphs():
    text = f"{MONEY}\n\n{RIVER}\n\nAn automobile.\n\nCars and trucks.\n\nA car on the road."
    uses = {use.meaning.name: use for use in keywords.meaning_uses([ps.Document("d", text)])}
    assert uses["bank.n.01"].paragraphs == ["d#2"]
    assert uses["car.n.01"][1:] == ("car", ["d#3", "d#4", "d#5"])


@pytest.mark.parametrize(
    "call",
    [
        lambda: list(all_by_angle("one string")),
        lambda: by_angle(3),
        lambda: by_angle(MUSIC, top=0),
        lambda: keywords.categorize([MUSIC], {"music": [MUSIC]}),
        lambda: default_space().meaning("violin piano", MUSIC),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(ps.InputError):
        call()


def test_keywords_are_read_as_the_other_jobs_read_them():
    text = "We saw X-rays, a mother-in-law, credit-card fees and interest. Rates fell at once."
    words = set(by_angle(text, top=20).words)
    assert {"mother-in-law", "see", "credit card", "interest", "rate"} <= words
    assert not {"saw", "ray", "interest rate", "at once"} & words


def test_a_title_or_a_repeat_is_no_key_sentence():
    documents = [ps.Document("a", "A violin played. A violin played.", {"title": "Violins"}), ""]
    with pytest.warns(ps.PolysemeWarning, match="1 text has"):
        assert [each[:3] for each in keywords.key_sentences(documents)] == [("a", 0, 16)]
