"""A module as an ONNX graph, which the commands and the page can play."""

import functools
import io
import itertools
import random
import threading
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch import nn

from outback import _core
from outback._batches import FEATURES, batch
from outback._extras import require
from outback._games import Game, State, episodes_of
from outback._head_start import add_head_start, named_inputs
from outback._modules import arrays_for, ask, in_floats, own_part
from outback._weights import Stored, to_stored, weights_of

OPSET = 18

# PyTorch's exporter keeps its state in globals.
_exporting = threading.Lock()


class ExportError(Exception):
    """The graph could not be made, or does not answer as the module does."""


@functools.cache
def _real_positions(game: Game) -> list[State]:
    """From the first move to the last, of random games and of sensible ones."""
    rng, states = random.Random(1), []
    greedy = _core.SeatedBot(game._rules, "greedy", None)
    for seed in range(8):
        state, seen = game.start(seed), list[State]()
        while not state.over and len(seen) < 300:
            seen.append(state.copy())
            sensible = seed % 2 == 0
            state.play(
                greedy.analyse(state._episode, seed, len(seen)).move
                if sensible
                else rng.choice(state.legal_moves())
            )
        states += [seen[index] for index in np.unique(np.linspace(0, len(seen) - 1, 12, dtype=int))]
    return states


def _branches_on_its_input(module: nn.Module, inputs: tuple[torch.Tensor, ...]) -> bool:
    """A trace records only the branch that was taken, however rarely the other is."""
    reads = {"item", "tolist", "numpy", "__array__", "__int__", "__float__", "__index__"}
    tests = itertools.count()
    reversed_test, has_read = 0, False

    class Watched(torch.Tensor):
        @classmethod
        def __torch_function__(cls, func: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
            nonlocal has_read
            result = super().__torch_function__(func, *args, **kwargs)  # type: ignore[no-untyped-call]
            has_read |= func.__name__ in reads
            return (
                result != (next(tests) == reversed_test) if func.__name__ == "__bool__" else result
            )

    # Each test in turn gets the other answer. One that then raises was only an assertion.
    for reversed_test in itertools.count():
        tests = itertools.count()
        try:
            module(*(each.as_subclass(Watched) for each in inputs))
        except Exception:
            if next(tests) > reversed_test:
                continue
            raise
        return has_read or next(tests) > reversed_test
    raise AssertionError


class _Whole(nn.Module):
    """What the graph computes. Its weights get the names that a model file has."""

    def __init__(self, module: nn.Module, names: list[str]) -> None:
        super().__init__()
        self.module = own_part(module)
        self.names = names

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        arrays = dict(zip(self.names, inputs, strict=True))
        more = {name: arrays[name] for name in named_inputs(self.module) if name in arrays}
        answer = tuple(self.module(inputs[0], **more))[:2]
        if "head_start" in arrays:
            answer = add_head_start(answer, arrays["head_start"], arrays.get("team_head_start"))
        return tuple(each.float() for each in answer)


def _exported(game: Game, module: nn.Module) -> bytes:
    require("onnx", "storing its graph")
    import onnx

    examples = arrays_for(module, _real_positions(game)[:3])
    names, inputs = list(examples), tuple(map(torch.from_numpy, examples.values()))
    whole: Any = _Whole(module, names).eval()
    axes = {name: {0: "batch"} for name in [*names, "logits", "values"]}
    for name in FEATURES & axes.keys():
        axes[name][1] = "rows" if name == "features" else "moves"
    if any(isinstance(layer, torch.jit.ScriptModule) for layer in module.modules()):
        whole = torch.jit.trace(whole, inputs, check_trace=False)  # type: ignore[no-untyped-call]
    elif _branches_on_its_input(whole, inputs):
        raise ExportError("it reads its input in Python, as an `if` does: use torch.where")
    written: Any = io.BytesIO()
    torch.onnx.export(
        whole,
        inputs,
        written,
        dynamo=False,
        opset_version=OPSET,
        input_names=names,
        output_names=["logits", "values"],
        dynamic_axes=axes,
        do_constant_folding=False,
        keep_initializers_as_inputs=True,
    )
    model = onnx.load_from_string(written.getvalue())
    _take_weights_as_inputs(model.graph, {"module." + name for name in weights_of(module)})
    for node in _nodes_of(model.graph):
        node.doc_string = ""  # it holds the paths of its author's source
    return bytes(model.SerializeToString())


def _nodes_of(graph: Any) -> Iterator[Any]:
    for node in graph.node:
        yield node
        for attribute in node.attribute:
            yield from _nodes_of(attribute.g)


def _take_weights_as_inputs(graph: Any, names: set[str]) -> None:
    """So that one graph serves a whole run. Each is cast, since it is stored in its own type."""
    import onnx

    types = {each.name: each.data_type for each in graph.initializer}
    constants = [each for each in graph.initializer if each.name not in names]
    inputs = [each for each in graph.input if each.name in names or each.name not in types]
    for field, kept in ((graph.initializer, constants), (graph.input, inputs)):
        del field[:]
        field.extend(kept)
    for node in _nodes_of(graph):
        node.input[:] = [name + "/cast" if name in names else name for name in node.input]
    for name in sorted(names & types.keys()):
        graph.node.insert(
            0, onnx.helper.make_node("Cast", [name], [name + "/cast"], to=types[name])
        )


def require_same_play(game: Game, module: nn.Module, graph: Stored, singly: bool = False) -> None:
    """Asks the graph as the commands would, with the module's weights, and compares the answers."""
    states = _real_positions(game)
    tensors = graph | to_stored(weights_of(module), "module.")
    plain = in_floats(module)
    try:
        network = _core.LoadedNetwork.of_module(game._rules, tensors)
        for some in [states[::2], *([state] for state in states[:: 3 if singly else 32])]:
            given = batch(some)
            with torch.no_grad():
                logits, values = (
                    each.numpy() for each in ask(game, plain, arrays_for(plain, some))
                )
            its_logits, its_values = network.evaluate(game._rules, episodes_of(some)[1])
            legal = given.action_mask
            scale = max(1, np.abs(logits[legal]).max())
            gap = max(
                np.abs(its_logits[legal] - logits[legal]).max() / scale,
                np.abs(its_values - values).max(),
            )
            if not gap <= 1e-3:
                raise ExportError(f"its graph's answers are off by {gap:.3g}")
    except _core.InputError as error:
        raise ExportError(str(error)) from None


def graph_of(game: Game, module: nn.Module) -> Stored:
    """The tensor `graph`, once it has been checked against the module."""
    plain = in_floats(module)
    with _exporting, warnings.catch_warnings(action="ignore"), torch.no_grad():
        # Attention's fused kernels have no ONNX form.
        fused = torch.backends.mha.get_fastpath_enabled()
        torch.backends.mha.set_fastpath_enabled(False)
        try:
            written = _exported(game, plain)
        except Exception as error:
            raise ExportError(str(error).strip().partition("\n")[0]) from error
        finally:
            torch.backends.mha.set_fastpath_enabled(fused)
        # A layer of zeros would hide a wrong graph, or a weight that had been built into it.
        noise = torch.Generator().manual_seed(1)
        for each in plain.parameters():
            each.add_(torch.randn(each.shape, generator=noise), alpha=0.02)
    graph: Stored = {"graph": ("U8", [len(written)], written)}
    require_same_play(game, plain, graph, singly=True)
    return graph
