"""Self-play's samples, for a training loop of one's own."""

import tempfile
from collections.abc import Mapping
from typing import Any

from outback import _core, _games
from outback._arguments import Path, optional_text, seed_or_random, whole_number
from outback._batches import Arrays
from outback._bots import BatchBot, Bot, Entrants, SearchBot
from outback._dataset import ShardDataset
from outback._eval_mode import is_module
from outback._evaluators import Evaluator
from outback._games import Game
from outback._networks import Network
from outback._requests import run_request
from outback._training import training_request


def selfplay(
    game: str | Game,
    evaluator: "Evaluator | SearchBot | BatchBot | Bot | str",
    games: int = 256,
    *,
    settings: Mapping[str, Any] | None = None,
    config: Path | None = None,
    opening: Path = "random",
    out: Path | None = None,
    history: int = 0,
    features: bool = False,
    global_state: bool = False,
    seed: int | None = None,
    threads: int | None = None,
) -> Arrays:
    """Plays games as a training run would, and returns their samples as `ShardDataset.rows` does.

    Args:
        evaluator: As `search` takes. Or a bot, or a bot's text, to play every seat.
        settings, config: As in `train`, from the tables search, long_search, play and targets.
        out: A folder in which the games are also kept, as shards. The same call resumes. All
            the games in it are returned.
        history, features, global_state: Add those to the samples. The evaluator is shown the first
            two, if it can take them.
        seed: Without one, the games are new each time, unless `out` is given.
    """
    game, settings = _games.game(game), dict(settings or {})
    if isinstance(evaluator, str | SearchBot | BatchBot | Bot):
        bot = evaluator
    elif isinstance(evaluator, Network):
        bot = SearchBot(evaluator)
    else:
        shown = history
        if history and is_module(evaluator):
            from outback._modules import set_history

            shown = history if set_history(evaluator, history) else 0
        bot = SearchBot(evaluator, features=features, history=shown)
        settings = {"search.second_look": 0} | settings  # as in a module's run
    if seed is None and out is None and "seed" not in settings:
        seed = seed_or_random(None)
    entrants = Entrants(game, are_stored=out is not None)
    games = whole_number("games", games, 1, _core.most_games)
    with tempfile.TemporaryDirectory() as scratch:
        folder = scratch if out is None else out
        request = training_request(
            None, games, settings, seed, out=folder, config=config, parent=None, data=None
        )
        request |= {"bot": entrants.add(bot), "opening": optional_text("opening", opening)}
        run_request(_core.selfplay, entrants, entrants.threads(threads), request)
        samples = ShardDataset(
            game, folder, history=history, features=features, global_state=global_state
        )
    return samples.rows(range(len(samples)))
