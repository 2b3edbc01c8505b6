"""Gloss vectors and static word vectors in one space, distilled from the large encoder."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

import polyseme as ps
from polyseme.arrays import Strings
from polyseme.encoders.static import WEIGHTS_KIND
from polyseme.storage import Store
from polyseme.text.keys import find_all
from polyseme.text.languages import get_language
from polyseme.vectors import quantized, unit
from training.encoder import encode, word_pieces

DIMENSIONS = 160
WHITENING = 0.35
"""Each principal axis is divided by its standard deviation to this power."""
CORPUS_WORDS = 14_000
"""How many words join those that the encoder has whole."""


def train(texts: Sequence[str], cache: Path) -> Store:
    glosses = [gloss_text(synset) for synset in ps.wordnet().all_synsets()]
    words, counts, pieces = vocabulary([*texts, *glosses])
    gloss_vectors, word_vectors = reduce(encode(glosses, cache), encode(words + pieces, cache))
    word_vectors, weights = fit_words(word_vectors, words, counts, glosses, gloss_vectors)
    columns = {
        "glosses": quantized(gloss_vectors),
        "words": Strings.of(words),
        "pieces": Strings.of(pieces),
        "word_vectors": quantized(word_vectors),
        "word_weights": weights,
    }
    return Store.of(WEIGHTS_KIND, 1, columns)


def gloss_text(synset: ps.Synset) -> str:
    return f"{', '.join(synset.lemmas[:4]).replace('_', ' ')}: {synset.definition}"


def vocabulary(texts: Sequence[str]) -> tuple[list[str], np.ndarray, list[str]]:
    """Words from the commonest down, their counts, and the pieces that continue a word."""
    tokens = get_language("en").read(texts).tokens
    keys = tokens.keys.tobytes()
    spans = zip(tokens.key_starts.tolist(), tokens.key_ends.tolist(), strict=True)
    counts = Counter(keys[start:end].decode() for start, end in spans)
    known = word_pieces()
    words = {piece for piece in known if re.fullmatch(r"[a-z]+|\d{1,2}|[12]\d\d\d", piece)}
    # Other forms of a lemma can borrow its vector, so places go to lemmas and to the very common.
    wordnet = ps.wordnet()
    wanted = (
        word
        for word, count in counts.most_common()
        if word not in words and word.isascii() and (count >= 20 or word in wordnet.lemmas(word))
    )
    words.update(word for word, _ in zip(wanted, range(CORPUS_WORDS), strict=False))
    ranked = sorted(words, key=lambda word: (-counts[word], word))
    pieces = [piece[2:] for piece in known if re.fullmatch(r"##[a-z0-9]+", piece)]
    return ranked, np.array([counts[word] for word in ranked]), pieces


def reduce(glosses: np.ndarray, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centre each set, and project both on the axes along which common meanings differ most."""
    glosses, words = glosses - glosses.mean(0), words - words.mean(0)
    tables = ps.wordnet().tables
    is_used = tables.synset_counts() > 0
    sample = np.concatenate([glosses[is_used], glosses[::4], words[:20_000]])
    variances, axes = np.linalg.eigh((sample.T @ sample).astype(np.float64))
    projection = (axes / variances.clip(1e-9) ** (WHITENING / 2))[:, ::-1][:, :DIMENSIONS]
    projection = projection.astype(np.float32)
    return unit(glosses @ projection), unit(words @ projection)


def fit_words(
    vectors: np.ndarray,
    words: list[str],
    counts: np.ndarray,
    glosses: list[str],
    targets: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Move and weigh word vectors so that their sum over a gloss points as the gloss does."""
    tokens = get_language("en").read(glosses).tokens
    table = Strings.of(words, searchable=True).arrays
    rows = find_all(table, tokens.keys, tokens.key_starts, tokens.key_ends)
    bags = np.split(rows, tokens.text_starts[1:-1])
    # A gloss with a word missing would push that word's meaning into the others.
    whole = [number for number, bag in enumerate(bags) if (bag < 0).mean() < 0.1 and bag[0] >= 0]
    shares = np.pad(counts / counts.sum(), (0, len(vectors) - len(counts)))
    weights = (1e-3 / (1e-3 + shares)).astype(np.float32)  # Arora et al.'s smooth inverse frequency
    weights[: len(words)] *= [any(map(str.isalpha, word)) for word in words]
    start = torch.from_numpy(vectors * weights[:, None])
    fitted = torch.nn.EmbeddingBag.from_pretrained(start.clone(), freeze=False, mode="sum")
    optimizer = torch.optim.SGD(fitted.parameters(), lr=1.0)
    random = np.random.default_rng(0)
    for batch in (b for _ in range(3) for b in np.array_split(random.permutation(whole), 30)):
        known = [bags[number][bags[number] >= 0] for number in batch]
        offsets = np.cumsum([0, *map(len, known[:-1])])
        sums = fitted(torch.from_numpy(np.concatenate(known)).long(), torch.from_numpy(offsets))
        loss = (1 - torch.cosine_similarity(sums, torch.from_numpy(targets[batch]))).sum()
        optimizer.zero_grad()
        loss.backward()
        uses = np.bincount(np.concatenate(known), minlength=len(vectors))
        fitted.weight.grad *= torch.from_numpy(weights / (1 + uses / 5) * 0.5)[:, None]
        optimizer.step()
    result = fitted.weight.detach().numpy()
    lengths = np.linalg.norm(result, axis=1)
    return np.where(lengths[:, None] > 0, unit(result), vectors), lengths.astype(np.float32)
