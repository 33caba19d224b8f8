"""Nim, written in Python and learned from nothing. Usage: python examples/own_game.py [FOLDER]"""

import itertools
import sys

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

import outback

HEAPS, MOST = (3, 4, 5), 5


class Nim:
    """Take stones from one heap, and win by taking the last. A state is the heaps and the turn."""

    name, seats = "nim", 2
    action_count = len(HEAPS) * MOST  # MOST * the heap + the stones that are left in it
    observation_shape = (len(HEAPS), MOST + 1)

    def start(self) -> bytes:
        return bytes([*HEAPS, 0])

    def turn(self, state: bytes) -> int:
        return state[-1]

    def legal_actions(self, state: bytes) -> list[int]:
        return [MOST * heap + left for heap, size in enumerate(state[:-1]) for left in range(size)]

    def play(self, state: bytes, action: int) -> bytes:
        heaps = list(state[:-1])
        heaps[action // MOST] = action % MOST
        return bytes([*heaps, 1 - state[-1]])

    def scores(self, state: bytes) -> list[int] | None:
        return None if any(state[:-1]) else [state[-1], 1 - state[-1]]

    def observe(self, state: bytes, seat: int) -> NDArray[np.float32]:
        return np.eye(MOST + 1, dtype=np.float32)[list(state[:-1])]


class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Flatten(),
            nn.Linear(18, 128),
            nn.ReLU(),
            nn.Linear(128, 128),
            nn.ReLU(),
            nn.Linear(128, 16),
        )

    def forward(self, observation: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        outputs = self.layers(observation)
        value = outputs[:, 15:].tanh()
        return outputs[:, :15], torch.cat([value, -value], 1)


def is_won(heaps: bytes | tuple[int, ...]) -> bool:
    """For the mover, by Bouton's theorem."""
    return heaps[0] ^ heaps[1] ^ heaps[2] != 0


if __name__ == "__main__":
    game = outback.game(Nim())
    outback.check_game(game)
    torch.manual_seed(1)
    net = Net()
    settings = {
        "search.sims": 16,
        "replay.first_samples": 500,
        "replay.reuse": 16,
        "ladder.share": 0,
    }
    folder = sys.argv[1] if len(sys.argv) > 1 else "runs/nim"
    outback.train(game, folder, games=5000, network=net, settings=settings)

    every = itertools.product(*(range(size + 1) for size in HEAPS))
    won = [bytes([*heaps, 0]) for heaps in every if is_won(heaps)]
    chosen = outback.search([game.parse("x" + state.hex()) for state in won], net, sims=0)
    kept = sum(
        not is_won(Nim().play(state, int(found.move)))
        for state, found in zip(won, chosen, strict=True)
    )
    print(f"With no search, it keeps the win in {kept} of the {len(won)} won positions")
