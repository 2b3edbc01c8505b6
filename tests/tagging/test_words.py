"""What counts as one word, and what as none."""

import pytest

import polyseme as ps


def tagged(text, **options):
    return {word.text: word.lemma for word in ps.Tagger(**options)(text)}


@pytest.mark.parametrize(
    ("text", "word", "lemma"),
    [
        ("Her sister-in-law sang.", "sister-in-law", "sister-in-law"),
        ("He bought two T-shirts.", "T-shirts", "T-shirt"),
        ("They lack self-control.", "self-control", "self-control"),
        ("It is a short-term loan.", "short-term", "short-term"),
        ("We met at the ice-cream shop.", "ice-cream", "ice_cream"),
        ("The real-estate market fell.", "real-estate", "real_estate"),
        ("They must co-ordinate their work.", "co-ordinate", "coordinate"),
        ("The par-\nliament voted.", "par-\nliament", "parliament"),
    ],
)
def test_a_word_with_hyphens_is_tagged_whole(text, word, lemma):
    assert tagged(text)[word] == lemma


def test_the_parts_of_an_unlisted_word_are_tagged():
    assert {"dog", "friendly"} <= set(tagged("It is a dog-friendly hotel."))


def test_entities_addresses_and_handles_get_no_sense():
    text = "The bread &amp; water &gt; wine, says @river_bank http://a.org/b_cat or cat_x@a.org"
    assert set(tagged(text)) == {"bread", "water", "wine", "says"}


def glossary(language, *words):
    return ps.Lexicon.from_records(({"word": w, "definition": w} for w in words), "g", language)


def test_a_separable_verb_has_its_own_sense():
    lexicon = glossary("de", "fangen", "anfangen", "rufen", "an")
    assert tagged("Der Film fängt gleich an.", lexicon=lexicon) == {"fängt": "anfangen"}
    assert tagged("Er ruft sie an. Er fängt Fische.", lexicon=lexicon) == {"fängt": "fangen"}


def test_german_words_that_are_cut_short_or_marked_for_gender():
    lexicon = glossary("de", "Vorteil", "Nachteil", "Schüler", "innen")
    found = tagged("Vor- und Nachteile für Schüler*innen", lexicon=lexicon)
    assert list(found.values()) == ["Vorteil", "Nachteil", "Schüler"]


def test_traditional_characters_are_tagged_as_simplified_ones_are():
    lexicon = glossary("zh", "学生", "图书馆")
    assert tagged("學生在圖書館讀書。", lexicon=lexicon) == {"學生": "学生", "圖書館": "图书馆"}


def test_the_repr_names_the_method_that_runs():
    assert repr(ps.Tagger(lexicon=glossary("en", "bug"))) == "<Tagger lesk: g>"
