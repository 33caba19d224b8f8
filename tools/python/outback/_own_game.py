"""A game that is written in Python, held to its promises."""

import operator
import random
import re
from typing import Any, NoReturn, Protocol

import numpy as np
from numpy.typing import NDArray

from outback import _core
from outback._core import InputError
from outback._identity import code_of

# As the C++ has them.
MOST_BYTES, MOST_MOVES, MOST_ACTIONS, MOST_PLIES, MOST_SEATS = 256, 1000, 65536, 10_000, 4
_UNFINISHED, _DRAWN = -1, MOST_SEATS
_MOST_OBSERVED = 2**20

# A state, the seat to move, and the winner or one of those two.
Described = tuple[bytes, int, int]


class OwnGame(Protocol):
    """A game with no chance and nothing hidden. Its methods depend on their arguments alone.

    It may also have `picture(state)`, which draws a state in text.
    """

    @property
    def name(self) -> str: ...
    @property
    def seats(self) -> int: ...
    @property
    def action_count(self) -> int: ...
    @property
    def observation_shape(self) -> tuple[int, ...]: ...
    def start(self) -> bytes: ...
    def turn(self, state: bytes, /) -> int: ...
    def legal_actions(self, state: bytes, /) -> Any: ...
    def play(self, state: bytes, action: int, /) -> bytes: ...
    def scores(self, state: bytes, /) -> Any: ...
    def observe(self, state: bytes, seat: int, /) -> Any: ...


def _is_within(value: object, low: int, high: int) -> bool:
    return isinstance(value, int | np.integer) and bool(low <= value <= high)


