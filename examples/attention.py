"""An attention network for Billabong, taught from the shipped agent's games.

Usage: python examples/attention.py [FOLDER [GAMES [TIME [MATCH_GAMES]]]]
"""

import subprocess
import sys

import torch
from torch import nn

import outback

GAME = outback.game("billabong")
PLACES = GAME.action_count // 5  # where each of the mover's five kangaroos can end


class Rows(nn.Embedding):
    """Sums each list of rows of a table. In a list, -1 is padding."""

    def __init__(self, rows: int, width: int) -> None:
        super().__init__(rows + 1, width)
        nn.init.uniform_(self.weight, -0.05, 0.05)

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        rows = self.weight.index_select(0, input.flatten() + 1)
        sums = rows.view(-1, input.shape[1], self.embedding_dim) * (input >= 0)[:, :, None]
        return sums.sum(1)


class AttentionNet(nn.Module):
    """Each kangaroo is a token, and one more holds the built-in encoder's features."""

    def __init__(self, width: int = 32, hidden: int = 128, move_width: int = 16) -> None:
        super().__init__()
        self.features = Rows(GAME.feature_count, hidden)
        self.moves = Rows(GAME.move_feature_count, move_width)
        self.kangaroo = nn.Linear(GAME.observation_shape[1], width)
        self.board = nn.Linear(hidden, width)
        self.attention = nn.TransformerEncoderLayer(
            width, 2, 2 * width, dropout=0, batch_first=True, norm_first=True
        )
        self.value = nn.Sequential(nn.ReLU(), nn.Linear(width, 1), nn.Tanh())
        self.policy = nn.Linear(2 * width, move_width)

    def forward(
        self,
        observation: torch.Tensor,
        features: torch.Tensor,
        move_actions: torch.Tensor,
        move_features: torch.Tensor,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        board = self.board((self.features(features) + 0.1).relu().square())
        tokens = self.attention(torch.cat([board[:, None], self.kangaroo(observation)], 1))
        value = self.value(tokens[:, 0])
        # A move's logit is its features times what its kangaroo is looking for.
        wishes = self.policy(torch.cat([tokens[:, 1:6], tokens[:, :1].expand(-1, 5, -1)], 2))
        sample, move = (move_actions >= 0).nonzero().unbind(1)
        action = move_actions[sample, move]
        by_move = (self.moves(move_features[sample, move]) * wishes[sample, action // PLACES]).sum(
            1
        )
        logits = (
            torch.zeros_like(value)
            .repeat(1, GAME.action_count)
            .index_put((sample, action), by_move)
        )
        return logits, torch.cat([value, -value], 1)


if __name__ == "__main__":
    defaults = ["runs/attention", "40000", "20m", "400"]
    folder, games, time, match_games = [*sys.argv[1:], *defaults[len(sys.argv) - 1 :]]
    lessons = folder + "/lessons"
    command = ["selfplay", "billabong", "--bot=net", f"--games={games}", "--out", lessons]
    subprocess.run([sys.executable, "-m", "outback", *command], check=True)

    torch.manual_seed(1)
    net = outback.HeadStart(AttentionNet())
    settings = {
        "ladder.share": 0,
        "replay.reuse": 1,
        "replay.window_share": 1,
        "optimiser.learning_rate": 0.006,
    }
    outback.train(GAME, folder + "/run", time=time, network=net, data=lessons, settings=settings)
    student = f'net:path="{folder}/run",sims=32'
    result = outback.match(GAME, student, "net:sims=32", int(match_games))
    print(
        f"Against the built-in network at 32 simulations: {result.score:.1%} "
        f"({result.score_low:.1%} to {result.score_high:.1%})"
    )
