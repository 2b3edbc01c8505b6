"""From the candidates' probabilities to each word's sense."""

from collections.abc import Sequence

import numpy as np

from polyseme.kernels import kernel
from polyseme.tagging.candidates import Candidates, Mark
from polyseme.tagging.results import Decisions, Layout


def decide(
    found: Candidates, probabilities: np.ndarray, min_confidence: float, marks: Sequence[Mark] = ()
) -> Decisions:
    """Words that were marked keep the spans of their marks."""
    doc = found.doc
    layout = Layout(doc.text_starts, doc.starts, doc.ends, doc.opens_sentence, doc.pos)
    best, probabilities = _best(found.bounds, probabilities, found.certainties)
    kept = np.flatnonzero(probabilities[best] >= min_confidence)
    firsts, best = found.firsts[kept], best[kept]
    if found.marks is None:
        starts, ends = layout.starts[firsts], layout.ends[found.lasts[kept]]
    else:
        spans = np.array([(mark.start, mark.end) for mark in marks]).reshape(-1, 2)
        starts, ends = spans[found.marks[kept]].T
    return Decisions(
        layout,
        np.searchsorted(firsts, layout.text_starts).tolist(),
        starts.astype(np.int64),
        ends.astype(np.int64),
        found.senses[best],
        probabilities[best],
        found.bounds[kept],
        found.bounds[kept + 1],
        found.senses,
        probabilities,
    )


@kernel
def _best(
    bounds: np.ndarray, probabilities: np.ndarray, certainties: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's first best candidate, and every probability scaled by its word's certainty."""
    best, scaled = bounds[:-1].copy(), np.empty_like(probabilities)
    for word in range(len(best)):
        for place in range(bounds[word], bounds[word + 1]):
            scaled[place] = min(1.0, probabilities[place] * certainties[word])
            if probabilities[place] > probabilities[best[word]]:
                best[word] = place
    return best, scaled
