"""What a notebook shows, as an HTML parser reads it."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

import polyseme as ps
from polyseme import notebook
from polyseme.matching import Matcher

MARKUP = '<img src=x onerror="alert(1)"> &amp; </td>'
OURS = {"div", "p", "table", "thead", "tbody", "tr", "th", "td", "mark"}


def shown(result):
    page = html.fromstring(result if isinstance(result, str) else result._repr_html_())
    assert {element.tag for element in page.iter()} <= OURS
    assert {name for e in page.iter() for name in e.attrib} <= {"class", "dir", "style", "title"}
    return page


@given(st.text("<>&\"'/=; abimg$é", min_size=1))
def test_any_text_stays_text(text):
    page = shown(notebook.table([{text: text}], above=notebook.marked(text, [(0, 1, text)])))
    assert [page.find(f".//{tag}").text_content() for tag in ("p", "th", "td")] == [text] * 3
    assert page.find(".//mark").get("title") == text


def test_half_a_surrogate_pair_can_be_saved():
    assert b"a?" in notebook.card({"text": "a\ud800"}).encode()


@pytest.mark.filterwarnings("ignore::polyseme.PolysemeWarning")
def test_users_text_is_escaped_in_every_result(tmp_path):
    lexicon = ps.Lexicon.from_records([{"word": "dog", "definition": MARKUP}])
    text = f"It is raining on the dog {MARKUP}"
    hits = ps.Index.build([ps.Document(MARKUP, text)], tmp_path / "index").search("dog")
    for result in (
        lexicon.synsets("dog"),
        lexicon.synsets("dog")[0],
        ps.Tagger()(text),
        ps.Tagger(lexicon=lexicon)("The dog barked."),
        hits,
        hits[0],
        ps.choose("dog", ["cat", MARKUP]),
        next(ps.comparisons([("dog", MARKUP)])),
        next(Matcher().pairs([("dog", MARKUP)])),
        ps.ask("Is it raining?", text),
    ):
        assert MARKUP in shown(result).text_content()
    assert [mark.text for mark in shown(hits).iter("mark")] == ["dog"]


def test_tagged_text_shows_each_word_in_place_and_in_a_row():
    words = ps.Tagger()("The dog barked.")
    marks = [(mark.text, mark.get("title")) for mark in shown(words).iter("mark")]
    assert marks == [(word.text, word.synset.name) for word in words]
    assert words[0].synset.definition in shown(words).find(".//tbody/tr").text_content()


def test_long_and_empty_results():
    words = ps.Tagger()("The dog barked. " * 3000)
    assert len(shown(words).findall(".//tbody/tr")) == notebook.MOST_ROWS
    assert f"of {len(words):,}" in words._repr_html_()
    assert len(words._repr_html_()) < 200_000
    assert shown(ps.Tagger()("")).text_content() == "No results."


def test_a_table_is_still_a_list(wn):
    found = wn.synsets("dog")
    assert pickle.loads(pickle.dumps(found)) == found == list(found)
    assert repr(found) == repr(list(found))
