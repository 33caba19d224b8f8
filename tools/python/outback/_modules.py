"""Asking a user's PyTorch module."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any

import torch
from torch import nn

from outback._batches import (
    FEATURES,
    HEAD_START,
    SEEN,
    Arrays,
    Batch,
    Callback,
    Inputs,
    arrays_of,
    check_answer,
    history_plies,
)
from outback._builtin_module import BuiltInModule
from outback._core import InputError
from outback._devices import DevicePlayer
from outback._games import Game, State
from outback._head_start import HeadStart, add_head_start, call_with, named_inputs

# Enough for a module of any depth. In a larger batch, its layers would fall out of the CPU's cache.
CPU_BATCH = 256


def uncompiled(module: nn.Module) -> nn.Module:
    """What torch.compile was given, if the module came from there."""
    return dict(module.named_children()).get("_orig_mod", module)


def plain_copy(module: nn.Module) -> nn.Module:
    """A copy with no compiled parts, since each copy would be compiled again."""

    def strip(layer: nn.Module) -> nn.Module:
        layer = uncompiled(layer)
        for name, child in layer.named_children():
            if (plain := strip(child)) is not child:
                setattr(layer, name, plain)
        return layer

    with torch.no_grad():  # or a scripted module's copies would be part of autograd's graph
        return strip(copy.deepcopy(uncompiled(module)))


def in_floats(module: nn.Module) -> nn.Module:
    """A copy that answers alike wherever the module is, and whatever its precision."""
    return plain_copy(module).cpu().float().eval()


def head_start_of(module: nn.Module) -> HeadStart | None:
    inner = uncompiled(module)
    return inner if isinstance(inner, HeadStart) else None


def own_part(module: nn.Module) -> nn.Module:
    """The module inside any HeadStart, whose names are the ones that are stored."""
    wrapper = head_start_of(module)
    return module if wrapper is None else wrapper.module


def set_history(module: nn.Module, plies: int) -> bool:
    """False if the module reads none."""
    own: Any = uncompiled(own_part(module))
    if "history" not in named_inputs(own):
        return False
    if getattr(own, "history_plies", plies) != plies:
        raise InputError(f"the module's history_plies is {own.history_plies}, not {plies}")
    own.history_plies = plies
    return True


def inputs_for(module: nn.Module) -> Inputs:
    wrapper, own = head_start_of(module), uncompiled(own_part(module))
    formula = () if wrapper is None else HEAD_START if wrapper.values else HEAD_START[:1]
    named = named_inputs(own)
    plies = history_plies(getattr(own, "history_plies", 0)) if "history" in named else 0
    if named.get("history") and plies == 0:
        raise InputError("the module's forward takes `history`: say how much, as in history=4")
    given = [name for name in named if name in FEATURES or plies > 0]
    return Inputs(("observation", *formula, *given), plies)


def arrays_for(module: nn.Module, states: Iterable[State]) -> Arrays:
    return arrays_of(states, inputs_for(module))


def ask(game: Game, module: nn.Module, arrays: Mapping[str, Any]) -> tuple[Any, Any]:
    """The module's logits and values, on its own device."""
    wrapper = head_start_of(module)
    # Before the sum, which would hide a wrong shape by broadcasting it.
    answer = check_answer(game, len(arrays["observation"]), call_with(own_part(module), arrays))
    if wrapper is None:
        return answer
    by_team = arrays["team_head_start"] if wrapper.values else None
    logits, values = add_head_start(answer, arrays["head_start"], by_team)
    return logits, values


def device_of(module: nn.Module) -> torch.device:
    return next((each.device for each in module.parameters()), torch.device("cpu"))


def is_on_cpu(module: nn.Module) -> bool:
    return device_of(module).type == "cpu"


def accelerated(game: Game, module: nn.Module) -> Callback:
    player = DevicePlayer(lambda inputs: ask(game, module, inputs), device_of(module))
    inputs = inputs_for(module)
    return Callback(game, player, Inputs((*inputs.names, "legal"), inputs.history))


def callback_of(game: Game, module: nn.Module) -> Callback:
    is_built_in = isinstance(uncompiled(module), BuiltInModule)
    if not is_built_in and not is_on_cpu(module):
        return accelerated(game, module)

    def evaluate(arrays: Arrays) -> object:
        with torch.no_grad():
            return module(Batch(**arrays)) if is_built_in else ask(game, module, arrays)

    inputs = Inputs(SEEN).plus(features=True) if is_built_in else inputs_for(module)
    return Callback(game, evaluate, inputs, CPU_BATCH if is_on_cpu(module) else None)
