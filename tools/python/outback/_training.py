"""Training runs."""

from __future__ import annotations

import json
import pathlib
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from outback import _core, _games
from outback._arguments import (
    MOST_SEED,
    Path,
    assignments,
    duration,
    optional_number,
    optional_text,
)
from outback._bots import AnyBot, Entrants, Side
from outback._extras import require
from outback._games import Game
from outback._requests import Result, run_request
from outback._signals import saving_first

if TYPE_CHECKING:
    import torch

    from outback._losses import Loss
    from outback._optimisers import MakeOptimiser

Listener = Callable[[dict[str, Any]], object]


def training_request(
    time: str | float | None,
    games: int | None,
    settings: Mapping[str, Any] | None,
    seed: int | None,
    **paths: Path | None,
) -> dict[str, Any]:
    """What a run and a study share."""
    seed = optional_number("seed", seed, 0, MOST_SEED)
    return {name: optional_text(name, path) for name, path in paths.items()} | {
        "time": optional_text("time", duration(time)),
        "games": optional_number("games", games, 0, _core.most_games),
        "settings": [*assignments(settings or {}), *([] if seed is None else [f"seed={seed}"])],
    }


def require_built_in(game: Game, argument: str, *for_modules: object) -> None:
    if game._own is not None:
        raise _core.InputError(
            f"a Python game has no built-in network: give a PyTorch module in `{argument}`"
        )
    if any(for_modules):
        raise _core.InputError(
            "loss, optimizer, history, features and global_state are for a PyTorch module: give "
            f"one in `{argument}`"
        )


def train(
    game: str | Game,
    out: Path,
    *,
    time: str | float | None = None,
    games: int | None = None,
    network: torch.nn.Module | None = None,
    loss: Loss | None = None,
    optimizer: MakeOptimiser | None = None,
    history: int = 0,
    features: bool = False,
    global_state: bool = False,
    settings: Mapping[str, Any] | None = None,
    config: Path | None = None,
    parent: Path | None = None,
    data: Path | None = None,
    against: Side | None = None,
    partner: AnyBot | None = None,
    seed: int | None = None,
    threads: int | None = None,
    device: str | None = None,
    on_metrics: Listener | None = None,
    tensorboard: Path | None = None,
) -> Result:
    """Starts or resumes the run in the folder `out`, as `outback train` does.

    Ctrl-C, or an exception in the module or in `on_metrics`, saves the run and is then raised.
    SIGTERM saves it too.

    Args:
        time, games: Totals for the whole run. A time is seconds, or text such as "2m".
        network: Your own, in place of a built-in one. It takes observations [B, ...], and returns
            logits [B, actions] and values [B, seats], which are from -1 to 1 with the viewer's
            first. Wrap it in `HeadStart` to start from the game's formula. It is trained on its
            own device, and ends with the run's latest weights.
        loss: `loss(network, samples)` gives a tensor, or a dict of named ones that are summed.
            The samples are tensors, under the names that `ShardDataset` lists.
        optimizer: `optimizer(parameters)` gives one, or one and a scheduler. It keeps its own
            learning rate and weight decay, and its state is saved.
        history, features, global_state: Add those to the samples. A module whose forward takes
            `history` is shown it in play too.
        settings: Such as {"search.sims": 32}. They override the `config` file.
        parent: A model or a run for a new run to start from, like --from.
        data: A folder of shards or of recorded games to learn from, in place of self-play.
        against, partner: A bot to learn a best response to, and one to learn to play beside.
        device: For a built-in network.
        on_metrics: Called with each line of metrics.jsonl, as a dict.
        tensorboard: A folder to write those to, for TensorBoard.

    Returns:
        The run's `games`, `samples` and `seconds`, and the path of its `model`.
    """
    game = _games.game(game)
    if out is None or (time is None and games is None and data is None):
        raise _core.InputError('say where and how long to train, as in out="runs/a", time="10m"')
    request = training_request(
        time, games, settings, seed, out=out, config=config, parent=parent, data=data
    )
    fixed = Entrants(game, are_stored=True)
    for seats, side in (("against", against), ("partner", partner)):
        if side is not None:
            request["settings"].append(f"seats.{seats}={fixed.add(side)}")
    if on_metrics is not None and not callable(on_metrics):
        raise TypeError(f"on_metrics must be callable, not {type(on_metrics).__name__}")
    listeners = [] if on_metrics is None else [on_metrics]

    def tell(line: str) -> None:
        for listener in listeners:
            listener(json.loads(line))

    with saving_first(), ExitStack() as stack:
        learner = None
        if network is None:
            require_built_in(game, "network", loss, optimizer, history, features, global_state)
        else:
            if device is not None:
                raise _core.InputError("a module is trained where it is: use module.to(device)")
            require("torch", "`network`")
            from outback._learner import Method, learner_of

            method = Method(loss, optimizer, history, features, global_state)
            method.require_heeded(settings or {})
            learner = stack.enter_context(learner_of(game, network, method, pathlib.Path(out)))
        if tensorboard is not None:
            require("tensorboard", "`tensorboard`")
            from outback._tensorboard import writer_to

            listeners.append(stack.enter_context(writer_to(tensorboard)))
        request["device"] = None if device is None else str(device).lower()
        request |= {"learner": learner, "on_metrics": tell}
        # Threads would only pass the GIL to and fro between a Python game's calls.
        is_alone = threads is None and game._own is not None
        return run_request(_core.train, fixed, 1 if is_alone else threads, request)
