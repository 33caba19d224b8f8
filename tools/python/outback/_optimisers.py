"""A run's optimiser, and its state as tensors."""

import json
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import torch
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler, ReduceLROnPlateau

from outback._core import InputError
from outback._identity import code_of
from outback._weights import Stored, from_stored, like, to_stored

Parameters: TypeAlias = Mapping[str, torch.nn.Parameter]
# It gives an optimiser, or one and a scheduler that is to be stepped with it.
MakeOptimiser: TypeAlias = Callable[[list[torch.nn.Parameter]], Optimizer | tuple[Optimizer, Any]]


class RunsAdamW:
    """It follows the run's settings."""

    _PREFIXES = {
        "step": "adam.steps.module.",
        "exp_avg": "adam.mean.module.",
        "exp_avg_sq": "adam.square.module.",
    }
    SETTINGS = (
        "learning_rate",
        "warmup_steps",
        "decay_steps",
        "weight_decay",
        "relax_steps",
        "epsilon",
    )
    description = None
    own_rate = None

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._adam = torch.optim.AdamW(parameters.values(), betas=(0.9, 0.995))

    def step(self, rate: float, decay: float, epsilon: float) -> None:
        self._adam.param_groups[0].update(lr=rate, weight_decay=decay, eps=epsilon)
        self._adam.step()

    def state(self) -> Stored:
        stored: Stored = {}
        for name, parameter in self._parameters.items():
            if moments := self._adam.state.get(parameter):
                for key, prefix in self._PREFIXES.items():
                    stored |= to_stored({name: moments[key]}, prefix)
        return stored

    def restore(self, stored: Stored) -> None:
        found = {key: from_stored(stored, prefix) for key, prefix in self._PREFIXES.items()}
        for name in found["step"].keys() & self._parameters.keys():
            parameter = self._parameters[name]
            self._adam.state[parameter] = {
                key: each[name] if key == "step" else like(each[name], parameter)
                for key, each in found.items()
            }


class OwnOptimiser:
    """A user's. It keeps its own rate, and goes on from a stored state only if it is the same."""

    _TENSORS, _OUTLINE = "optimizer.module.", "optimizer"

    def __init__(self, parameters: Parameters, make: MakeOptimiser) -> None:
        if not callable(make):
            raise TypeError(
                "optimizer must make one from the parameters, as in "
                "lambda parameters: torch.optim.SGD(parameters, 0.02)"
            )
        made = make(list(parameters.values()))
        self._parts: list[Any] = list(made) if isinstance(made, tuple) else [made]
        if not isinstance(self._parts[0], Optimizer):
            raise TypeError(f"optimizer must return an Optimizer, not {type(made).__name__}")
        if any(isinstance(part, ReduceLROnPlateau) for part in self._parts):
            raise InputError(
                "a scheduler is stepped with no loss, so it cannot be ReduceLROnPlateau"
            )
        names = {id(each): name for name, each in parameters.items()}
        code = code_of(_as_made(self._parts, names))
        self.description = " with ".join(map(_described, self._parts)) + f" (code={code})"
        self.state()  # so that one which cannot be saved is refused before any game

    @property
    def own_rate(self) -> float | None:
        rate = self._parts[0].param_groups[0].get("lr")
        return None if rate is None else float(rate)

    def step(self, rate: float, decay: float, epsilon: float) -> None:
        for part in self._parts:
            part.step()

    def state(self) -> Stored:
        tensors: dict[str, torch.Tensor] = {}

        def outline(value: Any) -> Any:
            if isinstance(value, torch.Tensor):
                tensors[name := str(len(tensors))] = value
                return {"complex" if value.is_complex() else "tensor": name}
            if isinstance(value, Mapping):
                return {"dict": [[outline(key), outline(each)] for key, each in value.items()]}
            if isinstance(value, list | tuple):
                return {"list" if isinstance(value, list) else "tuple": list(map(outline, value))}
            if value is None or isinstance(value, int | float | str):
                return value
            raise InputError(f"the optimizer cannot be saved: it holds a {type(value).__name__}")

        states = outline([part.state_dict() for part in self._parts])
        text = json.dumps([self.description, states]).encode()
        return to_stored(tensors, self._TENSORS) | {self._OUTLINE: ("U8", [len(text)], text)}

    def restore(self, stored: Stored) -> None:
        if self._OUTLINE not in stored:
            return
        description, states = json.loads(stored[self._OUTLINE][2])
        tensors = from_stored(stored, self._TENSORS)
        makers: dict[str, Callable[[Any], Any]] = {
            "tensor": lambda name: tensors[name],
            "complex": lambda name: torch.view_as_complex(tensors[name]),
            "dict": lambda pairs: {filled(key): filled(each) for key, each in pairs},
            "list": lambda items: list(map(filled, items)),
            "tuple": lambda items: tuple(map(filled, items)),
        }

        def filled(value: Any) -> Any:
            if not isinstance(value, dict):
                return value
            ((kind, contents),) = value.items()
            return makers[kind](contents)

        if description == self.description:
            for part, state in zip(self._parts, filled(states), strict=True):
                part.load_state_dict(state)


def _described(part: Any) -> str:
    """Before its first step: its class, and those of its plain settings that are not zero."""
    groups = part.param_groups if isinstance(part, Optimizer) else [part.state_dict()]
    plain = (int, float, str, tuple, list, dict)
    return type(part).__name__ + "".join(
        "("
        + ", ".join(
            f"{key}={value}"
            for key, value in sorted(group.items())
            if isinstance(value, plain) and value and key != "params" and not key.startswith("_")
        )
        + ")"
        for group in groups
    )


def _as_made(value: Any, names: Mapping[int, str]) -> Any:
    """All that tells it from another, such as a schedule's function, with names for weights."""
    if isinstance(value, Optimizer):
        return type(value).__name__, _as_made(value.param_groups, names)
    if isinstance(value, LRScheduler):
        return type(value).__name__, _as_made(vars(value), names)
    if isinstance(value, list | tuple):
        return [_as_made(each, names) for each in value]
    if isinstance(value, dict):
        # A new PyTorch may add an option that is off.
        kept = (pair for pair in value.items() if pair[1] is not None and pair[1] is not False)
        return {key: _as_made(each, names) for key, each in kept}
    return names.get(id(value), value)
