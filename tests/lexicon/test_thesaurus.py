import pickle

import numpy as np
import openpyxl
import pytest

import polyseme as ps
from polyseme.encoders import get_encoder
from polyseme.spaces import categories


def test_the_default_has_every_synset_in_a_named_category(wn):
    thesaurus = ps.Thesaurus.load()
    assert 950 <= len(set(thesaurus.names)) == len(thesaurus) <= 1000
    assert len(thesaurus.members.values) == len(wn)
    sky, fame = thesaurus.category("star.n.01"), thesaurus.category(wn.synset("star.n.04"))
    assert sky != fame
    assert {sky, fame} <= set(thesaurus.categories("Stars", "n"))
    assert "star" in sky.words
    assert thesaurus.category(sky.name.upper()) == sky
    assert pickle.loads(pickle.dumps(thesaurus)).names == thesaurus.names


def test_the_default_is_made_the_same_again(tmp_path, monkeypatch):
    built = categories.PATH.read_bytes()
    monkeypatch.setattr(categories, "PATH", tmp_path / "thesaurus.store")
    categories.build_thesaurus()
    assert categories.PATH.read_bytes() == built


def test_another_wordnet_gets_the_default_categories(german):
    found = ps.Thesaurus.load(german).categories("Hunde")
    assert [category.name for category in found] == [ps.Thesaurus.load().category("dog.n.01").name]


@pytest.mark.parametrize(
    "content",
    [
        "category,word\nsky,star\nsky,sun\nfame,star\n",
        "My fields\n\nField;Words\nsky;star, sun\nfame;star\n",
        "word\tcategory\nstar\tsky\nsun\t\nstar\tfame\n",
        "category,words\nsky,star,sun\nfame,star\n",
        "word,definition,category\nstar,a sun,sky\nsun,our star,sky\nstar,an idol,fame\n",
    ],
)
def test_tables(written, content):
    thesaurus = ps.Thesaurus.load(written("mine.csv", content))
    assert {c.name: c.words for c in thesaurus} == {"sky": ["star", "sun"], "fame": ["star"]}


def test_bad_input(written):
    with pytest.raises(ps.InputError, match="no column of categories"):
        ps.Thesaurus.load(written("mine.csv", "group,word\nsky,star\n"))
    with pytest.raises(ps.InputError, match="must be a list"):
        ps.Thesaurus.from_categories({"sky": "star"})
    with pytest.raises(ps.NotFoundError, match="Did you mean sky"):
        ps.Thesaurus.from_categories({"sky": ["star"]}).category("skyy")


def test_many_small_groups_are_merged_by_the_words_that_they_share(load):
    lines = [f"x{topic}x, y{topic}y{group}y" for topic in range(700) for group in range(3)]
    fine = ps.Thesaurus.load(load("synonyms.txt", "\n".join(lines), language="de"))
    coarse = categories.coarsened(fine, get_encoder())
    assert len(fine) == 2100
    assert 600 < len(coarse) <= 1000
    assert np.count_nonzero(np.ptp(coarse.synset_categories.reshape(-1, 3), axis=1)) < 10


@pytest.mark.parametrize("load", [ps.Thesaurus.load, ps.Fields.load])
def test_every_sheet_of_a_workbook_is_read(tmp_path, load):
    book = openpyxl.Workbook()
    book.active.append(["Word", "Checked by"])
    for field, word in (("sky", "star"), ("sea", "wave")):
        sheet = book.create_sheet(field)
        sheet.append(["Field", "Word"])
        sheet.append([field, word])
    book.save(tmp_path / "a.xlsx")
    assert load(tmp_path / "a.xlsx").names == ("sky", "sea")
