import json
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polyseme as ps
from polyseme.usage import sameness
from tests.tiny_model import write_model

SHORE = "We sat on the grassy bank of the river and watched the water."
STREAM = "Willows line the muddy banks of the stream."
LENDER = "The bank raised the interest rate on my loan."
FIRED = "The company fired the manager for stealing."
METHODS = ["fast", "accurate"]


def words(text, word, **options):
    return [one.word for one in ps.substitutes(text, word=word, **options)]


def record(first, second, word="bank"):
    sides = {"1": first, "2": second}.items()
    places = ((n, text, text.index(word)) for n, text in sides)
    return {
        key + n: value
        for n, text, start in places
        for key, value in {"text": text, "start": start, "end": start + len(word)}.items()
    }


@pytest.mark.parametrize("method", METHODS)
def test_same_tells_senses_apart(method):
    alike = ps.same_sense((SHORE, "bank"), (STREAM, "bank"), method=method)
    unlike = ps.same_sense((SHORE, 21, 25), (LENDER, 4, 8), method=method)
    assert alike.same and alike and not unlike.same and not unlike
    turned = ps.same_sense((LENDER, 4, 8), (SHORE, 21, 25), method=method)
    assert turned.score == pytest.approx(unlike.score, abs=0.02)


def test_same_needs_no_listed_word():
    food, tool = "We ate a hot blorp with cheese.", "The judge will blorp the court's ruling."
    alike = ps.same_sense((food, "blorp"), ("She ate a cold blorp with ham.", "blorp"))
    assert alike.score > ps.same_sense((food, "blorp"), (tool, "blorp")).score


@pytest.fixture
def german(tmp_path):
    senses = [("Ufer", "bank.n.01"), ("Fluss", "river.n.01"), ("Bank", "bank.n.02")]
    senses += [("Auto", "car.n.01"), ("Wagen", "car.n.01")]
    rows = (f"{ps.wordnet().synset(name).id}\tdeu:lemma\t{word}\n" for word, name in senses)
    (path := tmp_path / "wn-data-deu.tab").write_text("# Test\tdeu\t\tCC0\n" + "".join(rows))
    return ps.Lexicon.load(path)


def test_another_language_compares_with_english_and_gives_lemmas(german):
    options = {"language": ("de", "en"), "lexicon": german, "method": "fast"}
    shore, lender = (
        ps.same_sense(("Wir saßen am Ufer.", "Ufer"), (text, "bank"), **options).score
        for text in (SHORE, LENDER)
    )
    assert shore > lender
    assert words("Die Autos stehen dort.", "Auto", lexicon=german, method="fast") == ["Wagen"]


@pytest.mark.parametrize(
    ("use", "message"),
    [
        ((SHORE, "loan"), '"loan" is not in the text'),
        ((SHORE, 50, 500), "not a span"),
        ((SHORE, 1.5, 5), "not a span"),
        ((SHORE, "the"), "function word"),
        ((SHORE, 23, 27), "cuts through"),
        ((SHORE, 2, 3), "holds no word"),
        ((None, 0, 1), "must be a string"),
    ],
)
def test_a_bad_use_is_refused_alone_and_counted_in_a_batch(use, message):
    good = LENDER, "bank"
    with pytest.raises(ps.InputError, match=message):
        ps.same_sense(good, use)
    with pytest.warns(ps.PolysemeWarning, match=f"1 of 2 pairs.*number 1.*{message}"):
        first, second = ps.same_senses([(use, good), (good, good)])
    assert first is None and second.same
    with pytest.warns(ps.PolysemeWarning, match=f"1 of 2 uses.*number 2.*{message}"):
        first, second = ps.substitutes_for([good, use])
    assert second is None and [s.word for s in first] == words(*good)


