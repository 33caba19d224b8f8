"""The steps of training for a user's module. The run around them is the C++'s."""

import copy
import math
import pathlib
import threading
import timeit
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

import torch

from outback import _core
from outback._batches import HEAD_START, SEEN, Arrays, Callback, Inputs, arrays_of
from outback._builtin_module import BuiltInModule
from outback._core import InputError
from outback._eval_mode import in_eval_mode
from outback._export import ExportError, graph_of, require_same_play
from outback._games import Game
from outback._identity import description_of, name_of
from outback._losses import Loss, Samples, parts_of, policy_entropy, standard_losses
from outback._modules import (
    CPU_BATCH,
    arrays_for,
    ask,
    callback_of,
    inputs_for,
    is_on_cpu,
    plain_copy,
    set_history,
    uncompiled,
)
from outback._optimisers import MakeOptimiser, OwnOptimiser, RunsAdamW
from outback._probe import probe_of, require_same_answers, require_same_operators
from outback._weights import (
    Stored,
    from_stored,
    head_start_tensor,
    require_storable,
    set_weights,
    stored_weights,
    to_stored,
    trained_parameters,
    weights_of,
)

# PyTorch has one random stream for the process, and a study's runs share it.
_random_lock = threading.RLock()


@dataclass(frozen=True)
class Method:
    """How a module learns, besides the run's settings."""

    loss: Loss | None = None
    optimizer: MakeOptimiser | None = None
    history: int = 0
    features: bool = False
    global_state: bool = False

    def require_heeded(self, settings: Iterable[str]) -> None:
        """Refuses a setting that the user's own loss or optimiser would leave with no effect."""
        for key in settings:
            table, _, name = key.strip().lower().partition(".")
            if table == "optimiser" and name == "policy_weight" and self.loss is not None:
                raise InputError(f"{key} has no effect on your own loss: weigh its parts there")
            if table == "optimiser" and name in RunsAdamW.SETTINGS and self.optimizer is not None:
                raise InputError(f"{key} has no effect on your own optimizer: set it there")


@dataclass
class Measures:
    """As the C++ has them."""

    value_loss: float = 0
    policy_loss: float = 0
    policy_entropy: float = 0
    gradient_norm: float = 0
    own_losses: dict[str, float] = field(default_factory=dict)
    own_learning_rate: float | None = None


@contextmanager
def _random_stream(seed: int, device: torch.device) -> Iterator[None]:
    devices = [] if device.type == "cpu" else [device]
    kind = device.type if devices else "cuda"
    with _random_lock, torch.random.fork_rng(devices, device_type=kind):
        torch.default_generator.manual_seed(seed % 2**63)
        for each in devices:
            generator = torch.Generator(each).manual_seed(seed % 2**63)
            torch.get_device_module(each).set_rng_state(generator.get_state(), each)
        yield


def _use_one_thread() -> None:
    """For the run's own threads, which fill the cores. The process's setting is left alone."""
    torch.get_num_threads()
    _core.use_one_math_thread()


def _batch_by_timing(game: Game, player: Callback) -> int:
    """A size at which the cost of a call, which matters to a small module, is a fifth at most."""

    def seconds(rows: int) -> float:
        leaves = arrays_of([game.start(1)] * rows, player.inputs)
        return min(timeit.repeat(lambda: player.evaluate(leaves), number=1, repeat=3))

    each_call = seconds(2)
    each_row = max((seconds(66) - each_call) / 64, 1e-9)
    return min(max(round(4 * each_call / each_row), CPU_BATCH), 2048)


def _player_of(game: Game, module: torch.nn.Module, batch_size: int = CPU_BATCH) -> Callback:
    callback = callback_of(game, module)
    if not is_on_cpu(module):
        return callback

    def evaluate(leaves: Arrays) -> object:
        _use_one_thread()
        return callback.evaluate(leaves)

    return replace(callback, evaluate=evaluate, batch=batch_size, on_every_thread=True)


class Average:
    """The weights that play, at one moment. They never change, so any thread may use them."""

    def __init__(self, learner: "ModuleLearner", module: torch.nn.Module) -> None:
        self._learner = learner
        self.module = module
        self.evaluator = _player_of(learner.game, module, learner.batch_size)

    def stored(self) -> Stored:
        return self._learner.identified(self.module) | self._learner.graph_for(self.module)


