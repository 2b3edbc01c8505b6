"""The bundled WordNet beside NLTK's reader on the same files."""

import pytest

from polyseme.lexicon.layout import POINTERS


@pytest.fixture(scope="module")
def pairs(wn, nltk_wordnet):
    return [(wn.synset(synset_id(theirs)), theirs) for theirs in nltk_wordnet.all_synsets()]


def synset_id(theirs):
    return f"{theirs.offset():08}-{theirs.pos().replace('s', 'a')}"


def test_sizes_are_princetons(wn, pairs):
    assert len(wn) == len({ours for ours, _ in pairs}) == 117_659
    assert len(wn.all_senses()) == 206_941
    assert [len(wn.all_synsets(pos)) for pos in "nvar"] == [82_115, 13_767, 18_156, 3_621]


def test_every_synset(wn, pairs):
    for ours, theirs in pairs:
        assert (ours.name, ours.lemmas, ours.lexname, ours.is_satellite) == (
            theirs.name(),
            theirs.lemma_names(),
            theirs.lexname(),
            theirs.pos() == "s",
        )
        assert wn.synset(theirs.name()) == ours


def test_glosses_differ_only_where_nltk_cuts_a_definition_or_keeps_an_author(pairs):
    for ours, theirs in pairs:
        if '"' not in ours.definition:
            assert theirs.definition().startswith(ours.definition)
    same = sum(ours.examples == [e.strip() for e in theirs.examples()] for ours, theirs in pairs)
    assert same > len(pairs) - 200


def test_every_relation_between_synsets(pairs):
    names = [name for name in POINTERS.values() if hasattr(pairs[0][1], name)]
    assert len(names) == 22
    for ours, theirs in pairs:
        for name in names:
            found, expected = getattr(ours, name)(), getattr(theirs, name)()
            if found or expected:
                assert sorted(s.name for s in found) == sorted(s.name() for s in expected)


def test_every_relation_between_senses_and_every_frame(pairs):
    for ours, theirs in pairs:
        for sense in ours.senses:
            lemmas = [
                lemma for lemma in theirs.lemmas() if lemma.name().lower() == sense.lemma.lower()
            ]
            assert len(sense.frames) == len(lemmas[0].frame_ids())
            for symbol, name in POINTERS.items():
                found = getattr(sense, name)()
                expected = [other for lemma in lemmas for other in lemma._related(symbol)]
                if found or expected:
                    assert {(s.synset.name, s.lemma.lower()) for s in found} == {
                        (lemma.synset().name(), lemma.name().lower()) for lemma in expected
                    }


def test_every_sense_key_count_and_rank_is_that_of_the_sense_index(wn, nltk_data):
    for line in (nltk_data / "corpora/wordnet/index.sense").read_text().splitlines():
        key, offset, number, count = line.split()
        sense = wn.sense(key)
        assert (sense.synset.id[:8], sense.count) == (offset, int(count))
        lemma = sense.lemma.lower()
        ranked = [s for s in wn.senses(lemma, sense.synset.pos) if s.lemma.lower() == lemma]
        assert ranked.index(sense) + 1 == int(number)


def test_every_listed_irregular_form(wn, nltk_wordnet):
    missing = set()
    for pos in "nvar":
        for form, lemmas in nltk_wordnet._exception_map[pos].items():
            known = {lemma for lemma in lemmas if pos in nltk_wordnet._lemma_pos_offset_map[lemma]}
            missing |= {(form, lemma) for lemma in known.difference(wn.lemmas(form, pos))}
    assert missing == {("singing", "singe")}  # That form is spelled "singeing".


@pytest.mark.parametrize("name", ["dog.n.01", "einstein.n.01", "person.n.01", "whisper.v.01"])
def test_paths_to_the_root(wn, nltk_wordnet, name):
    ours = [[synset.name for synset in path] for path in wn.synset(name).hypernym_paths()]
    theirs = [[s.name() for s in path] for path in nltk_wordnet.synset(name).hypernym_paths()]
    assert sorted(ours) == sorted(theirs)
