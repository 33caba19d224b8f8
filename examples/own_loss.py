"""A study of a moves-left head and of mirror augmentation, in Connect Four.

Usage: python examples/own_loss.py [FOLDER [GAMES [SEEDS]]]
"""

import functools
import sys

import torch
from torch import nn

import outback


class ConvNet(nn.Module):
    def __init__(self, channels: int = 16) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            nn.Conv2d(2, channels, 3, padding=1),
            nn.ReLU(),
            nn.Conv2d(channels, channels, 3, padding=1),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(channels * 42, 64),
            nn.ReLU(),
        )
        self.heads = nn.Linear(64, 9)

    def forward(self, observation: torch.Tensor) -> tuple[torch.Tensor, ...]:
        logits, value, left = self.heads(self.trunk(observation)).split([7, 1, 1], 1)
        return logits, torch.cat([value, -value], 1).tanh(), left[:, 0]  # play reads the first two


def loss(
    network: ConvNet, samples: dict[str, torch.Tensor], moves_left: bool, mirror: bool
) -> dict[str, torch.Tensor]:
    if mirror:
        flipped = torch.rand(len(samples["seat"]), device=samples["seat"].device) < 0.5
        for name in ("observation", "action_mask", "policy"):
            samples[name][flipped] = samples[name][flipped].flip(-1)
    logits, values, left = network(samples["observation"])
    parts = outback.standard_losses(logits, values, samples)
    if moves_left:
        parts["left"] = nn.functional.huber_loss(left, samples["moves_left"] / 10)
    return parts


if __name__ == "__main__":
    folder = sys.argv[1] if len(sys.argv) > 1 else "runs/own-loss"
    games = int(sys.argv[2]) if len(sys.argv) > 2 else 4000
    seeds = int(sys.argv[3]) if len(sys.argv) > 3 else 3
    choices = {
        "plain": (False, False),
        "left": (True, False),
        "mirror": (False, True),
        "both": (True, True),
    }
    networks = {
        name: {"network": ConvNet, "loss": functools.partial(loss, moves_left=left, mirror=mirror)}
        for name, (left, mirror) in choices.items()
    }
    settings = {"search.sims": 16, "replay.first_samples": 1000, "ladder.sims": 8}
    result = outback.study(
        "connect4",
        folder,
        networks=networks,
        games=games,
        seeds=seeds,
        settings=settings,
        rating_games=games // 4,
    )
    for arm in result.arms:
        print(f"{arm.settings.network}: Elo {arm.elo} +/- {arm.elo_error}, {arm.verdict}")
