"""The network of `polyseme.encoders.contexts`, in a form that can be trained."""

import numpy as np
import torch
from torch import nn

from polyseme.encoders.contexts import AXES, CHOICES, HEADS, REACH
from training.examples import Examples
from training.scoring import Batch, Batcher, ScoringHead, loss_of, optimizing
from training.syntax import SIZE

HIDDEN = 320
BATCH = 512
VECTOR_GAIN, STATE_GAIN = 8.0, 0.5
"""Bring the inputs to about unit variance. They are folded into the exported weights."""


class Network(nn.Module):
    def __init__(self, seen_senses: np.ndarray, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.head = ScoringHead(seen_senses)
        self.attention = nn.Linear(SIZE, 52)
        with torch.no_grad():  # The heads start out looking left, right, and further right.
            self.attention.weight.mul_(0.1)
            centres = torch.tensor([[-1.0], [1.0], [3.0]]) + REACH
            liking = -0.8 * (torch.arange(CHOICES) - centres).abs()
            self.attention.bias[4 * HEADS :][: HEADS * CHOICES] = liking.flatten()
        self.hidden = nn.Linear((2 + HEADS) * AXES + SIZE, HIDDEN)
        self.query = nn.Linear(HIDDEN, self.head.query_size)
        self.gains = torch.full([self.hidden.in_features], VECTOR_GAIN)
        self.gains[2 * AXES : 2 * AXES + SIZE] = STATE_GAIN

    def forward(self, batch: Batch) -> torch.Tensor:
        weight, bias = self.attention.weight * STATE_GAIN, self.attention.bias
        heads = batch.pos[:, None] * HEADS + torch.arange(HEADS)
        appeal = weight[heads] @ batch.states.mT + bias[heads][..., None]
        liking = (batch.own_states @ weight.T + bias)[:, 4 * HEADS :][:, : HEADS * CHOICES]
        is_token = torch.arange(CHOICES) != REACH
        scores = liking.view(-1, HEADS, CHOICES) + appeal * is_token
        shares = scores.masked_fill(~batch.is_inside[:, None], -1e9).softmax(2) * is_token
        pooled = (shares @ batch.vectors).flatten(1)
        inputs = torch.cat([batch.contexts, batch.own_states, pooled], 1) * self.gains
        hidden = self.hidden(self._dropped(inputs)).relu()
        return self.head(self.query(self._dropped(hidden)), batch)

    def _dropped(self, values: torch.Tensor) -> torch.Tensor:
        if not (self.training and self.dropout):
            return values
        return values * (torch.rand_like(values) > self.dropout) / (1 - self.dropout)

    @torch.no_grad()
    def export(self) -> dict[str, np.ndarray]:
        arrays = self.head.export()
        for name, gain in {"attention": STATE_GAIN, "hidden": self.gains, "query": 1}.items():
            weight, bias = getattr(self, name).parameters()
            arrays[name], arrays[f"{name}_bias"] = (weight * gain).numpy(), bias.detach().numpy()
        return arrays


def fit(network: Network, examples: Examples, order: np.ndarray, rate: float = 3e-3) -> None:
    """One pass over the targets in `order`, which may repeat them."""
    own = list(nn.ModuleList([network.attention, network.hidden, network.query]).parameters())
    parts = np.array_split(order, max(1, len(order) // BATCH))
    descend = optimizing(
        [{"params": own, "lr": rate}, *network.head.parameter_groups(rate, 1.5 * rate)], len(parts)
    )
    network.train()
    for batch in map(Batcher(examples, alone=0.25), parts):
        descend(loss_of(network(batch), batch) / BATCH)
    network.eval()


@torch.no_grad()
def predict(network: Network, examples: Examples) -> np.ndarray:
    """The probability of every candidate."""
    parts = np.array_split(np.arange(len(examples.pos)), 1 + len(examples.pos) // BATCH)
    return torch.cat([network(batch).exp() for batch in map(Batcher(examples, 0), parts)]).numpy()
