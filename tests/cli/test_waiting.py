import sys
import threading

from polyseme.cli import output, waiting


def test_a_clock_shows_on_a_terminal_until_the_first_output(monkeypatch, capsys):
    shown, write = threading.Event(), sys.stderr.write
    monkeypatch.setattr(waiting, "DELAY", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(sys.stderr, "write", lambda text: (write(text), shown.set()))
    with waiting.clock():
        assert shown.wait(60)
        output.write("done")
        printed = capsys.readouterr()
    assert printed.out == "done"
    assert "Working: 0 s" in printed.err and printed.err.endswith(" \r")


def test_there_is_none_elsewhere(monkeypatch, capsys):
    monkeypatch.setattr(waiting, "DELAY", 0)
    with waiting.clock():
        output.note("Saved.")
    assert capsys.readouterr().err == "Saved.\n"