@settings(max_examples=20)
@given(st.text(max_size=20), st.integers(0, 8), st.integers(1, 8))
def test_any_span_gives_a_result_or_a_message(text, start, size):
    use = f"{text} dogs", start, start + size
    for call in (lambda: [ps.same_sense(use, use)], lambda: ps.substitutes(*use)):
        try:
            assert all(0 <= one.score <= 1 for one in call())
        except ps.InputError as error:
            assert str(error).endswith(".")


@pytest.mark.parametrize("method", METHODS)
def test_substitutes_are_inflected_and_ranked(method):
    found = ps.substitutes("She bought two cars.", 4, 10, top=5, method=method)
    assert (found[0].word, found[0].lemma) == ("purchased", "purchase")
    assert found[0].text == "She purchased two cars."
    assert len(found) == 5 and [s.score for s in found] == sorted(s.score for s in found)[::-1]
    assert "Automobiles" in words("Cars filled the road.", "car", method=method)


def test_substitutes_follow_the_sense():
    assert "factory" in words("The steel plant closed and its workers left.", "plant", top=3)
    assert "factory" not in words("Water the plant so that its leaves grow.", "plant", top=3)


@pytest.mark.parametrize(
    ("text", "word", "antonyms"),
    [
        ("The soup is hot.", "hot", {"cold", "cool", "icy"}),
        ("Prices increased sharply.", "increased", {"decreased", "reduced", "diminished"}),
        ("She is happy now.", "happy", {"unhappy", "sad"}),
    ],
)
def test_no_antonym_is_offered(text, word, antonyms):
    found = words(text, word, top=30)
    assert found and not antonyms & {*found} and word not in found


def test_a_phrasal_verb_is_replaced_whole():
    found = ps.substitutes("He gave up smoking last year.", word="gave")
    assert (found[0].start, found[0].end) == (3, 10)
    assert "He quit smoking last year." in [one.text for one in found]
    parted = ps.substitutes("The firm laid the workers off in May.", word="laid")
    assert "The firm fired the workers in May." in [one.text for one in parted]


def test_offsets_hold_in_a_long_text():
    text = "It rained all day. " * 500 + "She bought a car. It was red."
    [best] = ps.substitutes(text, word="bought", top=1)
    assert (text[best.start : best.end], best.text) == ("bought", "She purchased a car.")


def test_the_multilingual_model_needs_no_lexicon(tmp_path, monkeypatch):
    encoder = ps.get_encoder(write_model(tmp_path / "model"))
    monkeypatch.setattr(
        sameness, "get_encoder", lambda name=None: encoder if name else ps.get_encoder()
    )
    use, other = ("the dog sat on the bank", "bank"), ("a cat is money", "cat")
    pairs = [(use, use), (use, other), (("bank", 0, 4), use)]
    equal, unequal, bare = ps.same_senses(pairs, language=("de", "en"), method="accurate")
    assert equal.same and equal.score > max(unequal.score, bare.score)


def test_batches_can_be_sent_to_other_processes():
    def mapper(function, parts):
        return (pickle.loads(pickle.dumps(function))(part) for part in parts)

    [found] = ps.substitutes_for([(FIRED, "fired")], mapper=mapper)
    assert [one.word for one in found] == words(FIRED, "fired")
    assert next(ps.same_senses([record(SHORE, LENDER)], mapper=mapper)).same is False


@pytest.mark.parametrize("method", METHODS)
def test_vectors_have_a_unit_row_for_each_word(method):
    tagger, banks = ps.Tagger(method), []
    for tagged in tagger.pipe([SHORE, STREAM, LENDER]):
        assert tagged.vectors.shape == (len(tagged), 160) and tagged.vectors.dtype == np.float32
        assert np.allclose(np.linalg.norm(tagged.vectors, axis=1), 1, atol=1e-4)
        banks.append(tagged.vectors[[word.lemma for word in tagged].index("bank")])
    assert banks[0] @ banks[1] > banks[0] @ banks[2]
    assert tagger("").vectors.shape == (0, 160)


