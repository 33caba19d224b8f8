"""Knowing a PyTorch module, and holding it in evaluation mode, without importing PyTorch."""

from __future__ import annotations

import sys
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeGuard

if TYPE_CHECKING:
    import torch


def is_module(value: object) -> TypeGuard[torch.nn.Module]:
    # Whoever has a module has imported PyTorch.
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].nn.Module)


# For each layer that is kept out of training mode, how many calls need that.
_held_in_eval_mode: Counter[torch.nn.Module] = Counter()
_held_lock = threading.Lock()


@contextmanager
def in_eval_mode(evaluators: Iterable[object]) -> Iterator[None]:
    """For those that are modules. Otherwise a leaf's answer could depend on its batch."""
    layers = {layer for each in evaluators if is_module(each) for layer in each.modules()}
    with _held_lock:
        held = [layer for layer in layers if layer.training or layer in _held_in_eval_mode]
        _held_in_eval_mode.update(held)
        for layer in held:
            layer.training = False
    try:
        yield
    finally:
        with _held_lock:
            _held_in_eval_mode.subtract(held)
            for layer in held:
                if _held_in_eval_mode[layer] == 0:
                    del _held_in_eval_mode[layer]
                    layer.training = True
