def test_a_file(records, cli, tmp_path):
    path = tmp_path / "forecast.txt"
    path.write_text("Sunny today.\n\nTomorrow, bura is a possibility.\n")
    (record,) = records("ask", "Is wind going to blow tomorrow?", "-f", path)
    assert (record["answer"], record["evidence"]) == ("yes", "Tomorrow, bura is a possibility.")
    assert record["document"].endswith("forecast.txt")
    assert cli("ask", "Is there wind?", "-f", path).stdout.startswith("yes (hedged: possibility)\n")
    assert cli("ask", "Is there wind?", "-f", path, "--no-matching").stdout == "unknown\n"


def test_standard_input_in_croatian(records):
    found = records("ask", "Ima li oborina?", "-f", "-", "--language", "hr", input="Pada kiša.")
    assert found[0]["answer"] == "yes"


def test_the_text_is_needed(cli):
    assert cli("ask", "Is there rain?", "No rain.").stdout.startswith("no\n")
    assert cli("ask", "Is there rain?").exit_code == 2


def test_a_files_name_as_the_text_gets_a_warning(cli, tmp_path):
    (path := tmp_path / "forecast.txt").write_text("Rain.")
    for command in (["ask", "Is there rain?"], ["tag"]):
        assert cli(*command, path).stderr.count("put -f before it") == 1
        assert cli(*command, "The rain " * 1000).stderr == ""


def test_the_methods(records):
    question, text = "When did Acme acquire Beta Labs?", "Acme acquired Beta Labs in March for $2."
    (record,) = records("ask", question, text)
    assert text[record["start"] : record["end"]] == record["answer"] == "March"
    assert records("ask", question, text, "--min-confidence", 1)[0]["answer"] == "unknown"
    (record,) = records("ask", question, text, "--method", "slots")
    assert (record["answer"], record["confidence"]) == ("March", None)
