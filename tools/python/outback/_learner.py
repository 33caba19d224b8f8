"""The steps of training for a user's module. The run around them is the C++'s."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch

from outback._builtin_module import BuiltInModule
from outback._core import InputError
from outback._evaluators import Callback, in_eval_mode
from outback._games import Game
from outback._modules import Arrays, ask, callback_of, load_arrays, script_of, to_arrays, weights_of

# The value loss, the policy loss, the policy's entropy and the gradient's norm.
Measures = tuple[float, float, float, float]

_MOMENTS = {"exp_avg": "adam.mean.module.", "exp_avg_sq": "adam.square.module."}


class Average:
    """The weights that play, at one moment. They never change, so any thread may use them."""

    def __init__(self, game: Game, module: torch.nn.Module, script: Arrays) -> None:
        self.module = module
        self.evaluator = callback_of(game, module)
        self._script = script

    def arrays(self) -> Arrays:
        return to_arrays(weights_of(self.module)) | self._script


class ModuleLearner:
    """Has the methods of the C++ ParallelLearner, with arrays for batches and weights."""

    def __init__(self, game: Game, module: torch.nn.Module) -> None:
        if isinstance(module, BuiltInModule):
            raise InputError("to go on from a built-in network, give its file as `parent`")
        # A layer that has been frozen, in a module that has not, stays so.
        self._frozen = [each for each in module.modules() if module.training and not each.training]
        with torch.no_grad(), in_eval_mode([module]):
            ask(game, module, np.stack([game.start(seed).observation() for seed in (1, 2)]))
        self._game = game
        self._module = module
        self._trained = {
            name: each for name, each in module.named_parameters() if each.requires_grad
        }
        if not self._trained:
            raise InputError("the module has no parameters to train")
        self._device = next(iter(self._trained.values())).device
        self._optimiser = torch.optim.AdamW(self._trained.values(), betas=(0.9, 0.995))
        self._gradient_norm = torch.zeros(())
        self._script = script_of(game, module)
        self._template = copy.deepcopy(module).eval()
        self._average = copy.deepcopy(self._template)

    def measure(self, batch: Arrays) -> Measures:
        self._module.eval()
        with torch.no_grad():
            value, policy, entropy = self._losses(batch).tolist()
        return value, policy, entropy, 0

    def find_gradient(self, batch: Arrays, policy_weight: float) -> Measures:
        self._module.train()
        for layer in self._frozen:
            layer.training = False
        self._optimiser.zero_grad()
        losses = self._losses(batch)
        torch.autograd.backward(losses[0] + policy_weight * losses[1])
        gradients = [each.grad for each in self._trained.values() if each.grad is not None]
        self._gradient_norm = torch.nn.utils.get_total_norm(gradients)
        # As one tensor, so that a device is waited for once.
        value, policy, entropy, norm = torch.cat([losses, self._gradient_norm.view(1)]).tolist()
        return value, policy, entropy, norm

    def apply_gradient(self, rate: float, decay: float, clip_norm: float, epsilon: float) -> None:
        torch.nn.utils.clip_grads_with_norm_(self._trained.values(), clip_norm, self._gradient_norm)
        self._optimiser.param_groups[0].update(lr=rate, weight_decay=decay, eps=epsilon)
        self._optimiser.step()

    def move_average(self, share: float) -> None:
        moved = copy.deepcopy(self._average)
        before = self._average.state_dict()
        moved.load_state_dict(
            {
                name: before[name].lerp(now, share) if now.is_floating_point() else now
                for name, now in weights_of(self._module).items()
            },
            strict=False,
        )
        self._average = moved

    def average(self) -> Average:
        return Average(self._game, self._average, self._script)

    def evaluator_of(self, weights: Arrays) -> Callback:
        return callback_of(self._game, self._module_with(weights))

    def set_weights(self, weights: Arrays) -> None:
        self._average = self._module_with(weights)
        load_arrays(self._module, weights)

    def state(self) -> Arrays:
        arrays = to_arrays(weights_of(self._average))
        arrays |= to_arrays(weights_of(self._module), "current.module.")
        for name, parameter in self._trained.items():
            if moments := self._optimiser.state.get(parameter):
                for key, prefix in _MOMENTS.items():
                    arrays |= to_arrays({name: moments[key]}, prefix)
                arrays |= to_arrays({name: moments["step"]}, "adam.steps.module.")
        return arrays

    def restore(self, state: Arrays) -> None:
        self._average = self._module_with(state)
        load_arrays(self._module, state, "current.module.")
        for name, parameter in self._trained.items():
            if (steps := state.get("adam.steps.module." + name)) is not None:
                self._optimiser.state[parameter] = {"step": torch.from_numpy(steps)} | {
                    key: torch.from_numpy(state[prefix + name]).to(parameter)
                    for key, prefix in _MOMENTS.items()
                }

    def _module_with(self, weights: Arrays) -> torch.nn.Module:
        module = copy.deepcopy(self._template)
        load_arrays(module, weights)
        return module

    def _losses(self, arrays: Arrays) -> torch.Tensor:
        """The value's and the policy's cross-entropies, and the policy's entropy."""
        logits, values = ask(self._game, self._module, arrays.pop("observation"))
        batch: dict[str, Any] = {
            name: torch.from_numpy(array).to(self._device) for name, array in arrays.items()
        }

        def mean(losses: torch.Tensor, where: str) -> torch.Tensor:
            result: torch.Tensor = (losses * batch[where]).sum() / batch[where].sum().clamp(min=1)
            return result

        # The floor keeps the loss of a value that has reached 1 or -1 finite.
        won, lost = (((1 + sign * values.float()) / 2).clamp(min=1e-6).log() for sign in (1, -1))
        score = (1 + batch["values"]) / 2
        value_loss = -(score * won + (1 - score) * lost).mean(1)
        legal = (logits.float() + batch["head_start"]).masked_fill(~batch["action_mask"], -1e9)
        log_policy = legal.log_softmax(1)
        policy_loss = -(batch["policy"] * log_policy).sum(1)
        entropy = -(log_policy.exp() * log_policy).sum(1).detach()
        return torch.stack(
            [
                mean(value_loss, "has_values"),
                mean(policy_loss, "has_policy"),
                mean(entropy, "has_policy"),
            ]
        )


@contextmanager
def learner_of(game: Game, module: torch.nn.Module) -> Iterator[ModuleLearner]:
    """For one run. The module is left with the run's average weights, in the mode that it had."""
    threads = torch.get_num_threads()
    modes = {layer: layer.training for layer in module.modules()}
    learner = ModuleLearner(game, module)
    # Each of the run's own threads calls the module.
    torch.set_num_threads(1)
    try:
        yield learner
    finally:
        torch.set_num_threads(threads)
        module.load_state_dict(learner.average().module.state_dict())
        module.zero_grad()
        for layer, training in modes.items():
            layer.training = training
