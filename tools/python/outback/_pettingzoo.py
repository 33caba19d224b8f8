"""Every seat in turn, for PettingZoo."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from outback._arguments import MOST_SEED, whole_number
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


class AecEnv(AECEnv):  # type: ignore[misc]
    """`outback.aec_env` makes one. `game_state` has every hand."""

    def __init__(self, game: Game, render_mode: str | None) -> None:
        super().__init__()
        self.game = game
        self.game_state: State | None = None
        self.metadata = {
            "name": game.name,
            "render_modes": RENDER_MODES,
            "render_fps": 2,
            "is_parallelizable": False,
        }
        self.render_mode = check_render_mode(render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(game.seats)]
        self._observation_spaces = {
            agent: observation_space(game) for agent in self.possible_agents
        }
        self._action_spaces = {
            agent: spaces.Discrete[np.int64](game.action_count) for agent in self.possible_agents
        }
        self._rng = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self._observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[np.int64]:
        return self._action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self.game_state = first_state(self.game, int(self._rng.integers(MOST_SEED)), options)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.possible_agents[self.game_state.turn]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        return observe(started(self.game_state), self.possible_agents.index(agent))

    def step(self, action: int | None) -> None:
        state = started(self.game_state)
        if not self.agents:
            raise InputError("the game is over: call reset()")
        if state.over:
            self._was_dead_step(action)
            return
        state.play(whole_number("an action", action, 0, self.game.action_count - 1))
        self.agent_selection = self.possible_agents[state.turn]
        if state.over:
            self.rewards = {agent: reward(state, seat) for seat, agent in enumerate(self.agents)}
            self.terminations = dict.fromkeys(self.agents, not state.truncated)
            self.truncations = dict.fromkeys(self.agents, state.truncated)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        return render(started(self.game_state), self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""
