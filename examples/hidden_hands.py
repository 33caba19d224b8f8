"""A Jackaroo network that reads the hidden hands from the play so far.

Usage: python examples/hidden_hands.py [FOLDER [GAMES [STEPS]]]
"""

import subprocess
import sys

import numpy as np
import torch
from torch import nn

import outback

PLIES, RANKS, RIVALS = 8, 13, 3
HAND, UNSEEN = slice(0, 13), slice(13, 26)  # columns of the last token, the cards'


class Beliefs(nn.Module):
    """For each other seat, the log-odds of each rank in its hand, over those of the counts."""

    def __init__(self, width: int = 128) -> None:
        super().__init__()
        self.ply = nn.Sequential(nn.Linear(RANKS + 4 + 2 * 16 + 16 + 4, width), nn.ReLU())
        self.head = nn.Sequential(
            nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, RIVALS * RANKS)
        )
        self.now = nn.Sequential(nn.Linear(39 + 2 * 16, width), nn.ReLU())

    def forward(self, observation: torch.Tensor, history: torch.Tensor) -> torch.Tensor:
        frames = torch.cat([history, observation[:, None]], 1)
        cards, pieces = frames[:, :, 16, :39], frames[:, :, :16, 84:].flatten(2)
        played = 4 * (cards[:, :-1, UNSEEN] - cards[:, 1:, UNSEEN]).clamp(min=0)
        moved = (pieces[:, 1:, 1::2] != pieces[:, :-1, 1::2]).float()
        plies = torch.cat([played, cards[:, :-1, 26:34], pieces[:, :-1], moved], 2)
        # Only the plies of this deal say anything, and hands grow only at a deal.
        sizes = cards[:, :, 26:30].sum(2)
        in_this_deal = (sizes[:, 1:] >= sizes[:, :-1]).flip(1).cumsum(1).flip(1) == 0
        past = (self.ply(plies) * in_this_deal[:, :, None]).sum(1)
        now = self.now(torch.cat([cards[:, -1], pieces[:, -1]], 1))
        odds: torch.Tensor = self.head(torch.cat([past, now], 1))
        return odds.view(-1, RIVALS, RANKS)


def surprise(odds: torch.Tensor, samples: dict[str, torch.Tensor]) -> torch.Tensor:
    """Nats for each hidden card. With odds of zero, every unseen card is equally likely."""
    counts = samples["observation"][:, None, 16, UNSEEN].clamp(min=1e-9).log()
    hands = samples["global_state"][:, 1:, 16, HAND]
    return -(hands * (counts + odds).log_softmax(2)).sum() / hands.sum()


def batch_from(dataset: outback.ShardDataset, rng: np.random.Generator) -> dict[str, torch.Tensor]:
    rows = dataset.rows(rng.integers(len(dataset), size=256))
    return {name: torch.from_numpy(array) for name, array in rows.items()}


def games_of_the_agent(folder: str, games: int, seed: int) -> outback.ShardDataset:
    command = ["selfplay", "jackaroo", "--bot=net:sims=0", f"--games={games}", f"--seed={seed}"]
    subprocess.run([sys.executable, "-m", "outback", *command, "--out", folder], check=True)
    return outback.ShardDataset("jackaroo", folder, history=PLIES, global_state=True)


if __name__ == "__main__":
    folder = sys.argv[1] if len(sys.argv) > 1 else "runs/hidden-hands"
    games = int(sys.argv[2]) if len(sys.argv) > 2 else 2000
    steps = int(sys.argv[3]) if len(sys.argv) > 3 else 3000
    lessons = games_of_the_agent(folder + "/lessons", games, seed=1)
    exam = games_of_the_agent(folder + "/exam", games // 4, seed=2)
    torch.manual_seed(1)
    net, rng = Beliefs(), np.random.default_rng(1)
    optimiser = torch.optim.AdamW(net.parameters(), 0.003)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for _ in range(steps):
        samples = batch_from(lessons, rng)
        optimiser.zero_grad()
        torch.autograd.backward(surprise(net(samples["observation"], samples["history"]), samples))
        optimiser.step()
        schedule.step()

    with torch.no_grad():
        surprises = []
        for _ in range(40):
            samples = batch_from(exam, rng)
            guesses = torch.zeros(()), net(samples["observation"], samples["history"])
            surprises.append([float(surprise(odds, samples)) for odds in guesses])
    by_counts, by_network = np.mean(surprises, 0)
    print(
        f"Nats for each hidden card: {by_counts:.4f} by the counts, {by_network:.4f} by the network"
    )
