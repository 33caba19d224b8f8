"""Outback: fast games, tree search and self-play training, for research on game AI.

    import outback

    state = outback.game("connect4").start()
    state.play("4")
    outback.search([state], outback.network("connect4"), sims=400)[0].move
    outback.match("connect4", "net:sims=100", "alphabeta", games=200).score

Games and bots are written as on the command line. docs/python.md is the manual.
"""

import importlib.util
import sys
from typing import TYPE_CHECKING, Any

try:
    importlib.import_module("outback._core")
except ModuleNotFoundError as error:
    raise ImportError(
        f"this copy of Outback was not built for Python {sys.version.split()[0]}: "
        "use the Python that it was built with, or install it in this one with pip"
    ) from error

from outback._arena import match, tournament
from outback._batches import Batch, batch
from outback._bots import BatchBot, Bot, SearchBot, engine
from outback._core import Analysis, Candidate, InputError, isa
from outback._core import version as __version__
from outback._dataset import ShardDataset
from outback._environments import aec_env, gym_env
from outback._extras import require
from outback._games import Game, State, check_game, game
from outback._networks import Network, load_weights, network
from outback._plan import plan
from outback._requests import Result
from outback._search import search
from outback._selfplay import selfplay
from outback._study import study
from outback._training import train
from outback._vector_env import Step, VectorEnv

__all__ = [
    "Analysis",
    "Batch",
    "BatchBot",
    "Bot",
    "Candidate",
    "Game",
    "HeadStart",
    "InputError",
    "Network",
    "Result",
    "SearchBot",
    "ShardDataset",
    "State",
    "Step",
    "VectorEnv",
    "__version__",
    "aec_env",
    "batch",
    "check_game",
    "engine",
    "game",
    "gym_env",
    "isa",
    "load_weights",
    "match",
    "network",
    "plan",
    "search",
    "selfplay",
    "standard_losses",
    "study",
    "tournament",
    "train",
    "upgrade",
]

if TYPE_CHECKING:
    from outback._head_start import HeadStart
    from outback._losses import standard_losses
    from outback._upgrade import upgrade
else:
    # These need PyTorch, which is imported only when one is asked for.
    _WITH_TORCH = {
        "HeadStart": "outback._head_start",
        "standard_losses": "outback._losses",
        "upgrade": "outback._upgrade",
    }
    if importlib.util.find_spec("torch") is None:
        __all__ = [name for name in __all__ if name not in _WITH_TORCH]

    def __getattr__(name: str) -> Any:
        if name not in _WITH_TORCH:
            raise AttributeError(f"module 'outback' has no attribute {name!r}")
        require("torch", f"outback.{name}")
        return getattr(importlib.import_module(_WITH_TORCH[name]), name)


if "gymnasium" in sys.modules:
    importlib.import_module("outback.envs")
