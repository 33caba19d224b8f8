"""Importing this gives each game an id for `gymnasium.make`, which takes `gym_env`'s arguments.

gymnasium.make("outback.envs:outback/Jackaroo-v0", opponent="greedy")
"""

from outback._core import game_names
from outback._extras import require

require("gymnasium", "outback.envs")

import gymnasium  # noqa: E402

for _name in game_names:
    gymnasium.register(
        f"outback/{_name.capitalize()}-v0", "outback._gymnasium:GymEnv", kwargs={"game": _name}
    )
