"""Word classes for plain text, model-labelled by spaCy's en_core_web_sm."""

from collections.abc import Sequence

import numpy as np
import spacy
from tqdm import tqdm

from polyseme.text.languages import get_language
from polyseme.text.pos import POS_TAGS


def label(texts: Sequence[str]) -> np.ndarray:
    """A class for each token of the texts: that of spaCy's token at the same place."""
    tokens = get_language("en").read(texts).tokens
    labels = np.empty(len(tokens.starts), np.uint8)
    nlp = spacy.load("en_core_web_sm", exclude=["lemmatizer"])
    for number, document in enumerate(tqdm(nlp.pipe(texts, batch_size=64), mininterval=20)):
        ours = slice(*tokens.text_starts[number : number + 2])
        theirs = (
            np.searchsorted([token.idx for token in document], tokens.starts[ours], "right") - 1
        )
        labels[ours] = np.array([_word_class(token) for token in document])[theirs]
    return labels


def _word_class(token: spacy.tokens.Token) -> int:
    name = "PERSON" if (token.pos_, token.ent_type_) == ("PROPN", "PERSON") else token.pos_
    return POS_TAGS.index(name if name in POS_TAGS else "X")
