"""An index keeps what a run was not told about, and what it could not read."""

import io
import json
import os
import shutil
import warnings
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import polyseme as ps
from polyseme.cli import main
from polyseme.documents import Document
from polyseme.search import Index

pytestmark = pytest.mark.filterwarnings("ignore:This text does not look like")

LOCAL, SHARED = ["apple", "pear", "plum", "quince"], ["kiwi", "lime"]


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def lines(*words):
    return "".join(json.dumps({"id": word, "text": word}) + "\n" for word in words)


def run(paths, notice=None, **options):
    """The texts that the index then holds. Its postings and its catalog must agree on them."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        index = Index.build(paths, "ix", **options)
    said = " ".join(str(each.message) for each in caught)
    assert notice in said if notice else "keeps" not in said
    texts = sorted(passage.text for passage in index.paragraphs())
    assert texts == sorted(document.text for document in ps.read_documents("ix"))
    assert all(index.search(text, method="bm25")[0].text == text for text in texts)
    return texts


@pytest.fixture(autouse=True, params=[False, True], ids=["update", "rebuild"])
def indexed(request, tmp_path, monkeypatch):
    """All must hold too when the index is made anew. Indonesian is quick to load."""
    monkeypatch.chdir(tmp_path)
    for folder, words in (("local", LOCAL), ("nas", SHARED)):
        for word in words:
            write(f"{folder}/{word}.txt", word)
    Index.build(["local", "nas"], "ix", language="id")
    monkeypatch.setitem(Index.build.__kwdefaults__, "rebuild", request.param)


def everything(*more, without=()):
    return sorted({*LOCAL, *SHARED, *more} - {*without})


def test_other_paths_stay_until_they_are_pruned():
    write("new.txt", "fig")
    assert run("new.txt") == everything("fig")
    shutil.rmtree("nas")
    assert run("local") == everything("fig")
    assert run(["local", "new.txt"], prune=True) == sorted([*LOCAL, "fig"])


def test_a_folder_does_not_speak_for_a_longer_name_or_a_hidden_file():
    write("local2/fig.txt", "fig")
    write("local/.date.txt", "date")
    run(["local2", "local/.date.txt"])
    shutil.rmtree("local2")
    assert run("local") == everything("fig", "date")


@pytest.mark.parametrize("paths", [["local", "nas"], ["nas"], ["."]])
def test_an_empty_mount_point_loses_nothing(paths):
    shutil.rmtree("nas")
    write("nas/.DS_Store", "")
    assert run(paths, "nas is an empty folder") == everything()
    assert run(["local", "nas"], prune=True) == LOCAL


def test_up_to_half_of_a_path_can_go():
    for word in LOCAL[:3]:
        Path(f"local/{word}.txt").unlink()
    assert run(["local", "nas"], "local has lost over half") == everything()
    assert run("local", keep=True) == everything()
    write("local/plum.txt", "plum")
    assert run("local") == everything(without=LOCAL[:2])


def test_a_file_that_is_cut_short_keeps_its_records_and_gains_new_ones():
    write("rows.jsonl", lines("ash", "elm", "oak"))
    run("rows.jsonl")
    for content, more in (("", []), (lines("ash", "yew"), ["yew"])):
        write("rows.jsonl", content)
        assert run("rows.jsonl", "over half") == everything("ash", "elm", "oak", *more)
    assert run(["local", "nas", "rows.jsonl"], prune=True) == everything("ash", "yew")


def test_a_file_that_fails_half_way_keeps_its_last_version():
    write("local/rows.csv", "id,text\na,ash\nb,elm\n")
    run("local")
    write("local/rows.csv", 'id,text\na,oak\nb,"never closed')
    for prune in (False, True):
        found = run(["local", "nas"], "rows.csv could not be read", prune=prune)
        assert found == everything("ash", "elm")
    write("local/rows.csv", "id,text\na,oak\nb,yew\n")
    assert run("local") == everything("oak", "yew")


def test_an_archive_that_goes_bad_keeps_what_it_held():
    def pack(**members):
        with zipfile.ZipFile("local/all.zip", "w") as archive:
            for name, content in members.items():
                archive.writestr(f"{name}.txt", content)

    pack(a="ash", b="elm")
    run("local")
    pack(a="oak", b=bytes(range(32)) * 9)
    assert run("local", "only in part") == everything("oak", "elm")
    Path("local/all.zip").write_bytes(b"PK")
    assert run("local", "could not be read") == everything("oak", "elm")


@pytest.mark.parametrize("prune", [False, True])
def test_a_folder_that_cannot_be_entered_keeps_its_files(monkeypatch, prune):
    def guarded(call):
        def refuse(path=".", *rest, **more):
            if "nas" in Path(str(path)).parts[-1 - (call is lstat) :][:1]:
                raise PermissionError(13, "Permission denied", str(path))
            return call(path, *rest, **more)

        return refuse

    lstat = os.lstat
    monkeypatch.setattr(os, "scandir", guarded(os.scandir))
    monkeypatch.setattr(os, "lstat", guarded(lstat))
    assert run(".", "keeps 2 documents", prune=prune) == everything()


def test_a_linked_folder_counts_as_part_of_its_parent():
    Path("local/linked").symlink_to(Path("nas").absolute())
    Path("nas/kiwi.txt").unlink()
    assert run("local") == everything(without=["kiwi"])


def test_a_moved_folder_is_not_indexed_twice():
    Path("local").rename("moved")
    shutil.copytree("nas", "copy")
    assert run(["moved", "copy"]) == sorted(everything() + SHARED)
    assert Index.open("ix").search("plum")[0].id == str(Path("moved/plum.txt"))


def test_a_path_is_known_however_it_is_written(monkeypatch):
    write("local/plum.txt", "damson")
    assert run(Path("local/plum.txt").absolute()) == everything("damson", without=["plum"])
    write("other/nas/kiwi.txt", "melon")
    Path("ix").rename("other/ix")
    monkeypatch.chdir("other")
    assert run("nas", "Duplicate ids") == everything("damson", "melon", without=["plum"])


def test_a_document_in_memory_replaces_the_one_with_its_id():
    run([Document("a", "ash"), Document("b", "elm")])
    assert run([Document("a", "oak")]) == everything("oak", "elm")
    assert run([Document("a", "yew")], "Duplicate", keep=True) == everything("oak", "elm", "yew")
    assert run([Document("a", "ash")], prune=True) == ["ash"]


def test_made_up_ids_replace_only_the_same_text(monkeypatch):
    for word in ("ash", "elm", "ash"):
        run(pd.DataFrame({"text": [word]}))
    for word in ("oak", "yew", "oak"):
        monkeypatch.setattr(
            "sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(word.encode())))
        )
        found = run("-")
    assert found == everything("ash", "elm", "oak", "yew")


def test_new_settings_analyse_the_other_documents_from_the_index():
    run([Document("a", "Häuser", {"year": 1960})])
    shutil.rmtree("nas")
    assert run("local", language="de") == everything("Häuser")
    [hit] = Index.open("ix").search("Haus", where={"year": 1960}, method="bm25")
    assert (hit.id, hit.fields) == ("a", {"year": 1960})


def test_a_new_encoding_applies_to_each_path_when_it_is_next_given():
    Path("old.txt").write_bytes("кофе".encode("cp1251"))
    run("old.txt", encoding="latin-1")
    run("local", encoding="cp1251")
    assert run("old.txt") == everything("кофе")


@pytest.mark.parametrize("part", ["catalog", "features"])
def test_a_rebuild_of_a_damaged_index_keeps_what_can_be_read(part):
    next(Path("ix").glob(f"*/{part}.store")).unlink()
    assert run("local", rebuild=True) == everything()
    assert run("nas") == everything()


def test_the_command_names_its_flag():
    shutil.rmtree("nas")
    Path("nas").mkdir()
    command = ["index", "local", "nas", "--out", "ix", "--json"]
    kept, pruned = (CliRunner().invoke(main, command + flag) for flag in ([], ["--prune"]))
    assert "--prune" in kept.stderr and json.loads(kept.stdout)["kept"] == 2
    assert json.loads(pruned.stdout)["documents"] == 4


@pytest.mark.parametrize("command", ["ic", "profile", "train"])
def test_no_other_store_is_replaced_while_a_share_is_away(command):
    write("earlier", "kept")
    Path("share").mkdir()
    result = CliRunner().invoke(main, [command, "local", "share", "--out", "earlier"])
    assert (result.exit_code, Path("earlier").read_text()) == (2, "kept")
    assert "share is an empty folder" in result.stderr
