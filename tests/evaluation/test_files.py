"""Judgements and all-words files as other people write them."""

import pytest

import polyseme as ps
from polyseme.evaluation.search import read_judgements
from polyseme.evaluation.wsd import evaluate_wsd


@pytest.mark.parametrize("mark", ",;|")
@pytest.mark.parametrize("space", [" ", "\t", "  "])
def test_trec_judgements_are_split_on_white_space_alone(tmp_path, mark, space):
    lines = f'# made today\n7 0 Bath{mark}_Maine 1\n7 Q0 "Troy{mark}_Ohio 2\n'
    (tmp_path / "qrels").write_text(lines.replace(" ", space))
    grades = {f"Bath{mark}_Maine": 1, f'"Troy{mark}_Ohio': 2}
    assert read_judgements(tmp_path / "qrels") == {"7": grades}


def all_words(folder, language, word, key):
    (folder / "a.gold.key.txt").write_text(f"t0 {key}\n")
    (path := folder / "a.data.xml").write_text(
        f'<corpus lang="{language}"><text id="d"><sentence id="s">'
        f'<instance id="t0" lemma="{word}" pos="NOUN">{word}</instance></sentence></text></corpus>'
    )
    return path


def test_the_language_of_an_all_words_file_is_heeded(cli, records, tmp_path):
    path = all_words(tmp_path, "de", "Gift", "15032376-n")
    with pytest.raises(ps.InputError, match='marked as "de"'):
        evaluate_wsd(ps.Tagger("first"), path)
    assert cli("tag", "-f", path).exit_code == 2
    (tmp_path / "de.tab").write_text("# de\tdeu\t-\t-\n15032376-n\tdeu:lemma\tGift\n")
    assert cli("lexicon", "add", tmp_path / "de.tab").exit_code == 0
    assert [word["synset"] for word in records("tag", "-f", path)] == ["poison.n.01"]
    assert records("evaluate", "wsd", tmp_path)[0]["f1"] == 100


def test_keys_that_the_lexicon_lacks_altogether_are_named(tmp_path):
    with pytest.raises(ps.InputError, match="none of the gold keys, such as bn:00008364n"):
        evaluate_wsd(ps.Tagger("first"), all_words(tmp_path, "en", "bank", "bn:00008364n"))