def test_commands(records, cli):
    expected = ps.same_sense((SHORE, "bank"), (LENDER, "bank")).to_dict()
    assert records("same", SHORE, LENDER, "--word", "bank") == [expected]
    found = [one.to_dict() for one in ps.substitutes(FIRED, 12, 17, top=2)]
    assert records("substitute", FIRED, "--span", 12, 17, "--top", 2) == found
    uses = f"text,word\n{FIRED},fire\n{FIRED},cat\n"
    assert records("substitute", "--uses", "-", "--top", 2, input=uses) == [
        {"substitutes": found},
        {"substitutes": None},
    ]
    assert records("inflect", "go", "VBD") == [{"form": "VBD", "word": "went"}]
    assert "mice" in cli("inflect", "mouse").stdout
    printed = [one["vector"] for one in records("vectors", LENDER)]
    assert np.allclose(printed, ps.Tagger()(LENDER).vectors, atol=1e-4)
    refused = cli("substitute", FIRED, "--word", "the")
    assert refused.exit_code == 2 and "function word" in refused.stderr


def test_files_of_pairs_keep_their_order(records, cli, tmp_path):
    rows = [record(f"  {SHORE}", LENDER), record(SHORE, LENDER) | {"end2": 999}]
    lines = [",".join(map(str, row)) for row in (rows[0], *(row.values() for row in rows))]
    files = {
        "a.jsonl": "\n".join(map(json.dumps, rows)),
        "a.json": json.dumps(rows, indent=1),
        "a.csv": "\ufeff" + "\r\n".join(lines),
    }
    expected = ps.same_sense((SHORE, "bank"), (LENDER, "bank")).to_dict()
    for name, content in files.items():
        (tmp_path / name).write_bytes(content.encode())
        assert records("same", "--pairs", tmp_path / name) == [expected, dict.fromkeys(expected)]
    refused = cli("same", "--pairs", "-", input="a,b\nc,d\n")
    assert refused.exit_code == 2 and "needs the fields text1" in refused.stderr


def test_http():
    from fastapi.testclient import TestClient

    from polyseme.web import create_app

    client = TestClient(create_app(), base_url="http://localhost")

    def post(route, **body):
        return client.post(f"/api/{route}", json=body).json()

    pair, use = record(SHORE, LENDER), {"text": FIRED, "word": "fire"}
    expected = ps.same_sense((SHORE, "bank"), (LENDER, "bank")).to_dict()
    assert post("same", **pair) == expected
    answer = post("same/batch", pairs=[pair | {"end1": 999}, pair])
    assert answer["results"] == [None, expected] and "1 of 2" in answer["warnings"][0]
    found = [one.to_dict() for one in ps.substitutes(**use)]
    assert post("substitute", **use) == found
    assert post("substitute/batch", uses=[use, {"text": FIRED}])["results"] == [found, None]
    assert "function word" in post("substitute", text=FIRED, word="the")["detail"]
    assert client.get("/api/inflect?lemma=go&form=VBN").json()["word"] == "gone"
    tagged = post("vectors", text=LENDER)
    assert np.allclose([one["vector"] for one in tagged], ps.Tagger()(LENDER).vectors, atol=1e-4)
    assert post("vectors/batch", texts=["", LENDER])["results"] == [[], tagged]


def test_spacy():
    import spacy

    from polyseme.integrations.spacy import SenseComponent

    nlp = spacy.blank("en")
    component: SenseComponent = nlp.add_pipe("polyseme")
    shore, lender = nlp.pipe([SHORE, LENDER])
    assert component.same_sense(shore[5], lender[1:2]) == ps.same_sense(
        (SHORE, 21, 25), (LENDER, 4, 8)
    )
    assert component.substitutes(lender[2], top=3) == ps.substitutes(LENDER, 9, 15, top=3)
    assert component.vectors(lender).any(1).tolist() == [bool(t._.synset) for t in lender]
