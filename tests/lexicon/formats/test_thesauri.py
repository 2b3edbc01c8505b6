import pytest

import polyseme as ps

ROGET = """\
CLASS I
WORDS ABOUT PLACES

SECTION I.
GROUND

1. [Dry parts; not sea.] Shore -- N. shore, coast [Fr.]; bank, river-
side &c (edge) 2; beach &c. v..
V. land, go ashore.
Adj. coastal*.

2a. Edge. -- N. edge, bank.
"""
MYTHES = """\
ISO8859-1
bistro|1
(noun)|café|eatery (generic term)
café|2
(noun)|coffee
(noun)|bistro|eatery (generic term)
eatery|1
(noun)|restaurant (inf.)
"""


def lemmas(synsets):
    return [synset.lemmas for synset in synsets]


@pytest.mark.parametrize("mark", ["", "     #"])
def test_roget(load, mark):
    roget = load("r.txt", ROGET.replace("\n1.", f"\n{mark}1.").replace("\n2a", f"\n{mark}2a"))
    shore, edge = roget.synsets("banks")
    assert (shore.lexname, edge.lexname) == ("1. Shore", "2a. Edge")
    assert lemmas(roget.synset("head.1").hyponyms()) == [
        ["shore", "coast"],
        ["bank", "river-side"],
        ["beach"],
        ["land", "go_ashore"],
        ["coastal"],
    ]
    assert [roget.synsets(word)[0].pos for word in ("land", "coastal", "edge")] == ["v", "a", "n"]
    above = [synset.definition for synset in shore.closure("hypernyms")]
    assert above == ["Shore", "Ground", "Words about places"]


def test_mythes_merges_groups_and_keeps_their_order(load):
    thesaurus = load("th_en_US.dat", MYTHES.encode("latin-1"))
    assert lemmas(thesaurus.synsets("café")) == [["café", "coffee"], ["bistro", "café"]]
    assert lemmas(thesaurus.synsets("bistro")[0].hypernyms()) == [["eatery", "restaurant"]]


@pytest.mark.parametrize(("old", "new", "line"), [("café|2", "café|1", 6), ("y|1", "y|2", 7)])
def test_a_wrong_count_in_mythes(load, old, new, line):
    with pytest.raises(ps.InputError, match=rf"th\.dat, line {line}"):
        load("th.dat", MYTHES.replace(old, new).encode("latin-1"))


def test_solr_reads_and_writes(load, tmp_path):
    synonyms = load("s.txt", "# Ours\ncouch,sofa , love seat\n\nteh, hte => the\n1\\,000, a\\=>b\n")
    expected = [["couch", "sofa", "love_seat"], ["the", "teh", "hte"], ["1,000", "a=>b"]]
    assert lemmas(synonyms.all_synsets()) == expected
    synonyms.export(tmp_path / "out.txt")
    written = (tmp_path / "out.txt").read_text()
    assert written == "couch, sofa, love seat\nthe, teh, hte\n1\\,000, a\\=>b\n"


@pytest.mark.parametrize("line", ["a => b => c", "a =>"])
def test_a_broken_solr_line(load, line):
    with pytest.raises(ps.InputError, match=r"s\.txt, line 2"):
        load("s.txt", f"a, b\n{line}\n")


def test_a_lexicon_without_synonyms_makes_no_synonym_file(tmp_path):
    lexicon = ps.Lexicon.from_records([{"word": "PM", "definition": "project manager"}])
    with pytest.raises(ps.InputError, match="no synonyms"):
        lexicon.export(tmp_path / "synonyms.txt")
    assert not list(tmp_path.iterdir())
