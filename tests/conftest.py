import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import polyseme as ps
from polyseme.cli import main
from polyseme.kernels import UNDECLARED

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees, or changes, the lexicons that the user has added."""
    monkeypatch.setenv("POLYSEME_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(autouse=True, scope="session")
def declared_calls():
    """The install compiles only declared signatures, so no call may need another."""
    yield
    calls = sorted(f"{name}{types}" for name, types in UNDECLARED if name.startswith("polyseme."))
    assert not calls, "Cast the arguments, or declare their types:\n" + "\n".join(calls)


@pytest.fixture(scope="session")
def wn():
    return ps.wordnet()


@pytest.fixture(scope="session")
def nltk_data():
    """WordNet's own files and its information content, as the build hook leaves them for NLTK."""
    return Path(__file__).parent.parent / "build" / "nltk_data"


@pytest.fixture(scope="session")
def nltk_wordnet(nltk_data):
    from benchmarks.peers import open_nltk_wordnet

    return open_nltk_wordnet(nltk_data)


@pytest.fixture
def cli():
    """Run the command line. The result has `exit_code`, `stdout` and `stderr`."""

    def run(*arguments, input=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)

    return run


@pytest.fixture
def records(cli):
    """Run a command with --json, check that it succeeds, and give its records."""

    def run(*arguments, input=None):
        result = cli(*arguments, "--json", input=input)
        assert result.exit_code == 0, result.stderr
        return [json.loads(line) for line in result.stdout_bytes.splitlines()]

    return run
