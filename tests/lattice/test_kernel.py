from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme import InputError, LimitError, NotFoundError
from polyseme.lattice import Context
from polyseme.lattice.mining import is_far_past

tables = st.builds(
    lambda seed, height, width, density: (
        np.random.default_rng(seed).random((height, width)) < density
    ),
    st.integers(0, 1000),
    st.integers(0, 9),
    st.integers(0, 9),
    st.sampled_from([0.0, 0.2, 0.5, 0.8, 1.0]),
)


def brute_force(table, min_support=0):
    """Every intersection of columns is an extent. Gives each one's intent, and the covers."""
    columns = [frozenset(np.flatnonzero(column).tolist()) for column in table.T]
    extents = {frozenset(range(len(table)))}
    for column in columns:
        extents |= {part for extent in extents if len(part := extent & column) >= min_support}
    extents = {extent for extent in extents if len(extent) >= min_support}
    intents = {e: [n for n, column in enumerate(columns) if e <= column] for e in extents}
    edges = set()
    for extent in extents:
        lower = {extent & column for column in columns} & extents - {extent}
        edges |= {(extent, part) for part in lower if not any(part < other for other in lower)}
    return intents, edges


def check(table, min_support, **options):
    intents, covers = brute_force(table, min_support)
    lattice = Context.from_matrix(table).lattice(min_support, **options)
    extents = [frozenset(concept.extent) for concept in lattice]
    assert (len(lattice), len(lattice.edges)) == (len(intents), len(covers))
    assert dict(zip(extents, (concept.intent for concept in lattice), strict=True)) == intents
    assert {(extents[upper], extents[lower]) for upper, lower in lattice.edges} == covers
    assert lattice.supports.tolist() == list(map(len, extents))
    assert (lattice.edges[:, 0] < lattice.edges[:, 1]).all()


@given(tables, st.integers(0, 4))
def test_small_lattices_equal_brute_force(table, min_support):
    check(table, min_support)


@pytest.mark.parametrize(
    ("height", "width", "density", "min_support"),
    [
        (9, 400, 0.5, 0),
        (9, 600, 0.5, 0),
        (8, 900, 0.4, 3),
        (120, 300, 0.02, 0),
        (1500, 200, 0.003, 1),
        (150, 90, 0.15, 5),
        (900, 80, 0.3, 70),
        (60, 12, 0.7, 1),
    ],
)
def test_wide_sparse_and_tall_lattices_equal_brute_force(
    height, width, density, min_support, monkeypatch
):
    monkeypatch.setattr("polyseme.lattice.derivation._CROSSES_PER_RUN", 5000)
    monkeypatch.setattr("polyseme.lattice.mining._SMALL", 100)
    check(np.random.default_rng(0).random((height, width)) < density, min_support, jobs=3)


def test_the_order_does_not_depend_on_the_cores():
    context = Context.from_matrix(np.random.default_rng(1).random((2000, 60)) < 0.25)
    one, many = context.lattice(30, jobs=1), context.lattice(30, jobs=4)
    assert np.array_equal(one.intents.values, many.intents.values)
    assert np.array_equal(one.edges, many.edges)


def test_a_contranominal_scale_gives_the_boolean_lattice():
    context = Context.from_matrix(~np.eye(12, dtype=bool))
    assert (len(context.lattice()), len(context.lattice().edges)) == (2**12, 12 * 2**11)
    assert len(context.lattice(9)) == sum(comb(12, size) for size in range(4))


def test_a_long_chain_needs_no_deep_stack():
    lattice = Context.from_matrix(np.tri(400)).lattice()
    assert (len(lattice), len(lattice.edges)) == (400, 399)


@given(tables)
def test_concepts_work_without_the_lattice(table):
    context = Context.from_matrix(table)
    lattice = context.lattice()
    concepts, edges = list(lattice), lattice.edges.tolist()
    for number, concept in enumerate(concepts):
        assert lattice[number] == concept
        assert set(concept.lower_neighbours()) == {concepts[b] for a, b in edges if a == number}
        assert set(concept.upper_neighbours()) == {concepts[a] for a, b in edges if b == number}
    a, b = concepts[len(concepts) // 3], concepts[len(concepts) // 2]
    assert a | b == min((c for c in concepts if a <= c and b <= c), key=lambda c: c.support)
    assert a & b == max((c for c in concepts if c <= a and c <= b), key=lambda c: c.support)


def test_a_word_may_be_both_object_and_attribute():
    context = Context.from_rows({"big": ["big", "huge", "tall"], "huge": {"huge", "big"}, "": []})
    assert context.object_concept("huge").extent == ["big", "huge"]
    assert context.attribute_concept("tall").extent == ["big"]
    assert context.attribute_concept("tall") < context.object_concept("huge")
    with pytest.raises(NotFoundError, match="Did you mean huge"):
        context.object_concept("hugee")


def test_repeats_in_a_row_count_once():
    lattice = Context.from_rows(iter([["a", "a", "b"], iter("a")])).lattice(min_support=2)
    assert [concept.intent for concept in lattice] == [["a"]]


@pytest.mark.parametrize("size", [40, 200])
def test_an_exponential_lattice_is_refused(size):
    with pytest.raises(LimitError, match=r"limit of 50,000 concepts.*`min_support=`"):
        Context.from_matrix(~np.eye(size, dtype=bool)).lattice(max_concepts=50_000)


@pytest.mark.parametrize(("shape", "density"), [((30, 3000), 0.5), ((3000, 200), 0.1)])
def test_a_sample_shows_a_vast_lattice_but_never_one_within_the_limit(shape, density):
    context = Context.from_matrix(np.random.default_rng(0).random(shape) < density)
    assert is_far_past(50_000, context, 0)
    support = len(context.objects) // 2
    assert not is_far_past(len(context.lattice(support + 8)), context, support + 8)


def test_an_interruption_stops_the_threads(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("polyseme.lattice.mining.is_far_past", interrupt)
    with pytest.raises(KeyboardInterrupt):  # Left to run, this would take hours.
        Context.from_matrix(np.random.default_rng(0).random((30, 20_000)) < 0.5).lattice(
            9, max_concepts=2**26
        )


@pytest.mark.parametrize("last", [[7], [-1], [2**40], ["a"], [1.5]])
def test_integers_are_attributes_like_any_others(last):
    context = Context.from_rows([[5, 2, 5], [2], last])
    assert [set(context.object_concept(n).intent) for n in range(3)] == [{2, 5}, {2}, set(last)]


def test_the_limit_is_exact():
    context = Context.from_matrix(~np.eye(11, dtype=bool))
    assert len(context.lattice(max_concepts=2048)) == 2048
    with pytest.raises(LimitError):
        context.lattice(max_concepts=2047)


def test_bad_arguments_are_named():
    with pytest.raises(InputError, match="list of attributes"):
        Context.from_rows(["a b"])
    with pytest.raises(InputError, match="number of objects"):
        Context.from_rows([]).lattice(0.5)
