"""Outback's own architectures, sparse, squared and residual, in PyTorch."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import nn

from outback._batches import Batch
from outback._core import InputError
from outback._games import Game


class BuiltInModule(nn.Module):
    """Its parameters have the names that a model file gives them."""

    def __init__(self, game: Game, tensors: dict[str, torch.Tensor], squared: bool) -> None:
        super().__init__()
        self.squared = squared

        def linear(name: str) -> nn.Linear:
            outputs, inputs = tensors[name + ".weight"].shape
            return nn.Linear(inputs, outputs)

        self.seats = game.seats
        self.embedding = nn.Parameter(tensors["embedding"])
        self.bias = nn.Parameter(tensors["bias"])
        self.move_embedding = nn.Parameter(tensors["move_embedding"])
        self.value_hidden = linear("value_hidden")
        self.value_out = linear("value_out")
        self.policy = linear("policy")
        self.depth = sum(name.endswith("_norm.weight") for name in tensors)
        self.trunk = nn.ModuleDict()
        for block in (f"block{index}" for index in range(self.depth)):
            self.trunk[block + "_norm"] = nn.LayerNorm(len(self.bias))
            for layer in (block + "_in", block + "_out"):
                self.trunk[layer] = linear("trunk." + layer)
        self.load_state_dict(tensors)

    def forward(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        """Logits [B, actions], which are -inf if illegal, and values [B, seats]."""
        if not isinstance(batch, Batch) or batch.features is None:
            raise InputError("it needs a Batch with features, as outback.batch(states) gives")

        def given(array: NDArray[Any] | None) -> torch.Tensor:
            return torch.as_tensor(array, device=self.bias.device)

        hidden = self.bias + _sum_rows(self.embedding, given(batch.features))
        for block in (f"block{index}" for index in range(self.depth)):
            norm, inner, outer = (self.trunk[block + part] for part in ("_norm", "_in", "_out"))
            hidden = hidden + outer(inner(norm(hidden)).relu())
        hidden = hidden.relu().square() if self.squared else hidden.relu()

        teams = given(batch.team_head_start) + self.value_out(self.value_hidden(hidden).relu())
        values = (2 * teams.softmax(1) - 1).repeat(1, self.seats // teams.shape[1])
        moves = _sum_rows(self.move_embedding, given(batch.move_features))
        # Padding adds zero to the first action.
        logits = given(batch.head_start).scatter_add(
            1, given(batch.move_actions).clamp(min=0), (moves * self.policy(hidden)[:, None]).sum(2)
        )
        return logits.masked_fill(~given(batch.action_mask), -torch.inf), values


def _sum_rows(table: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
    return (table[rows] * (rows >= 0).unsqueeze(-1)).sum(-2)
