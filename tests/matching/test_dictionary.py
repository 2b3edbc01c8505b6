from itertools import product
from xml.etree import ElementTree

import pytest

from polyseme import InputError, Lexicon, LimitError, NotFoundError
from polyseme.matching import (
    RELATIONS,
    match,
    matches,
    synonym_sets,
    synonymy,
    word_context,
    word_field,
)


def rows_of(context):
    return {word: set(context.object_concept(word).intent) for word in context.objects}


def heights(svg):
    texts = ElementTree.fromstring(svg).iterfind(".//*[@class='objects']")
    return {word: float(text.get("y")) for text in texts for word in text.text.split(", ")}


def test_the_papers_example(dictionary):
    assert match("enormous", "huge", dictionary).relation == "equivalent"
    assert match("big", "huge", dictionary).relation == "broader"
    assert match("prominent", "well-known", dictionary).relation == "narrower"
    overlap = match("big", "Well Known", dictionary)
    assert overlap.relation == "overlapping"
    assert "Only Well Known has well-known#1." in overlap.reason


def test_the_context_is_reflexive_and_symmetric_with_private_marks(dictionary):
    rows = rows_of(word_context(None, dictionary))
    assert len(rows) == 12
    assert all(word in row for word, row in rows.items())
    assert all((a in rows[b]) == (b in rows[a]) for a, b in product(rows, rows))
    assert rows["strong"] == {"strong", "big", "strong#1"}
    assert [word for word, row in rows.items() if "strong#1" in row] == ["strong"]


def test_relations_are_those_of_the_attribute_sets(dictionary):
    rows = rows_of(word_context(None, dictionary))
    for word, ours in rows.items():
        expected = {relation: set() for relation in RELATIONS}
        for other, theirs in rows.items():
            holds = [ours == theirs, ours < theirs, ours > theirs, bool(ours & theirs), True]
            relation = RELATIONS[holds.index(True)]
            assert match(word, other, dictionary).relation == relation
            expected[relation] |= {other} - {word}
        for relation, others in expected.items():
            assert {found.b for found in matches(word, relation, dictionary)} == others


def test_transitivity_joins_chains_of_synonyms(tmp_path):
    (tmp_path / "chain.txt").write_text("a 1. b\nb 1. c\nc 1. d\ne 1. a thing apart\n")
    chain = Lexicon.load(tmp_path / "chain.txt")
    assert match("a", "d", chain).relation == "disjoint"
    assert match("a", "d", chain, transitive=True).relation == "equivalent"
    assert match("a", "e", chain, transitive=True).relation == "disjoint"


def test_general_words_are_drawn_on_top(dictionary):
    y = heights(word_field(["big", "huge", "enormous", "noted"], dictionary).to_svg())
    assert y["big"] < y["huge"] == y["enormous"]
    y = heights(word_field(["poodles", "animal", "dog"]).to_svg())
    assert y["animal"] < y["dog"] < y["poodle"]
    y = heights(word_field(["big", "huge", "enormous"]).to_svg())
    assert y["big"] < min(y["huge"], y["enormous"])


def test_wordnets_context_has_nltks_synonyms(nltk_wordnet):
    synsets = nltk_wordnet.synsets("car")
    expected = {name.lower().replace("_", " ") for s in synsets for name in s.lemma_names()}
    assert rows_of(word_context(words=["car"]))["car"] == expected


def test_synonym_sets_are_a_lexicon(dictionary, tmp_path):
    synonym_sets(word_context(None, dictionary)).export(tmp_path / "sets.csv")
    exported = Lexicon.load(tmp_path / "sets.csv")
    assert set(exported.synsets("huge")[0].lemmas) == {"huge", "enormous"}
    above = exported.synsets("noted")[0].hypernyms()
    assert {synset.lemmas[0] for synset in above} == {"big", "well-known"}


def test_bad_input_is_explained(dictionary, tmp_path, monkeypatch):
    with pytest.raises(NotFoundError, match="Did you mean huge"):
        word_field(["big", "hugee"], dictionary)
    (tmp_path / "bad.txt").write_text("a 1. b\nthis line is only some prose with no senses\n")
    with pytest.raises(InputError, match="line 2"):
        Lexicon.load(tmp_path / "bad.txt")
    monkeypatch.setattr(synonymy, "MAX_CROSSES", 100)
    with pytest.raises(LimitError, match="`transitive=`"):
        word_context(None, dictionary, transitive=True)


def test_the_commands_take_a_dictionary(records, dictionary_file, tmp_path):
    assert records("match", "big", "huge", "--lexicon", dictionary_file)[0]["relation"] == "broader"
    field = records("lattice", "--words", "big", "huge", "--lexicon", dictionary_file, "--count")
    assert field == [{"concepts": 2, "edges": 1}]
    records("lattice", "--lexicon", dictionary_file, "--synsets", tmp_path / "sets.json")
    assert "remarkable" in Lexicon.load(tmp_path / "sets.json")
