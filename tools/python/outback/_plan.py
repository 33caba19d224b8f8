"""The fewest moves to finish a race in."""

import json

from outback import _core
from outback._arguments import MOST_SEED, duration, optional_number, optional_text, whole_number
from outback._games import State
from outback._requests import Result


def plan(
    state: State,
    time: str | float | None = None,
    *,
    width: int | None = None,
    threads: int | None = None,
    mb: int = 256,
    seed: int = 1,
) -> Result:
    """Finds the fewest moves in which the mover can finish, if the others stand still.

    Args:
        state: A position in Billabong's race.
        time: As in "500ms", or in seconds: one second, unless `width` is given. The search ends
            sooner if it proves that its plan is optimal.
        width: Ends the search with a beam this wide, so that the plan can be repeated.
        threads: By default, every core.
        mb: The most memory to search with, in megabytes.
        seed: For the noise that varies the beams, once memory stops them from growing.

    Returns:
        The plan's `moves`, its `length`, whether it is proven `optimal`, and the `positions`
        before each move and after the last.
    """
    if not isinstance(state, State):
        raise TypeError(f"state must be an outback.State, not {type(state).__name__}")
    found = _core.plan(
        state.game._rules,
        state._episode,
        optional_text("time", duration("1s" if time is None and width is None else time)),
        optional_number("width", width, 1, _core.widest_beam),
        optional_number("threads", threads, 1, _core.most_threads),
        whole_number("mb", mb, 1, _core.most_megabytes),
        whole_number("seed", seed, 0, MOST_SEED),
    )
    return Result(json.loads(found))
