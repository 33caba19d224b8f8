"""Giving a module its inputs, and starting it from the game's formula."""

import dataclasses
import functools
import inspect
from collections.abc import Mapping
from typing import Any

import torch
from torch import nn

from outback._batches import FEATURES, HEAD_START, Batch
from outback._core import InputError


class HeadStart(nn.Module):
    """Adds the game's formula to a module's logits and, unless `values` is False, to its values.

    The module then only has to learn corrections, and where it answers zeros the formula plays.
    Outback gives it the formula's logits. To call it yourself, pass `outback.batch(states)`, or a
    dict of samples.
    """

    def __init__(self, module: nn.Module, values: bool = True) -> None:
        super().__init__()
        if not isinstance(module, nn.Module) or isinstance(module, HeadStart):
            raise TypeError(
                f"HeadStart wraps a torch.nn.Module once, not a {type(module).__name__}. "
                "A function finds the formula in batch.head_start, with features=True"
            )
        self.module = module
        self.values = bool(values)
        self.training = module.training

    def forward(
        self, observation: Any, head_start: Any = None, team_head_start: Any = None
    ) -> tuple[torch.Tensor, ...]:
        if isinstance(observation, Batch):
            names = [each.name for each in dataclasses.fields(Batch)]
            arrays = {name: getattr(observation, name) for name in names}
        elif isinstance(observation, Mapping):
            arrays = dict(observation)
        else:
            arrays = {
                "observation": observation,
                "head_start": head_start,
                "team_head_start": team_head_start,
            }
        by_action, by_team = (arrays.get(name) for name in HEAD_START)
        if by_action is None or (self.values and by_team is None):
            raise InputError(
                "HeadStart needs the formula's logits too: pass all the samples, as in "
                "network(samples), or outback.batch(states)"
            )
        return add_head_start(
            call_with(self.module, arrays), by_action, by_team if self.values else None
        )


@functools.lru_cache(64)
def _parameters_of(forward: Any) -> dict[str, bool]:
    after_observation = list(inspect.signature(forward).parameters.values())[2:]
    if any(
        each.name == "global_state" and each.default is each.empty for each in after_observation
    ):
        raise InputError(
            "a module that plays is never shown global_state: give that parameter the default "
            "None, and pass it in your loss"
        )
    return {
        each.name: each.default is each.empty
        for each in after_observation
        if each.name in ("history", *FEATURES) and each.default in (each.empty, None)
    }


def named_inputs(module: nn.Module) -> dict[str, bool]:
    """Those that its forward takes after the observation, and whether each must be given."""
    plain = getattr(module, "_orig_mod", module)
    return {} if isinstance(plain, torch.jit.ScriptModule) else _parameters_of(type(plain).forward)


def call_with(module: nn.Module, arrays: Mapping[str, Any]) -> Any:
    observation = as_input(module, arrays["observation"])
    more = {
        name: torch.as_tensor(arrays[name]).to(
            observation.device if name in FEATURES else observation
        )
        for name in named_inputs(module)
        if arrays.get(name) is not None
    }
    return module(observation, **more)


def as_input(module: nn.Module, observation: Any) -> torch.Tensor:
    """On the module's device, and in the type of its real weights."""
    reals = (each for each in module.parameters() if each.is_floating_point())
    return torch.as_tensor(observation).to(next(reals, torch.empty(0)))


def add_head_start(answer: Any, by_action: Any, by_team: Any | None) -> tuple[torch.Tensor, ...]:
    logits, values, *others = answer

    def beside_logits(array: Any) -> torch.Tensor:
        tensor = array if torch.is_tensor(array) else torch.as_tensor(array)
        return tensor.to(logits.device)

    logits = logits + beside_logits(by_action)
    if by_team is not None:
        teams = 2 * beside_logits(by_team).softmax(1) - 1
        formula = teams.repeat(1, values.shape[1] // teams.shape[1]).clamp(-0.999, 0.999)
        # tanh(atanh(a) + atanh(b)): their logits add, and the sum stays within -1 to 1.
        values = (values + formula) / (1 + values * formula)
    return logits, values, *others