class ModuleLearner:
    """Has the methods of the C++ Learner, with arrays for batches and weights."""

    def __init__(
        self, game: Game, module: torch.nn.Module, method: Method, folder: pathlib.Path | None
    ) -> None:
        if not isinstance(module, torch.nn.Module):
            raise TypeError(f"network must be a torch.nn.Module, not {type(module).__name__}")
        if isinstance(uncompiled(module), BuiltInModule):
            raise InputError("to go on from a built-in network, give its file as `parent`")
        if method.loss is not None and not callable(method.loss):
            raise TypeError(f"loss must be callable, not {type(method.loss).__name__}")
        if method.history:
            set_history(module, method.history)
        self.game = game
        self.seed = 0
        self.batch_size = CPU_BATCH
        own = inputs_for(module)
        self.inputs = Inputs((*SEEN, *HEAD_START, *own.names), own.history).plus(
            method.features, method.history, method.global_state
        )
        self._loss = method.loss
        # A layer that has been frozen, in a module that has not, stays so.
        self._frozen = [each for each in module.modules() if module.training and not each.training]
        with torch.no_grad(), in_eval_mode([module]):
            ask(game, module, arrays_for(module, [game.start(1), game.start(2)]))
        require_storable(module)
        self._module = module
        self._folder = folder
        self.trained = trained_parameters(module)
        if not self.trained:
            raise InputError("the module has no parameters to train")
        self._device = next(iter(self.trained.values())).device
        self._optimiser = (
            RunsAdamW(self.trained)
            if method.optimizer is None
            else OwnOptimiser(self.trained, method.optimizer)
        )
        recipe = {
            "loss": method.loss and description_of(method.loss),
            "optimizer": self._optimiser.description,
        }
        self.recipe = {key: text for key, text in recipe.items() if isinstance(text, str)}
        self._gradient_norm = torch.zeros(())
        self._steps = 0
        self._template = plain_copy(module).eval()
        self._average = copy.deepcopy(self._template)
        try:
            self._graph = graph_of(game, self._template)
        except ExportError as error:
            self._drop_graph(error)

    def begin(self, seed: int, threads: int) -> "ModuleLearner":
        self.seed = seed
        # On one thread a run must repeat exactly, so there nothing may depend on a clock.
        if threads > 1 and is_on_cpu(self._template):
            self.batch_size = _batch_by_timing(self.game, _player_of(self.game, self._template))
        return self

    def identified(self, module: torch.nn.Module) -> Stored:
        """Its weights, with what it takes to know a module like it again."""
        _use_one_thread()
        stored = to_stored(weights_of(module), "module.") | head_start_tensor(module)
        # A module that raises will do so in play too, and its run must still be saved.
        with suppress(Exception):
            stored |= probe_of(self.game, module)
        return stored

    def graph_for(self, module: torch.nn.Module) -> Stored:
        """The run's graph, if it still answers as the module does with these weights."""
        try:
            if graph := self._graph:
                require_same_play(self.game, module, graph)
        except ExportError as error:
            self._drop_graph(error)
        except Exception:
            pass  # the module's own, as above
        return self._graph

    def _drop_graph(self, error: ExportError) -> None:
        self._graph = {}
        warnings.warn(
            f"only Python can play this module, as it cannot be exported: {error}", stacklevel=1
        )

    def measure(self, batch: Arrays) -> Measures:
        """By the standard losses, whatever it learns by, so that any two runs can be compared."""
        _use_one_thread()
        self._module.eval()
        with torch.no_grad():
            samples = self._on_device(batch)
            logits, values = ask(self.game, self._module, samples)
            losses = standard_losses(logits, values, samples)
            figures = [losses["value"], losses["policy"], policy_entropy(logits, samples)]
        return Measures(*torch.stack(figures).tolist())

    def find_gradient(self, batch: Arrays, policy_weight: float) -> Measures:
        _use_one_thread()
        self._module.train()
        for layer in self._frozen:
            layer.training = False
        self._module.zero_grad()
        samples = self._on_device(batch)
        # Dropout's stream follows from the run's seed and the step, so a stop does not change it.
        with _random_stream(self.seed + self._steps, self._device):
            if self._loss is None:
                parts = standard_losses(*ask(self.game, self._module, samples), samples)
                total = parts["value"] + policy_weight * parts["policy"]
            else:
                parts = parts_of(self._loss(self._module, samples))
                total = torch.stack(list(parts.values())).sum()
        torch.autograd.backward(total)
        for each in self.trained.values():
            if each.grad is not None and each.grad.is_sparse:
                each.grad = each.grad.to_dense()  # AdamW takes no other
        gradients = [each.grad for each in self.trained.values() if each.grad is not None]
        self._gradient_norm = torch.nn.utils.get_total_norm(gradients)
        # As one tensor, so that a device is waited for once.
        *figures, norm = torch.stack([*parts.values(), self._gradient_norm.to(total)]).tolist()
        if not all(map(math.isfinite, figures)):
            norm = math.nan  # which ends the run
        found = Measures(gradient_norm=norm, own_learning_rate=self._optimiser.own_rate)
        if self._loss is None:
            return replace(found, value_loss=figures[0], policy_loss=figures[1])
        return replace(found, own_losses=dict(zip(parts, figures, strict=True)))

    def apply_gradient(self, rate: float, decay: float, clip_norm: float, epsilon: float) -> None:
        torch.nn.utils.clip_grads_with_norm_(self.trained.values(), clip_norm, self._gradient_norm)
        self._optimiser.step(rate, decay, epsilon)
        self._steps += 1

    def move_average(self, share: float) -> None:
        moved, before = copy.deepcopy(self._average), weights_of(self._average)

        def towards(was: torch.Tensor, now: torch.Tensor) -> torch.Tensor:
            if not (now.is_floating_point() or now.is_complex()):
                return now
            return torch.where(now.isinf() | was.isinf(), now, was.lerp(now, share))

        set_weights(
            moved,
            {name: towards(before[name], now) for name, now in weights_of(self._module).items()},
        )
        self._average = moved

    def average(self) -> Average:
        return Average(self, self._average)

    def evaluator_of(self, stored: Stored) -> Callback:
        return _player_of(self.game, self._module_with(stored))

    def set_weights(self, stored: Stored) -> None:
        self._average = self._same_module_with(stored, stored)
        set_weights(self._module, weights_of(self._average))

    def state(self) -> Stored:
        stored = self.identified(self._average)
        stored |= to_stored(weights_of(self._module), "current.module.")
        stored |= to_stored({"steps": torch.tensor(self._steps)})
        return stored | self._optimiser.state()

    def restore(self, state: Stored) -> None:
        latest = self._folder and self._folder / "model.safetensors"
        is_version_1 = "head_start" not in state and latest and latest.exists()
        model = _core.read_file(str(latest), False)[1] if is_version_1 else {}
        self._average = self._same_module_with(state, model)
        set_weights(self._module, stored_weights(self._module, state, "current.module."))
        self._steps = int(from_stored(state, "steps").get("", 0))
        self._optimiser.restore(state)

    def _on_device(self, arrays: Arrays) -> Samples:
        return {name: torch.from_numpy(each).to(self._device) for name, each in arrays.items()}

    def _module_with(self, stored: Stored) -> torch.nn.Module:
        module = copy.deepcopy(self._template)
        set_weights(module, stored_weights(module, stored))
        return module

    def _same_module_with(self, stored: Stored, model: Stored) -> torch.nn.Module:
        """Refuses the weights of a module that computed something else."""
        _use_one_thread()
        module = self._module_with(stored)
        require_same_answers(self.game, module, stored)
        if "script" in model:
            require_same_operators(self.game, module, model["script"][2])
        return module