class CheckedGame:
    """What the C++ calls. No answer of the game's reaches it unchecked."""

    def __init__(self, game: OwnGame, code: str | None = None) -> None:
        parts = [name for name in vars(OwnGame) if not name.startswith("_")]
        if isinstance(game, type):
            raise TypeError(f"give an instance of the game, as in {game.__name__}()")
        if missing := [name for name in parts if not hasattr(game, name)]:
            raise TypeError(
                f"a game must be text, or an object with its rules, and this {type(game).__name__} "
                f"has no {', '.join(missing)}"
            )
        self.game = game
        name, shape = game.name, game.observation_shape
        if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_-]{0,63}", name):
            self.broken("name must be a short word of lowercase letters, digits, - and _", name)
        if name in _core.game_names:
            self.broken("name must not be a built-in game's", name)
        if not _is_within(game.seats, 2, MOST_SEATS):
            self.broken(f"seats must be from 2 to {MOST_SEATS}", game.seats)
        if not _is_within(game.action_count, 1, MOST_ACTIONS):
            self.broken(f"action_count must be from 1 to {MOST_ACTIONS}", game.action_count)
        is_shape = isinstance(shape, tuple | list) and all(
            _is_within(size, 1, _MOST_OBSERVED) for size in shape
        )
        if not is_shape or not shape or np.prod(shape, dtype=float) > _MOST_OBSERVED:
            self.broken(
                f"observation_shape must be sizes, for {_MOST_OBSERVED} numbers at most", shape
            )
        self.seats, self.action_count = int(game.seats), int(game.action_count)
        self.observation_shape = tuple(map(int, shape))
        # Stored games and runs are not reused once the rules have been edited.
        code = code or str(getattr(game, "identity", ""))
        self.code = code if re.fullmatch("[0-9a-f]{16}", code) else code_of(game)
        self.spec = f"{name}:code={self.code}"

    def __reduce__(self) -> tuple[object, ...]:
        return CheckedGame, (self.game, self.code)  # a memo may have grown since

    def with_the_way_on(self, message: str) -> str:
        """For a message about something that was stored under other rules."""
        codes = re.findall(rf"\b{self.game.name}:code=([0-9a-f]{{16}})", message)
        if not (others := [each for each in codes if each != self.code]):
            return message
        return f"{message}. If the rules are the same, give the game identity = {others[0]!r}"

    def broken(self, promise: str, found: object, state: bytes | None = None) -> NoReturn:
        where = "" if state is None else f", in the state {state!r}"
        raise InputError(f"{type(self.game).__name__}'s {promise}, but it is {found!r:.200}{where}")

    def start(self) -> Described:
        described = self._described("start", self.game.start())
        if described[2] != _UNFINISHED:
            self.broken("scores must be None at the start", self.game.scores(described[0]))
        return described

    def play(self, state: bytes, action: int) -> Described:
        return self._described("play", self.game.play(state, action))

    def parse(self, text: str) -> Described:
        if not re.fullmatch(rf"x(?:[0-9a-f]{{2}}){{0,{MOST_BYTES}}}", text, re.IGNORECASE):
            raise InputError("write an x, and then the state's bytes in hexadecimal")
        return self._described("position", bytes.fromhex(text[1:]))

    def legal_actions(self, state: bytes) -> list[int]:
        given = self.game.legal_actions(state)
        listed: list[Any] = list(given) if hasattr(given, "__iter__") else [None]
        if not all(
            isinstance(each, int | np.integer) and type(each) is not bool for each in listed
        ):
            self.broken("legal_actions must be a list of whole numbers", given, state)
        actions = list(map(operator.index, listed))
        if not 0 < len(actions) <= MOST_MOVES:
            self.broken(
                f"legal_actions must have 1 to {MOST_MOVES} until it is over", actions, state
            )
        if (
            min(actions) < 0
            or max(actions) >= self.action_count
            or len(set(actions)) < len(actions)
        ):
            self.broken("legal_actions must be distinct, and below action_count", actions, state)
        return actions

    def observe(self, state: bytes, seat: int) -> NDArray[np.float32]:
        observation = np.asarray(self.game.observe(state, seat))
        if observation.shape != self.observation_shape:
            self.broken(
                f"observe must have the shape {self.observation_shape}", observation.shape, state
            )
        if observation.dtype.kind not in "biuf" or not np.isfinite(observation).all():
            self.broken("observe must be finite numbers", observation, state)
        return np.ascontiguousarray(observation, np.float32)

    def picture(self, state: bytes) -> str:
        return str(getattr(self.game, "picture", repr)(state)).rstrip("\n") + "\n"

    def _described(self, source: str, state: object) -> Described:
        if not isinstance(state, bytes) or len(state) > MOST_BYTES:
            self.broken(f"{source} must be bytes, {MOST_BYTES} at most", state)
        if (given := self.game.scores(state)) is None:
            if not _is_within(turn := self.game.turn(state), 0, self.seats - 1):
                self.broken(f"turn must be a seat from 0 to {self.seats - 1}", turn, state)
            return state, int(turn), _UNFINISHED
        scores = list(given) if hasattr(given, "__iter__") else []
        if len(scores) == self.seats and scores.count(0) == self.seats - 1 and 1 in scores:
            return state, 0, scores.index(1)
        if len(scores) == self.seats and all(abs(each - 1 / self.seats) < 0.01 for each in scores):
            return state, 0, _DRAWN
        self.broken(
            "scores must be one for each seat: 1 for the winner and 0 for the rest, or "
            f"1/{self.seats} each for a draw",
            given,
            state,
        )


def check_rules(checked: CheckedGame, games: int, seed: int) -> None:
    rng = random.Random(seed)
    asked: dict[tuple[str, tuple[Any, ...]], Any] = {}

    def ask(method: str, *arguments: Any) -> Any:
        answer = getattr(checked, method)(*arguments)
        plain = answer.tolist() if isinstance(answer, np.ndarray) else answer
        if (before := asked.setdefault((method, arguments), plain)) != plain:
            called = "play, turn and scores" if method == "play" else method
            promise = f"{called} must give the same answer each time, which was {before!r:.200}"
            checked.broken(promise, plain, *arguments[:1])
        return answer

    for _ in range(games):
        state, _, result = ask("start")
        for _ in range(MOST_PLIES + 1):
            for seat in range(checked.seats):
                ask("observe", state, seat)
            if result != _UNFINISHED:
                break
            state, _, result = rng.choice(
                [ask("play", state, each) for each in ask("legal_actions", state)]
            )
        else:
            checked.broken(f"scores must come within {MOST_PLIES:,} random moves", None, state)
        # In another order, so that anything which the game keeps between calls shows.
        for method, arguments in rng.sample(list(asked), len(asked)):
            ask(method, *arguments)
        asked.clear()
