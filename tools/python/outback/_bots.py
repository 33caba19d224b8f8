"""Bots: Outback's own from Python, and Python's in Outback."""

from __future__ import annotations

import copy
import os
import random
import select
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from outback import _core, _games
from outback._arguments import MOST_SEED, search_text, seed_or_random, text
from outback._batches import SEEN, Arrays, Batch, Callback, Inputs, arrays_of
from outback._core import InputError
from outback._eval_mode import in_eval_mode, is_module
from outback._evaluators import Evaluator, Worlds, for_core, show_history, worlds_for_core
from outback._games import Game, State, episodes_of
from outback._identity import Identity, identity_of, is_random_stream, name_of
from outback._networks import Network
from outback._search import search

# A bot's text, or a function from the mover's view to a move or an action.
AnyBot: TypeAlias = str | Callable[[State], str | int]
# One bot for all a team's seats, or one for each.
Side: TypeAlias = AnyBot | tuple[AnyBot, ...]

# A forked child must neither talk to its parent's outside engines nor end them.
_inherited: list[_core.SeatedBot] = []


class Bot:
    """One of Outback's own bots, from its text, as a function from a state to a move."""

    def __init__(self, game: str | Game, spec: str, seed: int | None = 1) -> None:
        self.game = _games.game(game)
        self.name = text("a bot", spec)
        self._load(None)
        self.new_game(seed)

    @property
    def identity(self) -> str:
        """Its settings in force, and what its model or its program holds."""
        return self._bot.identity()

    def new_game(self, seed: int | None = None) -> None:
        """Starts its random choices again from a seed."""
        self._seed, self._calls = seed_or_random(seed), 0

    def analyse(self, state: State) -> _core.Analysis:
        """Its move and its reasons. It sees only the mover's view."""
        episode = episodes_of([state], self.game)[1][0]
        if self._process != os.getpid():
            _inherited.append(self._bot)
            self._load(self._bot.model())
        self._calls += 1
        return self._bot.analyse(episode, self._seed, self._calls - 1)

    def _load(self, model: Any) -> None:
        self._bot, self._process = _core.SeatedBot(self.game._rules, self.name, model), os.getpid()

    def __getstate__(self) -> tuple[object, ...]:
        return self.game, self.name, self._seed, self._calls, self._bot.model()

    def __setstate__(self, stored: tuple[Any, ...]) -> None:
        self.game, self.name, self._seed, self._calls, model = stored
        self._load(model)

    def __call__(self, state: State) -> str:
        return self.analyse(state).move


class SearchBot:
    """The `net` bot with your evaluator. The arguments are those of `search`.

    It gathers up to 16 leaves for each call to the evaluator, unless `batch` says otherwise.
    """

    def __init__(
        self,
        evaluate: Evaluator,
        sims: int | None = None,
        *,
        name: str | None = None,
        features: bool = False,
        history: int = 0,
        worlds: Worlds | None = None,
        **keys: float | str,
    ) -> None:
        self.evaluate = evaluate
        self.features = features
        self.history = history
        self.worlds = worlds
        show_history(evaluate, history)
        self.keys: dict[str, Any] = {"sims": sims, **keys}
        self.name = name or name_of(evaluate) + search_text(self.keys).removeprefix("net")
        self.new_game(1)

    def new_game(self, seed: int | None = None) -> None:
        """Starts its random choices again from a seed. A match gives it one for each game."""
        self._seeds = random.Random(seed_or_random(seed))

    def __call__(self, state: State) -> str:
        keys: dict[str, Any] = {
            "batch": 1 if isinstance(self.evaluate, Network) else 16,
            "seed": self._seeds.randrange(MOST_SEED),
            **self.keys,
        }
        return search(
            [state],
            self.evaluate,
            features=self.features,
            history=self.history,
            worlds=self.worlds,
            **keys,
        )[0].move


