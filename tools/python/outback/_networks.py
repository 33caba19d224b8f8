"""Stored networks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from outback import _core, _games
from outback._arguments import Path, path_text
from outback._core import InputError
from outback._extras import require
from outback._games import Game, State, episodes_of

if TYPE_CHECKING:
    import torch


class Network:
    """A network that Outback runs by itself. `outback.network` loads one.

    It can be called on states, and given to `search` as its evaluator.
    """

    def __init__(self, game: Game, loaded: _core.LoadedNetwork) -> None:
        self.game = game
        self._loaded = loaded

    @property
    def identity(self) -> str:
        """A hash of its weights."""
        return f"weights={self._loaded.hash():016x}"

    def __call__(self, states: Iterable[State]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Logits [B, actions], which are -inf if illegal, and values [B, seats], the mover's first.

        With hidden hands, a network has learned its values for the position just after a move.
        """
        _, episodes = episodes_of(states, self.game)
        return self._loaded.evaluate(self.game._rules, episodes)

    def __reduce__(self) -> tuple[object, ...]:
        return _network_of_file, (self.game, self._loaded.file())

    def __deepcopy__(self, memo: object) -> Network:
        return self  # it never changes

    def module(self) -> torch.nn.Module:
        """The same weights in PyTorch. It takes a `Batch` with features, and answers alike."""
        require("torch", "module()")
        from outback._builtin_module import BuiltInModule
        from outback._weights import from_stored

        if self._loaded.architecture == "module":
            raise InputError("this network is a module of your own: use outback.load_weights")
        squared = self._loaded.architecture == "squared"
        return BuiltInModule(self.game, from_stored(self._loaded.file()[1]), squared)


def _network_of_file(game: Game, file: Any) -> Network:
    return Network(game, _core.LoadedNetwork.of_file(game._rules, file))


def network(game: str | Game, path: Path | None = None, latest: bool = False) -> Network:
    """The shipped agent, or the network in a model file or a run folder.

    Of a run, it is the one that `train` names, unless `latest` is set.
    """
    game = _games.game(game)
    found = None if path is None else path_text(path)
    return Network(game, _core.LoadedNetwork.load(game._rules, found, latest))


def load_weights(
    module: torch.nn.Module, game: str | Game, path: Path, latest: bool = False, history: int = 0
) -> torch.nn.Module:
    """Loads into a module the weights that `train` stored for it, and returns it.

    It must be the module that was trained, in the same `HeadStart` if it had one, and with the
    same `history`.
    """
    from outback._modules import plain_copy, set_history
    from outback._probe import require_same_answers
    from outback._weights import set_weights, stored_weights

    game = _games.game(game)
    if history:
        set_history(module, history)
    stored = _core.load_weights(game._rules, path_text(path), latest)
    weights, trial = stored_weights(module, stored), plain_copy(module).eval()
    set_weights(trial, weights)
    require_same_answers(game, trial, stored)
    set_weights(module, weights)
    return module
