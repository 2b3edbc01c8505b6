import pytest

import polyseme as ps
from polyseme.text.languages import get_language
from polyseme.text.pos import ADJ, NOUN, VERB

FORMS = {
    "NNS": "city/cities day/days box/boxes monarch/monarchs hero/heroes piano/pianos wolf/wolves "
    "chairwoman/chairwomen human/humans crisis/crises sheep/sheep earnings/earnings bus/buses "
    "lens/lenses mother-in-law/mothers-in-law attorney_general/attorneys_general CD/CDs "
    "credit_card/credit_cards passer-by/passers-by grandchild/grandchildren cheese/cheeses",
    "VBZ": "try/tries go/goes have/has wash/washes give_up/gives_up double-check/double-checks",
    "VBD": "go/went lay_off/laid_off undertake/undertook behave/behaved stop/stopped open/opened "
    "prefer/preferred offer/offered panic/panicked visit/visited unplug/unplugged target/targeted "
    "Give/Gave welcome/welcomed become/became limit/limited control/controlled play/played",
    "VBN": "go/gone rewrite/rewritten take_care_of/taken_care_of put/put buy/bought",
    "VBG": "die/dying make/making see/seeing begin/beginning be/being singe/singeing fix/fixing",
    "JJR": "big/bigger happy/happier good/better useful/more_useful tired/more_tired large/larger",
    "JJS": "simple/simplest bad/worst well-known/most_well-known best/best",
    "RBR": "fast/faster quickly/more_quickly",
}


@pytest.mark.parametrize("tag", FORMS)
def test_forms(tag):
    expected = dict(pair.replace("_", " ").split("/") for pair in FORMS[tag].split())
    assert {lemma: ps.inflect(lemma, tag) for lemma in expected} == expected


def test_features_name_a_form_too():
    assert ps.inflect("take", "Tense=Past|VerbForm=Part") == "taken"
    assert ps.inflect("be", {"Tense": "Past", "Number": "Plur"}) == "were"
    assert ps.inflect("be", "Tense=Pres|Person=1|Number=Sing") == "am"
    assert ps.inflect("fly", "Number=Plur") == "flies"
    assert ps.inflect("fly", "Number=Plur", "VERB") == "fly"


def test_wordnet_knows_the_forms_of_its_common_verbs(wn):
    verbs = {s.lemma for v in wn.all_synsets("v") for s in v.senses if s.count > 2}
    forms = [(v, ps.inflect(v, t)) for v in verbs if v.isalpha() for t in ("VBD", "VBN", "VBG")]
    unknown = {form for verb, form in forms if verb.lower() not in wn.lemmas(form, "v")}
    assert unknown == {"shorn"}  # Which it has as an adjective


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("go", "past"), "names no form"), (("", "NNS"), "A lemma"), (("a", "_", "DET"), "inflects")],
)
def test_refusals(arguments, message):
    with pytest.raises(ps.InputError, match=message):
        ps.inflect(*arguments)


@pytest.mark.parametrize(
    ("text", "word", "pos", "lemma", "tag"),
    [
        ("She has not yet finished it.", "finished", VERB, "finish", "VBN"),
        ("She finished it.", "finished", VERB, "finish", "VBD"),
        ("He cut the rope.", "cut", VERB, "cut", "VBD"),
        ("He will cut the rope.", "cut", VERB, "cut", "VB"),
        ("They have come home.", "come", VERB, "come", "VBN"),
        ("I saw these sheep there.", "sheep", NOUN, "sheep", "NNS"),
        ("It is the biggest one.", "biggest", ADJ, "big", "JJS"),
    ],
)
def test_the_context_tells_forms_that_are_spelled_alike(text, word, pos, lemma, tag):
    english = get_language("en")
    doc = english.read([text])
    token = doc.starts.tolist().index(text.index(word))
    assert english.form_tag(doc, token, token, pos, [lemma]) == tag


@pytest.mark.parametrize(
    ("marked", "word", "tag", "expected"),
    [
        ("A [big] dog", "enormous", "JJ", "An enormous dog"),
        ("an [odd] idea", "unique", "JJ", "a unique idea"),
        ("a [frank] man", "honest", "JJ", "an honest man"),
        ("A [BIG] DOG", "enormous", "JJ", "AN ENORMOUS DOG"),
        ("vitamin A [helps]", "aids", "VBZ", "vitamin A aids"),
        ("[Big] dogs", "large", "JJ", "Large dogs"),
        ("We [fired] him today", "laid off", "VBD", "We laid him off today"),
        ("We [fired] her son", "laid off", "VBD", "We laid off her son"),
    ],
)
def test_a_sentence_is_put_right_around_the_new_word(marked, word, tag, expected):
    text, span = (
        marked.replace("[", "").replace("]", ""),
        (marked.index("["), marked.index("]") - 1),
    )
    assert get_language("en").replace(text, *span, word, tag)[1] == expected
