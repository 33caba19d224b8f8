"""Studies."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from outback import _core, _games
from outback._arguments import Path, optional_number, optional_text, text
from outback._bots import Entrants, Side
from outback._games import Game
from outback._requests import Result, run_request
from outback._training import require_built_in, training_request


def study(
    game: str | Game,
    out: Path,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    networks: Mapping[str, Any] | None = None,
    loss: Any = None,
    optimizer: Any = None,
    history: int = 0,
    features: bool = False,
    global_state: bool = False,
    seeds: int | None = None,
    games: int | None = None,
    time: str | float | None = None,
    settings: Mapping[str, Any] | None = None,
    config: Path | None = None,
    parent: Path | None = None,
    data: Path | None = None,
    bot: str | None = None,
    rating_games: int | None = None,
    versus: Iterable[Side] = (),
    correct_luck: bool = False,
    seed: int | None = None,
    threads: int | None = None,
) -> Result:
    """Starts or resumes the study in the folder `out`, as `outback study` does.

    Args:
        vary: Such as {"targets.lambda": [0.7, 1]}. The first value of each is the baseline.
        networks: Such as {"conv": ConvNet, "attention": AttentionNet}: by name, what makes a new
            module. Each is combined with every choice in `vary`, and the first is the baseline.
            For its own way to learn, give {"network": ConvNet, "loss": my_loss}.
        loss, optimizer, history, features, global_state: For those, as in `train`.
        seeds: Runs of each combination.
        games, time, settings, config, parent, data: For every run, as in `train`.
        bot: How the networks are rated, such as "net:ms=2".
        versus: Bots that each arm's score is also given against.

    Returns:
        `arms`, each with `settings`, `seeds`, `elo`, `elo_error`, `verdict` and `curve`.
    """
    if isinstance(versus, str) or any(isinstance(each, str) for each in (vary or {}).values()):
        raise TypeError("versus, and each key of vary, take a list")
    entrants = Entrants(_games.game(game), are_stored=True)
    request = training_request(
        time, games, settings, seed, out=out, config=config, parent=parent, data=data
    )
    request |= {
        "seeds": optional_number("seeds", seeds, 1, _core.most_runs),
        "rating_games": optional_number("rating_games", rating_games, 1, _core.most_rating_games),
        "bot": optional_text("bot", bot),
        "correct_luck": bool(correct_luck),
        "versus": [entrants.add(side) for side in versus],
    }
    method = {
        "loss": loss,
        "optimizer": optimizer,
        "history": history,
        "features": features,
        "global_state": global_state,
    }
    request["networks"] = _arms_of(
        entrants.game, networks, method, [*(settings or {}), *(vary or {})]
    )
    request["vary"] = [
        text("vary", f"{key}=" + ",".join(map(_value, values)))
        for key, values in (vary or {}).items()
    ]
    return run_request(_core.study, entrants, entrants.threads(threads), request)


def _arms_of(
    game: Game, networks: Mapping[str, Any] | None, method: dict[str, Any], keys: list[str]
) -> dict[str, object]:
    if networks is not None and not isinstance(networks, Mapping):
        raise TypeError('networks must be a dict, as in {"conv": ConvNet}')
    if not networks:
        require_built_in(game, "networks", *method.values())
        return {}
    from outback._learner import ArmLearners, Method

    arms: dict[str, object] = {}
    for name, given in networks.items():
        own = dict(given) if isinstance(given, Mapping) else {"network": given}
        if "network" not in own or own.keys() - {"network", *method}:
            raise _core.InputError(
                f"networks[{name!r}] takes network, and any of {', '.join(method)}"
            )
        make = own.pop("network")
        learning = Method(**method | own)
        learning.require_heeded(keys)
        arms[optional_text("a network's name", name) or ""] = ArmLearners(game, make, learning)
    return arms


def _value(value: object) -> str:
    quoted = isinstance(value, str | list | tuple)
    return json.dumps(value, ensure_ascii=False) if quoted else str(value)
