"""A fine-tuned transformer that asks the query: the large teacher, and the `accurate` method."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from tqdm import tqdm
from transformers import AutoModel

from polyseme.arrays import Ragged, starts_of
from polyseme.encoders.transformer import PADDING, Windows, windows
from training.encoder import HAS_BFLOAT16, MODEL, REVISIONS, STUDENT, piece_tables, tokenizer_of
from training.examples import Examples
from training.scoring import Batch, Batcher, ScoringHead, loss_of, optimizing

HIDDEN = 512


class Recipe(NamedTuple):
    model: str
    frozen_layers: int
    rate: float
    pieces_a_step: int


TEACHER = Recipe(MODEL, 4, 6e-5, 1024)
ACCURATE = Recipe(STUDENT, 0, 2e-4, 1536)


class Network(nn.Module):
    def __init__(self, recipe: Recipe, seen_senses: np.ndarray) -> None:
        super().__init__()
        self.recipe, self._seen_senses = recipe, seen_senses
        no_dropout = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        self.encoder = AutoModel.from_pretrained(
            recipe.model,
            revision=REVISIONS[recipe.model],
            add_pooling_layer=False,
            attn_implementation="eager",
            **no_dropout,
        )
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[: recipe.frozen_layers].requires_grad_(False)
        if recipe.frozen_layers:
            self.encoder.encoder.relative_attention_bias.requires_grad_(False)
        self.piece_numbers = _piece_numbers(recipe.model)
        self.head = ScoringHead(seen_senses)
        size = self.encoder.config.hidden_size
        self.hidden = nn.Linear(2 * size, HIDDEN)
        self.query = nn.Linear(HIDDEN, self.head.query_size)

    def __reduce__(self) -> tuple:
        """Only the weights are kept: a model that has run holds hooks that do not pickle."""
        return Network, (self.recipe, self._seen_senses), self.state_dict()

    def __setstate__(self, state: dict) -> None:
        self.eval().load_state_dict(state)

    def forward(self, found: Windows, batch: Batch) -> torch.Tensor:
        pieces, rows, starts, ends = (
            torch.from_numpy(a).long() for a in (found.pieces, *found[2:])
        )
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            states = self.encode(pieces)
        return self.head(self.ask(states, rows, starts, ends), batch)

    def encode(self, pieces: torch.Tensor) -> torch.Tensor:
        outputs = self.encoder(
            self.piece_numbers[pieces], pieces != PADDING, output_hidden_states=True
        )
        return joined_layers(outputs.hidden_states)

    def ask(
        self, states: torch.Tensor, rows: torch.Tensor, starts: torch.Tensor, ends: torch.Tensor
    ) -> torch.Tensor:
        flat, width = states.float().flatten(0, 1), states.shape[1]
        pooled = flat.index_select(0, rows * width + starts) + flat.index_select(
            0, rows * width + ends - 1
        )
        size = self.encoder.config.hidden_size
        halves = nn.functional.layer_norm(pooled.view(-1, 2, size), [size])
        return self.query(self.hidden(halves.view(1, -1, 2 * size)).relu())[0]


def joined_layers(layers: Sequence[torch.Tensor]) -> torch.Tensor:
    """The last layer leans to the whole sentence's meaning, so an earlier one joins it."""
    return torch.cat([layers[-1], layers[-1 - len(layers) // 4]], 2)


def _piece_numbers(model: str) -> torch.Tensor:
    tokenizer = tokenizer_of(model)
    whole, continuing = piece_tables()
    special = [tokenizer.pad_token, tokenizer.unk_token, tokenizer.cls_token, tokenizer.sep_token]
    pieces = [*special, *list(whole)[4:], *(f"##{piece}" for piece in continuing)]
    return torch.tensor(tokenizer.convert_tokens_to_ids(pieces))


def _windows(examples: Examples, chosen: np.ndarray, budget: int) -> Iterator[Windows]:
    pieces = Ragged(starts_of(examples.piece_counts), examples.pieces)
    for found in windows(pieces, *examples.bounds[chosen].T, budget):
        yield found._replace(targets=chosen[found.targets])


def fit(network: Network, examples: Examples, passes: list[np.ndarray]) -> None:
    """Go through each array of targets in turn, their sentences shuffled."""
    random, steps = np.random.default_rng(0), []
    for chosen in passes:
        # Shuffled groups keep a batch's sentences of one length, and still of many documents.
        group = random.integers(8, size=len(examples.vectors))[examples.bounds[chosen, 2]]
        found = [
            w
            for g in range(8)
            for w in _windows(examples, chosen[group == g], network.recipe.pieces_a_step)
        ]
        steps += [found[number] for number in random.permutation(len(found))]
    tuned = [parameter for parameter in network.encoder.parameters() if parameter.requires_grad]
    head = [*network.hidden.parameters(), *network.query.parameters()]
    groups = [{"params": tuned, "lr": network.recipe.rate}, {"params": head, "lr": 1e-3}]
    descend = optimizing(groups + network.head.parameter_groups(3e-3, 2.1e-3), len(steps))
    batcher, size = Batcher(examples, alone=0.25), np.mean([len(step.targets) for step in steps])
    network.train()
    recent = 1.0
    for found in (bar := tqdm(steps, mininterval=60)):
        batch = batcher(found.targets)
        loss = loss_of(network(found, batch), batch)
        descend(loss / size)
        recent += 0.02 * (loss.item() / len(found.targets) - recent)
        bar.set_postfix(loss=recent, refresh=False)
    network.eval()


@torch.no_grad()
def predict(network: Network, examples: Examples) -> np.ndarray:
    """The probability of every candidate."""
    probabilities, batcher = np.zeros_like(examples.truths), Batcher(examples, alone=0)
    with torch.autocast("cpu", enabled=False):  # Keeps the bfloat16 weights between batches.
        for found in tqdm(
            list(_windows(examples, np.arange(len(examples.pos)), 1536)), mininterval=60
        ):
            batch = batcher(found.targets)
            probabilities[batch.candidates] = network(found, batch).exp()
    return probabilities
