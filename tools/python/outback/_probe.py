"""Telling whether a module is the one that stored some weights, by what it answers with them."""

import io
import re
import warnings
import zipfile

import numpy as np
import torch
from torch import nn

from outback._batches import batch
from outback._core import InputError
from outback._games import Game, State
from outback._modules import arrays_for, ask, in_floats, own_part
from outback._weights import Stored, from_stored, to_stored


def _positions(game: Game) -> list[State]:
    """The same in every release, since they go by the actions' numbers."""
    states = []
    for seed in range(8):
        state = game.opening(seed)
        for ply in range(3 * seed):
            actions = sorted(state.actions().values())
            later = state.copy()
            later.play(actions[(seed + 5 * ply) % len(actions)])
            state = state if later.over else later
        states.append(state)
    return states


def _answers(game: Game, module: nn.Module) -> torch.Tensor:
    """Each position's values, and its first and last legal action's logits."""
    states, module = _positions(game), in_floats(own_part(module))
    given = batch(states)
    with torch.no_grad():
        logits, values = ask(game, module, arrays_for(module, states))
    legal = np.array([np.flatnonzero(mask)[[0, -1]] for mask in given.action_mask])
    chosen = logits.float().gather(1, torch.from_numpy(legal))
    return torch.cat([values.float(), chosen], 1)


def probe_of(game: Game, module: nn.Module) -> Stored:
    """A module that answers at random has none."""
    first, second = (_answers(game, module) for _ in range(2))
    repeats = first.isfinite().all() and torch.allclose(first, second, atol=1e-5)
    return to_stored({"probe": first}) if repeats else {}


def require_same_answers(game: Game, module: nn.Module, stored: Stored) -> None:
    """For a module that has been given the stored weights."""
    if "probe" not in stored:
        return
    was, now = from_stored({"probe": stored["probe"]})["probe"], _answers(game, module)
    allowed = 1e-3 * float(was.abs().max()) + 1e-5
    if was.shape != now.shape or not float((was - now).abs().max()) <= allowed:
        raise InputError(
            "this module is not the stored one: with the same weights, it gives other answers. "
            "Give it as it was, or name another folder"
        )


def require_same_operators(game: Game, module: nn.Module, script: bytes) -> None:
    """Version 1 has no probe, but the text of its TorchScript can be read without running it."""

    def operators(archive: bytes) -> set[bytes]:
        with zipfile.ZipFile(io.BytesIO(archive)) as files:
            code = [name for name in files.namelist() if name.endswith(".py")]
            texts = (files.open(name).read(2**24) for name in code)
            return {name for text in texts for name in re.findall(rb"\btorch\.(\w+)\(", text)}

    traced, observations = io.BytesIO(), torch.from_numpy(batch(_positions(game)).observation)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        plain = in_floats(own_part(module))
        torch.jit.save(torch.jit.trace(plain, observations, check_trace=False), traced)  # type: ignore[no-untyped-call]
    if operators(traced.getvalue()) != operators(script):
        raise InputError(
            "this module cannot be told to be the stored one, whose TorchScript has other "
            "operators. If it is the same, call outback.upgrade on the run's folder first"
        )
