"""A run's metrics for TensorBoard, by the games played."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tensorboard.summary import Writer

from outback._arguments import Path


@contextmanager
def writer_to(folder: Path) -> Iterator[Callable[[dict[str, Any]], None]]:
    writer = Writer(os.fspath(folder))

    def write(line: dict[str, Any]) -> None:
        # Every round has another "checkpoint N", and they share one chart.
        rungs = [rung for rung in line.get("ladder", []) if rung["games"] > 0]
        scores = {
            "ladder/" + re.sub(r" \d+$", "", rung["opponent"]): rung["score"] for rung in rungs
        }
        losses = {"losses/" + name: loss for name, loss in line.get("losses", {}).items()}
        for name, value in (line | scores | losses).items():
            if name != "version" and type(value) in (int, float):
                writer.add_scalar(name, value, line["games"])
        writer.flush()

    try:
        yield write
    finally:
        writer.close()
