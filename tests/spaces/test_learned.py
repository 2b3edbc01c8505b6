import numpy as np
import pytest
from scipy.sparse import csr_array

from polyseme.spaces.learned import LearnedSpace
from polyseme.vectors import unit


def test_the_leading_axes_are_those_of_an_exact_decomposition():
    draw = np.random.default_rng(0)
    same_topic = np.arange(400)[:, None] % 5 == np.arange(300) % 5
    texts = (draw.random((400, 300)) < np.where(same_topic, 0.4, 0.02)).astype(np.float32)
    ours = unit(LearnedSpace.fit(csr_array(texts)).vectors.T[:5])
    exact = np.linalg.svd(unit(texts))[2][:5]
    assert np.linalg.svd(ours @ exact.T)[1] == pytest.approx(np.ones(5), abs=1e-3)


def test_few_or_identical_texts_do_no_harm():
    assert LearnedSpace.fit(csr_array(np.ones((5, 500), np.float32))).vectors.size == 0
    same = csr_array(np.ones((200, 200), np.float32))
    assert np.isfinite(LearnedSpace.fit(same).project(same)).all()
