"""A module's tensors, to and from the form that model files hold."""

from collections.abc import Mapping
from typing import TypeAlias

import torch
from torch import nn

from outback._core import InputError
from outback._modules import head_start_of, own_part

# By name, each tensor's safetensors type, its shape and its bytes.
Stored: TypeAlias = dict[str, tuple[str, list[int], bytes]]

_TYPES = {
    "F64": torch.float64,
    "F32": torch.float32,
    "F16": torch.float16,
    "BF16": torch.bfloat16,
    "I64": torch.int64,
    "I32": torch.int32,
    "I16": torch.int16,
    "U16": torch.uint16,
    "I8": torch.int8,
    "U8": torch.uint8,
    "BOOL": torch.bool,
}
_TYPE_NAMES = {dtype: name for name, dtype in _TYPES.items()}


def _real(tensor: torch.Tensor) -> torch.Tensor:
    return torch.view_as_real(tensor.resolve_conj()) if tensor.is_complex() else tensor


def to_stored(tensors: Mapping[str, torch.Tensor], prefix: str = "") -> Stored:
    """Each keeps its type. A complex number is stored as its two parts."""
    stored = {}
    for name, tensor in tensors.items():
        real = _real(tensor.detach().cpu())
        raw = torch.empty(real.numel(), dtype=real.dtype).copy_(real.flatten()).view(torch.uint8)
        stored[prefix + name] = (_TYPE_NAMES[real.dtype], list(real.shape), raw.numpy().tobytes())
    return stored


def from_stored(stored: Stored, prefix: str = "") -> dict[str, torch.Tensor]:
    tensors = {}
    for name, (dtype, shape, raw) in stored.items():
        if name.startswith(prefix):
            flat = torch.frombuffer(bytearray(raw), dtype=_TYPES[dtype]) if raw else torch.empty(0)
            tensors[_plain_name(name.removeprefix(prefix))] = flat.view(shape)
    return tensors


def like(stored: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
    return (
        torch.view_as_complex(stored.to(_real(wanted).dtype)) if wanted.is_complex() else stored
    ).to(wanted)


def _plain_name(name: str) -> str:
    return name.replace("_orig_mod.", "")


def weights_of(module: nn.Module) -> dict[str, torch.Tensor]:
    return {_plain_name(name): each for name, each in own_part(module).state_dict().items()}


def trained_parameters(module: nn.Module) -> dict[str, nn.Parameter]:
    named = own_part(module).named_parameters()
    return {_plain_name(name): each for name, each in named if each.requires_grad}


def set_weights(module: nn.Module, weights: Mapping[str, torch.Tensor]) -> None:
    own = own_part(module)
    names = {_plain_name(name): name for name in own.state_dict()}
    own.load_state_dict({names[name]: each for name, each in weights.items()}, strict=False)


def require_storable(module: nn.Module) -> None:
    for name, each in weights_of(module).items():
        if not isinstance(each, torch.Tensor):
            fault = f"a {type(each).__name__}, and a model file holds only tensors"
        elif each.layout != torch.strided or _real(each).dtype not in _TYPE_NAMES:
            fault = f"a {each.layout} tensor of {each.dtype}, which a model file cannot hold"
        elif each.isnan().any():
            fault = "not a number"
        else:
            continue
        raise InputError(f"the module cannot be saved: its {name!r} is {fault}")


def head_start_tensor(module: nn.Module) -> Stored:
    """Whether the formula is added to its logits, and whether to its values."""
    wrapper = head_start_of(module)
    added = [wrapper is not None, wrapper is not None and wrapper.values]
    return {"head_start": ("U8", [2], bytes(added))}


def require_same_head_start(module: nn.Module, stored: Stored) -> None:
    if not any(name.startswith("module.") for name in stored):
        raise InputError("those weights are a built-in network's, not a module's")
    # In version 1, every module had it in its logits.
    had = stored["head_start"][2] if "head_start" in stored else bytes([1, 0])
    if had == head_start_tensor(module)["head_start"][2]:
        return
    name = f"{type(own_part(module)).__name__}(...)"
    if not any(had):
        raise InputError(f"it was trained with no head start: give {name} without HeadStart")
    option = "" if all(had) else ", values=False"
    raise InputError(f"it was trained with a head start: give outback.HeadStart({name}{option})")


def stored_weights(
    module: nn.Module, stored: Stored, prefix: str = "module."
) -> dict[str, torch.Tensor]:
    """Those that are stored for a module like this one. It is left as it is."""
    require_same_head_start(module, stored)
    found, wanted = from_stored(stored, prefix), weights_of(module)
    # Version 1 left out buffers that hold an infinity, and the imaginary part of complex ones.
    for name, each in list(wanted.items()):
        left_out = name not in found and bool(each.isinf().any())
        if left_out or (each.is_complex() and name in found and found[name].shape == each.shape):
            found[name] = _real(each)
    for name in sorted(found.keys() | wanted.keys()):
        had, has = (
            tuple(_real(each[name]).shape) if name in each else None for each in (found, wanted)
        )
        if had != has:
            raise InputError(
                f"this module is not like the stored one: its {name!r} has the shape {has}, "
                f"where that one has {had}"
            )
    return {name: like(found[name], each) for name, each in wanted.items()}
