import json

import openpyxl
import pytest

import polyseme as ps

CSV = """\
word,sense,pos,definition,examples,synonyms,category,broader
PR,pull,n,a request to merge code,open a PR | two PRs failed,pull request,Code,request
PR,press,n,"news, as a firm tells it",,public relations; spin,Café,
request,,n,something asked for,,,,
"""


def contents(lexicon):
    return [
        (
            s.name,
            s.pos,
            s.lemmas,
            s.definition,
            s.examples,
            s.lexname,
            list(map(str, s.hypernyms())),
        )
        for s in lexicon.all_synsets()
    ]


def test_every_column(load):
    glossary = load("terms.csv", CSV)
    pull, press = glossary.synsets("prs")
    assert (glossary.name, pull.name, pull.lexname) == ("terms", "pull", "Code")
    assert pull.examples == ["open a PR", "two PRs failed"]
    assert press.lemmas == ["PR", "public_relations", "spin"]
    assert glossary.synset("request.n.01").hyponyms() == [pull]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json", ".xlsx", ".csv.gz"])
def test_export_reads_back(load, tmp_path, suffix):
    glossary = load("terms.csv", CSV)
    glossary.export(tmp_path / f"out{suffix}")
    assert contents(ps.Lexicon.load(tmp_path / f"out{suffix}")) == contents(glossary)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json", ".xlsx", ".txt", ".xml"])
def test_an_export_keeps_its_language(tmp_path, suffix):
    record = {"word": "Schloss", "definition": "ein Bau", "synonyms": "Palast"}
    ps.Lexicon.from_records([record], language="de").export(path := tmp_path / f"de{suffix}")
    assert ps.Lexicon.load(path).synsets("Schlösser")
    assert ps.Lexicon.load(path, language="German").language == "de"
    with pytest.raises(ps.InputError, match="language"):
        ps.Lexicon.load(path, language="hr")


@pytest.mark.parametrize("cells", [("Python", "Python"), ("de", "fr")])
def test_a_column_that_names_no_one_language_is_ignored(load, cells):
    rows = "word,definition,language\nlist,items in order,{}\nset,distinct items,{}\n"
    assert load("a.csv", rows.format(*cells)).language == "en"


def test_a_numbered_sense_is_found_by_its_number(load):
    glossary = load("a.csv", "word,sense,definition\napple,2,a firm\napple,1,a fruit\n")
    assert [glossary.synset(number).definition for number in "12"] == ["a fruit", "a firm"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Our terms\r\n\r\nTERM;Meaning\r\ncafé;a bar\r\n;\r\n".encode("cp1252")),
        ("a.txt", "Word\tDefinition\ncafé\ta bar\n".encode("utf-16")),
        ("a.json", json.dumps([{"Term": "café", "Gloss": "a bar"}])),
        ("a.json", json.dumps({"café": "a bar"})),
        ("a.json", json.dumps({"café": [{"definition": "a bar"}]})),
        ("a.json", json.dumps({"v": 1, "entries": [{"word": "café", "senses": ["a bar"]}]})),
        ("a.jsonl", json.dumps({"word": "café", "definition": "a bar"}) + "\n"),
    ],
)
def test_files_as_people_save_them(load, name, content):
    (synset,) = load(name, content).all_synsets()
    assert (synset.lemmas, synset.definition) == (["café"], "a bar")


def test_rows_with_one_label_merge(load):
    rows = "word,sense,definition,example\nbat,animal,it flies,a bat flew\n"
    rows += "bat,animal,it bites,bats bite"
    (bat,) = load("a.csv", rows).synsets("bat")
    assert (bat.definition, bat.examples) == ("it flies; it bites", ["a bat flew", "bats bite"])


def test_other_headings_can_be_named(load):
    rows = "Begriff,Bedeutung\nMaus,ein Tier\n"
    with pytest.raises(ps.InputError, match=r'found "Begriff", "Bedeutung".*`word_column=`'):
        load("a.csv", rows)
    glossary = load("a.csv", rows, word_column="Begriff", definition_column="Bedeutung")
    assert glossary.synsets("maus")[0].definition == "ein Tier"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("go,to move,", "row 3: a duplicate definition"),
        ("run,,", "row 3: the definition is empty"),
        ("run,to hurry,she walked", "row 3: an example lacks its word"),
    ],
)
def test_doubtful_rows_are_reported(load, row, message):
    with pytest.warns(ps.PolysemeWarning, match=message) as caught:
        assert "go" in load("a.csv", f"word,definition,example\ngo,to move,she went\n{row}\n")
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "word,definition\ngo,to move\n,to run\n", "row 3: the word is missing"),
        ("a.csv", "word,definition\ngo,to move\nbe,to exist, or live\n", "row 3: .*more cells"),
        ("a.csv", "word,definition\n", "no words"),
        ("a.json", '[\n{"word": "go",}]', "line 2"),
        ("a.json", "[1]", "row 1"),
        ("a.json", "[" * 100_000, "too deep"),
    ],
    ids=range(6),
)
def test_broken_files_are_refused(load, name, content, message):
    with pytest.raises(ps.InputError, match=message):
        load(name, content)


def test_every_sheet_of_words_is_read(tmp_path):
    book = openpyxl.Workbook()
    sheets = {
        "Notes": [("Made by", "Ann")],
        "A-L": [("Term", "Definition"), ("ETA", "when it should arrive")],
        "M-Z": [("Meaning", "Word"), ("a promise of service", "SLA"), (None, "TBD")],
    }
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(ps.PolysemeWarning, match="sheet M-Z, row 3: the definition is empty"):
        terms = ps.Lexicon.load(tmp_path / "a.xlsx")
    assert [synset.lemmas for synset in terms.all_synsets()] == [["ETA"], ["SLA"], ["TBD"]]


def test_text_never_becomes_a_formula(tmp_path):
    glossary = ps.Lexicon.from_records([{"word": "sum", "definition": "=1+1"}])
    for name in ("a.csv", "a.tsv", "a.xlsx"):
        glossary.export(tmp_path / name)
        assert ps.Lexicon.load(tmp_path / name).synsets("sum")[0].definition == "=1+1"
    assert "'=1+1" in (tmp_path / "a.csv").read_text(encoding="utf-8")
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["D2"].data_type == "s"


def test_labels_that_differ_in_a_hyphen_are_two_senses(load):
    rows = "pass-by,pass-by.1,one,\npass by,pass_by.1,two,\nfly-by,,three,pass_by.1\n"
    found = load("a.csv", f"word,sense,definition,broader\n{rows}")
    assert found.synsets("fly-by")[0].hypernyms()[0].definition == "two"
