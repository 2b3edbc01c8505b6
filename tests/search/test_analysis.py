from polyseme.search.analysis import Analyzer


def test_a_verbs_kinds_are_real_synsets_and_not_the_virtual_root(wn):
    analyzer = Analyzer.chosen(None, "en", wn, None, None)
    analyzer._ancestors.check_format(full_check=True)
    (postings,) = analyzer(["They whispered."]).postings
    whisper = wn.synset("whisper.v.01")
    expected = {synset.index for synset in [whisper, *whisper.closure("hypernyms")]}
    assert set(map(int, postings[3].split())) == expected
