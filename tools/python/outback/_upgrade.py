"""Converting the TorchScript of a version 1 model into an ONNX graph."""

import io
import math
import os
import pathlib
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch.onnx import symbolic_helper

from outback import _core
from outback._arguments import Path, text
from outback._core import InputError
from outback._export import OPSET, ExportError, graph_of, require_same_play
from outback._games import Game
from outback._head_start import HeadStart
from outback._probe import probe_of
from outback._weights import (
    Stored,
    head_start_tensor,
    set_weights,
    stored_weights,
    to_stored,
    weights_of,
)


def upgrade(path: Path) -> list[str]:
    """Converts in place the TorchScript of a module's model file, or of all those in a folder.

    That runs the TorchScript, which is a program, so upgrade only files that you trust. Each file
    is checked on real positions, and then replaced whole. The rest are left as they are.

    Returns:
        The paths of the files that were converted.
    """
    root = pathlib.Path(text("a path", os.fspath(path)))
    if not root.is_dir():
        return _upgrade_files([root])
    models = sorted([*root.glob("*.safetensors"), *root.glob("checkpoints/*.safetensors")])
    if not models:
        raise InputError(f"the folder {str(root)!r} holds no model")
    return _core.with_folder_locked(str(root), lambda: _upgrade_files(models))


def _upgrade_files(paths: list[pathlib.Path]) -> list[str]:
    # A run's state has no script, so it borrows the latest model's, before that is converted.
    converted = []
    for path in sorted(paths, key=lambda each: each.name != "resume.safetensors"):
        is_state = path.name == "resume.safetensors"
        metadata, tensors = _core.read_file(str(path), is_state)
        model = (
            _core.read_file(str(path.parents[1] / "model.safetensors"), False)[1]
            if is_state
            else tensors
        )
        if "script" not in model or "head_start" in tensors:
            continue
        game = Game(metadata["rules"])
        try:
            module = _module_of(model["script"][2], tensors)
            kept = {name: each for name, each in tensors.items() if not name.startswith("script")}
            kept |= head_start_tensor(module) | probe_of(game, module)
            if not is_state:
                kept |= _checked_graph(game, module, kept)
        except (ExportError, RuntimeError) as error:
            raise InputError(
                f"{str(path)!r} cannot be converted, and is left as it was: {error}. Resume its "
                "run from Python instead, or load it with outback.load_weights"
            ) from error
        _core.write_file(str(path), is_state, (metadata, kept))
        converted.append(str(path))
    return converted


def _module_of(script: bytes, tensors: Stored) -> torch.nn.Module:
    with warnings.catch_warnings(action="ignore"):
        module = HeadStart(torch.jit.load(io.BytesIO(script), "cpu"), values=False).eval()  # type: ignore[no-untyped-call]
    set_weights(module, stored_weights(module, tensors))
    return module


def _checked_graph(game: Game, module: torch.nn.Module, kept: Stored) -> Stored:
    with _fused_attention():
        graph = graph_of(game, module)
    require_same_play(game, module, graph)
    # Version 1 left masks out, and the graph needs them.
    missing = to_stored(weights_of(module), "module.")
    return graph | {name: each for name, each in missing.items() if name not in kept}


@contextmanager
def _fused_attention() -> Iterator[None]:
    """Those traces hold PyTorch's fused kernels, which its exporter does not know."""
    forms: dict[str, Callable[..., Any]] = {
        "aten::_native_multi_head_attention": _multi_head_attention,
        "aten::_transformer_encoder_layer_fwd": _encoder_layer,
    }
    with warnings.catch_warnings(action="ignore"):
        for name, form in forms.items():
            torch.onnx.register_custom_op_symbolic(name, form, OPSET)  # type: ignore[attr-defined]
        try:
            yield
        finally:
            for name in forms:
                torch.onnx.unregister_custom_op_symbolic(name, OPSET)  # type: ignore[attr-defined]


def _constant(g: Any, value: Any) -> Any:
    return g.op("Constant", value_t=torch.tensor(value))


def _linear(g: Any, inputs: Any, weight: Any, bias: Any) -> Any:
    return g.op("Add", g.op("MatMul", inputs, g.op("Transpose", weight, perm_i=[1, 0])), bias)


def _attend(
    g: Any, tokens: Any, width: Any, heads: Any, weights: tuple[Any, ...], mask: Any
) -> tuple[Any, Any]:
    width, heads = (symbolic_helper._parse_arg(each, "i") for each in (width, heads))
    inner = _linear(g, tokens, *weights[:2])
    sizes = g.op(
        "Concat", g.op("Shape", inner, end_i=2), _constant(g, [3, heads, width // heads]), axis_i=0
    )
    projected = g.op("Reshape", inner, sizes)
    by_head = g.op("Transpose", projected, perm_i=[2, 0, 3, 1, 4])
    query, key, value = (g.op("Gather", by_head, _constant(g, part)) for part in range(3))
    scores = g.op("MatMul", query, g.op("Transpose", key, perm_i=[0, 1, 3, 2]))
    scores = g.op("Div", scores, _constant(g, math.sqrt(width // heads)))
    if not symbolic_helper._is_none(mask):
        hidden = g.op("Cast", mask, to_i=9)  # to booleans
        scores = g.op("Where", hidden, _constant(g, -math.inf), scores)
    attention = g.op("Softmax", scores, axis_i=-1)
    mixed = g.op("Transpose", g.op("MatMul", attention, value), perm_i=[0, 2, 1, 3])
    return _linear(g, g.op("Reshape", mixed, g.op("Shape", tokens)), *weights[2:]), attention


def _multi_head_attention(
    g: Any, tokens: Any, _key: Any, _value: Any, width: Any, heads: Any, *rest: Any
) -> Any:
    outputs, attention = _attend(g, tokens, width, heads, rest[:4], rest[4])
    return outputs, g.op("ReduceMean", attention, _constant(g, [1]), keepdims_i=0)


def _encoder_layer(g: Any, tokens: Any, width: Any, heads: Any, *rest: Any) -> Any:
    gelu, norm_first = (symbolic_helper._parse_arg(each, "b") for each in rest[4:6])
    epsilon = symbolic_helper._parse_arg(rest[6], "f")

    def feed_forward(inputs: Any) -> Any:
        inner = _linear(g, inputs, *rest[11:13])
        if not gelu:
            return _linear(g, g.op("Relu", inner), *rest[13:15])
        erf = g.op("Erf", g.op("Div", inner, _constant(g, math.sqrt(2))))
        half = g.op("Mul", inner, _constant(g, 0.5))
        return _linear(g, g.op("Add", half, g.op("Mul", half, erf)), *rest[13:15])

    def attend(inputs: Any) -> Any:
        return _attend(g, inputs, width, heads, rest[:4], rest[15])[0]

    for block, norm in ((attend, rest[7:9]), (feed_forward, rest[9:11])):
        if norm_first:
            normal = g.op("LayerNormalization", tokens, *norm, epsilon_f=epsilon)
            tokens = g.op("Add", tokens, block(normal))
        else:
            tokens = g.op(
                "LayerNormalization", g.op("Add", tokens, block(tokens)), *norm, epsilon_f=epsilon
            )
    return tokens
