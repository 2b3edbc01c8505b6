import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist

from polyseme.induction.features import repeated
from polyseme.induction.linkage import Evidence, Linkage, merge
from polyseme.induction.similarity import ContextVectors, Smoothing, compare


def unit_rows(seed):
    rows = np.random.default_rng(seed).random((30, 8), np.float32) ** 4
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@pytest.mark.parametrize("seed", range(3))
def test_without_its_corrections_it_is_scipys_average_link(seed):
    rows = unit_rows(seed)
    ours = merge(rows @ rows.T, np.arange(30))
    theirs = linkage(pdist(rows, "cosine"), "average")
    assert 1 - ours.links == pytest.approx(theirs[:, 2], abs=1e-5)
    a, b = ours.cut(0.6), fcluster(theirs, 0.4, "distance")
    assert len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b))


def test_groups_near_one_synset_merge_first():
    similarity = np.float32([[1, 0.3, 0.2], [0.3, 1, 0.1], [0.2, 0.1, 1]])
    synset_cosines = np.float32([[0.5, 0], [0, 0.5], [0.5, 0]])
    evidence = Evidence(
        similarity, synset_cosines, synset_cosines * 2, np.zeros((3, 1), np.float32)
    )
    anchored = Linkage(agreement=3), evidence
    assert set(merge(similarity, np.arange(3)).pairs[0]) == {0, 1}
    assert set(merge(similarity, np.arange(3), anchored).pairs[0]) == {0, 2}


def test_smoothing_equals_adding_the_ten_nearest_rows():
    rows = unit_rows(0)
    cosines = rows @ rows.T
    sums = [
        row + 5 * own[nearest] ** 2 @ rows[nearest]
        for row, own, nearest in zip(rows, cosines, np.argsort(-cosines)[:, 1:11], strict=True)
    ]
    similarity = compare(ContextVectors(rows[:, :4], csr_array(rows[:, 4:])), Smoothing(5, 2, 0, 0))
    assert 1 - similarity.smoothed[np.triu_indices(30, 1)] == pytest.approx(
        pdist(sums, "cosine"), abs=1e-5
    )


def test_only_later_copies_of_a_long_run_are_repeats():
    texts = [[1, 2, 3, 4, 5, 6, 7], [9, 2, 3, 4, 5, 6, 7, 9], [1, 2, 3], [4, 5, 6]]
    owners = np.repeat(np.arange(4, dtype=np.int32), list(map(len, texts)))
    assert np.flatnonzero(repeated(owners, np.concatenate(texts))).tolist() == [*range(8, 14)]
