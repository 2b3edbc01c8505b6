"""The spaCy component: `nlp.add_pipe("polyseme")` sets `token._.synset`.

spaCy imports this module for every pipeline that it makes, so the tagger is imported only in use.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

import polyseme as ps
from polyseme.errors import NotFoundError, PolysemeError
from polyseme.lexicon.lexicon import tagged_sense

_LEXICON, _FOLDERS = "lexicon.store", ("model", "profiles")

_lexicons: dict[int, "ps.Lexicon"] = {}
"""By fingerprint. spaCy's extensions are global, and a `Doc` can store only plain values."""
_unopened: list["SenseComponent"] = []
"""Components whose lexicons a stored `Doc` may need before they have tagged any text."""


@Language.factory(
    "polyseme", assigns=["token._.synset", "token._.sense", "token._.sense_confidence"]
)
def make_component(
    nlp: Language,
    name: str,
    method: str | None = None,
    lexicon: str | None = None,
    model: str | None = None,
    profiles: str | None = None,
    coarse: str | None = None,
    min_confidence: float = 0.0,
    phrases: bool = True,
) -> "SenseComponent":
    senses = {"lexicon": lexicon, "language": None if nlp.lang == "xx" else nlp.lang}
    scoring = {"method": method, "model": model, "profiles": profiles, "coarse": coarse}
    return SenseComponent({**senses, **scoring, "min_confidence": min_confidence}, phrases)


class SenseComponent:
    """`options` are those of `Tagger`. With `phrases`, the tokens of a phrase share its sense."""

    def __init__(self, options: dict[str, Any], phrases: bool) -> None:
        self._options, self._phrases = options, phrases
        add_extensions()
        if options["language"] in (ps.wordnet().language, None) and not any(
            map(options.get, ("lexicon", *_FOLDERS))
        ):
            self._open()
        else:  # This may be a saved pipeline, whose own copies come later, in `from_disk`.
            _unopened.append(self)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        from polyseme.integrations.spacy_tokens import senses_of

        docs, lexicon = iter(docs), self._open()
        while batch := list(islice(docs, batch_size)):
            for doc, senses in zip(
                batch, senses_of(batch, self.tagger, self._phrases), strict=True
            ):
                _forget(doc)
                for number, *stored in senses:
                    doc[number]._.polyseme = (lexicon.fingerprint, *stored)
                yield doc

    def substitutes(self, word: Token | Span, *, top: int = 10) -> "ps.Table[ps.usage.Substitute]":
        """What could replace a token or span in its sentence, best first."""
        return ps.substitutes(*_use(word), top=top, **self._how())

    def same_sense(self, first: Token | Span, second: Token | Span) -> "ps.usage.Sameness":
        """Whether two tokens or spans, of any `Doc`s, mean the same."""
        return ps.same_sense(_use(first), _use(second), **self._how())

    def vectors(self, doc: Doc) -> np.ndarray:
        """A row for each token of a tagged `Doc`: its vector in context, or zeros with no sense."""
        from polyseme.tagging.vectors import word_vectors

        tagged = [(t.i, t.idx, t.idx + len(t), held[1]) for t in doc if (held := _stored(t))]
        tokens, *columns = np.array(tagged, int).reshape(-1, 4).T
        found = word_vectors(self.tagger.lexicon, self.tagger.method, doc.text, *columns)
        rows = np.zeros((len(doc), found.shape[1]), np.float32)
        rows[tokens] = found
        return rows

    def _how(self) -> dict[str, Any]:
        method = "accurate" if self.tagger.method == "accurate" else "fast"
        return {"method": method, "lexicon": self.tagger.lexicon}

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Keep copies of the user's lexicon, model and profiles, so that the pipeline can move."""
        path, lexicon = Path(path), self.tagger.lexicon
        path.mkdir(parents=True, exist_ok=True)
        if lexicon.is_bundled:
            (path / _LEXICON).unlink(missing_ok=True)
        else:
            lexicon.tables.store.save(path / _LEXICON)
        for name in _FOLDERS:
            if (held := getattr(self.tagger, name)) is not None:
                held.save(path / name)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        path = Path(path).absolute()
        saved: dict[str, Any] = {name: path / name for name in _FOLDERS if self._options[name]}
        saved["lexicon"] = path / _LEXICON if (path / _LEXICON).exists() else ps.wordnet()
        self._options = self._options | saved
        vars(self).pop("tagger", None)
        self._open()
        return self

    def _open(self) -> "ps.Lexicon":
        """Load the tagger, and make the senses of its lexicon readable."""
        lexicon = self.tagger.lexicon
        _lexicons.setdefault(lexicon.fingerprint, lexicon)
        with suppress(ValueError):
            _unopened.remove(self)
        return lexicon

    @cached_property
    def tagger(self) -> "ps.Tagger":
        return ps.Tagger(**self._options)

    def __reduce__(self) -> tuple[Any, ...]:
        return SenseComponent, (self._options, self._phrases)


def add_extensions(lexicon: "ps.Lexicon | None" = None) -> None:
    """Make saved `Doc`s readable without the pipeline. Give the lexicon, unless it is bundled."""
    for layer in (ps.english() if lexicon is None else lexicon).layers:
        _lexicons.setdefault(layer.fingerprint, layer)
    Token.set_extension("polyseme", default=None, force=True)
    Token.set_extension("sense", getter=_sense, force=True)
    Token.set_extension("synset", getter=_synset, force=True)
    Token.set_extension("sense_confidence", getter=_confidence, force=True)


def _use(word: Token | Span) -> tuple[str, int, int]:
    start = word.idx if isinstance(word, Token) else word.start_char
    return word.doc.text, start, start + len(word.text)


def _forget(doc: Doc) -> None:
    """A `Doc` that is tagged again keeps no sense from before."""
    if doc.user_data:
        for token in doc:
            if token._.polyseme:
                token._.polyseme = None


def _stored(token: Token) -> tuple[int, int, float] | None:
    """The lexicon, sense and confidence.

    spaCy keeps a value by its token's first character, so a token that is merged or split later
    would show that of other text. The lengths that the sense holds for tell when that is so.
    """
    if not (stored := token._.polyseme):
        return None
    fingerprint, sense, confidence, *lengths = stored
    is_whole = not lengths or lengths[0] <= len(token) <= lengths[1]
    return (fingerprint, sense, confidence) if is_whole else None


def _sense(token: Token) -> "ps.Sense | None":
    if not (stored := _stored(token)):
        return None
    fingerprint, number, _ = stored
    while fingerprint not in _lexicons and _unopened:
        with suppress(PolysemeError):  # Its first text will raise.
            _unopened.pop()._open()
    if fingerprint not in _lexicons:
        raise NotFoundError(
            "This Doc has the senses of a lexicon that is not loaded. Load its pipeline, or call "
            "polyseme.integrations.spacy.add_extensions(lexicon)."
        )
    return tagged_sense(_lexicons[fingerprint], number, token.text)


def _synset(token: Token) -> "ps.Synset | None":
    return sense.synset if (sense := _sense(token)) else None


def _confidence(token: Token) -> float | None:
    return stored[2] if (stored := _stored(token)) else None
