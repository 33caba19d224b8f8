"""Many games, stepped at once."""

import functools
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from outback import _core, _games
from outback._arguments import seed_or_random, whole_number
from outback._batches import history_plies
from outback._core import InputError
from outback._games import Game, State, episodes_of

MOST_GAMES = 2**20


class _Arrays(NamedTuple):
    observation: NDArray[np.float32]
    action_mask: NDArray[np.bool_]
    seat: NDArray[np.int32]
    rewards: NDArray[np.float32]
    done: NDArray[np.bool_]


class Step(_Arrays):
    """A row for each game. The arrays are yours: no later step writes to them.

    Attributes:
        observation, action_mask, seat: For the seat that is now to move. Where `done` is set, they
            are the next game's.
        rewards: By seat, in a game that has just ended: twice its score less 1, so 1 for a win, -1
            for a loss, and 0 for a draw between two. Until then, 0.
        done: Whether the action ended the game.
        truncated: Whether it was `max-turns` that ended it. `done` is true too.
        final_observation, final_seat: Where `done` is set, the game's last observation, and the
            seat that it is for. Zeros elsewhere.
        history: [N, K, ...], with `history=K`. The positions before the last K plies, as this seat
            saw them, the latest last. Zeros before the game's start.
        global_state: [N, seats, ...], if it is asked for. Every seat's observation, the mover's
            first. It shows hidden cards, so it is for critics and targets alone.

    As a tuple, it unpacks into the first five.
    """

    truncated: NDArray[np.bool_]
    history: NDArray[np.float32] | None
    global_state: NDArray[np.float32] | None
    _ends: tuple[NDArray[np.float32], NDArray[np.int32]]  # a row for each game that has ended

    @functools.cached_property
    def final_observation(self) -> NDArray[np.float32]:
        return self._spread(self._ends[0])

    @functools.cached_property
    def final_seat(self) -> NDArray[np.int32]:
        return self._spread(self._ends[1])

    def _spread(self, rows: NDArray[Any]) -> NDArray[Any]:
        whole = np.zeros((len(self.done), *rows.shape[1:]), rows.dtype)
        whole[self.done] = rows
        return whole


class VectorEnv:
    """`size` games, in each of which you play every seat. One that ends starts again at once.

    The same seed and actions give the same games on any number of threads. With `random_openings`,
    games begin as a match's do, and not at the game's own start.
    """

    def __init__(
        self,
        game: str | Game,
        size: int,
        seed: int | None = None,
        threads: int = 1,
        random_openings: bool = False,
        history: int = 0,
        global_state: bool = False,
    ) -> None:
        self.game = _games.game(game)
        self.size = whole_number("size", size, 1, MOST_GAMES)
        threads = whole_number("threads", threads, 1, _core.most_threads)
        self._options = threads, bool(random_openings), history_plies(history), bool(global_state)
        self._envs = _core.Environments(self.game._rules, self.size, *self._options)
        self._envs.seed(seed_or_random(seed))

    def __len__(self) -> int:
        return self.size

    def reset(self, states: Iterable[State] | int | None = None, seed: int | None = None) -> Step:
        """Starts every game again, or from a state for each. A number in their place is the seed.

        Without a seed, the deals are new ones.
        """
        if isinstance(states, int | np.integer):
            return self.reset(None, int(states))
        episodes = None if states is None else self._starts(states)
        if seed is not None:
            self._envs.seed(seed_or_random(seed))
        return self._step_of(
            self._envs.reset() if episodes is None else self._envs.reset_to(episodes)
        )

    def _starts(self, states: Iterable[State]) -> list[_core.Episode]:
        episodes = [self.game._rules.copy(each) for each in episodes_of(states, self.game)[1]]
        if len(episodes) != self.size:
            raise InputError(f"there must be {self.size} states, not {len(episodes)}")
        for index, episode in enumerate(episodes):
            if episode.is_over() or not episode.is_complete():
                raise InputError(f"states[{index}] is over, or is a view that hides a hand")
            episode.deal_if_due(seed_or_random(None))
        return episodes

    def step(self, actions: ArrayLike) -> Step:
        """Plays an action in each game. If any is illegal, it raises and no game moves."""
        given = np.asarray(actions)
        if given.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, not {given.dtype}")
        if given.shape != (self.size,):
            raise InputError(f"actions must have the shape ({self.size},), not {given.shape}")
        return self._step_of(self._envs.step(np.ascontiguousarray(given, np.int64)))

    def state(self, index: int) -> State:
        """A copy of one game's position, with every hand, and with other deals to come."""
        position, plies_left, *_ = self._envs.save(whole_number("index", index, 0, self.size - 1))
        if not position:
            raise InputError("call reset() first")
        episode = self.game._rules.replay(position, (plies_left, []), [], [])
        return State(self.game, episode, seed_or_random(None))

    def _step_of(self, arrays: tuple[NDArray[Any], ...]) -> Step:
        step = Step(*arrays[:5])
        step._ends = arrays[5], arrays[6]
        step.history, step.global_state = (each if each.shape[1] else None for each in arrays[7:])
        step.truncated = np.zeros(self.size, bool)
        if self.game._rules.has_move_cap:
            step.truncated[step.done] = step.rewards[step.done].max(1) < 1  # nobody has won
        return step

    def __getstate__(self) -> tuple[object, ...]:
        return self.game, self._options, [self._envs.save(index) for index in range(self.size)]

    def __setstate__(self, stored: tuple[Any, ...]) -> None:
        self.game, self._options, games = stored
        self.size = len(games)
        self._envs = _core.Environments(self.game._rules, self.size, *self._options)
        self._envs.restore(games)
