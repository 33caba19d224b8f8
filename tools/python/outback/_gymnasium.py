"""One seat against a bot, for Gymnasium."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from outback import _games
from outback._arguments import MOST_SEED, whole_number
from outback._bots import AnyBot, Bot, Seats, move_of
from outback._core import InputError
from outback._games import Game, State
from outback._spaces import (
    RENDER_MODES,
    Observation,
    check_render_mode,
    first_state,
    observation_space,
    observe,
    render,
    reward,
    started,
)


class GymEnv(gymnasium.Env[Observation, int]):
    """`outback.gym_env` makes one. `seat` is yours, and `game_state` has every hand."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}

    def __init__(
        self,
        game: str | Game,
        opponent: AnyBot = "random",
        partner: AnyBot | None = None,
        seat: int | None = None,
        on_illegal: str = "raise",
        render_mode: str | None = None,
    ) -> None:
        game = _games.game(game)
        if partner is not None and game.seats == game.teams:
            raise InputError(f"{game} has no partners")
        if on_illegal not in ("raise", "lose"):
            raise InputError(f"on_illegal must be 'raise' or 'lose', not {on_illegal!r}")
        self.game = game
        self.game_state: State | None = None
        self.seat = 0 if seat is None else whole_number("seat", seat, 0, game.seats - 1)
        self.observation_space = observation_space(game)
        self.action_space = gymnasium.spaces.Discrete(game.action_count)
        self.render_mode = check_render_mode(render_mode)
        self._opponents, self._partners = (
            Seats(Bot(game, bot) if isinstance(bot, str) else bot)
            for bot in (opponent, opponent if partner is None else partner)
        )
        self._others: dict[int, Callable[[State], str | int]] = {}
        self._draws_seat = seat is None
        self._illegal_loses = on_illegal == "lose"
        self._forfeited = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        deals, *choices = self.np_random.integers(MOST_SEED, size=1 + self.game.seats).tolist()
        if self._draws_seat:
            self.seat = int(self.np_random.integers(self.game.seats))
        self.game_state = state = first_state(self.game, deals, options)
        self._others = {
            seat: (
                self._opponents if (seat - self.seat) % self.game.teams else self._partners
            ).take(own)
            for seat, own in enumerate(choices)
            if seat != self.seat
        }
        self._forfeited = False
        self._play_the_others(state)
        return self._report(state)

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        state = started(self.game_state)
        if state.over or self._forfeited:
            raise InputError("the game is over: call reset()")
        # An opponent that raised an error has still to move.
        if state.turn != self.seat:
            raise InputError("the opponent failed to move: call reset()")
        action = whole_number("an action", action, 0, self.game.action_count - 1)
        if self._illegal_loses and not state.action_mask()[action]:
            self._forfeited = True
            observation, info = self._report(state)
            return observation, -1.0, True, False, info | {"illegal": True}
        state.play(action)
        self._play_the_others(state)
        observation, info = self._report(state)
        terminated = state.over and not state.truncated
        return observation, reward(state, self.seat), terminated, state.truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Under the name that sb3-contrib's MaskablePPO looks for."""
        return observe(started(self.game_state), self.seat, self._forfeited)["action_mask"] > 0

    def render(self) -> Any:
        return render(started(self.game_state).view(self.seat), self.render_mode)

    def _report(self, state: State) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        observation = observe(state, self.seat, self._forfeited)
        return observation, {"action_mask": observation["action_mask"].copy()}

    def _play_the_others(self, state: State) -> None:
        while not state.over and state.turn != self.seat:
            state.play(move_of(self._others[state.turn], state.view()))
