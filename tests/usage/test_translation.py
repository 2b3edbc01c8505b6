import pytest

import polyseme as ps
from polyseme.usage import Translator

WORDS = {
    "Schloss": ["palace.n.01", "lock.n.01"],
    "König": ["king.n.01"],
    "Königin": ["queen.n.02"],
    "Schlüssel": ["key.n.01"],
    "Tür": ["door.n.01"],
}
CEDICT = """\
蘋果 苹果 [ping2 guo3] /apple/
球拍 球拍 [qiu2 pai1] /racket/
網球 网球 [wang3 qiu2] /tennis/
花 花 [hua1] /flower/
花 花 [hua1] /to spend/
錢 钱 [qian2] /money/
玫瑰 玫瑰 [mei2 gui5] /rose/
花園 花园 [hua1 yuan2] /garden/
"""


@pytest.fixture
def german(tmp_path, wn):
    rows = (f"{wn.synset(n).id}\tdeu:lemma\t{w}\n" for w, names in WORDS.items() for n in names)
    (path := tmp_path / "wn-data-deu.tab").write_text("".join(rows), "utf-8")
    return path


def chosen(text, **options):
    return {word.text: word.translation for word in ps.translate(text, **options)}


def test_a_wordnet_translates_through_the_sense(german):
    found = chosen("Der König und die Königin sind im Schloss.", lexicon=german)
    assert found["Schloss"] in ("palace", "castle") and found["König"] == "king"
    assert chosen("Der Schlüssel ist im Schloss der Tür.", lexicon=german)["Schloss"] == "lock"


def test_a_dictionary_translates_through_the_sense(tmp_path):
    (path := tmp_path / "cedict_ts.u8").write_text(CEDICT, "utf-8")
    assert chosen("花园的玫瑰是花。", lexicon=path)["花"] == "flower"
    assert chosen("花了钱。", lexicon=path)["花"] == "spend"


def test_each_document_gets_what_it_gets_alone(german):
    texts = ["Die Tür.\n\nDer König ist im Schloss.", "", "Und so?", "Schlüssel und Schloss"]
    documents, translator = [ps.Document("", text) for text in texts], Translator(lexicon=german)
    together = list(translator.stream(documents))
    alone = [found for document in documents for found in translator.stream([document])]
    assert [word[:4] for _, word in together] == [word[:4] for _, word in alone] != []
    assert all(document.text[word.start : word.end] == word.text for document, word in together)
    assert ps.translate("Und so?", lexicon=german) == []


def test_the_language_chooses_an_added_lexicon(german, records, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("POLYSEME_HOME", str(tmp_path / "home"))
    assert "lexicon get" in cli("translate", "Tür", "--language", "de").stderr
    ps.add_lexicon(german)
    (record,) = records("translate", "Die Tür", "--language", "de")
    assert (record["start"], record["translation"]) == (4, "door")


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "Name the text's language"), ({"language": "en"}, "does not translate into English")],
)
def test_bad_input(options, message):
    with pytest.raises(ps.InputError, match=message):
        ps.translate("Tür", **options)
