"""The kernel that lets a text's other words choose among the meanings of each."""

import numpy as np

from polyseme.kernels import inner, kernel

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A sparse matrix as its `indptr`, `indices` and `data`."""

_DOUBT = 0.02
"""Added to a meaning's cosine with its context, so that a faint likeness does not decide."""
_NEGLIGIBLE = 0.02


@kernel
def select_meanings(
    texts: Rows, priors: Rows, meanings: Rows, blends: Rows, vectors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fill in each text's vector. Give each of its terms a meaning, and its cosine with the text.

    `texts` weighs terms, and `priors` gives each term's meanings. `meanings` has a unit vector
    for each of those, and `blends` their mean for each term. An unknown term gets -1.
    """
    starts, terms, weights = texts
    chosen, cosines = np.full(len(terms), -1, np.int32), np.zeros(len(terms), np.float32)
    context = np.zeros(vectors.shape[1], np.float32)
    odds = np.zeros(len(priors[1]), np.float32)
    for text in range(len(vectors)):
        vector, entries = vectors[text], range(starts[text], starts[text + 1])
        context[:] = 0
        for entry in entries:
            _add(context, blends, terms[entry], weights[entry])
        square = (context * context).sum()
        for entry in entries:
            term, weight = terms[entry], weights[entry]
            first, last = priors[0][term], priors[0][term + 1]
            if last - first == 1:
                chosen[entry] = priors[1][first]
                _add(vector, meanings, priors[1][first], weight)
            elif last > first:
                # A word is no evidence for itself.
                with_own = _dot(context, blends, term)
                _add(context, blends, term, -weight)
                rest = square - weight * (with_own + _dot(context, blends, term))
                scale = 1 / np.sqrt(rest) if rest > 1e-4 * square else 0.0
                for place in range(first, last):
                    support = _DOUBT + scale * _dot(context, meanings, priors[1][place])
                    odds[place] = priors[2][place] * support * support
                _add(context, blends, term, weight)
                total = odds[first:last].sum()
                chosen[entry] = priors[1][first + odds[first:last].argmax()]
                for place in range(first, last):
                    if odds[place] > _NEGLIGIBLE * total or priors[1][place] == chosen[entry]:
                        _add(vector, meanings, priors[1][place], weight * odds[place] / total)
        vector /= max(np.sqrt((vector * vector).sum()), 1e-12)
        for entry in entries:
            if chosen[entry] >= 0:
                cosines[entry] = _dot(vector, meanings, chosen[entry])
    return chosen, cosines


@inner
def _add(vector: np.ndarray, rows: Rows, row: int, weight: float) -> None:
    for place in range(rows[0][row], rows[0][row + 1]):
        vector[rows[1][place]] += weight * rows[2][place]


@inner
def _dot(vector: np.ndarray, rows: Rows, row: int) -> float:
    total = 0.0
    for place in range(rows[0][row], rows[0][row + 1]):
        total += vector[rows[1][place]] * rows[2][place]
    return total
