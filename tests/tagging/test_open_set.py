"""New senses, and no sense at all, against those that the networks were trained on."""

import pytest

import polyseme as ps

FAULTS = [{"word": "bug", "definition": "an error in a program that makes the software fail"}]


@pytest.fixture(scope="module", params=["fast", "accurate"])
def english(request):
    return ps.Tagger(request.param, lexicon="english")


def tagged(tagger, text, word):
    return next((found for found in tagger(text) if found.text == word), None)


@pytest.mark.parametrize(
    ("word", "new", "old"),
    [
        (
            "cloud",
            "Our customers run their databases and servers in the cloud.",
            "A dark cloud drifted over the hills, and the rain began.",
        ),
        (
            "feed",
            "Her posts keep appearing in my feed whenever I open the app.",
            "The farmer bought hay and feed for his cattle.",
        ),
        (
            "troll",
            "An anonymous troll left abusive comments on the forum.",
            "In the fairy tale an ugly troll lives in a cave under the mountain.",
        ),
    ],
)
def test_the_context_chooses_between_a_new_sense_and_an_old(english, wn, word, new, old):
    assert tagged(english, new, word).synset.index >= len(wn)
    assert tagged(english, old, word).synset.index < len(wn)


def test_one_listed_sense_is_not_certain(english):
    assert 0.8 < tagged(english, "She played the violin in an orchestra.", "violin").confidence < 1


@pytest.mark.parametrize("method", ["fast", "accurate"])
def test_a_missing_sense_leaves_more_of_a_remainder(method):
    tagger = ps.Tagger(method, lexicon="wordnet")

    def listed(text):
        start = text.index("tablet")
        return sum(word.confidence for word in tagger.rank(text, start, start + 6))

    missing = listed("He installed the browser on his tablet and swiped across the touchscreen.")
    assert missing < listed("Swallow one aspirin tablet with water after meals.")


def test_a_layers_sense_competes_with_no_training():
    terms = ps.Lexicon.from_records(
        [{"word": "anchor", "sense": "link", "definition": "an HTML tag that links to a web page"}]
    )
    tagger = ps.Tagger(lexicon=[terms, "english"])
    assert tagged(tagger, "Each anchor on the web page has a URL.", "anchor").synset.name == "link"
    ship = tagged(tagger, "The ship dropped its anchor in the harbor.", "anchor")
    assert ship.synset.name == "anchor.n.01"


def test_a_glossarys_only_sense_is_not_forced_on_an_everyday_use():
    glossary, leaf = ps.Lexicon.from_records(FAULTS), "A bug crawled up the leaf."
    tagger = ps.Tagger(lexicon=glossary)
    assert [(word.text, word.reason) for word in tagger(leaf).unknown if word.text == "bug"] == [
        ("bug", "no-sense-fits")
    ]
    assert tagged(tagger, "The developers fixed a bug in the code.", "bug").confidence > 0.8
    assert tagged(ps.Tagger("lesk", lexicon=glossary), leaf, "bug")


def test_a_words_uses_lean_together_within_a_text_only():
    tagger, vague = ps.Tagger(lexicon="wordnet"), "It was a fine bass."
    others = ["He caught a bass in the lake with his fishing rod."] * 3
    alone = tagged(tagger, vague, "bass")
    batch = list(tagger.pipe([*others, vague]))[-1]
    assert batch[-1].confidence == alone.confidence
    assert tagger(" ".join([*others, vague]))[-1].synset.lexname in ("noun.animal", "noun.food")
