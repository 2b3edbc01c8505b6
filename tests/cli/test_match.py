import pytest


def triples(found):
    return [(record["a"], record["relation"], record["b"]) for record in found]


def test_two_words(records, cli):
    assert triples(records("match", "rain", "precipitation")) == [
        ("rain", "narrower", "precipitation")
    ]
    assert records("match", "car", "auto", "--all-senses")[0]["relation"] == "broader"
    assert "is a kind of" in cli("match", "dog", "animal").stdout


def test_one_word_and_a_relation(records):
    assert ("rain", "broader", "drizzle") in triples(
        records("match", "rain", "--relation", "broader")
    )
    assert len(records("match", "rain", "--top", 3)) == 3


def test_files(records, tmp_path):
    (tmp_path / "left.txt").write_text("car\nrose\n")
    (tmp_path / "right.txt").write_text("flower\nautomobile\n")
    (tmp_path / "pairs.csv").write_text("a,b\ndog,cat\nxqzzy,cat\n")
    lists = records("match", "--left", tmp_path / "left.txt", "--right", tmp_path / "right.txt")
    assert triples(lists)[0] == ("car", "equivalent", "automobile")
    pairs = records("match", "--pairs", tmp_path / "pairs.csv")
    assert triples(pairs) == [("dog", "disjoint", "cat"), ("xqzzy", "disjoint", "cat")]
    assert "lacks xqzzy" in pairs[1]["reason"]


def test_unknown_and_missing_words_are_counted(cli):
    warning = cli("match", "--pairs", "-", input="a,b\nzzqq,dog\n,cat\nzzqq oak,tree\n").stderr
    assert "2 of 3 pairs" in warning and "'zzqq'" in warning


def test_an_empty_result_is_explained(cli):
    found = cli("match", "dog", "animal", "--relation", "broader")
    assert (found.stdout, found.stderr) == ("", "Nothing has the relation broader.\n")


@pytest.mark.parametrize("arguments", [[], ["a", "b", "c"], ["dgo", "cat"], ["--left", "x"]])
def test_bad_input(cli, arguments):
    assert cli("match", *arguments).exit_code == 2


def test_evaluate_matching(records, cli, tmp_path):
    labelled, rated = tmp_path / "labelled.tsv", tmp_path / "rated.txt"
    rows = [
        "word1 word2 relation",
        "oak tree hyper",
        "tree oak rhyper",
        "oak tax other",
        "a b hyper",
    ]
    labelled.write_text("\n".join(rows).replace(" ", "\t"))
    rated.write_text("word1 word2 Score\noak tree 9.5\ntree oak 3\noak tax 0.1\n")
    first, second = records("evaluate", "matching", labelled, rated)
    assert (first["accuracy"], second["spearman"]) == (0.75, pytest.approx(1))
    rated.write_text("oak,tree\n")
    assert "nothing to score" in cli("evaluate", "matching", rated).stderr
