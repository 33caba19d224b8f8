"""What judges a search's leaves: a function, a PyTorch module or a stored network."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from outback import _core
from outback._batches import SEEN, Batch, Callback, Inputs, history_plies
from outback._core import InputError
from outback._eval_mode import is_module
from outback._games import Game, State, episodes_of
from outback._networks import Network

if TYPE_CHECKING:
    import torch

Evaluator: TypeAlias = "Callable[[Batch], tuple[Any, Any]] | torch.nn.Module | Network"
Worlds: TypeAlias = Callable[[State, int], Iterable[State]]


def show_history(evaluator: Evaluator, history: int) -> None:
    """A module keeps the count, so that it is shown as much wherever it plays."""
    if history_plies(history) == 0:
        return
    if isinstance(evaluator, Network):
        raise InputError("a stored network is shown the history that it was trained with")
    if is_module(evaluator):
        from outback._modules import set_history

        if not set_history(evaluator, history):
            raise InputError(
                "to be shown history, the module's forward needs a `history` parameter"
            )


def for_core(
    game: Game, evaluator: Evaluator, features: bool, history: int
) -> Callback | _core.LoadedNetwork:
    if isinstance(evaluator, Network):
        if (evaluator.game.name, evaluator.game.teams) != (game.name, game.teams):
            raise InputError(f"the network is for {evaluator.game}, not {game}")
        return evaluator._loaded
    if isinstance(evaluator, Callback):
        return evaluator
    if is_module(evaluator):
        from outback._modules import callback_of

        return callback_of(game, evaluator)
    if not callable(evaluator):
        raise TypeError(f"an evaluator must be callable, not {type(evaluator).__name__}")
    inputs = Inputs(SEEN).plus(features, history)
    return Callback(game, lambda arrays: evaluator(Batch(**arrays)), inputs)


def worlds_for_core(
    game: Game, worlds: Worlds | None
) -> Callable[[_core.Episode, int], list[_core.Episode]] | None:
    if worlds is None:
        return None
    if not callable(worlds):
        raise TypeError(f"worlds must be callable, not {type(worlds).__name__}")
    if not game.hidden:
        raise InputError(f"{game.name} hides nothing, so there are no worlds to sample")

    def sample(view: _core.Episode, count: int) -> list[_core.Episode]:
        given = worlds(State(game, view, None), count)
        if not isinstance(given, State | Iterable):
            raise TypeError(f"worlds must give a list of states, not {type(given).__name__}")
        if not isinstance(given, State) and not (given := list(given)):
            raise InputError("worlds must give at least one state")
        return episodes_of(given, game)[1]

    return sample
