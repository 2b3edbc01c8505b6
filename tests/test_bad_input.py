"""Whatever a file holds, reading it gives a result or a message, and gives it soon."""

import bz2
import gzip
import io
import random
import zipfile
from contextlib import suppress

import openpyxl
import pytest

import polyseme as ps
from polyseme.documents import limits
from tests import samples
from tests.samples import SAMPLES, mutated

pytestmark = pytest.mark.filterwarnings("ignore::polyseme.PolysemeWarning")


@pytest.fixture
def written(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize("name", SAMPLES)
def test_mutations_give_a_result_or_a_message(written, name):
    (read, text), draw = SAMPLES[name], random.Random(0)
    assert read(written(name, text))
    for _ in range(25):
        with suppress(ps.PolysemeError):
            read(written(name, mutated(text, draw)))


@pytest.mark.parametrize("name", SAMPLES)
def test_windows_habits_change_nothing(written, name):
    read, text = SAMPLES[name]
    saved = "\ufeff" + text.replace("\n", "\r\n") + "\r\n"
    assert read(written(name, saved)) == read(written(name, text))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("template.toml", "thing = " + "9" * 5000, "not valid TOML"),
        ("template.toml", "thing = " + "[" * 2000, "not valid TOML"),
        ("judgements.tsv", "query-id\tcorpus-id\tscore\nq\td\t2\nTotal\t\t2\n", "line 3"),
    ],
    ids=["long number", "deep list", "row of totals"],
)
def test_finds_that_are_refused(written, name, text, message):
    with pytest.raises(ps.InputError, match=message):
        SAMPLES[name][0](written(name, text))


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("data.noun", "00000001 03 n 01 dog 0 001 @ 00000001 n {} | a pet"),
        ("index.sense", "dog%1:03:00:: 00000001 1 {}"),
    ],
)
def test_a_huge_number_in_wordnets_files(written, name, line):
    written("index.noun", "")
    folder = written("data.noun", "").parent
    written(name, line.format("9" * 30))
    with pytest.raises(ps.InputError, match=f"{name}, line 1"):
        ps.Lexicon.load(folder)


def test_half_a_surrogate_pair_is_no_obstacle(written):
    line = '{"word": "bank", "sense": "river", "text": "the bank\\ud800fell"}'
    assert ps.train(written("examples.jsonl", line)).summary()["examples"] == 1


def test_spaces_after_a_broken_word_in_roget(written):
    read, text = SAMPLES["roget.txt"]
    assert read(written("r.txt", text.replace("\n", " \n"))) == read(written("r.txt", text))


def test_a_huge_token_in_a_table_is_kept(written):
    token = "a" * 200_000
    assert samples.documents(written("a.csv", f"id,text\n1,{token}\n"))[0][0] == token


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


BOMB = b"a,b\n" * (1 << 20)
PART = bz2.compress(BOMB[:200_000])


@pytest.mark.parametrize(
    ("name", "pack", "read"),
    [
        ("a.txt.gz", gzip.compress, samples.documents),
        ("a.txt.gz", gzip.compress, samples.lexicon),
        ("a.dat.gz", gzip.compress, samples.context),
        ("a.zip", lambda data: zipped({"a.txt": data, "b.txt": "b"}), samples.documents),
        ("a.zip", lambda data: zipped({"a.tab": data}), samples.lexicon),
        ("a.docx", lambda data: zipped({"a.xml": data}), samples.documents),
        (
            "many small parts.zip",
            lambda _: zipped({"b.zip": zipped({f"{n}.txt.bz2": PART for n in range(40)})}),
            samples.documents,
        ),
    ],
)
def test_compression_bombs_are_refused(written, monkeypatch, name, pack, read):
    monkeypatch.setattr(limits, "_HARMLESS", 1 << 20)
    with pytest.raises(ps.LimitError, match="200 times its size"):
        read(written(name, pack(BOMB)))


def test_ordinary_text_unpacks_however_long_it_is(written, monkeypatch):
    monkeypatch.setattr(limits, "_HARMLESS", 1000)
    text = " ".join(map(str, range(300_000)))
    path = written("a.zip", zipped({"a.txt.gz": gzip.compress(text.encode())}))
    assert samples.documents(path) == [(text, {})]


@pytest.mark.parametrize(
    "markup",
    [
        '<row r="99999"><c r="A99999"><v>1</v></c></row></sheetData><mergeCells>'
        + '<mergeCell ref="A1:A99999"/>' * 300
        + "</mergeCells>",
        "".join(f'<row r="{n}"><c r="XFD{n}"><v>1</v></c></row>' for n in range(2, 4000))
        + "</sheetData>",
    ],
    ids=["merged", "far apart"],
)
def test_a_small_workbook_cannot_stand_for_endless_cells(written, markup):
    workbook = openpyxl.Workbook()
    workbook.active.append(["word", "definition"])
    workbook.save(data := io.BytesIO())
    parts = zipfile.ZipFile(data)
    changed = {n: parts.read(n).replace(b"</sheetData>", markup.encode()) for n in parts.namelist()}
    with pytest.raises(ps.LimitError, match="Save it as CSV"):
        ps.Lexicon.load(written("a.xlsx", zipped(changed)))


@pytest.mark.parametrize("name", [name for name in SAMPLES if ".json" in name or ".xml" in name])
def test_deep_nesting_is_refused(written, name):
    with pytest.raises(ps.InputError):
        SAMPLES[name][0](written(name, ("[" if ".json" in name else "<a>") * 100_000))
