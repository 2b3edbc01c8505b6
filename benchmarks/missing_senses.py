"""Whether confidence tells a word whose right sense is listed from one whose sense is hidden."""

from functools import cache
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import polyseme as ps
from polyseme.arrays import Ragged, starts_of
from polyseme.evaluation.wsd import gold_beside, read_keys
from polyseme.tagging.coarse import family
from polyseme.tagging.english.evidence import new_senses
from polyseme.tagging.english.finder import EnglishFinder
from polyseme.tagging.english.head import Trained
from polyseme.tagging.english.targets import Targets
from polyseme.tagging.tokenized import read_all_words
from polyseme.text.languages import get_language


def auroc(method: str, data: Path) -> tuple[float, float]:
    """Of the best sense's confidence, and of all the senses' together, on an all-words file."""
    wordnet, keys = ps.wordnet(), read_keys(gold_beside(data, ""))
    finder, trained, found = EnglishFinder(wordnet), Trained(method, wordnet), ([], [])
    for text in read_all_words(data):
        items = [token for token in text.words() if token.id]
        doc = get_language("en").read([text.text])
        usual = finder.find_marked(doc, [token.mark(text.offset) for token in items]).targets
        owners = usual.spans[Ragged(usual.bounds, usual.senses).owners()]
        pairs = zip(owners.tolist(), usual.senses.tolist(), strict=True)
        truths = np.array([wordnet.tables.sense_keys[s] in keys[items[n].id] for n, s in pairs])
        for own, targets in zip(found, (usual, hide(usual, truths)[0]), strict=True):
            shares = trained.probabilities(doc, targets, new_senses(wordnet))
            own.append(
                [join.reduceat(shares, targets.bounds[:-1]) for join in (np.maximum, np.add)]
            )
    usual, hidden = map(np.hstack, found)
    is_usual = np.arange(usual.shape[1] + hidden.shape[1]) < usual.shape[1]
    best, total = (roc_auc_score(is_usual, row) for row in np.hstack([usual, hidden]))
    return best, total


def hide(targets: Targets, truths: np.ndarray) -> tuple[Targets, np.ndarray]:
    """The targets that keep a sense without the right ones and their families, and their places."""
    owners = Ragged(targets.bounds, targets.senses).owners()
    groups = owners.astype(np.int64) << 32 | list(map(_family, targets.senses.tolist()))
    is_kept = ~np.isin(groups, groups[truths])
    places, sizes = np.unique(owners[is_kept], return_counts=True)
    rows = Ragged(starts_of(sizes), targets.senses[is_kept])
    ranks = np.arange(len(rows.values), dtype=np.int32) - rows.starts[rows.owners()]
    return Targets(*(column[places] for column in targets[:5]), *rows, ranks), places


@cache
def _family(sense: int) -> int:
    return family(ps.Sense(ps.wordnet(), sense)).index
