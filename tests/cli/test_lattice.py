import pytest


@pytest.fixture
def cube(tmp_path):
    (tmp_path / "cube.dat").write_text("1 2\n2 3\n1 3\n")
    return tmp_path / "cube.dat"


def test_count(records, cube):
    assert records("lattice", cube, "--count") == [{"concepts": 8, "edges": 12}]
    assert records("lattice", cube, "--min-support", 2, "--count") == [{"concepts": 4, "edges": 3}]
    assert len(records("lattice", cube)[0]["lattice"]["concepts"]) == 8


def test_writing(cli, cube, tmp_path):
    assert cli("lattice", cube, "--format", "dot").stdout.startswith("digraph")
    cli("lattice", "--words", "big", "huge", "--out", tmp_path / "big.svg", "--labels", "full")
    assert "huge" in (tmp_path / "big.svg").read_text()
    assert len(cli("lattice", cube).stdout.splitlines()) == 9


def test_neighbours(records, cube):
    found = records("lattice", cube, "--object", 1)
    assert [(record["place"], record["intent"]) for record in found] == [
        ("upper", ["2"]),
        ("upper", ["1"]),
        ("concept", ["1", "2"]),
        ("lower", ["1", "2", "3"]),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--max-concepts", 5], "--min-support"),
        (["--out", "a.png"], "svg"),
        (["b"], "one FILE"),
        (["--object", 1, "--out", "a.svg"], "only one of"),
    ],
)
def test_bad_input(cli, cube, arguments, message):
    result = cli("lattice", cube, *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
