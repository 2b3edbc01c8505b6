"""The weights of `keywords` without parts of speech or vectors. English stands in."""

from pathlib import Path

from training.fitting import Fit
from training.fitting.keywords import fit_with


def fit(data: Path) -> Fit:
    return fit_with(data, None)
