import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import chi2_contingency, fisher_exact

import polyseme as ps
from polyseme.induction.change import distances
from polyseme.induction.grouping import homogeneity
from tests.induction.corpus import SUBJECTS, periods


def documents(records):
    return [ps.Document(r["id"], r["text"], {k: r[k] for k in list(r)[2:]}) for r in records]


DOCUMENTS = documents(periods())


def test_senses_are_counted_by_a_field():
    fruit, firm = ps.induce("apple", DOCUMENTS)
    counts, shares, p_value = fruit.by("Year")
    assert (counts, shares) == ({"1990": 36, "2020": 10}, {"1990": 0.9, "2020": 0.25})
    assert p_value == pytest.approx(chi2_contingency([[36, 10], [4, 30]], correction=False).pvalue)
    assert firm.to_dict("year")["counts"] == {"1990": 4, "2020": 30}
    assert ps.induce("quince", DOCUMENTS)[0].by("year").p_value > 0.5


def test_small_counts_get_an_exact_test():
    exact = fisher_exact([[5, 1], [5, 9]]).pvalue
    assert homogeneity(np.array([5, 1]), np.array([10, 10])) == pytest.approx(exact, abs=0.01)


def test_values_are_in_their_natural_order_and_gaps_are_told():
    weeks = ["week 10", "week 9", 3.0, "3", None]
    records = [record | {"week": weeks[n % 5]} for n, record in enumerate(periods())]
    with pytest.warns(ps.PolysemeWarning, match='16 of 80 paragraphs have no "week"'):
        [sense] = ps.induce("apple", documents(records), granularity=0)
        assert [*sense.by("week").counts.items()] == [("3", 32), ("week 9", 16), ("week 10", 16)]


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_changed_word_comes_first(language):
    word, texts = SUBJECTS[language][0], documents(periods(language))
    changed, stable = ps.changes(texts, "year", ["quince", word], language=language)
    assert (changed.word, stable.word) == (word, "quince") and changed.score > 10 * stable.score
    assert changed.counts == {"1990": 40, "2020": 40} and not stable.gained + stable.lost
    [gained], [lost] = changed.gained, changed.lost
    assert gained.breakdown.counts == {"1990": 4, "2020": 30}
    assert {line.fields["year"] for line in gained.lines} == {2020}
    assert {line.fields["year"] for line in lost.lines} == {1990}
    whole = ps.changes(texts, "year", language=language, top=3, min_uses=5)
    assert (whole[0].word, whole[0].score) == (word, pytest.approx(changed.score, rel=1e-3))
    assert len(whole) == 3


def test_an_index_gives_what_its_documents_do(tmp_path):
    index = ps.Index.build(DOCUMENTS, tmp_path / "index")
    for words in (None, ["apple", "quince"]):
        ours, theirs = (ps.changes(texts, "year", words, top=2) for texts in (index, DOCUMENTS))
        assert [c.to_dict(senses=False) for c in ours] == [c.to_dict(senses=False) for c in theirs]


def test_the_transformer_ranks_too():
    changed, stable = ps.changes(DOCUMENTS, "year", ["quince", "apple"], method="accurate")
    assert changed.word == "apple" and changed.score > stable.score


def test_the_distances_of_uses_and_of_centroids():
    cells = [np.random.default_rng(n).normal(n, 1, (size, 4)) for n, size in enumerate((9, 30))]
    sums, squares = np.array([c.sum(0) for c in cells]), np.array([(c**2).sum() for c in cells])
    half = ((cells[0].mean(0) - cells[1].mean(0)) ** 2).sum() / 2
    chance = sum(cell.var(0, ddof=1).sum() / len(cell) for cell in cells) / 2
    [mean], [score] = distances(sums, squares, np.array([9, 30]), np.array([0, 0]))
    assert score == pytest.approx(half - 2 * chance, rel=1e-4)
    assert mean == pytest.approx(cdist(*cells, "sqeuclidean").mean() / 2, rel=1e-4)


def test_a_rare_word_is_left_out_with_a_warning():
    with pytest.warns(ps.PolysemeWarning, match='Left out "zebra"'):
        assert [c.word for c in ps.changes(DOCUMENTS, "year", ["zebra", "apple"])] == ["apple"]


@pytest.mark.parametrize(
    ("field", "message"),
    [("yaer", 'no field "yaer".*year'), ("kind", 'only the value "note"'), ("id", "too few uses")],
)
def test_a_field_that_cannot_be_compared(field, message):
    with pytest.raises(ps.PolysemeError, match=message):
        ps.changes(DOCUMENTS, field, "apple")
    with pytest.raises(ps.PolysemeError, match=message):
        ps.induce("apple", DOCUMENTS)[0].by(field)


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (DOCUMENTS, {"words": "zebra"}, 'too few uses of "zebra"'),
        (DOCUMENTS, {"min_uses": 60}, "too few uses of any word"),
        (DOCUMENTS, {"min_uses": 1}, "at least 3"),
        (DOCUMENTS, {"method": "slow"}, 'no method "slow"'),
        (["An apple."] * 9, {}, 'no field "year"'),
        ([], {}, "no text"),
    ],
)
def test_bad_input(texts, options, message):
    with pytest.raises(ps.PolysemeError, match=message):
        ps.changes(texts, "year", **options)
