"""When a run of words that WordNet lists is one unit, learned from SemCor's annotators.

`python -m training.phrases NLTK_DATA` redoes this stage alone, which takes a minute.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from polyseme.arrays import Ragged
from polyseme.tagging.english.inventory import inventory
from polyseme.tagging.english.phrases import FIRST_WORD_CUE, find_phrases
from polyseme.text.languages import get_language
from training import corpora
from training.bundling import bundle
from training.corpora import Labelled


def train(documents: Sequence[Labelled]) -> np.ndarray:
    known = inventory()
    cues, outcomes = [], []
    for document in documents:
        doc = get_language("en").read([document.text])
        phrases = find_phrases(doc)
        starts, ends = doc.starts[phrases.firsts], doc.ends[phrases.lasts]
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


if __name__ == "__main__":
    bundle({"phrases": train([*corpora.semcor(Path(sys.argv[1])), *corpora.labelled_examples()])})
