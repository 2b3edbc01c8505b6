import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.pipeline.functions import merge_entities
from spacy.tokens import Doc, DocBin, Span

import polyseme as ps
import polyseme.integrations.spacy

TEXTS = ["She sat on the bank of the river.", "", "  The 😀 dogs\n\nate ice cream.", "?!"]


def pipeline(language="en", **config):
    nlp = spacy.blank(language)
    nlp.add_pipe("polyseme", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def names(doc):
    return [token._.synset and token._.synset.name for token in doc]


def test_without_tags_it_agrees_with_the_tagger(nlp):
    for text in TEXTS:
        doc = nlp(text)
        expected = {
            token.i: (word.synset, word.sense)
            for word in ps.Tagger()(text)
            for token in doc.char_span(word.start, word.end)
        }
        assert {t.i: (t._.synset, t._.sense) for t in doc if t._.synset} == expected
        assert all(0 < t._.sense_confidence <= 1 for t in doc if t._.synset)
        assert all(t._.sense is t._.sense_confidence is None for t in doc if not t._.synset)


@pytest.mark.parametrize(
    ("annotation", "pos"),
    [
        ({"pos": ["PRON", "VERB", "PRON", "NOUN"]}, "n"),
        ({"pos": ["PRON", "VERB", "PRON", "VERB"]}, "v"),
        ({"tags": ["PRP", "VBD", "PRP", "VB"]}, "v"),
        ({"pos": ["PRON", "VERB", "PRON", "X"]}, None),
    ],
)
def test_spacys_tags_decide_the_part_of_speech(nlp, annotation, pos):
    synset = nlp(Doc(nlp.vocab, ["I", "saw", "her", "duck"], **annotation))[3]._.synset
    assert (synset and synset.pos) == pos


def test_spacys_tokens_are_kept(nlp):
    doc = nlp(Doc(nlp.vocab, ["I", "like", "ice cream"], pos=["PRON", "VERB", "NOUN"]))
    assert len(doc) == 3
    assert names(doc)[2] == "ice_cream.n.01"


def test_a_lemma_serves_where_the_written_form_is_unknown(nlp):
    assert nlp(Doc(nlp.vocab, ["doggoz"], pos=["NOUN"], lemmas=["dog"]))[0]._.sense.lemma == "dog"


def test_a_phrases_tokens_share_its_sense_unless_tags_or_settings_forbid(nlp):
    words = ["We", "ate", "ice", "cream"]
    assert names(nlp(" ".join(words)))[2:] == ["ice_cream.n.01"] * 2
    as_verbs = nlp(Doc(nlp.vocab, words, pos=["PRON", "VERB", "VERB", "VERB"]))
    for doc in (as_verbs, pipeline(phrases=False)(" ".join(words))):
        assert [token._.sense.lemma for token in doc[2:]] == ["ice", "cream"]


def test_batches_equal_single_calls(nlp, glosses):
    texts = [*TEXTS, " ".join(glosses[:700]), *glosses[:50]]
    expected = [names(nlp(text)) for text in texts]
    assert any(expected[len(TEXTS)][-20:])
    for size in (3, 1000):
        assert list(map(names, nlp.pipe(texts, batch_size=size))) == expected


@pytest.mark.filterwarnings("ignore:.*fork")
def test_several_processes(nlp):
    found = nlp.pipe(TEXTS, n_process=2, batch_size=1)
    assert list(map(names, found)) == list(map(names, nlp.pipe(TEXTS)))


def test_senses_survive_saving_and_joining_docs(nlp):
    docs = list(nlp.pipe(TEXTS))
    saved = DocBin(docs=docs, store_user_data=True).to_bytes()
    assert list(map(names, DocBin().from_bytes(saved).get_docs(nlp.vocab))) == [*map(names, docs)]
    assert names(Doc.from_docs([docs[2], docs[0]])) == names(docs[2]) + names(docs[0])


def test_tagging_again_leaves_nothing_of_before(nlp, glossary):
    doc = pipeline(lexicon=str(glossary))(nlp("The python kills its prey."))
    assert names(doc) == [None, "snake", None, None, None, None]


def test_a_saved_pipeline_needs_no_other_file(glossary, tmp_path):
    nlp = pipeline(lexicon=str(glossary), min_confidence=0.2)
    nlp.to_disk(tmp_path / "pipeline")
    glossary.unlink()
    loaded = spacy.load(tmp_path / "pipeline")
    assert loaded.get_pipe_config("polyseme")["min_confidence"] == 0.2
    assert names(loaded("I write code in python"))[-1] == "language"
    assert names(pickle.loads(pickle.dumps(loaded))("The python kills its prey"))[1] == "snake"


def test_a_saved_pipeline_keeps_its_model(tmp_path):
    examples = [("The python ate.", "snake", "python"), ("Code in python.", "code", "python")]
    ps.train(examples).save(tmp_path / "model")
    pipeline(model=str(tmp_path / "model")).to_disk(tmp_path / "pipeline")
    (tmp_path / "model").rename(tmp_path / "moved")
    assert names(spacy.load(tmp_path / "pipeline")("The python ate."))[1] == "snake"


def test_the_default_pipeline_saves_no_copy_of_wordnet(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    (supplement,) = tmp_path.rglob("*.store")
    assert supplement.stat().st_size < 10_000_000
    assert names(spacy.load(tmp_path)(TEXTS[0])) == names(nlp(TEXTS[0]))
    assert names(pipeline().from_bytes(nlp.to_bytes())(TEXTS[0])) == names(nlp(TEXTS[0]))


def test_bad_settings_name_their_cause():
    with pytest.raises(ps.InputError, match="Did you mean fast"):
        pipeline(method="fsat")
    with pytest.raises(ps.NotFoundError, match="language de"):
        pipeline("de")("Die Bank")


def test_importing_the_component_loads_no_tagger():
    """spaCy imports it for every pipeline, through the entry point."""
    code = f"import sys, {polyseme.integrations.spacy.__name__}; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_merged_token_has_a_sense_only_within_a_phrase():
    nlp = pipeline()
    nlp.add_pipe("merge_noun_chunks")
    doc = Doc(
        nlp.vocab,
        ["Red", "cars", "carry", "ice", "cream"],
        pos=["ADJ", "NOUN", "VERB", "NOUN", "NOUN"],
        heads=[1, 2, 2, 4, 2],
        deps=["amod", "nsubj", "ROOT", "compound", "dobj"],
    )
    saved = DocBin(docs=[nlp(doc)], store_user_data=True).to_bytes()
    for cars, carry, cream in (doc, *DocBin().from_bytes(saved).get_docs(nlp.vocab)):
        assert (cars.text, cars._.synset, cars._.sense_confidence) == ("Red cars", None, None)
        assert (carry._.sense.lemma, cream._.synset.name) == ("carry", "ice_cream.n.01")


def test_a_merged_name_and_a_split_word_keep_no_sense_of_other_text(nlp):
    doc = nlp("Ice cream trucks sell pancakes")
    assert all(names(doc))
    doc.ents = [Span(doc, 0, 3, "ORG")]
    with merge_entities(doc).retokenize() as retokenizer:
        retokenizer.split(doc[2], ["pan", "cakes"], [(doc[2], 1), doc[1]])
    assert [bool(name) for name in names(doc)] == [False, True, False, False]
    assert nlp(doc)[3]._.sense.lemma == "cake"


def test_a_saved_pipeline_ignores_lexicons_that_are_added_later(tmp_path):
    for name, line in {
        "one": "02084071-n\tdeu:lemma\tHund",
        "two": "02121620-n\tdeu:lemma\tHund",
    }.items():
        (tmp_path / "de.tab").write_text(line)
        ps.add_lexicon(tmp_path / "de.tab", name)
        if name == "one":
            pipeline("de").to_disk(tmp_path / "pipeline")
    assert names(spacy.load(tmp_path / "pipeline")("der Hund")) == [None, "dog.n.01"]


@pytest.mark.filterwarnings("error::polyseme.PolysemeWarning")
@pytest.mark.parametrize("later", ["word,definition\npython,\n", "no,such,headings\n1,2,3\n"])
def test_a_saved_pipeline_ignores_changes_to_its_glossary(glossary, tmp_path, later):
    examples = [("The python ate.", "snake", "python"), ("Code in python.", "language", "python")]
    ps.train(examples, lexicon=glossary).save(tmp_path / "model")
    pipeline(lexicon=str(glossary), model=str(tmp_path / "model")).to_disk(tmp_path / "pipeline")
    glossary.write_text(later)
    assert names(spacy.load(tmp_path / "pipeline")("The python ate."))[1] == "snake"


def test_a_pipeline_that_has_tagged_nothing_makes_stored_senses_readable(glossary, monkeypatch):
    doc = pipeline(lexicon=str(glossary))("The python kills its prey.")
    monkeypatch.setattr(polyseme.integrations.spacy, "_lexicons", {})
    pipeline(lexicon=str(glossary))
    assert names(doc)[1] == "snake"


@pytest.mark.parametrize(
    ("name", "label", "synset"),
    [
        ("Amazon", "ORG", "amazon.n.05"),
        ("Amazon", "LOC", "amazon.n.03"),
        ("Phoenix", "GPE", "phoenix.n.01"),
        ("Phoenix", "ORG", None),
        ("Boston", "PRODUCT", None),
        ("the United Nations", "ORG", "united_nations.n.01"),
        ("Boston Dynamics", "ORG", None),
    ],
)
def test_a_sense_is_of_its_entitys_kind(name, label, synset):
    nlp = pipeline(method="first")
    doc = nlp.make_doc(f"We read about {name} today.")
    doc.ents = [Span(doc, 3, len(doc) - 2, label)]
    assert set(names(nlp(doc))[3 + name.startswith("the") : -2]) == {synset}


def test_a_split_verb_has_the_phrases_sense(nlp):
    assert [token._.sense.lemma for token in nlp("She picked it up")[1:]] == ["pick_up"] * 3
    words = [token._.sense and token._.sense.lemma for token in nlp("She picked the coin up")]
    assert words == [None, "pick_up", None, "coin", None]
