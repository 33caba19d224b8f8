"""Outback: fast games, tree search and self-play training, for research on game AI.

    import outback

    state = outback.game("connect4").start()
    state.play("4")
    outback.search([state], outback.network("connect4"), sims=400)[0].move
    outback.match("connect4", "net:sims=100", "alphabeta", games=200).score

Games and bots are written as on the command line. docs/python.md is the manual.
"""

from outback._arena import Result, match, tournament
from outback._bots import Bot, SearchBot, engine
from outback._core import Analysis, Candidate, InputError, isa
from outback._core import version as __version__
from outback._dataset import ShardDataset
from outback._environments import aec_env, gym_env
from outback._evaluators import Batch, batch
from outback._games import Game, State, game
from outback._networks import Network, load_weights, network
from outback._search import search
from outback._study import study
from outback._training import train
from outback._vector_env import Step, VectorEnv

__all__ = [
    "Analysis",
    "Batch",
    "Bot",
    "Candidate",
    "Game",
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
    "engine",
    "game",
    "gym_env",
    "isa",
    "load_weights",
    "match",
    "network",
    "search",
    "study",
    "tournament",
    "train",
]
