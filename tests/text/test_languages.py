import pickle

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
    assert [word.text for word in rules.analyze(one)] == [one]
    assert rules.lexeme(one).terms[0] == rules.lexeme(other).terms[0]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "We saw the saw", {1: "see", 3: "saw"}),
        ("en", "Prices rose, and a rose fell", {1: "rise", 4: "rose"}),
        ("en", "These aids help people with AIDS", {1: "aid", 5: "AIDS"}),
        ("de", "Der Zug kommt um acht an, und wir steigen ein.", {2: "ankommen", 8: "einsteigen"}),
        ("de", "Fängt es an zu regnen? Er steht auf dem Dach.", {0: "anfangen", 6: "stehen"}),
        (
            "de",
            "Vor- und Nachteile, Groß- oder Kleinschreibung",
            {0: "Vorteil", 3: "Großschreibung"},
        ),
        ("de", "Schüler*innen, Kund:innen und Ärzt_innen", {0: "Schüler", 1: "Kunde", 3: "Arzt"}),
        ("zh", "學生喜歡音樂", {0: "学生", 2: "音乐"}),
    ],
)
def test_lemmas_in_context(language, text, expected):
    words = analyze(text, language)
    assert {number: words[number].lemma for number in expected} == expected


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("hr", "Skradin", "Skradinu"),
        ("hr", "Makar", "Makru"),
        ("hr", "Klanjac", "Klanjcu"),
        ("hr", "Đakovo", "Dakovo"),
        ("hr", "Đakovo", "Djakovo"),
        ("en", "U.K.", "UK"),
        ("en", "F#", "F"),
        ("en", "https://example.org/rivers", "river"),
    ],
)
def test_looser_terms_find_other_spellings(language, one, other):
    rules = get_language(language)
    assert rules.lexeme(other).terms[0] in rules.lexeme(one).terms


def test_a_users_own_words_and_stop_words():
    own = get_language("zh").with_options(words=("蓝鲸云",), stop_words=("公司",))
    words = pickle.loads(pickle.dumps(own)).analyze("藍鯨雲公司")
    assert [(word.text, word.is_stop) for word in words] == [("藍鯨雲", False), ("公司", True)]
    assert "蓝鲸云" not in get_language("zh").split("蓝鲸云公司")
    assert not get_language("en").with_options(words=("Will",)).lexeme("will").is_stop


def test_stop_words():
    for code in ("en", "de", "hr", "ar", "zh"):
        rules = get_language(code)
        assert all(
            rules.lexeme(word).is_stop or rules.normal(word) != word for word in rules.stop_words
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
    assert len(words) == len(rules.split(text))
    forms = [rules.lexeme(word.text) for word in words]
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
