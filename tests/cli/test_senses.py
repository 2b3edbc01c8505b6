import csv
import json

import pytest

from polyseme.search import Index
from tests.induction.corpus import paragraphs, periods

TEXTS, SUBJECTS = paragraphs(40, 60)
FIRM, FRUIT = ([f"d{n}" for n, s in enumerate(SUBJECTS) if s == subject] for subject in (1, 0))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("senses") / "texts.jsonl"
    lines = (json.dumps({"id": f"d{n}", "text": text}) for n, text in enumerate(TEXTS))
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def index(corpus):
    return Index.build(corpus, corpus.with_name("index")).path


def test_files_and_an_index_give_the_same_senses(records, corpus, index):
    firm, fruit = found = records("senses", "apple", "-f", corpus, "--lexicon", "wordnet")
    assert found == records("senses", "apple", "--index", index, "--lexicon", "wordnet")
    assert records("senses", "apple", "-f", corpus)[0]["synset"] == "apple.n.03"
    assert (firm["documents"], fruit["documents"]) == (FIRM, FRUIT)
    assert (firm["new"], firm["synset"], fruit["new"]) == (True, None, False)
    assert {"label", "words", "documents", "children"} <= set(firm["children"][0])
    assert len(records("senses", "apple", "-f", corpus, "--granularity", 0)) == 1


def test_the_tree(cli):
    asked = "senses", "apple", "-f", "-", "--lexicon", "wordnet"
    shown = cli(*asked, input="\n".join(TEXTS)).stdout
    assert shown.startswith("apple  2 senses in 100 paragraphs")
    assert all(part in shown for part in ("60% (60)  new", "40% (40)  apple.n.0", "1.1  ", "“"))


def test_the_concordance_centres_the_word(cli, corpus):
    _, *lines = cli(
        "senses", "apple", "-f", corpus, "--concordance", "--sense", 2
    ).stdout.splitlines()
    assert len(lines) == 40 and len({line.index("apple") for line in lines}) == 1


def test_csv(cli, records, tmp_path):
    texts, out = "\n".join(f"={text}" for text in TEXTS), tmp_path / "out.csv"
    assert (
        cli("senses", "apple", "-f", "-", "--concordance", "--csv", out, input=texts).exit_code == 0
    )
    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert len(rows) == 100 and {row["word"] for row in rows} == {"apple"}
    assert not any(row["left"].startswith("=") for row in rows)
    listed = cli(
        "senses", "apple", "-f", "-", "--collocations", "--top", 3, "--csv", "-", input=texts
    )
    header, *rows = csv.reader(listed.stdout.splitlines())
    assert header == ["sense", "word", "before", "after", "score"] and len(rows) == 6


def test_saving_never_loses_edits(cli, records, corpus, tmp_path):
    saving = ("senses", "apple", "-f", corpus, "--save", path := tmp_path / "apple.csv")
    firm, _ = records(*saving)
    [word] = records("tag", "Apple sells tablets.", "--lexicon", path)
    assert word["synset"] == firm["label"]
    path.write_text("edited")
    assert "--force" in cli(*saving).stderr and path.read_text() == "edited"
    assert cli(*saving, "--force").exit_code == 0 and path.read_text() != "edited"


@pytest.fixture(scope="module")
def dated(tmp_path_factory):
    path = tmp_path_factory.mktemp("dated") / "notes.jsonl"
    path.write_text("\n".join(map(json.dumps, periods())))
    return "-f", path


def test_counts_by_a_field(cli, records, dated):
    fruit, _ = records("senses", "apple", *dated, "--by", "year")
    assert fruit["counts"] == {"1990": 36, "2020": 10} and fruit["p_value"] < 1e-6
    shown = cli("senses", "apple", *dated, "--by", "year").stdout.splitlines()
    assert shown[2].split() == ["2020", "10", "0.250"]


