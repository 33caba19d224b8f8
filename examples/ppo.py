"""PPO by self-play on a VectorEnv. Usage: python examples/ppo.py [UPDATES]"""

import sys

import torch
from torch import nn
from torch.distributions import Categorical

import outback

GAMES, STEPS, LAMBDA, CLIP = 256, 32, 0.7, 0.2
# With much less, self-play settles into a few lines, and never learns what to do outside them.
ENTROPY_BONUS = 0.15

torch.manual_seed(1)
envs = outback.VectorEnv("connect4", GAMES, seed=1)
net = nn.Sequential(
    nn.Flatten(), nn.Linear(84, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, 8)
)
optimiser = torch.optim.Adam(net.parameters(), lr=2e-3)


def judge(observation: torch.Tensor, mask: torch.Tensor) -> tuple[Categorical, torch.Tensor]:
    """The policy, and the value to the seat that moves."""
    outputs = net(observation)
    return Categorical(logits=outputs[:, :7].masked_fill(~mask, -1e9)), outputs[:, 7].tanh()


@torch.no_grad()
def collect(step: outback.Step) -> tuple[outback.Step, list[torch.Tensor]]:
    rows, outcomes = [], []
    for _ in range(STEPS):
        observation, mask, seat, _, _ = map(torch.from_numpy, step)
        policy, value = judge(observation, mask)
        action = torch.multinomial(policy.probs, 1)[:, 0]
        step = envs.step(action.numpy())
        rows.append([observation, mask, action, policy.logits[range(GAMES), action], value])
        outcomes.append((torch.from_numpy(step.rewards)[range(GAMES), seat], step.done))

    # The seats take turns, so what the next mover expects is what this one stands to lose.
    _, later = judge(torch.from_numpy(step.observation), torch.from_numpy(step.action_mask))
    for row, (reward, done) in zip(reversed(rows), reversed(outcomes), strict=True):
        returned = torch.where(torch.from_numpy(done), reward, -later)
        later = torch.lerp(row[-1], returned, LAMBDA)
        row.append(returned)
    return step, [torch.cat(column) for column in zip(*rows, strict=True)]


def learn(columns: list[torch.Tensor]) -> None:
    for part in torch.randperm(GAMES * STEPS).chunk(8) * 2:
        observation, mask, action, logit_before, value_before, returned = (
            column[part] for column in columns
        )
        policy, value = judge(observation, mask)
        ratio = (policy.logits[range(len(part)), action] - logit_before).exp()
        advantage = returned - value_before
        gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
        entropy = -(policy.probs * policy.logits).sum(1)
        optimiser.zero_grad()
        loss = 0.5 * (value - returned) ** 2 - gain - ENTROPY_BONUS * entropy
        torch.autograd.backward(loss.mean())
        optimiser.step()


@torch.no_grad()
def ppo(view: outback.State) -> int:
    policy, _ = judge(torch.from_numpy(view.observation())[None], torch.tensor(view.action_mask()))
    return int(policy.logits.argmax())


step = envs.reset()
for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 100):
    step, columns = collect(step)
    learn(columns)
result = outback.match("connect4", ppo, "random", games=1000)
print(f"Against random: {result.score:.1%} ({result.score_low:.1%} to {result.score_high:.1%})")
