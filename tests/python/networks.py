"""Small modules, and short runs of them."""

import numpy as np
import torch
from torch import nn

import outback

SMALL = {
    "search": {"sims": 8},
    "optimiser.batch": 64,
    "replay.first_samples": 300,
    "play.games_in_flight": 16,
    "ladder.share": 0,
}


class Net(nn.Module):
    def __init__(self, game="connect4", width=64, activation=nn.ReLU):
        super().__init__()
        torch.manual_seed(1)
        game = outback.game(game)
        self.actions = game.action_count
        self.body = nn.Sequential(
            nn.Flatten(),
            nn.Linear(int(np.prod(game.observation_shape)), width),
            nn.BatchNorm1d(width),
            activation(),
            nn.Linear(width, game.action_count + game.seats),
        )
        self.position_embedding = nn.Parameter(torch.zeros(game.observation_shape))

    def forward(self, observation):
        outputs = self.body(observation + self.position_embedding)
        return outputs[:, : self.actions], outputs[:, self.actions :].tanh()


def train(folder, network, games, game="connect4", threads=1, settings=(), **more):
    settings = SMALL | dict(settings)
    return outback.train(
        game, folder, games=games, network=network, threads=threads, settings=settings, **more
    )


def same_weights(a, b):
    return all(map(torch.equal, a.state_dict().values(), b.state_dict().values()))
