import math
import pickle

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import polyseme as ps
from polyseme.arrays import Ragged
from polyseme.spaces.conceptual import fields as module

TABLE = """\
Field,Word,Actor,Speed,Direction
السقوط,سقط,,normal,down
السقوط,هوى,thing,fast,down
السقوط,خر,human,,down
السير,سار,human,normal,
السير,سعى,human,fast,ahead
الميل,هوى,human,,
"""


@pytest.fixture
def load(tmp_path):
    def run(text=TABLE, saved_as="utf-8", **options):
        (tmp_path / "fields.csv").write_bytes(text.encode(saved_as))
        return ps.Fields.load(tmp_path / "fields.csv", **options)

    return run


def contents(fields):
    return fields.language, [
        {**meaning.to_dict(), "traits": sorted(meaning.traits)} for meaning in fields.meanings()
    ]


def test_distances_worked_out_by_the_equations(load):
    space = ps.ConceptSpace(load())
    fall, plunge, drop, walk, strive, love = space.fields.meanings()
    # Equation 4. سقط and هوى share "down", and have three other traits between them.
    assert fall.distance(plunge) == 3 / 4
    assert [fall.distance(m) for m in (fall, drop, walk, strive)] == [0, 2 / 3, 2 / 3, 1]
    # Equation 3, laid out as table 7.
    expected = [
        [(0 + 3 / 4 + 2 / 3) / 3, (2 / 3 + 1 + 2 / 3) / 3],
        [(2 / 3 + 1) / 2, (0 + 3 / 4) / 2],
        [1, 1 / 2],
    ]
    assert space.distances([fall, walk]) == pytest.approx(np.array(expected))
    # Equations 1 and 2, over closeness.
    one, other = 1 - np.array(expected).T
    angle = math.acos(one @ other / math.hypot(*one) / math.hypot(*other))
    assert space.angle("سقط", "سار") == pytest.approx(angle, abs=1e-5)
    assert angle > math.pi / 4 and not space.are_close("سقط", "سار")
    assert space.are_close(fall, plunge) and not space.are_close(fall, love)


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.sets(st.integers(0, 5), min_size=1)), min_size=1)
)
def test_closeness_agrees_with_scipy(rows):
    records = [
        {"word": f"w{n}", "definition": "x", "category": row[0]} for n, row in enumerate(rows)
    ]
    thesaurus = ps.Thesaurus.load(ps.Lexicon.from_records(records))
    fields = ps.Fields(thesaurus, Ragged.of([sorted(row[1]) for row in rows]), list("uvwxyz"))
    traits = np.array([[trait in row[1] for trait in range(6)] for row in rows])
    pairs = cdist(traits, traits, "jaccard")
    links = [pairs[:, [row[0] == name for row in rows]].mean(axis=1) for name in fields.names]
    found = fields.closeness(np.arange(len(rows))).toarray()
    assert found == pytest.approx(1 - np.array(links).T, abs=1e-6)


def test_the_matrix_shows_synonyms_and_homonyms(load):
    fields = load("field,word,meaning,speed\nfall,drop,1,slow\nfall,sink,1,\nliquid,drop|bead,1,\n")
    matrix = fields.matrix(["drop"])
    assert (matrix.forms, matrix.homonyms) == (["drop", "sink", "bead"], ["drop"])
    assert matrix.cells.tolist() == [[True, True, False], [True, False, True]]
    assert fields.matrix(field="Fall").forms == ["drop", "sink"]


def test_one_label_on_other_traits_is_another_meaning(load):
    fields = load("field,word,meaning,speed\nfall,drop,1,slow\nfall,plummet,1,fast\n")
    assert [meaning.words for meaning in fields.meanings()] == [["drop"], ["plummet"]]


@pytest.mark.parametrize(
    "text",
    [
        TABLE.replace(",", ";"),
        "Table 2: the traits of three fields\n\n" + TABLE.replace("\n", "\r\n"),
        TABLE.replace("\nالسقوط,هوى", "\n,هوى").replace("\nالسير,سعى", "\n,سعى"),
        TABLE.replace(",,normal", ",-,normal").replace("human,,", "human,…,") + "...,...,...\n",
        TABLE.replace("Field,Word,", "semantic Fields,Words,semantic traits,,\n,,"),
        TABLE.replace("السير,سار", "Field,Word,Actor,Speed,Direction\nالسير,سار"),
        TABLE.replace("Field,Word", "الحقل,الكلمة").replace(
            "السير,سعى,human", "السير\u200f,سعى,Human"
        ),
    ],
    ids=["semicolons", "title", "merged", "dashes", "two headers", "header again", "arabic"],
)
def test_a_table_as_people_save_it(load, text):
    assert contents(load(text)) == contents(load())


