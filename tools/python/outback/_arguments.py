"""Checks of arguments."""

import json
import operator
import os
import secrets
from collections.abc import Iterator, Mapping
from typing import Any, SupportsIndex

from outback._core import InputError

Path = str | os.PathLike[str]

# Seeds stop where JSON readers would start to round them.
MOST_SEED = 2**53


def whole_number(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number = operator.index(value)
    if not low <= number <= high:
        raise InputError(f"{name} must be from {low} to {high}, not {number}")
    return number


def seed_or_random(seed: int | None) -> int:
    return (
        secrets.randbelow(MOST_SEED) if seed is None else whole_number("seed", seed, 0, MOST_SEED)
    )


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be text, not {type(value).__name__}")
    if not value.isascii() and any("\ud800" <= each <= "\udfff" for each in value):
        raise InputError(f"{name} must be valid Unicode, and {value!a} is not")
    return value


def path_text(path: Path) -> str:
    return text("a path", os.fspath(path))


def optional_number(name: str, value: object, low: int, high: int) -> int | None:
    return None if value is None else whole_number(name, value, low, high)


def optional_text(name: str, value: object) -> str | None:
    """Also for a path."""
    if value is None:
        return None
    given = text(name, os.fspath(value) if isinstance(value, os.PathLike) else value)
    if not given or "\0" in given:
        raise InputError(f"{name} is empty, or holds a null character")
    return given


def duration(time: str | float | None) -> str | None:
    return time if time is None or isinstance(time, str) else f"{time}s"


def assignments(settings: Mapping[str, Any], table: str = "") -> Iterator[str]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from assignments(value, f"{table}{key}.")
        elif isinstance(value, list | tuple):
            yield text("a setting", f"{table}{key}={json.dumps(value, ensure_ascii=False)}")
        else:
            yield text("a setting", f"{table}{key}={value}")


def search_text(keys: Mapping[str, object]) -> str:
    """The `net` bot with these keys. None leaves one out."""
    given = [f"{key}={value}" for key, value in keys.items() if value is not None]
    return text("a search key", "net:" + ",".join(given) if given else "net")
