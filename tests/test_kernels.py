"""Compiling ahead, the cache, and Ctrl-C. Most need a new process, as a user's next run is one."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import pytest

import polyseme as ps
from polyseme.arrays import Ragged
from polyseme.interrupts import uninterrupted
from polyseme.kernels import UNDECLARED, Kernel, cache, compiler, precompiling
from polyseme.kernels.signatures import Float64s, Int32s, Int64s, declared_signatures

ROOT = Path(__file__).parent.parent
PACKAGE = Path(ps.__file__).parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
COMPILING = "is compiling"

PARTS = """
from enum import IntEnum
from numba.extending import intrinsic
from polyseme.kernels import inner

STEP, SHIFT = 1, 0

@intrinsic
def same(typing, value):
    return value(value), lambda context, builder, signature, arguments: arguments[0]

class Unit(IntEnum):
    ONE = 1

@inner
def stepped(value):
    return same(value) + STEP
"""
WHOLE = """
import parts
from parts import Unit, stepped
from polyseme.kernels import kernel

@kernel
def answer(value: int) -> int:
    return (stepped(value) + parts.SHIFT) * Unit.ONE.value
"""
ANSWER = "import whole; print(whole.answer(41))"


def python(code, *paths, **variables):
    """A variable that is None is unset."""
    places = os.pathsep.join(map(str, [*paths, PACKAGE.parent]))
    merged = os.environ | {"PYTHONPATH": places, "PYTHONDONTWRITEBYTECODE": "1"} | variables
    environment = {name: str(value) for name, value in merged.items() if value is not None}
    command = [sys.executable, "-P", "-c", code]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result


@pytest.fixture
def program(tmp_path):
    (tmp_path / "parts.py").write_text(PARTS)
    (tmp_path / "whole.py").write_text(WHOLE)
    return tmp_path


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "PACKAGE_FOLDER", tmp_path / "package")
    return tmp_path / "polyseme"


class Halves(NamedTuple):
    low: Float64s
    high: Float64s


def halved(rows: Annotated[Ragged, Int64s, Int32s | Float64s], share: float) -> Halves:
    low, high = np.empty(len(rows.values)), np.empty(len(rows.values))
    for at, value in enumerate(rows.values):
        low[at], high[at] = value * share, value * (1 - share)
    return Halves(low, high)


def doubled(value: int) -> int:
    if value < 0:
        raise ValueError("It is negative.")
    return 2 * value


def test_every_kernel_declares_its_signatures():
    kernels = precompiling.all_kernels()
    sources = b"".join(map(Path.read_bytes, PACKAGE.rglob("*.py")))
    assert len(kernels) == len(re.findall(rb"^ *@kernel\b|(?<!def )\bkernel\(\w", sources, re.M))
    assert [kernel.name for kernel in kernels if not declared_signatures(kernel.py_func)] == []


def test_every_kernel_loads_without_the_compiler_and_the_build_needs_no_extra(records):
    records("compile", "--jobs", 1)
    assert records("compile")[0]["compiled"] == 0
    code = """if True:
        import json, sys
        from polyseme.kernels import cache, compiler, precompiling
        for pair in precompiling._declared():
            compiler.load(cache.read(*pair))
        print(json.dumps(list(sys.modules)))
    """
    modules = set(json.loads(python(code).stdout))
    assert not modules & {"numba.np.arraymath", "numba.np.linalg"}
    # The build has the package's own dependencies, and none of its extras.
    assert not modules & {"dask", "fastapi", "onnxruntime", "pandas", "pyarrow", "sklearn", "spacy"}
    hook = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["hooks"]["custom"]
    assert hook["require-runtime-dependencies"]


def test_one_file_uses_numbas_private_names_and_its_version_is_bounded():
    documented = rb"(?! import (types|ir)\n|\.extending |\.core import cgutils\n)"
    uses = re.compile(rb"^ *(from|import) (numba|llvmlite)\b" + documented, re.M)
    users = [path.name for path in PACKAGE.rglob("*.py") if uses.search(path.read_bytes())]
    assert users == ["compiler.py"]
    assert any(re.match("numba.*<", each) for each in PROJECT["project"]["dependencies"])


def test_saved_code_gives_what_python_gives(own_cache):
    """This goes through each of Numba's private names."""
    values = np.frombuffer(np.arange(5, dtype=np.int32).tobytes(), np.int32)  # As if mapped
    rows = Ragged(np.array([0, 5]), values)
    Kernel(halved)(rows, 0.25)
    saved = {path: path.stat().st_mtime_ns for path in own_cache.iterdir()}
    for share in (0.25, 1, np.float32(0.5)):
        given = Kernel(halved)(rows, share)
        assert type(given) is Halves
        np.testing.assert_allclose(given, halved(rows, share))
    assert len(saved) == 1
    assert saved == {path: path.stat().st_mtime_ns for path in own_cache.iterdir()}
    assert compiler.fingerprint((values,)) != compiler.fingerprint((values[::2],))


def test_an_undeclared_call_is_compiled_and_noted(own_cache):
    kernel = Kernel(doubled)
    assert (kernel(2), kernel(1.25)) == (4, 2.5)
    assert (kernel.name, ("float64",)) in UNDECLARED
    with pytest.raises(ValueError, match="negative"):
        kernel(-1)


def test_damaged_code_is_never_run(own_cache):
    Kernel(doubled)(1)
    (path,) = own_cache.iterdir()
    whole = path.read_bytes()
    for damaged in (whole[:100], whole[:200] + bytes(len(whole) - 200)):
        path.write_bytes(damaged)
        assert cache.read(Kernel(doubled), ("int64",)) is None
    assert Kernel(doubled)(4) == 8
    assert cache.read(Kernel(doubled), ("int64",))


