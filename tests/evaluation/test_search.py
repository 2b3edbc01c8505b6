import random
from statistics import fmean

import pytest
import pytrec_eval

import polyseme as ps
from polyseme.documents.queries import read_queries
from polyseme.evaluation.search import read_judgements, score_run, write_run


def test_scores_of_a_written_run_equal_trec_evals(tmp_path):
    draw, documents = random.Random(0), [f"d{n}" for n in range(300)]
    judgements = {
        str(q): {d: draw.randrange(-1, 4) for d in draw.sample(documents, 30)} for q in range(9)
    }
    judgements["0"] = {"d1": 0}  # It counts, though nothing is relevant.
    run = {
        q: [(d, -(n // 3)) for n, d in enumerate(draw.sample(documents, 150))] for q in judgements
    }
    write_run(run, tmp_path / "run")
    measures = ("ndcg_cut_10", "map", "recall_100")
    written = pytrec_eval.parse_run((tmp_path / "run").read_text().splitlines())
    theirs = pytrec_eval.RelevanceEvaluator(judgements, measures).evaluate(written).values()
    expected = [fmean(scores[measure] for scores in theirs) for measure in measures]
    lines = [f"{q} 0 {d} {grade}\n" for q, row in judgements.items() for d, grade in row.items()]
    (tmp_path / "qrels").write_text("".join(lines))
    assert read_judgements(tmp_path / "qrels") == pytrec_eval.parse_qrel(lines)
    assert score_run(run, judgements) == pytest.approx((9, *expected))


@pytest.mark.parametrize(
    "text",
    [
        "1 0 a 2\n1  0  b -1\n\n2 0 a 1\n",
        "1\tQ0\ta\t2\r\n1\tQ0\tb\t-1\r\n2\tQ0\ta\t1\r\n",
        "query-id\tcorpus-id\tscore\n1\ta\t2\n1\tb\t-1\n2\ta\t1\n",
        "Score;Doc_ID;QID\n2,0;a;1\n-1;b;1\n1;a;2\n",
    ],
)
def test_judgements_in_each_layout(tmp_path, text):
    (tmp_path / "qrels").write_text(text)
    assert read_judgements(tmp_path / "qrels") == {"1": {"a": 2, "b": -1}, "2": {"a": 1}}


def test_mistakes_are_named(tmp_path):
    (tmp_path / "qrels").write_text("1 0 a 2\n1 0 b yes\n")
    with pytest.raises(ps.InputError, match="line 2"):
        read_judgements(tmp_path / "qrels")
    with pytest.raises(ps.InputError, match="Make the ids agree"):
        score_run({"q1": []}, {"1": {"a": 1}})
    with pytest.warns(ps.PolysemeWarning, match='"docs/a.txt", not "a"'):
        score_run({"1": [("docs/a.txt", 1)]}, {"1": {"a": 1}})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "topics",
            "<top>\n<num> Number:  051\n<dom> Domain: Trade\n<title> Topic: R&D\ncosts\n<desc>",
        ),
        ("a.xml", "<topics><top><num>51</num><title>R&amp;D costs</title></top></topics>"),
        (
            "b.xml",
            '<track><topic number="51" type="x">\n<query>R&amp;D costs</query></topic></track>',
        ),
        ("c.xml", '<topics><topic number="51">\nR&amp;D costs\n</topic></topics>'),
    ],
)
def test_trec_topics_in_each_layout(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_queries(tmp_path / name) == {"51": "R&D costs"}
