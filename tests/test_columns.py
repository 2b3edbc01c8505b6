"""Each batch function takes pandas' and NumPy's columns as they are."""

import numpy as np
import pandas as pd
import pytest

import polyseme as ps
from polyseme.columns import is_missing
from polyseme.induction import induce
from polyseme.keywords import nearest_texts
from polyseme.matching import Matcher

pytestmark = pytest.mark.filterwarnings("ignore::polyseme.PolysemeWarning")

TEXTS = ["The dog barked at the cat.", None, "It is raining on the river bank."]
FILLED = [text or "" for text in TEXTS]
WORDS = ["dog", None, "cat"]


def series(dtype):
    """Its labels are not its positions."""
    return lambda cells: pd.Series(cells, range(len(cells) + 9, 9, -1), dtype)


COLUMNS = {
    "default": series(None),
    "object": series(object),
    "string": series("string"),
    "category": series("category"),
    "index": pd.Index,
    "array": lambda cells: np.array([np.nan if cell is None else cell for cell in cells], object),
    "masked": lambda cells: np.ma.masked_equal([cell or "?" for cell in cells], "?"),
    "strings": lambda cells: np.array(cells, np.dtypes.StringDType(na_object=None)),
}


@pytest.fixture(params=COLUMNS)
def column(request):
    return COLUMNS[request.param]


def test_what_is_missing():
    assert all(map(is_missing, [None, np.nan, np.float32("nan"), pd.NA, pd.NaT, np.ma.masked]))
    assert not any(map(is_missing, ["", "nan", 0, 0.0, [], np.array([np.nan, 1])]))


def test_tagging(column):
    tagger = ps.Tagger()
    assert list(tagger.pipe(column(TEXTS))) == list(tagger.pipe(FILLED))
    tags = ["NOUN", None, None]
    assert tagger.tag_tokens(column(WORDS), column(tags)) == tagger.tag_tokens(
        ["dog", "", "cat"], tags
    )


def test_similarities(column):
    scores = ps.similarities(column(WORDS), column(["cat", "cat", "cat"]), "wup")
    np.testing.assert_allclose(scores, [ps.similarity("dog", "cat", "wup"), np.nan, 1])
    matrix = ps.similarity_matrix(column(WORDS), measure="wup")
    assert np.isnan(matrix).sum(axis=1).tolist() == [1, 3, 1]
    assert ps.choose("puppy", column(WORDS)) == ps.choose("puppy", ["dog", "cat"])


def test_synset_indexes_with_gaps(wn):
    dog = wn.synset("dog.n.01").index
    masked = np.ma.masked_equal([dog, 0], 0)
    for gapped in (pd.Series([dog, None]), pd.Series([dog, None], dtype="Int64"), masked):
        np.testing.assert_equal(ps.similarities(gapped, pd.Series([dog, dog]), "path"), [1, np.nan])


def test_pairs_from_a_frame_or_an_array(column):
    frame = pd.DataFrame({"a": column(WORDS), "b": column(["animal", None, "cat"])})
    for pairs in (frame, frame.to_numpy()):
        assert [found.score for found in ps.comparisons(pairs, "path")][1:] == [None, 1]
        matches = list(Matcher().pairs(pairs))
        assert [match.relation for match in matches] == ["narrower", "disjoint", "equivalent"]
        assert matches[1].reason == "A word is missing."


def test_sets_of_words(column):
    assert ps.match_terms(column(WORDS), ["animal"]) == ps.match_terms(["dog", "cat"], ["animal"])
    assert ps.word_field(column(WORDS)).to_dict() == ps.word_field(["dog", "cat"]).to_dict()


def test_collections_of_texts(column):
    assert ps.ask("Is it raining?", column(TEXTS)).answer == "yes"
    counted = (ps.InformationContent.from_corpus(texts) for texts in (column(TEXTS), FILLED))
    assert len({ps.similarity("dog", "cat", "res", ic=ic) for ic in counted}) == 1


