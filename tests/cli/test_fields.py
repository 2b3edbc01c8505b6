import pytest

TABLE = "field;word;speed\nfall;drop|sink;slow\nfall;plummet;fast\nliquid;drop;\nliquid;water;\n"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "fields.csv").write_text(TABLE)
    return "--fields", tmp_path / "fields.csv"


@pytest.fixture
def texts(tmp_path):
    for name, text in {"down/a.txt": "Stones sink. Qzx!", "wet/b.txt": "A drop of water"}.items():
        (tmp_path / "texts" / name).parent.mkdir(parents=True)
        (tmp_path / "texts" / name).write_text(text)
    return tmp_path / "texts"


def test_looking_at_a_table(records, cli, table):
    assert [record["meanings"] for record in records("fields", "list", *table)] == [2, 2]
    assert records("fields", "show", "plummet", *table)[0]["traits"] == ["speed: fast"]
    assert records("fields", "matrix", "drop", *table)[0]["homonyms"] == ["drop"]
    lines = cli("fields", "matrix", "drop", *table).stdout.splitlines()
    assert [line.split()[-2:] for line in lines] == [["drop", "sink"], ["x", "x"], ["x", "."]]
    assert records("fields", "distances", "plummet", *table) == [
        {"field": "fall", "distances": {"plummet": 0.5}},
        {"field": "liquid", "distances": {"plummet": 1}},
    ]
    vector = records("fields", "vector", "drop", "--context", "water", *table)
    assert vector == [{"field": "liquid", "weight": 1}]
    assert records("fields", "angle", "sink", "plummet", *table)[0]["close"]


def test_jobs_on_files(records, cli, table, texts, tmp_path):
    found = records("keywords", "-f", texts, *table)
    assert [(r["keywords"], r["fields"][0]) for r in found] == [
        (["sink"], "fall"),
        (["drop", "water"], "liquid"),
    ]
    assert records("fields", "nearest", "plummet", "-f", texts, *table)[0]["document"].endswith(
        "a.txt"
    )
    assert records("fields", "summarize", "-f", texts, *table)[0]["text"] == "Stones sink."
    assert records("fields", "uses", "-f", texts, *table)[0]["synonyms"] == ["drop"]
    sorted_ = records(
        "fields", "categorize", "-f", "-", "--examples", texts, *table, input="plummet"
    )
    assert sorted_[0]["category"] == "down"
    cli("fields", "export", tmp_path / "out.csv", "-f", texts, *table)
    (meaning,) = records("fields", "show", "water", "--fields", tmp_path / "out.csv")
    assert meaning["paragraphs"] == [f"{texts}/wet/b.txt#1"]


def test_a_windows_1256_text_against_an_arabic_table(records, tmp_path):
    (tmp_path / "f.csv").write_text("field,word\nالسفر,سافر\n", "utf-8")
    (tmp_path / "t.txt").write_bytes("وصل المسافرون إلى Paris أمس".encode("cp1256"))
    (found,) = records("keywords", "-f", tmp_path / "t.txt", "--fields", tmp_path / "f.csv")
    assert (found["keywords"], found["fields"]) == (["سافر"], ["السفر"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("keywords qzx --method vectors", "no known word"),
        ("keywords the", "no noun or adjective"),
        ("keywords", "either a TEXT or -f"),
        ("keywords كتاب --language ar --method vectors", "lexicon get"),
        ("fields show dogg", "Did you mean"),
        ("fields uses", "with -f"),
        ("fields export out.pdf", ".xlsx"),
        ("fields list --fields missing.csv", "missing.csv"),
    ],
)
def test_bad_input(cli, arguments, message):
    result = cli(*arguments.split())
    assert result.exit_code == 2 and message in result.stderr
