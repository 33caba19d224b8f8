"""Positions as arrays, and the checks on what an evaluator answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outback import _core
from outback._arguments import whole_number
from outback._core import InputError
from outback._games import Game, State, episodes_of

Floats = NDArray[np.float32]
Arrays = dict[str, NDArray[Any]]

SEEN = ("observation", "action_mask", "seat")
HEAD_START = ("head_start", "team_head_start")
FEATURES = ("features", "move_actions", "move_features")

# Until glibc has seen a large block freed, it gives a batch's arrays and a search's trees back to
# the system, and faults them in again (mallopt(3), M_MMAP_THRESHOLD). That can halve the rate.
np.empty(30 << 20, np.uint8)


@dataclass(frozen=True)
class Inputs:
    """The arrays that the C++ is to make, under the names that a `Batch` gives them.

    With `legal`, the places of the legal moves among all a batch's logits, an evaluator gives only
    those logits.
    """

    names: tuple[str, ...]
    history: int = 0

    def plus(self, features: bool = False, history: int = 0, global_state: bool = False) -> Inputs:
        history = max(self.history, history_plies(history))
        more = [*HEAD_START, *FEATURES] * bool(features)
        more += ["history"] * (history > 0) + ["global_state"] * bool(global_state)
        return Inputs(tuple(dict.fromkeys([*self.names, *more])), history)


def history_plies(history: int) -> int:
    return whole_number("history", history, 0, _core.most_history)


@dataclass(frozen=True, slots=True)
class Batch:
    """Positions to evaluate, each as one seat sees it. The arrays are yours to keep.

    Attributes:
        observation: [B, ...]
        action_mask: [B, actions]. With hidden hands, a row with no action asks for values alone.
        seat: [B], the viewer.
        history: [B, K, ...], with `history=K`. The positions before the last K plies, as the viewer
            saw them, the latest last. Zeros before the game's start.

    The rest are what the built-in networks read, and are None unless `features=True` is given.
    Lists are padded with -1.

        features: [B, F], rows of the position's embedding table.
        move_actions: [B, M], each legal move's action.
        move_features: [B, M, blocks], its rows of the moves' table.
        head_start, team_head_start: [B, actions] and [B, teams], logits from the game's formula.
    """

    observation: Floats
    action_mask: NDArray[np.bool_]
    seat: NDArray[np.int32]
    features: NDArray[np.int64] | None = None
    move_actions: NDArray[np.int64] | None = None
    move_features: NDArray[np.int64] | None = None
    head_start: Floats | None = None
    team_head_start: Floats | None = None
    history: Floats | None = None

    def __len__(self) -> int:
        return len(self.seat)


def arrays_of(states: Iterable[State], inputs: Inputs) -> Arrays:
    game, episodes = episodes_of(states)
    return _core.batch_of(game._rules, episodes, inputs)


def batch(states: Iterable[State], history: int = 0) -> Batch:
    """Some states as their movers see them, with features."""
    return Batch(**arrays_of(states, Inputs(SEEN).plus(features=True, history=history)))


def check_answer(game: Game, rows: int, answer: object) -> tuple[Any, Any]:
    """The logits and the values, which may be arrays of any library. Any more are left out."""
    if not isinstance(answer, tuple | list) or len(answer) < 2:
        raise TypeError(f"an evaluator must return (logits, values), not {type(answer).__name__}")
    for name, array, columns in zip(
        ("logits", "values"), answer[:2], (game.action_count, game.seats), strict=True
    ):
        shape = tuple(np.shape(array))
        if shape != (rows, columns):
            raise InputError(f"the {name} must have the shape {(rows, columns)}, not {shape}")
    return answer[0], answer[1]


def _floats(name: str, array: Any) -> Floats:
    if hasattr(array, "detach"):
        array = array.detach().float().cpu()
    given = np.asarray(array)
    if given.dtype.kind not in "fiu":
        raise TypeError(f"the {name} must be real numbers, not {given.dtype}")
    return np.ascontiguousarray(given, np.float32)


@dataclass
class Callback:
    """An evaluator as the C++ calls it.

    Attributes:
        batch: The size that it likes, if that is not an accelerator's.
        on_every_thread: Whether each thread calls it for itself, in place of one for them all.
    """

    game: Game
    evaluate: Callable[[Arrays], Any]
    inputs: Inputs
    batch: int | None = None
    on_every_thread: bool = False

    def __call__(self, arrays: Arrays) -> tuple[Floats, Floats]:
        logits, values = (
            self.evaluate(arrays)
            if "legal" in arrays
            else check_answer(self.game, len(arrays["observation"]), self.evaluate(arrays))
        )
        return _floats("logits", logits), _floats("values", values)