def test_keywords_and_induced_senses_keep_a_place_for_each_row(column):
    assert list(ps.index_texts(column(TEXTS))) == list(ps.index_texts(FILLED))
    assert nearest_texts("dog", column(TEXTS)) == nearest_texts("dog", FILLED)
    assert induce("dog", column(TEXTS * 10)).assignments[:3] == [0, -1, -1]


def test_profiles_from_a_column():
    thesaurus = ps.Thesaurus.from_categories({"pets": ["dog", "cat"], "water": ["river", "bank"]})
    texts = COLUMNS["string"](TEXTS * 30)
    profiles = ps.profile(texts, thesaurus=thesaurus)
    documents = [ps.Document("", text) for text in FILLED * 30]
    assert profiles.summary() == ps.profile(documents, thesaurus=thesaurus).summary()
    words = COLUMNS["string"](WORDS)
    assert np.isnan(ps.similarities(words, words, profiles=profiles)).tolist() == [0, 1, 0]
    assert ps.dominance("dog", texts, profiles)[0].share == 1


def test_an_index_of_a_column_has_its_labels_as_ids(tmp_path):
    index = ps.Index.build(COLUMNS["string"](TEXTS), tmp_path / "index")
    assert (len(index), index.search("dog")[0].id) == (3, "12")


def test_an_index_of_a_frame_has_its_ids_and_fields(tmp_path):
    frame = pd.DataFrame({"ID": [7, None, 9], "Text": TEXTS, "year": [None, 2020, 2021]})
    index = ps.Index.build(frame, tmp_path / "index")
    assert [(hit.id, hit.fields) for hit in index.search("dog", 1)] == [("7", {})]
    assert [hit.id for hit in index.search(where={"year": 2021})] == ["9"]
    with pytest.raises(ps.InputError, match='no string "text": found ID, year'):
        ps.Index.build(frame.drop(columns="Text"), tmp_path / "other")


def test_a_column_of_paths(tmp_path):
    (path := tmp_path / "dog.txt").write_text(TEXTS[0])
    assert ps.Index.build(pd.Series([path, None]), tmp_path / "a").search("dog")[0].text == TEXTS[0]
    with pytest.warns(ps.PolysemeWarning, match="taken as texts"):
        ps.Index.build(pd.Series([str(path)]), tmp_path / "b")


def test_a_glossary_and_examples_from_frames():
    frame = pd.DataFrame({"word": ["crane"] * 2, "definition": ["a bird", "a machine"]})
    lexicon = ps.Lexicon.from_records(frame.assign(synonyms=[None, "hoist"]))
    assert [synset.lemmas for synset in lexicon.synsets("crane")] == [["crane"], ["crane", "hoist"]]
    texts = ["The crane flew.", "The crane lifts steel.", "A crane.", None]
    examples = pd.DataFrame({"text": texts, "sense": ["bird", "tool", None, "x"], "word": "crane"})
    assert ps.train(examples).summary()["examples"] == 2


def test_a_missing_cell_is_no_cross():
    frame = pd.DataFrame({"flies": [1, None], "swims": pd.array([pd.NA, True])}, ["owl", "cod"])
    named = ps.Context.from_matrix(frame)
    assert (named.objects, named.attributes) == (["owl", "cod"], ["flies", "swims"])
    for context in (
        named,
        ps.Context.from_matrix(np.array([[1, np.nan], [0, -1]])),
        ps.Context.from_rows(pd.Series([["flies", None], ["swims"], None])),
        ps.Context.from_rows(pd.DataFrame([["flies", None], [None, "swims"]])),
    ):
        assert (context.rows.values.tolist(), len(context.attributes)) == ([0, 1], 2)


def test_results_go_back_into_a_column():
    frame = pd.DataFrame({"text": TEXTS})
    frame["words"] = list(ps.Tagger().pipe(frame["text"]))
    assert frame["words"].map(bool).tolist() == [True, False, True]


def test_a_whole_frame_is_not_taken_for_its_headings():
    frame = pd.DataFrame({"dog": WORDS})
    for call in (lambda: list(ps.Tagger().pipe(frame)), lambda: ps.similarities(frame, frame)):
        with pytest.raises(ps.InputError, match="Give one column"):
            call()