def test_a_table_in_windows_1256(load):
    assert contents(load(saved_as="cp1256")) == contents(load())
    assert load("field,word\nplaces,café\n", "cp1252").meanings()[0].words == ["café"]


def test_a_workbook_with_merged_cells(load, tmp_path):
    workbook = openpyxl.Workbook()
    sheet, (header, *rows) = workbook.active, [line.split(",") for line in TABLE.splitlines()]
    for row in (
        ["Fields of motion"],
        [*header[:2], "Semantic traits"],
        ["", "", *header[2:]],
        *rows,
    ):
        sheet.append(row)
    for cells in ("A1:E1", "A2:A3", "B2:B3", "C2:E2", "A4:A6", "A7:A8"):
        sheet.merge_cells(cells)
    workbook.save(tmp_path / "fields.xlsx")
    assert contents(ps.Fields.load(tmp_path / "fields.xlsx")) == contents(load())


def test_meanings_with_no_traits_are_close_to_themselves_alone(load):
    space = ps.ConceptSpace(load("field,word\nsky,sun\nsky,moon\nsea,wave\n"))
    sun, moon, _ = space.fields.meanings()
    assert (sun.distance(sun), sun.distance(moon)) == (0, 1)
    assert space.distances([sun]).tolist() == [[0.5], [1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,speed\ndrop,slow\n", "no column of fields"),
        ("field,word\n", "no words below"),
        ("field,word\n,drop\n", "row 2: the field is missing"),
        ("field,word,speed\nfall,drop,slow\nrise,,fast\n", "row 3: the word is missing"),
        ("field,word\nfall,drop,slow\n", '"slow" is in a column with no heading'),
    ],
)
def test_a_bad_table_names_the_cause(load, text, message):
    with pytest.raises(ps.InputError, match=message):
        load(text)


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.xlsx"])
def test_an_export_reads_back(load, tmp_path, name):
    fields = load(TABLE + '=1+1,"a, b |",,"x|y",\n')
    fields.export(tmp_path / name)
    assert contents(ps.Fields.load(tmp_path / name)) == contents(fields)
    fields.export(tmp_path / name, {fields.meanings()[0]: ["a.txt#1", "a.txt#4"]})
    fields = ps.Fields.load(tmp_path / name)
    assert fields.meanings()[0].paragraphs == ["a.txt#1", "a.txt#4"]
    assert contents(pickle.loads(pickle.dumps(fields))) == contents(fields)


def test_a_wordnets_traits_come_from_its_hierarchy():
    fields = ps.Fields.load()
    dog, wolf, piano = (fields.meanings(name)[0] for name in ("dog", "wolf.n.01", "piano"))
    assert isinstance(fields, ps.Thesaurus)
    assert {"dog.n.01", "canine.n.02", "carnivore.n.01"} <= set(dog.traits)
    assert "entity.n.01" not in dog.traits
    assert 0 < dog.distance(wolf) < dog.distance(piano) == 1


def test_derived_fields_keep_their_distances_through_an_export(tmp_path):
    groups = ["فرح|1\n(اسم)|سرور|بهجة", "سرور|1\n(اسم)|غبطة", "حزن|1\n(اسم)|كآبة"]
    (tmp_path / "th_ar.dat").write_text("\n".join(["UTF-8", *groups]), "utf-8")
    space = ps.ConceptSpace(tmp_path / "th_ar.dat")
    space.fields.export(tmp_path / "out.csv")
    again = ps.ConceptSpace(tmp_path / "out.csv")
    assert space.angle("بهجة", "غبطة") < space.angle("بهجة", "كآبة") == math.pi / 2
    assert again.distances(again.fields.meanings()) == pytest.approx(
        space.distances(space.fields.meanings())
    )


@pytest.mark.parametrize("limit", ["MOST_PAIRS", "MOST_CELLS"])
def test_too_many_shared_traits_are_refused(load, monkeypatch, limit):
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(ps.LimitError, match="share traits"):
        load().closeness(np.arange(6))


def test_context_selects_a_homonyms_meaning_and_roots_find_derivatives(load):
    space = ps.ConceptSpace(load())
    assert space.meaning("هوى", "تساقطت الأوراق").field.name == "السقوط"
    assert space.meaning("هوى", "وسعى في سيره").field.name == "الميل"
    vague = ps.ConceptSpace(load("field,word\na,صرف\nb,تصرف\nc,انصرف\nd,صراف\n"))
    with pytest.raises(ps.NotFoundError):
        vague.meanings("مصروف")