def test_lines_with_their_fields(cli, dated, tmp_path):
    options = "--concordance", "--sort", "year", "--sample", 8, "--save", tmp_path / "lines.csv"
    listed = cli("senses", "apple", *dated, *options, "--csv", "-").stdout
    rows, texts = [*csv.DictReader(listed.splitlines())], {r["id"]: r["text"] for r in periods()}
    assert len(rows) == 16 and [r["year"] for r in rows[:8]] == sorted(r["year"] for r in rows[:8])
    assert {texts[r["document"]][int(r["start"]) : int(r["end"])] for r in rows} == {"apple"}
    assert len((tmp_path / "lines.csv").read_text().splitlines()) == 1 + 2 + 80


def test_changes(cli, records, dated):
    first, second = records("changes", *dated, "--by", "year", "--top", 2, "--explain", 1)
    assert first["word"] == "apple" and first["score"] > second["score"] and "lost" not in second
    assert first["gained"][0]["counts"] == {"1990": 4, "2020": 30}
    shown = cli("changes", "quince", "apple", *dated, "--by", "year").stdout
    assert all(part in shown for part in ("gained  ", "lost  ", "1990: 90%, 2020: 25%", "“"))
    refused = cli("changes", *dated, "--by", "year", "--min-uses", 60)
    assert refused.exit_code == 2 and "--min-uses" in refused.stderr


def test_sketch(cli, records):
    text = "They robbed a bank.\n\nThieves rob banks.\n\nThe big bank failed."
    first, *_ = records("sketch", "bank", "-f", "-", input=text)
    assert [*first.values()][:4] == ["object of", "rob", 2, 14.0] and len(first["examples"]) == 2
    assert "The big bank failed." in cli("sketch", "bank", "-f", "-", input=text).stdout


def test_the_scan(records, index):
    scanning = "senses", "--scan", "--index", index, "--min-paragraphs", 50
    [word] = records(*scanning, "--lexicon", "wordnet")
    assert (word["word"], word["paragraphs"], word["new_share"]) == ("apple", 100, 0.6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["quince"], 'No paragraph holds "quince"'),
        ([], "either a WORD or --scan"),
        (["apple", "-f", "x"], "either --index DIR or -f"),
        (["apple", "--sense", "9"], 'has no sense "9"'),
        (["apple", "--language", "de"], 'in the language "en"'),
        (["apple", "--concordance", "--collocations"], "Give one of"),
        (["apple", "--sort", "left"], "lines of --concordance"),
        (["apple", "--by", "year"], 'no field "year"'),
        (["apple", "--save", "senses.pdf"], "ends in .csv"),
        (["apple", "--sense", "1", "--save", "one.csv"], "writes every sense"),
        (["apple", "--concordance", "--csv", "lines.xlsx"], "another format"),
    ],
)
def test_bad_input(cli, index, arguments, message):
    result = cli("senses", "--index", index, *arguments)
    assert result.exit_code == 2 and message in result.stderr


def test_search_groups_its_hits(cli, records, index):
    hits = records("search", index, "apple", "--group")
    groups = [{hit["id"] for hit in hits if hit["group"] == number} for number in (0, 1)]
    assert sorted(groups, key=len) == [set(FRUIT), set(FIRM)] and hits[0]["rank"] == 1
    assert (
        f"{hits[0]['label']}  {len(groups[0])} hits"
        in cli("search", index, "apple", "--group").stdout
    )
    assert {hit["group"] for hit in records("search", index, "apple", "--group", "--top", 3)} == {0}


def test_search_keeps_a_saved_sense(cli, records, index, tmp_path):
    _, fruit = records("senses", "apple", "--index", index, "--save", path := tmp_path / "a.csv")
    own = ("search", index, "--lexicon", path, "--top", 100, "--sense")
    assert {hit["id"] for hit in records(*own, fruit["label"].upper())} == set(FRUIT)
    assert records(*own, fruit["label"], "iphone", "--method", "bm25") == []
    assert fruit["label"] in cli(*own, "pear tree").stderr
    assert "Name one of its senses" in cli(*own[:-1], "apple").stderr
