"""What the Gymnasium and PettingZoo environments share."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from outback._core import InputError
from outback._games import Game, State
from outback._pictures import as_image

Observation = dict[str, NDArray[Any]]

RENDER_MODES = ["human", "ansi", "rgb_array"]


def observation_space(game: Game) -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(0, 1, game.observation_shape, np.float32),
        action_mask=spaces.Box(0, 1, (game.action_count,), np.int8),
    )


def first_state(game: Game, seed: int, options: Mapping[str, Any] | None) -> State:
    """Options that it does not know are left alone, as both libraries expect."""
    state = game.parse(str((options or {}).get("position", "startpos")), seed)
    if state.over or not state._episode.is_complete():
        raise InputError("a game must start from a position that shows every hand, and is not over")
    return state


def observe(state: State, seat: int, is_over: bool = False) -> Observation:
    if is_over or state.over:
        # A vector of environments still asks for an action here, and ignores it.
        mask = np.ones(state.game.action_count, bool)
    else:
        # The mover's legal actions would give away its hand.
        mask = (
            state.action_mask() if seat == state.turn else np.zeros(state.game.action_count, bool)
        )
    return {"observation": state.observation(seat), "action_mask": mask.astype(np.int8)}


def render(state: State, mode: str | None) -> Any:
    if mode == "rgb_array":
        return as_image(state._episode.picture(True), state.game.start(1).picture())
    if mode == "human":
        print(state.picture(), flush=True)
    return state.picture() if mode == "ansi" else None


def reward(state: State, seat: int) -> float:
    scores = state.scores
    return 0.0 if scores is None else 2 * scores[seat] - 1


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise InputError(f"render_mode must be None or one of {RENDER_MODES}, not {mode!r}")
    return mode


def started(state: State | None) -> State:
    if state is None:
        raise InputError("call reset() first")
    return state
