"""Checks that a device answers, learns and is kept fed: python -m outback.check_device cuda"""

import argparse
import copy
import os
import sys
import tempfile
import time
from typing import Any

import numpy as np

import outback
from outback._extras import require

require("torch", "checking a device")

import torch  # noqa: E402
from torch import nn  # noqa: E402

from outback._batches import Arrays, Callback, Inputs, arrays_of  # noqa: E402
from outback._devices import ALLOWED_GAP  # noqa: E402
from outback._modules import accelerated, callback_of  # noqa: E402

GAME = outback.game("connect4")
SIMS = 32
TARGET = 0.7


class ConvNet(nn.Module):
    def __init__(self, channels: int, blocks: int) -> None:
        super().__init__()
        self.stem = nn.Conv2d(2, channels, 3, padding=1)
        self.blocks = nn.ModuleList(
            nn.Conv2d(channels, channels, 3, padding=1) for _ in range(blocks)
        )
        self.heads = nn.Linear(channels * 42, 8)

    def forward(self, observation: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        planes = self.stem(observation).relu()
        for block in self.blocks:
            planes = planes + block(planes).relu()
        outputs = self.heads(planes.flatten(1))
        value = outputs[:, 7:].tanh()
        return outputs[:, :7], torch.cat([value, -value], 1)


def check(is_right: bool, finding: str) -> None:
    print(("ok      " if is_right else "FAILED  ") + finding, flush=True)
    if not is_right:
        sys.exit(1)


def positions(count: int) -> list[outback.State]:
    return [GAME.opening(seed) for seed in range(count)]


def check_against_the_cpu(net: nn.Module, device: torch.device) -> None:
    on_cpu, states = copy.deepcopy(net).cpu(), positions(256)
    wanted = outback.search(states, on_cpu, sims=0)
    found = outback.search(states, accelerated(GAME, net), sims=0)  # type: ignore[arg-type]

    def answers(results: list[outback.Analysis]) -> Any:
        priors = (sorted((each.move, each.prior) for each in one.candidates) for one in results)
        return np.array([p for one in priors for _, p in one] + [one.value for one in results])

    gap = np.abs(answers(found) - answers(wanted)).max()
    check(gap <= 2 * ALLOWED_GAP, f"its answers are within {gap:.1e} of the CPU's")

    def gradient(module: nn.Module, where: torch.device) -> torch.Tensor:
        logits, values = module(torch.from_numpy(outback.batch(states).observation).to(where))
        loss = (values[:, 0] - 1).square().mean() - logits.log_softmax(1)[:, 3].mean()
        parts = torch.autograd.grad(loss, list(module.parameters()))
        return torch.cat([part.flatten().cpu() for part in parts])

    exact = gradient(on_cpu, torch.device("cpu"))
    error = float((gradient(net, device) - exact).norm() / exact.norm())
    # By default a GPU convolves with ten bits of each number.
    check(error <= 0.02, f"its gradient is within {error:.1e} of the CPU's, as a share")


def own_rate(net: nn.Module, rows: int) -> float:
    """Positions a second, from NumPy to NumPy, with nothing else to do."""
    ask = callback_of(GAME, net)
    arrays = arrays_of(positions(rows), ask.inputs)
    ask(arrays)
    calls, began = 0, time.perf_counter()
    while (seconds := time.perf_counter() - began) < 1:
        ask(arrays)
        calls += 1
    return calls * rows / seconds


def timed_match(evaluate: Callback, games: int) -> tuple[outback.Result, float, float]:
    """Against `greedy`: the result, the positions a second, and the mean batch."""
    sizes, inner = [], evaluate.evaluate

    def counted(given: Arrays) -> Any:
        sizes.append(len(given["observation"]))
        return inner(given)

    evaluate.evaluate, began = counted, time.perf_counter()
    bot = outback.SearchBot(evaluate, sims=SIMS, name="network")  # type: ignore[arg-type]
    result = outback.match(GAME, bot, "greedy", games)
    return result, sum(sizes) / (time.perf_counter() - began), float(np.mean(sizes))


def cores_limit(games: int) -> float:
    def zeros(arrays: Any) -> Any:
        rows = len(arrays["observation"])
        return np.zeros(len(arrays["legal"]), np.float32), np.zeros((rows, 2), np.float32)

    return timed_match(Callback(GAME, zeros, Inputs(("observation", "legal"))), games)[1]


def report_rate(work: str, rate: float, batch: float, alone: float, limit: float) -> None:
    verdict = "meets" if rate >= min(TARGET * alone, limit) else "IS SHORT OF"
    print(
        f"{work}: {rate:,.0f} positions a second in batches of {batch:.0f}, which is "
        f"{rate / alone:.0%} of the network's own {alone:,.0f}. That {verdict} the target"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", nargs="?", default="cuda", choices=["cuda", "cpu"])
    parser.add_argument("--seconds", type=float, default=120, help="of training")
    arguments = parser.parse_args()
    device, is_gpu = torch.device(arguments.device), arguments.device == "cuda"
    if is_gpu and not torch.cuda.is_available():
        sys.exit(f"PyTorch {torch.__version__} finds no GPU. Check its build, and the driver")
    name = torch.cuda.get_device_name() if is_gpu else "the CPU"
    cores = len(os.sched_getaffinity(0))
    print(f"Outback {outback.__version__}, PyTorch {torch.__version__}, {name}, {cores} cores")

    def network() -> nn.Module:
        return (ConvNet(128, 8) if is_gpu else ConvNet(16, 2)).to(device)

    torch.manual_seed(1)
    check_against_the_cpu(network(), device)
    lines: list[dict[str, Any]] = []
    with tempfile.TemporaryDirectory() as folder:

        def train(net: nn.Module, share: float) -> outback.Result:
            settings = {"search.sims": SIMS, "ladder.share": 0}
            seconds = share * arguments.seconds
            return outback.train(
                GAME, folder, time=seconds, network=net, settings=settings, on_metrics=lines.append
            )

        first = train(network(), 0.75)
        steps = lines[-1]["steps"]
        check(steps > 0, f"it made {steps:,} steps on {first.games:,} games")
        net = network()
        total = train(net, 1)
        check(lines[-1]["steps"] > steps, f"a new module resumed the run, to {total.games:,} games")
        outback.load_weights(network().cpu(), GAME, folder, latest=True)
        print("ok      its model loads on the CPU")
    check_against_the_cpu(net.eval(), device)

    games = 20_000 if is_gpu else 600
    result, rate, batch = timed_match(callback_of(GAME, net), games)
    check(
        result.score_low > 0.5,
        f"it scores {result.score:.1%} ({result.score_low:.1%} to {result.score_high:.1%}) "
        f"against greedy in {result.games:,} games",
    )
    limit = cores_limit(games)
    print(f"With a network that takes no time, a match has {limit:,.0f} positions a second")
    report_rate("The match", rate, batch, own_rate(net, round(batch)), limit)
    played = [line for line in lines if line["positions_per_second"]]
    rate, batch = (
        float(np.median([line[key] for line in played]))
        for key in ("positions_per_second", "mean_batch")
    )
    report_rate("Self-play, while it learns", rate, batch, own_rate(net, round(batch)), limit)


if __name__ == "__main__":
    main()
