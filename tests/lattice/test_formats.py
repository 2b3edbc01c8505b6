import json
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from polyseme import InputError, LimitError
from polyseme.lattice import Context

ROWS = {"frog": ["swims", "walks"], "carp": ["swims"], "rock": [], "dog": ["walks", "barks"]}
CXT = "B\n{}\n4\n3\n\nfrog\ncarp\nrock\ndog\nswims\nwalks\nbarks\nXX.\nX..\n...\n.XX\n"


def load(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Context.load(tmp_path / name)


def rows_of(context):
    return {
        name: [context.attributes[number] for number in context.rows.row(row)]
        for row, name in enumerate(context.objects)
    }


def find(svg, tag):
    return list(ElementTree.fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.cxt", CXT.format("")),
        ("a.cxt", CXT.format("A name on line 2")),
        ("a.cxt", CXT.format("2024")),
        ("A.CXT", CXT.format("").replace("\n", " \r\n").replace("XX", "xx").encode("utf-16")),
        ("a.csv", ",swims,walks,barks\nfrog,x,X,\ncarp,x,,\nrock,,,\ndog,,x,x\n"),
        (
            "a.csv",
            "Animals\n\nname;swims;walks;barks\nfrog;1,0;1E+00;0\ncarp;1;0;0\nrock\ndog;0;1;1",
        ),
        ("a.tsv", "\tswims\twalks\tbarks\nfrog\tTRUE\tyes\ncarp\t✓\nrock\t.\ndog\tno\tx\tx\n"),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    assert rows_of(load(tmp_path, name, content)) == ROWS


def test_rows_with_no_names_are_numbered(tmp_path):
    assert rows_of(load(tmp_path, "a.dat", "1 2 \n\n2 2\n\n")) == {1: ["1", "2"], 2: [], 3: ["2"]}
    assert rows_of(load(tmp_path, "a.csv", "a,b\n1,0\n1,1\n")) == {1: ["a"], 2: ["a", "b"]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.cxt", "4\n3\n", 'must be "B"'),
        ("a.cxt", CXT.format("")[:-4], "announces 4 objects"),
        ("a.cxt", CXT.format("").replace("X..", "X?."), "line 14"),
        ("a.cxt", "B\n\n99999999999\n99999999999\n", "announces"),
        ("a.csv", ",legs,tail\ndog,4,x\n", '"4" in column 2'),
        ("a.csv", ",a,a\ndog,x,x\n", '2 columns "a"'),
        ("a.csv", "dog,1,0,1\ncat,1,1,0\n", "no header"),
        ("a.dat", "1,2\n", '`format="csv"`'),
        ("a.xyz", "", "`format=`"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, name, content)


@pytest.mark.parametrize("shape", [(0, 0), (0, 2), (2, 0), (3, 3)])
def test_empty_contexts_go_through_every_format(tmp_path, shape):
    context = Context.from_matrix(np.zeros(shape))
    context.save(tmp_path / "a.cxt")
    read = Context.load(tmp_path / "a.cxt")
    assert (len(read.objects), len(read.attributes)) == shape
    for lattice in (context.lattice(), context.lattice(min_support=5)):
        assert len(json.loads(lattice.to_text("json"))["concepts"]) == len(lattice)
        assert lattice.to_svg().count('class="concept"') == len(lattice)
        assert lattice.to_text("dot").count("->") == len(lattice.edges)


@pytest.mark.parametrize("name", ["a.dat", "a.csv"])
def test_an_empty_file_has_one_concept(tmp_path, name):
    assert len(load(tmp_path, name, "").lattice()) == 1


def test_cxt_is_written_as_burmeister_has_it():
    assert Context.from_rows(ROWS).lattice().to_text("cxt") == CXT.format("")


def test_names_stay_text():
    lattice = Context.from_rows({"it's\n<b>": ['a "\\N" &'], "\x00": []}).lattice()
    assert "k1:concept[extent -> ['it''s <b>'], intent -> ['a \"\\\\N\" &']]." in lattice.to_text(
        "flr"
    )
    assert "k1[subconcept_of -> k0]." in lattice.to_text("flogic")
    assert r'''label="[a \"\\N\" &amp;]\n" + "it's <b>"''' in lattice.to_text("dot")
    assert "it's <b>" in [text.text for text in find(lattice.to_svg(), "text")]


def test_dot_has_no_string_too_long_for_graphviz():
    dot = Context.from_rows([range(9000), ["x" * 20_000]]).lattice().to_text("dot")
    assert max(map(len, dot.split('"'))) < 16_384


def test_reduced_labels_have_each_name_once():
    lattice = Context.from_rows(ROWS).lattice()
    reduced, full = (
        [name for text in find(lattice.to_svg(labels), "text") for name in text.text.split(", ")]
        for labels in ("reduced", "full")
    )
    assert sorted(reduced) == sorted([*ROWS, "swims", "walks", "barks"])
    assert len(full) == len(lattice.extents.values) + len(lattice.intents.values)


@pytest.mark.parametrize("labels", ["reduced", "full"])
def test_boxes_do_not_overlap_and_edges_go_down(labels):
    table = np.random.default_rng(3).random((10, 8)) < 0.45
    lattice = Context.from_matrix(table, [f"object {n}" for n in range(10)]).lattice()
    assert len(lattice) >= 25
    svg = lattice.to_svg(labels)
    boxes = [
        [float(rect.get(name)) for name in ("x", "y", "width", "height")]
        for rect in find(svg, "rect")[1:]
    ]
    for (x, y, width, height), (u, v, across, down) in combinations(boxes, 2):
        assert x + width < u or u + across < x or y + height < v or v + down < y
    right = float(ElementTree.fromstring(svg).get("width"))
    assert all(0 < x < x + width < right for x, _, width, _ in boxes)
    paths = [path.get("d") for path in find(svg, "path")]
    assert len(paths) == len(lattice.edges)
    assert all(int(d.split("V")[0].split()[1]) < int(d.split("V")[-1]) for d in paths)


def test_each_line_of_a_label_has_one_direction():
    svg = Context.from_rows({"كبير": ["ضخم", "عظيم", "big"]}).lattice().to_svg()
    lines = {text.text: text.get("direction") for text in find(svg, "text")}
    assert lines == {"ضخم، عظيم": "rtl", "big": "ltr", "كبير": "rtl"}


def test_a_huge_diagram_is_refused():
    with pytest.raises(LimitError, match="`min_support=`"):
        Context.from_matrix(~np.eye(11, dtype=bool)).lattice().to_svg()
