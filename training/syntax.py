"""The syntax network of `polyseme.text.languages.en.syntax`, taught by spaCy's labels."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from polyseme.encoders.word_vectors import word_vectors
from polyseme.text import characters as shapes
from polyseme.text.languages import get_language
from polyseme.text.languages.en.syntax import ENDINGS, FIRST_WORD_FEATURE, GAP, entries_of
from polyseme.text.pos import POS_TAGS
from polyseme.vectors import unit

WIDTH, SIZE = 48, 64
OWN_EMBEDDINGS = 5000
"""Rarer words have only a projection of their static vector."""
EPOCHS, BATCH = 6, 2048


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        tables = word_vectors()
        vectors = unit(tables.vectors[: len(tables.words[0]) - 1]) * 4
        self.static = torch.from_numpy(np.pad(vectors, ((FIRST_WORD_FEATURE, 0), (0, 0))))
        self.projection = nn.Linear(vectors.shape[1], WIDTH, bias=False)
        self.table = nn.Embedding(FIRST_WORD_FEATURE + OWN_EMBEDDINGS + 1, WIDTH, padding_idx=-1)
        nn.init.zeros_(self.table.weight)
        self.near = nn.Linear(3 * WIDTH, SIZE)
        self.far = nn.Linear(5 * SIZE, SIZE)
        self.classifier = nn.Linear(SIZE, len(POS_TAGS))

    def forward(self, features: torch.Tensor, is_token: torch.Tensor) -> torch.Tensor:
        embedded = self.table(features.clamp(max=self.table.padding_idx)).sum(1)
        embedded = embedded + self.projection(self.static[features[:, 0]])
        embedded = functional.dropout(embedded, 0.1, self.training) * is_token
        near = self.near(_windows(embedded, 3)).relu() * is_token
        return self.classifier(self.far(_windows(near, 5)).relu() + near)

    @torch.no_grad()
    def export(self) -> dict[str, np.ndarray]:
        rows = torch.arange(len(self.static)).clamp(max=self.table.padding_idx)
        arrays = {"embeddings": self.table(rows) + self.projection(self.static)}
        for name in ("near", "far", "classifier"):
            arrays[name], arrays[f"{name}_bias"] = getattr(self, name).parameters()
        return {name: array.detach().numpy() for name, array in arrays.items()}


def train(texts: Sequence[str], labels: np.ndarray) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    doc = get_language("en").read(texts)
    features = entries_of(doc).features
    sentences = np.split(np.arange(len(labels)), doc.sentence_starts[1:-1])
    network = Network()
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.02, fused=True)
    steps = int(1.02 * EPOCHS * (len(labels) + GAP * len(sentences) / 2) / BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, steps, pct_start=0.05)
    for step, (rows, batch) in zip(range(steps), _batches(sentences, features), strict=False):
        is_token = torch.from_numpy(rows >= 0)
        scores = network(torch.from_numpy(batch).long(), is_token[:, None])
        loss = functional.cross_entropy(scores[is_token], torch.from_numpy(labels[rows[rows >= 0]]))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        if step % 500 == 0:
            print(f"syntax: step {step} of {steps}, loss {loss.item():.3f}", flush=True)
    return network.export()


def _windows(rows: torch.Tensor, size: int) -> torch.Tensor:
    spaced = functional.pad(rows, (0, 0, size // 2, size // 2))
    return torch.cat([spaced[shift : shift + len(rows)] for shift in range(size)], 1)


def _batches(
    sentences: list[np.ndarray], features: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Shuffled sentences, half of them standing alone, and some as people also type them."""
    random = np.random.default_rng(0)
    while True:
        parts = []
        for number in random.permutation(len(sentences)):
            parts += [sentences[number], np.full(GAP * random.integers(2), -1)]
        everything = np.concatenate(parts)
        for rows in np.array_split(everything, len(everything) // BATCH):
            batch = features[rows]
            batch[random.random(len(rows)) < 0.03, 0] = FIRST_WORD_FEATURE - 1
            shape = batch[:, 3] - ENDINGS
            sentence = np.cumsum(shape & shapes.OPENS_SENTENCE > 0)
            style = random.random(sentence[-1] + 1)[sentence]
            is_word = shape & shapes.CASE < shapes.CAPITAL
            shape = np.where(
                is_word & (style < 0.05), shape & ~shapes.CASE | shapes.UPPER_CASE, shape
            )
            is_word = shape & shapes.CASE <= shapes.CAPITAL
            shape = np.where(is_word & (style > 0.92), shape & ~shapes.CASE, shape)
            shape = np.where((style > 0.85) & (style < 0.96), shape & ~shapes.ATTACHED, shape)
            # A fragment in lower case, as WordNet's examples are, is as likely to have a capital.
            is_opening = (shape == shapes.OPENS_SENTENCE) & (style < 0.7)
            batch[:, 3] = ENDINGS + shape + is_opening * shapes.TITLE_CASE
            yield rows, batch
