"""Long work that the library does: its request, its result, and its messages in Python's terms."""

import json
import re
from collections.abc import Callable
from typing import Any

from outback import _core
from outback._arguments import optional_number
from outback._bots import Entrants
from outback._eval_mode import in_eval_mode
from outback._signals import saving_first


class Result(dict[str, Any]):
    """What a command prints with --json: a dict of plain values, whose keys are attributes too."""

    def __init__(self, *keys: Any, **more: Any) -> None:
        super().__init__(*keys, **more)
        self.__dict__ = self

    def __getattr__(self, key: str) -> Any:
        raise AttributeError(f"the result has no {key!r}")

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (dict(self),)


# The library names a request's parts as the command line does. Quoted text is the user's own.
_QUOTED_OR_OPTION = re.compile(r"(?<!\w)'[^']*'|(?<!\S)--([a-z-]+)(?: (\d+|none|cpu|this one)\b)?")
_ARGUMENTS = {"from": "parent", "set": "settings"}


def in_python_terms(message: str) -> str:
    def reword(found: re.Match[str]) -> str:
        option, value = found.groups()
        if option is None:
            return found[0]
        name = _ARGUMENTS.get(option, option.replace("-", "_"))
        if value == "this one":
            return f"with this one as its `{name}`"
        if value is None:
            return f"`{name}`"
        return f"{name}={value}" if value.isdigit() else f"{name}={value!r}"

    return _QUOTED_OR_OPTION.sub(reword, message)


def run_request(
    work: Callable[[_core.Rules, dict[str, Any]], str],
    entrants: Entrants,
    threads: int | None,
    request: dict[str, Any],
) -> Result:
    request |= {"hosted": entrants.hosted, "reword": in_python_terms}
    request["threads"] = optional_number("threads", threads, 1, _core.most_threads)
    try:
        with saving_first(), in_eval_mode(entrants.evaluators):
            result: Result = json.loads(work(entrants.game._rules, request), object_hook=Result)
    except (_core.InputError, RuntimeError) as error:
        if error.__traceback__ is not None and error.__traceback__.tb_next is None:
            # The library's own, not a callback's.
            error.args = (entrants.game._explained(in_python_terms(str(error))),)
        raise
    if result.get("warning"):
        result["warning"] = in_python_terms(result["warning"])
    return result
