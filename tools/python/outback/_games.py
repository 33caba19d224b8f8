"""Games and their states."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outback import _core
from outback._arguments import seed_or_random, text, whole_number
from outback._core import InputError
from outback._own_game import CheckedGame, OwnGame, check_rules
from outback._pictures import as_html


class Game:
    """A game with its options. `outback.game` makes one.

    Attributes:
        name: Such as "jackaroo".
        seats, teams: Seat s plays for team s % teams.
        hidden: Whether seats have cards that the others cannot see.
        observation_shape: Of one seat's observation.
        action_count: Actions are numbered from 0 up to this.
        feature_count, move_feature_count: The rows of the tables that `features` and
            `move_features` point into.
    """

    def __init__(self, spec: str | OwnGame | CheckedGame) -> None:
        given = spec if isinstance(spec, str | CheckedGame) else CheckedGame(spec)
        self._own = None if isinstance(given, str) else given
        self._rules = rules = (
            _core.Rules(text("a game", spec))
            if self._own is None
            else _core.Rules.of_python(self._own)
        )
        self.name = rules.name
        self.seats = rules.seats
        self.teams = rules.teams
        self.hidden = rules.hidden
        self.observation_shape = tuple(rules.shape)
        self.action_count = rules.action_count
        self.feature_count, self.move_feature_count = rules.feature_counts

    def start(self, seed: int | None = None) -> State:
        """A new game. Its deals follow from the seed, which is random if none is given."""
        return self.parse("startpos", seed)

    def opening(self, seed: int | None = None) -> State:
        """A random position of the kind that matches begin from."""
        seed = seed_or_random(seed)
        return State(self, self._rules.opening(seed), seed)

    def parse(self, position: str, seed: int | None = None) -> State:
        """The state that `str(state)` wrote. One that hides a hand is a view."""
        seed = seed_or_random(seed)
        episode = self._rules.episode(text("a position", position), seed)
        if not episode.is_complete():
            return State(self, episode, None)
        episode.deal_if_due(seed)
        return State(self, episode, seed)

    def __str__(self) -> str:
        return self._rules.spec

    def __repr__(self) -> str:
        return f"outback.game({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[object, ...]:
        return Game, (self._own or str(self),)

    def __deepcopy__(self, memo: object) -> Game:
        return self  # it never changes

    def _explained(self, message: str) -> str:
        return message if self._own is None else self._own.with_the_way_on(message)


def game(spec: str | Game | OwnGame) -> Game:
    """A game from its text, such as "connect4" or "jackaroo:rules=gulf", or from your own rules."""
    return spec if isinstance(spec, Game) else Game(spec)


def check_game(own: Game | OwnGame, games: int = 100, seed: int = 1) -> None:
    """Plays a Python game at random, and raises an InputError that names any promise it breaks."""
    checked = game(own)._own
    if checked is None:
        raise InputError(f"{own} is written in C++, where the conformance suite checks it")
    check_rules(checked, whole_number("games", games, 1, _core.most_games), seed_or_random(seed))


class State:
    """A game in progress, or one seat's view of it. `str(state)` is its position."""

    __slots__ = ("_episode", "_seed", "game")
    _PICKLE_VERSION = 2

    def __init__(self, game: Game, episode: _core.Episode, seed: int | None) -> None:
        self.game = game
        self._episode = episode
        # A view has none, since the seed would give away the cards to come.
        self._seed = seed

    @property
    def over(self) -> bool:
        return self._episode.is_over()

    @property
    def truncated(self) -> bool:
        """Whether `max-turns` has ended the game, as a draw."""
        return self.game._rules.has_move_cap and self._episode.is_drawn()

    @property
    def turn(self) -> int:
        """The seat to move."""
        return self._episode.turn()

    @property
    def scores(self) -> list[float] | None:
        """By seat: 1 for a win, 0 for a loss, and an equal share for a draw. None until the end."""
        return self.game._rules.scores(self._episode) if self.over else None

    @property
    def history(self) -> list[str]:
        """The moves so far. A view has those since the last deal."""
        return self._episode.record()[2]

    def actions(self) -> dict[str, int]:
        """Each legal move, with its action's number. There are none once the game is over."""
        return {} if self.over else self.game._rules.actions(self._episode)

    def legal_moves(self) -> list[str]:
        return list(self.actions())

    def action_mask(self) -> NDArray[np.bool_]:
        """True for each legal action."""
        mask = np.zeros(self.game.action_count, bool)
        mask[list(self.actions().values())] = True
        return mask

    def observation(self, seat: int | None = None) -> NDArray[np.float32]:
        """What a seat can see, as an array. The default is the seat to move."""
        rows = self.game._rules.observe(self._episode, self._seat(seat))
        return rows.reshape(self.game.observation_shape)

    def spell(self, move: str | int) -> str:
        """A legal move, from any of its spellings or from its action, as `legal_moves` has it."""
        if isinstance(move, str):
            return self._episode.spelling(text("a move", move))
        action = whole_number("a move that is not text", move, 0, self.game.action_count - 1)
        for each, number in self.game._rules.actions(self._episode).items():
            if number == action:
                return each
        raise InputError(f"action {action} is not legal in {str(self)!r}")

    def play(self, move: str | int) -> None:
        """Plays a move or an action, and any deal that follows. An illegal one changes nothing."""
        self._episode.play(text("a move", move) if isinstance(move, str) else self.spell(move))
        if self._seed is not None:
            self._episode.deal_if_due(self._seed)

    def view(self, seat: int | None = None) -> State:
        """A new state with only what a seat can see. The default is the seat to move.

        Moves can be played on it, but with hidden hands only up to the next deal.
        """
        return State(self.game, self.game._rules.view(self._episode, self._seat(seat)), None)

    def sample(self, seed: int | None = None) -> State:
        """A whole state that fits this view. Each way to deal the hidden cards is as likely.

        Of a whole state, it fits the mover's view. The deals to come follow from the seed, and
        it has no history.
        """
        seed = seed_or_random(seed)
        view = self.view() if self._episode.is_complete() else self
        return State(self.game, self.game._rules.sample(view._episode, seed), seed)

    def copy(self) -> State:
        """An independent state, which will get the same deals."""
        return State(self.game, self.game._rules.copy(self._episode), self._seed)

    def picture(self) -> str:
        """The board, drawn in text."""
        return self._episode.picture(False)

    def _seat(self, seat: int | None) -> int:
        return self.turn if seat is None else whole_number("seat", seat, 0, self.game.seats - 1)

    def __str__(self) -> str:
        return self._episode.position()

    def __repr__(self) -> str:
        return f"<outback.State of {self.game}: {self}>"

    def _repr_html_(self) -> str:
        board = as_html(self._episode.picture(True))
        status = f"Scores: {self.scores}" if self.over else f"Seat {self.turn} is to move."
        return f'<pre style="line-height:1.25">{board}\n{status}</pre>'

    def __copy__(self) -> State:
        return self.copy()

    def __getstate__(self) -> tuple[object, ...]:
        prelude = self.game._rules.prelude(self._episode)
        spec = str(self.game) if self.game._own is None else self.game
        return self._PICKLE_VERSION, spec, self._seed, *self._episode.record(), prelude

    def __setstate__(self, stored: tuple[Any, ...]) -> None:
        if stored[0] > self._PICKLE_VERSION:
            raise InputError("this state was pickled by a newer Outback: upgrade to read it")
        _, spec, self._seed, start, deals, moves = stored[:6]
        self.game = game(spec)
        prelude = stored[6] if stored[0] > 1 else (None, [])
        self._episode = self.game._rules.replay(start, prelude, deals, moves)


def episodes_of(
    states: Iterable[State], of: Game | None = None
) -> tuple[Game, list[_core.Episode]]:
    """The one game of some states, and the episode of each."""
    if isinstance(states, State):
        raise TypeError("give a list of states, as in [state]")
    episodes = []
    for state in states:
        if not isinstance(state, State):
            raise TypeError(f"each state must be an outback.State, not {type(state).__name__}")
        if of is None:
            of = state.game
        if state.game is not of and state.game != of:
            raise InputError(f"a state is of {state.game}, where {of} is wanted")
        episodes.append(state._episode)
    if of is None:
        raise InputError("there are no states")
    return of, episodes
