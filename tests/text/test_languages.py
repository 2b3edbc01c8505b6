import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyseme as ps
from polyseme import analyze
from polyseme.text.languages import get_language


@pytest.mark.parametrize(
    ("language", "text", "lemmas"),
    [
        (
            "en",
            "The boss’s mice weren't growing; pass 3.5 dies",
            "the boss mouse be grow pass 3.5 die",
        ),
        ("de-AT", "Die Kinder gingen in die Häuser.", "der Kind gehen in der Haus"),
        ("hr", "Čitao je u gradovima", "čitati biti u grad"),
        ("ar", "وَالكِتَابُ، السيارات", "كتاب سيارة"),
        ("zh", "我们在北京学习Python 3。", "我们 在 北京 学习 Python 3"),
        ("fr", "chevaux mangeaient", "cheval manger"),
    ],
)
def test_lemmas(language, text, lemmas):
    assert [word.lemma for word in analyze(text, language)] == lemmas.split()


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("Apfelbäume", "Apfel Baum"),
        ("Arbeitsamt", "Arbeit Amt"),
        ("Kirchturm", "Kirche Turm"),
        ("Waschmaschine", "waschen Maschine"),
        ("Sonnenblumenöl", "Sonnenblume Sonne Blume Öl"),
        ("Mannschaft", ""),
        ("Verbrechen", ""),
        ("Beschreibung", ""),
        ("Dienstag", ""),
        ("Minister", ""),
        ("Bundestag", "Bund Tag"),
        ("Anbaufläche", "Anbau Fläche"),
    ],
)
def test_german_compounds(word, parts):
    assert list(analyze(word, "de")[0].parts) == parts.split()


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "Cafés", "cafe"),
        ("en", "ﬁnd\u00adings", "findings"),
        ("de", "Straßen", "STRASSE"),
        ("de", "Ba\u0308ume", "Baum"),
        ("hr", "Žena", "ženama"),
        ("ar", "ٱلْكِتَــاب", "بالکتاب"),
        ("ar", "١٩٥٨", "1958"),
        ("zh", "ＡＢＣ", "abc"),
    ],
)
def test_spellings_of_one_word_share_a_term(language, one, other):
    rules = get_language(language)
    assert rules.split(one) == [one]
    assert rules.form(one).terms[0] == rules.form(other).terms[0]


def test_stop_words():
    for code in ("en", "de", "hr", "ar", "zh"):
        rules = get_language(code)
        assert all(
            rules.form(word).is_stop or rules.normal(word) != word for word in rules.stop_words
        )
    assert [word.is_stop for word in analyze("Tell us of the US")] == [
        False,
        True,
        True,
        True,
        False,
    ]
    assert [word.is_stop for word in analyze("وإلى فهم", "ar")] == [True, False]


@given(st.text(), st.sampled_from(["en", "de", "hr", "ar", "zh"]))
def test_words_are_at_their_offsets_and_terms_are_single_tokens(text, code):
    rules = get_language(code)
    words = rules.analyze(text)
    assert [text[word.start : word.end] for word in words] == rules.split(text)
    forms = [rules.form(word.text) for word in words]
    assert all(term.split() == [term] for form in forms for term in (form.normal, *form.terms))


def test_an_unknown_language_lists_the_known():
    with pytest.raises(ps.InputError, match="de, el, en"):
        get_language("xx")


def test_analyze_counts_offsets_in_the_decoded_file(records, cli, tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes("Große\r\n\r\nHäuser".encode("utf-16"))
    found = records("analyze", "-f", path, "--language", "de")
    assert [(r["document"], r["start"], r["end"], r["lemma"]) for r in found][1] == (
        str(path),
        9,
        15,
        "Haus",
    )
    assert "mouse" in cli("analyze", "mice").stdout
    assert cli("analyze").exit_code == 2
