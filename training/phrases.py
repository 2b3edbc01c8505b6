"""When a run of words that WordNet lists is one unit, learned from SemCor's annotators."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from polyseme.arrays import Ragged
from polyseme.tagging.english.inventory import inventory
from polyseme.tagging.english.phrases import FIRST_WORD_CUE, find_phrases
from polyseme.tagging.english.reading import Reading
from polyseme.tagging.english.syntax import SyntaxNetwork
from training.corpora import Labelled


def train(documents: Sequence[Labelled], network: SyntaxNetwork) -> np.ndarray:
    known = inventory()
    cues, outcomes = [], []
    for document in documents:
        reading = Reading([document.text], network)
        phrases = find_phrases(reading.tokens, reading.syntax.classes, known)
        starts, ends = reading.tokens.starts[phrases.firsts], reading.tokens.ends[phrases.lasts]
        labels = {(label.start, label.end): label.senses for label in document.labels}
        # A match inside a longer unit, or inside a name, says nothing about the match itself.
        unit_ends = np.zeros(len(document.text), int)
        for label in document.labels:
            unit_ends[label.start : label.end] = label.end
        for row, start, end, word in zip(phrases.cues, starts, ends, phrases.words, strict=True):
            senses = labels.get((start, end), [])
            is_judged = unit_ends[start] < end and known.word_pos[word] in document.covers
            if senses or is_judged:
                cues.append(row)
                outcomes.append(word in known.sense_words[senses])
    matrix = Ragged.of(cues).matrix(FIRST_WORD_CUE + 3 * len(known.word_pos), float)
    model = LogisticRegression(C=1.0, fit_intercept=False, max_iter=300).fit(matrix, outcomes)
    print(f"phrases: {np.mean(outcomes):.0%} of {len(outcomes):,} matches are units")
    return model.coef_[0].astype(np.float32)
