"""The losses that a module learns by."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import torch

from outback._core import InputError

Samples: TypeAlias = dict[str, torch.Tensor]
Loss: TypeAlias = Callable[[Any, Samples], torch.Tensor | Mapping[str, torch.Tensor]]

MOST_PARTS = 64


def _mean(losses: torch.Tensor, where: torch.Tensor) -> torch.Tensor:
    return (losses * where).sum() / where.sum().clamp(min=1)


def _log_policy(logits: torch.Tensor, samples: Samples) -> torch.Tensor:
    return logits.float().masked_fill(~samples["action_mask"], -1e9).log_softmax(1)


def standard_losses(logits: torch.Tensor, values: torch.Tensor, samples: Samples) -> Samples:
    """The cross-entropies `value` and `policy`, each a mean over the samples with its target."""
    # The floor keeps the loss of a value that has reached 1 or -1 finite.
    won, lost = (((1 + sign * values.float()) / 2).clamp(min=1e-6).log() for sign in (1, -1))
    score = (1 + samples["values"]) / 2
    policy_losses = -(samples["policy"] * _log_policy(logits, samples)).sum(1)
    return {
        "value": _mean(-(score * won + (1 - score) * lost).mean(1), samples["has_values"]),
        "policy": _mean(policy_losses, samples["has_policy"]),
    }


def policy_entropy(logits: torch.Tensor, samples: Samples) -> torch.Tensor:
    log_policy = _log_policy(logits, samples)
    return _mean(-(log_policy.exp() * log_policy).sum(1), samples["has_policy"])


def parts_of(loss: object) -> Samples:
    """What a user's loss has returned, checked."""
    parts: dict[str, Any] = dict(loss) if isinstance(loss, Mapping) else {"loss": loss}
    for name, part in parts.items():
        if not isinstance(name, str) or not isinstance(part, torch.Tensor):
            raise TypeError(
                f"a loss must return a tensor, or a dict of them by name, and {name!r} is a "
                f"{type(part).__name__}"
            )
        if part.numel() != 1:
            raise InputError(
                f"the loss {name!r} has the shape {tuple(part.shape)}: take its mean over the batch"
            )
    if len(parts) > MOST_PARTS:
        raise InputError(f"a loss may have {MOST_PARTS} parts, not {len(parts)}")
    if not any(part.requires_grad for part in parts.values()):
        raise InputError("the loss does not depend on the network's parameters")
    return {name: part.reshape(()).float() for name, part in parts.items()}
