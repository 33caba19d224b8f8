"""Outback's tree search, with your evaluator."""

from collections.abc import Iterable

from outback import _core
from outback._arguments import search_text, seed_or_random
from outback._eval_mode import in_eval_mode
from outback._evaluators import Evaluator, Worlds, for_core, show_history, worlds_for_core
from outback._games import State, episodes_of


def search(
    states: Iterable[State],
    evaluate: Evaluator,
    sims: int | None = None,
    *,
    seed: int | None = None,
    features: bool = False,
    history: int = 0,
    worlds: Worlds | None = None,
    **keys: float | str,
) -> list[_core.Analysis]:
    """Searches each state from its mover's view, with all their leaves in shared batches.

    Args:
        states: Of one game, each with a move to make.
        evaluate: A function from a `Batch` to logits [B, actions] and values [B, seats], which are
            from -1 to 1 with the viewer's first. Or a module as `train` takes, or a `Network`.
        sims: Simulations for each state: 400, unless `ms` is given.
        seed: For sampled hands and for noise. Without one, a search with `noise` differs each
            time, and any other repeats.
        features: Whether a function's batches also have the built-in networks' inputs.
        history: The number of earlier positions that the evaluator is shown.
        worlds: With hidden hands, `worlds(view, count)` gives about so many whole states that fit
            the view, in place of uniform samples. The search takes them in turn.
        keys: Any others of the `net` bot, such as `noise=1` for self-play. `batch` is the most
            leaves from each state in one call, and is 1 unless it is given.

    Returns:
        For each state, its `move`, its `value` to the mover, and its `candidates`.
    """
    if isinstance(states, list | tuple) and not states:
        return []
    game, episodes = episodes_of(states)
    show_history(evaluate, history)
    evaluator, beliefs = for_core(game, evaluate, features, history), worlds_for_core(game, worlds)
    bot = search_text({"sims": sims, "batch": 1, **keys})
    if seed is None and "noise" not in keys:
        seed = 1
    with in_eval_mode([evaluate]):
        return _core.search(game._rules, episodes, evaluator, beliefs, bot, seed_or_random(seed))