def test_the_build_leaves_only_todays_kernels_in_the_package(own_cache, monkeypatch):
    monkeypatch.setattr(precompiling, "all_kernels", lambda: [Kernel(doubled)])
    assert ps.compile_kernels() == (1, 1, str(own_cache))
    cache.PACKAGE_FOLDER.mkdir()
    (cache.PACKAGE_FOLDER / "older.kernel").touch()
    precompiling.fill_package()
    assert os.listdir(cache.PACKAGE_FOLDER) == os.listdir(own_cache)  # noqa: PTH208


def test_other_processes_compile_what_is_missing(own_cache, monkeypatch):
    smallest = min(precompiling.all_kernels(), key=lambda each: len(each.py_func.__code__.co_code))
    monkeypatch.setattr(precompiling, "all_kernels", lambda: [smallest])
    assert ps.compile_kernels(jobs=2).compiled == len(list(own_cache.iterdir())) > 0


def test_an_upgrade_never_runs_old_code(program):
    def run(**variables):
        result = python(ANSWER, program, NUMBA_CACHE_DIR=program / "cache", **variables)
        return int(result.stdout), COMPILING in result.stderr

    assert [run(), run()] == [(42, True), (42, False)]
    (program / "parts.py").write_text(PARTS.replace("+ STEP", "- STEP"))
    assert run() == (40, True)
    assert run(NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="") == (40, True)


def test_a_kernels_name_changes_with_all_that_it_uses_and_nothing_else(program, monkeypatch):
    monkeypatch.syspath_prepend(program)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("polyseme.kernels.KERNELS", [])

    def name(old, new):
        (program / "parts.py").write_text(PARTS.replace(old, new))
        kernel = __import__("whole").answer
        del sys.modules["whole"], sys.modules["parts"]
        return cache.file_name(kernel, ("int64",))

    changes = [("", ""), ("= 1, 0", "= 2, 0"), ("= 1, 0", "= 1, 1"), ("ONE = 1", "ONE = 2")]
    changes.append(("arguments[0]", "builder.neg(arguments[0])"))
    assert len({name(*change) for change in changes}) == len(changes)
    assert name("@inner", "# A line more\n@inner") == name("", "")


# File modes do not bind root, as whom containers often run.
READ_ONLY = """
import os, sys
def refuse(event, arguments):
    if event == "os.mkdir" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        raise OSError(30, "Read-only file system")
sys.addaudithook(refuse)
"""


def test_a_read_only_install_with_no_home_uses_its_kernels_or_says_why_not(program):
    source = program / "site" / "polyseme"
    shutil.copytree(PACKAGE, source, ignore=shutil.ignore_patterns("data", "static", "__pycache__"))
    (source / "data").mkdir()

    def run(code):
        unset = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME"])
        result = python(code, program, source.parent, HOME=program / "nowhere", **unset)
        assert result.stdout == "42\n"
        return result.stderr

    notice = run(READ_ONLY + ANSWER)
    assert "every run will" in notice
    assert "`polyseme compile`" in notice
    assert "Later runs skip" in run(ANSWER)
    assert run(READ_ONLY + ANSWER) == ""
    assert not (program / "nowhere").exists()


def test_compile_says_when_it_can_save_nothing(cli, monkeypatch):
    monkeypatch.setattr(cache, "_folders", lambda: iter([Path(__file__) / "beneath-a-file"]))
    result = cli("compile")
    assert result.exit_code == 2
    assert "NUMBA_CACHE_DIR" in result.stderr


def test_ctrl_c_waits_for_the_call_and_then_reaches_the_users_handler():
    events = []

    def call():
        signal.raise_signal(signal.SIGINT)
        events.append("finished")

    before = signal.signal(signal.SIGINT, own := lambda *_: events.append("handled"))
    try:
        uninterrupted(call)
        assert signal.getsignal(signal.SIGINT) is own
    finally:
        signal.signal(signal.SIGINT, before)
    assert events == ["finished", "handled"]


# Ctrl-C comes again and again, after ever more CPU time, until the job gets through.
INTERRUPTED = """
import signal
import polyseme as ps
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGPROF, lambda *_: signal.raise_signal(signal.SIGINT))

def interrupted(job, step):
    for tries in range(1, 10_000):
        try:
            signal.setitimer(signal.ITIMER_PROF, tries * step)
            result = job()
            signal.setitimer(signal.ITIMER_PROF, 0)
            return tries > 1, result
        except KeyboardInterrupt:
            pass
"""
needs_timers = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="Windows has none")


@needs_timers
def test_ctrl_c_while_compiling_loses_nothing(program):
    code = "import whole; print(*interrupted(lambda: whole.answer(41), 0.02))"
    assert python(INTERRUPTED + code, program, NUMBA_CACHE_DIR=program).stdout == "True 42\n"


@needs_timers
def test_ctrl_c_while_loading_or_tagging_leaves_the_tagger_whole():
    text = "She sat on the bank of the river, then paid the cheque into the bank. "
    code = f"""if True:
        _, tagger = interrupted(lambda: ps.Tagger(), 0.001)
        def senses(times):
            return [word.synset.name for _ in range(times) for word in tagger({text!r})]
        print(*interrupted(lambda: senses(1), 0.001))
        print(*interrupted(lambda: senses(100), 0.001))
    """
    senses = [word.synset.name for word in ps.Tagger()(text)]
    assert python(INTERRUPTED + code).stdout == f"True {senses}\nTrue {senses * 100}\n"
