"""Environments for other libraries, which are imported only when one is asked for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from outback import _games
from outback._bots import AnyBot
from outback._extras import require
from outback._games import Game

if TYPE_CHECKING:
    from outback._gymnasium import GymEnv
    from outback._pettingzoo import AecEnv

RenderMode = Literal["human", "ansi", "rgb_array"]


def aec_env(game: str | Game, render_mode: RenderMode | None = None) -> AecEnv:
    """A PettingZoo environment, in which the agents "player_0", "player_1"... take turns.

    An observation is a dict of `observation` and `action_mask`. An illegal action raises an error.
    `reset(options={"position": P})` starts from a position, here and in `gym_env`.
    """
    require("pettingzoo", "aec_env")
    from outback._pettingzoo import AecEnv

    return AecEnv(_games.game(game), render_mode)


def gym_env(
    game: str | Game,
    opponent: AnyBot = "random",
    *,
    partner: AnyBot | None = None,
    seat: int | None = None,
    on_illegal: Literal["raise", "lose"] = "raise",
    render_mode: RenderMode | None = None,
) -> GymEnv:
    """A Gymnasium environment, in which you play one seat and a bot plays all the others.

    Args:
        opponent: A bot's text, or a function from a view to a move.
        partner: Likewise, for your partner's seat. The default is the opponent.
        seat: Yours. The default is a random one in each game.
        on_illegal: For a learner that does not read `action_mask`, "lose" ends the game with a
            reward of -1, and sets "illegal" in the step's info.
    """
    require("gymnasium", "gym_env")
    from outback._gymnasium import GymEnv

    return GymEnv(game, opponent, partner, seat, on_illegal, render_mode)
