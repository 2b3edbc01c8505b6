"""The tuned weights as the package's adapter."""

import numpy as np
import torch

from polyseme.encoders.pretrained import PretrainedEncoder
from polyseme.storage import Store
from polyseme.weights import pack
from training.multilingual.network import TAPS

ANCHORS = 1200


def isometry(base: PretrainedEncoder) -> np.ndarray:
    """The rotation that best lays static sense vectors on the base's vectors of their glosses."""
    static, own = base.anchors(ANCHORS)
    left, _, right = np.linalg.svd(static.T @ own, full_matrices=False)
    return left @ right


def export(tuned: dict[str, torch.Tensor], rotation: np.ndarray) -> Store:
    arrays = {name: weights.detach().numpy() for name, weights in tuned.items()}
    return pack(arrays | {"isometry": rotation, "taps": np.array(TAPS)})
