"""Matches and tournaments."""

from collections.abc import Iterable
from typing import Any

from outback import _core, _games
from outback._arguments import MOST_SEED, Path, optional_number, optional_text
from outback._bots import Entrants, Side
from outback._games import Game
from outback._requests import Result, run_request


def _contest(
    games: int | None, seed: int, opening: Path | None, out: Path | None, correct_luck: bool
) -> dict[str, Any]:
    return {
        "games": optional_number("games", games, 1, _core.most_games),
        "seed": optional_number("seed", seed, 0, MOST_SEED),
        "opening": optional_text("opening", opening),
        "out": optional_text("out", out),
        "correct_luck": bool(correct_luck),
    }


def _sprt_bounds(sprt: tuple[float, float]) -> tuple[float, ...]:
    elos, most = tuple(map(float, sprt)), _core.largest_elo
    if len(elos) != 2 or not -most <= elos[0] < elos[1] <= most:
        raise _core.InputError(
            f"sprt must be two Elo figures from {-most:g} to {most:g}, the lower first, not {sprt}"
        )
    return elos


def match(
    game: str | Game,
    a: Side,
    b: Side,
    games: int | None = None,
    *,
    seed: int = 1,
    threads: int | None = None,
    opening: Path | None = None,
    sprt: tuple[float, float] | None = None,
    out: Path | None = None,
    correct_luck: bool = False,
) -> Result:
    """Plays `a` against `b`, as `outback match` does, and gives `a`'s results.

    A side is a bot's text, a function from a view to a move, or a tuple of partners. The other
    arguments are the command's options. `threads` is every core, or 1 with a function for a bot.

    Returns:
        `score`, `score_error`, `elo`, `elo_error`, `games`, `distinct_games` and the rest.
    """
    entrants = Entrants(_games.game(game), are_stored=out is not None)
    request = _contest(games, seed, opening, out, correct_luck)
    request["sprt"] = None if sprt is None else _sprt_bounds(sprt)
    request |= {"a": entrants.add(a), "b": entrants.add(b)}
    return run_request(_core.match, entrants, entrants.threads(threads), request)


def tournament(
    game: str | Game,
    bots: Iterable[Side],
    games: int | None = None,
    *,
    seed: int = 1,
    threads: int | None = None,
    opening: Path | None = None,
    out: Path | None = None,
    anchor: str | None = None,
    gauntlet: str | None = None,
    csv: Path | None = None,
    correct_luck: bool = False,
) -> Result:
    """Rates some bots, as `outback tournament` does, with so many games for each pairing.

    A function is listed under its `name` attribute, or else its own name.

    Returns:
        `ratings`, from the highest down, `crosstable` and the rest.
    """
    if isinstance(bots, str):
        raise TypeError('give a list of bots, as in ["greedy", "random"]')
    entrants = Entrants(_games.game(game), are_stored=out is not None)
    request = _contest(games, seed, opening, out, correct_luck)
    named = {"anchor": anchor, "gauntlet": gauntlet, "csv": csv}
    request |= {name: optional_text(name, value) for name, value in named.items()}
    request["bots"] = [entrants.add(bot) for bot in bots]
    return run_request(_core.tournament, entrants, entrants.threads(threads), request)
