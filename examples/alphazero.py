"""A convolutional network for Connect Four. Usage: python examples/alphazero.py [FOLDER [TIME]]"""

import sys

import torch
from torch import nn

import outback


class ConvNet(nn.Module):
    def __init__(self, channels: int = 24, blocks: int = 2) -> None:
        super().__init__()
        self.stem = nn.Conv2d(2, channels, 3, padding=1)
        self.blocks = nn.ModuleList(
            nn.Conv2d(channels, channels, 3, padding=1) for _ in range(blocks)
        )
        self.policy = nn.Conv2d(channels, 1, (6, 1))  # a logit for each column
        self.value = nn.Sequential(
            nn.Flatten(), nn.Linear(channels * 42, 32), nn.ReLU(), nn.Linear(32, 1), nn.Tanh()
        )

    def forward(self, observation: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        planes = self.stem(observation).relu()
        for block in self.blocks:
            planes = planes + block(planes).relu()
        value = self.value(planes)
        return self.policy(planes).flatten(1), torch.cat([value, -value], 1)


if __name__ == "__main__":
    folder = sys.argv[1] if len(sys.argv) > 1 else "runs/alphazero"
    time = sys.argv[2] if len(sys.argv) > 2 else "2m"
    torch.manual_seed(1)
    net = ConvNet()
    outback.train("connect4", folder, time=time, network=net, settings={"search.sims": 24})
    result = outback.match("connect4", outback.SearchBot(net, sims=32), "alphabeta:depth=4", 400)
    print(
        f"Against alphabeta: {result.score:.1%} ({result.score_low:.1%} to {result.score_high:.1%})"
    )
