import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.kernels import kernel
from polyseme.kernels.signatures import Float32s
from polyseme.networks import LINEAR, RECTIFIED, Layer, forward, read_layer
from polyseme.weights import FAST_WEIGHTS, read_arrays


@kernel
def _forward(inputs: Float32s, stride: int, rows: int, layer: Layer, floor: float):
    return forward(inputs, stride, rows, layer, floor)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.sampled_from(["near", "attention", "query"]),
    st.integers(0, 40),
    st.sampled_from([LINEAR, RECTIFIED]),
    st.sampled_from([0, 1e-3, 1, 1e4]),
)
def test_a_layer_agrees_with_numpy(name, rows, floor, size):
    weights, bias = read_arrays(FAST_WEIGHTS, [name, f"{name}_bias"])
    inputs = size * np.random.default_rng(rows).normal(size=(rows, weights.shape[1])).astype("f")
    found = _forward(inputs.ravel(), inputs.shape[1], rows, read_layer(FAST_WEIGHTS, name), floor)
    expected = np.maximum(inputs @ weights.T + bias, floor)
    assert found[:, : len(bias)] == pytest.approx(expected, abs=0.01 * size + 1e-5)


def test_a_short_stride_makes_a_convolution():
    weights, bias = read_arrays(FAST_WEIGHTS, ["near", "near_bias"])
    inputs = np.random.default_rng(0).normal(size=(9, weights.shape[1] // 3)).astype("f")
    windows = np.concatenate([inputs[:-2], inputs[1:-1], inputs[2:]], 1)
    found = _forward(inputs.ravel(), inputs.shape[1], 7, read_layer(FAST_WEIGHTS, "near"), LINEAR)
    assert found == pytest.approx(windows @ weights.T + bias, abs=0.01)