class ArmLearners:
    """For one arm of a study. Each of its runs trains a new module, made from the run's seed."""

    def __init__(self, game: Game, make: Callable[[], torch.nn.Module], method: Method) -> None:
        if isinstance(make, torch.nn.Module) or not callable(make):
            raise TypeError(
                "each of a study's networks must make a module, as its class does, so that every "
                f"seed has its own. One is a {type(make).__name__}"
            )
        self._game, self._make, self._method = game, make, method
        self._first = self.begin(0, 1)
        if set(self._first.trained.values()) & set(self.begin(0, 1).trained.values()):
            raise InputError(
                "each of a study's networks must make a new module, so that every seed has its "
                f"own, and {name_of(make)} gives the same weights each time"
            )
        inputs = ", ".join(self._first.inputs.names)
        shown = description_of(make) + f", shown {inputs} and {self._first.inputs.history} plies"
        self.recipe = self._first.recipe | {"network": shown}
        self.evaluator_of = self._first.evaluator_of

    def begin(self, seed: int, threads: int) -> ModuleLearner:
        with _random_stream(seed, torch.device("cpu")):
            learner = ModuleLearner(self._game, self._make(), self._method, None)
        return learner.begin(seed, threads)


@contextmanager
def learner_of(
    game: Game, module: torch.nn.Module, method: Method, folder: pathlib.Path
) -> Iterator[ModuleLearner]:
    """For one run. The module is left with the run's average weights, in the mode that it had."""
    learner = ModuleLearner(game, module, method, folder)
    modes = {layer: layer.training for layer in module.modules()}
    try:
        yield learner
    finally:
        set_weights(module, weights_of(learner.average().module))
        module.zero_grad()
        for layer, training in modes.items():
            layer.training = training
