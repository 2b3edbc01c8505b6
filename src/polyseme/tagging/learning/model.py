"""The model of the `bayes` method, and its folder."""

from typing import Any

import numpy as np

from polyseme.documents.decoding import AnyPath
from polyseme.errors import StoreError
from polyseme.lexicon import Lexicon
from polyseme.lexicon.folders import FolderFormat, copy_name
from polyseme.storage import Store
from polyseme.tagging.methods.bayes import Counts
from polyseme.text.languages import ANALYSIS_VERSION

FOLDER = FolderFormat("model", 1, "train")


class Model:
    """What `train` learned, with the lexicon that its senses belong to."""

    def __init__(self, lexicon: Lexicon, counts: Counts) -> None:
        self.lexicon, self.counts = lexicon, counts

    @classmethod
    def open(cls, folder: "AnyPath | Model") -> "Model":
        if isinstance(folder, Model):
            return folder
        store, lexicons = FOLDER.read(folder, "lexicon")
        if store.meta != _meta(lexicons["lexicon"]):
            raise StoreError(f"{folder} is from another release. Run `polyseme train` again.")
        return cls(lexicons["lexicon"], Counts._make(map(store.array, Counts._fields)))

    def save(self, folder: AnyPath) -> None:
        """The folder then holds all that the model needs. An older one stays whole until then."""
        store = Store.of(FOLDER.kind, FOLDER.version, self.counts._asdict(), _meta(self.lexicon))
        FOLDER.write(folder, store, [self.lexicon])

    def summary(self) -> dict[str, Any]:
        """The record that `polyseme train --json` prints."""
        return {
            "examples": int(self.counts.examples.sum()),
            "words": len(np.unique(self.lexicon.tables.sense_words[self.counts.senses])),
            "senses": len(self.counts.senses),
            "lexicon": self.lexicon.name,
        }

    def __repr__(self) -> str:
        return "<Model: {examples:,} examples of {senses:,} senses>".format(**self.summary())


def _meta(lexicon: Lexicon) -> dict[str, Any]:
    return {
        "lexicon": copy_name(lexicon),
        "senses": lexicon.fingerprint,
        "analysis": ANALYSIS_VERSION,
    }
