"""The model of the `bayes` method, and its folder."""

from typing import Any

import numpy as np

from polyseme.documents.decoding import AnyPath
from polyseme.encoders import Encoder, get_encoder
from polyseme.errors import StoreError
from polyseme.lexicon import Lexicon
from polyseme.lexicon.folders import FolderFormat, copy_name
from polyseme.storage import Store
from polyseme.tagging.methods.bayes import Counts
from polyseme.text.languages import ANALYSIS_VERSION, get_language

FOLDER = FolderFormat("model", 1, "train")


class Model:
    """What `train` learned, with the lexicon that its senses belong to."""

    def __init__(
        self,
        lexicon: Lexicon,
        counts: Counts,
        encoder: Encoder | str | None = None,
        analysis: int = ANALYSIS_VERSION,
    ) -> None:
        """Its features are hashes, so texts must be analysed as its examples were."""
        self.lexicon, self.counts, self.encoder = lexicon, counts, get_encoder(encoder)
        self.language = get_language(lexicon.language).with_options(version=analysis)

    @classmethod
    def open(cls, folder: "AnyPath | Model") -> "Model":
        if isinstance(folder, Model):
            return folder
        store, lexicons = FOLDER.read(folder, "lexicon")
        lexicon, meta = lexicons["lexicon"], store.meta
        if meta["senses"] != lexicon.fingerprint or meta["analysis"] > ANALYSIS_VERSION:
            raise StoreError(f"{folder} is from another release. Run `polyseme train` again.")
        counts = Counts._make(map(store.array, Counts._fields))
        return cls(lexicon, counts, meta.get("encoder"), meta["analysis"])

    def save(self, folder: AnyPath) -> None:
        """The folder then holds all that the model needs. An older one stays whole until then."""
        meta = {
            "lexicon": copy_name(self.lexicon),
            "senses": self.lexicon.fingerprint,
            "analysis": self.language.options.version,
            "encoder": self.encoder.name,
        }
        store = Store.of(FOLDER.kind, FOLDER.version, self.counts._asdict(), meta)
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