class BatchBot:
    """A policy with no search. `policy(batch)` gives an action for each position in a `Batch`.

    A batch has positions from many games, so the policy must keep nothing between calls.
    """

    def __init__(
        self,
        policy: Callable[[Batch], Any],
        *,
        name: str | None = None,
        features: bool = False,
        history: int = 0,
    ) -> None:
        if is_module(policy) or not callable(policy):
            raise TypeError(
                f"a policy must be a function of a batch, not a {type(policy).__name__}"
            )
        self.policy = policy
        self.name = name or name_of(policy)
        self.inputs = Inputs(SEEN).plus(features, history)

    def __call__(self, state: State) -> int:
        return int(self._actions(arrays_of([state], self.inputs))[0])

    def _actions(self, arrays: Arrays) -> Any:
        legal = arrays["action_mask"].copy()
        answer = self.policy(Batch(**arrays))
        actions = np.asarray(answer.cpu() if hasattr(answer, "cpu") else answer)
        if actions.dtype.kind not in "iu":
            raise TypeError(f"the bot {self.name!r} must give integers, not {actions.dtype}")
        if actions.shape != legal.shape[:1]:
            raise InputError(
                f"the bot {self.name!r} must give the shape {legal.shape[:1]}, not {actions.shape}"
            )
        kept = actions.clip(0, legal.shape[1] - 1)
        if len(wrong := np.flatnonzero((kept != actions) | ~legal[np.arange(len(legal)), kept])):
            raise InputError(
                f"the bot {self.name!r} answered {actions[wrong[0]]} in row {wrong[0]}, where that "
                "is not legal: see action_mask"
            )
        return actions

    def _callback(self, game: Game) -> Callback:
        """As an evaluator whose best logit is the action's."""

        def evaluate(arrays: Arrays) -> object:
            places = arrays["legal"]
            actions = self._actions({name: arrays[name] for name in self.inputs.names})
            is_chosen = actions[places // game.action_count] == places % game.action_count
            return is_chosen.astype(np.float32), np.zeros((len(actions), game.seats), np.float32)

        return Callback(game, evaluate, Inputs((*self.inputs.names, "legal"), self.inputs.history))


def check_bot(bot: object) -> None:
    if is_module(bot) or isinstance(bot, Network):
        raise TypeError("a network is not a bot: use outback.SearchBot(network, sims=...)")
    if not callable(bot):
        raise TypeError(f"a bot must be text or a callable, not {type(bot).__name__}")


def move_of(bot: Callable[[State], str | int], view: State) -> str:
    """Asks a bot, which may play on in its view, and checks its answer."""
    position = view.copy()
    move = bot(view)
    try:
        return position.spell(move)
    except (InputError, TypeError) as error:
        raise type(error)(f"the bot {name_of(bot)!r} answered {move!r}: {error}") from None


class Seats:
    """Makes a copy of a bot for each seat in each game, so that none remembers what another saw.

    A function is its own copy. The copies of an object share its PyTorch parameters, which are
    large, and its random streams and Outback's bots, which would otherwise repeat in every game.
    """

    def __init__(self, bot: Callable[[State], str | int]) -> None:
        check_bot(bot)
        self._bot = bot
        copied: dict[int, Any] = {}
        try:
            copy.deepcopy(bot, copied)
        except Exception as error:
            raise TypeError(
                f"each seat gets its own copy of the bot {name_of(bot)!r}, but it cannot be "
                f"copied: {error}. Give its class a __deepcopy__"
            ) from error
        originals = copied.get(id(copied), [])  # where deepcopy keeps them alive
        self._shared = {id(each): each for each in originals if _is_shared(each)}

    def __reduce__(self) -> tuple[object, ...]:
        return Seats, (self._bot,)

    def take(self, seed: int) -> Callable[[State], str | int]:
        own = copy.deepcopy(self._bot, dict(self._shared))
        if callable(begin := getattr(getattr(own, "__self__", own), "new_game", None)):
            begin(seed)
        return own


def _is_shared(value: object) -> bool:
    torch = sys.modules.get("torch")
    is_parameter = torch is not None and isinstance(value, torch.nn.Parameter)
    return is_parameter or is_random_stream(value) or isinstance(value, Bot | SearchBot)


@dataclass
class HostedBot:
    """A Python bot as the C++ reads it: a way to fill a seat, or an evaluator and any search."""

    label: str
    identity: Identity
    seat: Callable[[int], Callable[[_core.Episode], str]] | None = None
    evaluator: object = None
    search: str = ""
    worlds: object = None


class Entrants:
    """Gives each side a text for a command, and keeps the Python bots that those stand for."""

    def __init__(self, game: Game, are_stored: bool) -> None:
        self.game = game
        self.hosted: dict[str, HostedBot] = {}
        self.evaluators: list[Evaluator] = []
        self._are_stored = are_stored

    def add(self, side: Side) -> str:
        if isinstance(side, tuple):
            return "+".join(self.add(partner) for partner in side)
        if isinstance(side, str):
            return text("a bot", side)
        if isinstance(side, Bot) and side.game == self.game:
            return side.name
        check_bot(side)
        key = f"python:number={len(self.hosted)}"
        self.hosted[key] = self._host(side)
        return key

    def threads(self, given: int | None) -> int | None:
        """A function may keep state, or draw from one random stream, which threads would upset."""
        has_function = any(bot.seat or bot.worlds for bot in self.hosted.values())
        return 1 if given is None and (has_function or self.game._own) else given

    def _host(self, bot: Callable[[State], str | int]) -> HostedBot:
        label = text("a bot's name", name_of(bot))
        if isinstance(bot, BatchBot):
            return HostedBot(label, self._identity(bot), None, bot._callback(self.game))
        if not isinstance(bot, SearchBot):
            seats = Seats(bot)

            def seat(seed: int) -> Callable[[_core.Episode], str]:
                own = seats.take(seed)
                return lambda episode: move_of(own, State(self.game, episode, None))

            return HostedBot(label, self._identity(bot), seat)
        self.evaluators.append(bot.evaluate)
        keys = search_text(dict(sorted(bot.keys.items())))
        with in_eval_mode([bot.evaluate]):
            identity = self._identity(bot if hasattr(bot, "identity") else bot.evaluate)
        identity.text += "," + keys + (f",history={bot.history}" if bot.history else "")
        if bot.worlds is not None:
            beliefs = self._identity(bot.worlds)
            identity = Identity(
                f"{identity.text},worlds={beliefs.text}",
                identity.files + beliefs.files,
                identity.doubt or beliefs.doubt,
            )
        evaluator = for_core(self.game, bot.evaluate, bot.features, bot.history)
        return HostedBot(
            label, identity, None, evaluator, keys, worlds_for_core(self.game, bot.worlds)
        )

    def _identity(self, value: object) -> Identity:
        # To read all that a bot holds can take a while, and only stored games need it.
        if isinstance(value, Network):
            identity = Identity(value.identity)
        else:
            identity = identity_of(value) if self._are_stored else Identity(f"object={id(value)}")
        identity.text = "python:" + identity.text
        return identity


def engine(game: str | Game, bot: AnyBot) -> None:
    """Serves a bot over UGI, on standard input and output, until `quit` or the input's end."""
    entrants = Entrants(_games.game(game), are_stored=False)
    name = entrants.add(bot)
    with in_eval_mode(entrants.evaluators):
        server = _core.UgiEngine(
            entrants.game._rules, name, entrants.hosted, lambda lines: print(lines, flush=True)
        )
        try:
            _feed(server)
        except KeyboardInterrupt:
            server.add("quit")
            raise
        finally:
            server.finish()


def _feed(server: _core.UgiEngine) -> None:
    """It does not block on the input, since a bot that has raised must end the program."""
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as lines:
        while not server.has_failed():
            if select.select([lines], [], [], 0.1)[0]:
                line = lines.readline()
                if not line or not server.add(line.decode(errors="replace").rstrip("\r\n")):
                    return
