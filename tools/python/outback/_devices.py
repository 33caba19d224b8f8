"""Playing a module on an accelerator."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import torch

Ask = Callable[[Mapping[str, torch.Tensor]], tuple[torch.Tensor, torch.Tensor]]

# Half precision may move a value, or a legal move's probability, by this much.
ALLOWED_GAP = 0.01
_BATCHES_BETWEEN_CHECKS = 256
_ROWS_IN_A_CHECK = 64
# cuDNN plans each layer again for each size of batch that it has not met.
_ROWS_STEP = 64


@functools.cache
def _stream_for_play(device: torch.device) -> Any:
    """So that play does not queue behind a training step."""
    backend = torch.get_device_module(device)
    return backend.Stream() if device.type == "cpu" else backend.Stream(device)


class DevicePlayer:
    """Asks a module for a batch's legal logits and its values, in half precision if that will do.

    Arrays cross in page-locked buffers, which PyTorch keeps and hands out again.
    """

    def __init__(self, ask: Ask, device: torch.device) -> None:
        self._ask = ask
        self._device = device
        self._backend = torch.get_device_module(device)
        self._is_pinned = device.type == "cuda"
        self._stream = _stream_for_play(device)
        self._stream.wait_stream(self._backend.current_stream(device))  # for the module's weights
        self._batches = 0
        self.is_half = True

    def __call__(self, arrays: Mapping[str, Any]) -> tuple[Any, Any]:
        with torch.no_grad(), self._backend.stream(self._stream):
            inputs = {name: self._send(each) for name, each in arrays.items()}
            legal, rows = inputs.pop("legal"), len(inputs["observation"])
            if rows % _ROWS_STEP:
                padded = torch.arange(rows + -rows % _ROWS_STEP, device=self._device) % rows
                inputs = {name: each[padded] for name, each in inputs.items()}
            if self.is_half and self._batches % _BATCHES_BETWEEN_CHECKS == 0:
                self.is_half = self._half_agrees(inputs, legal)
            self._batches += 1
            answers = self._fetch(inputs, legal)
            if self.is_half and not answers.isfinite().all():
                self.is_half = False
                answers = self._fetch(inputs, legal)
        values = answers[len(legal) :].view(len(inputs["observation"]), -1)
        return answers[: len(legal)].numpy(), values[:rows].numpy()

    def _send(self, array: Any) -> torch.Tensor:
        tensor = torch.from_numpy(array)
        staged = tensor.pin_memory() if self._is_pinned else tensor
        return staged.to(self._device, non_blocking=True)

    def _answer(self, inputs: Mapping[str, torch.Tensor], in_half: bool) -> list[torch.Tensor]:
        with torch.autocast(self._device.type, torch.float16, enabled=in_half):
            return [each.float() for each in self._ask(inputs)]

    def _fetch(self, inputs: Mapping[str, torch.Tensor], legal: torch.Tensor) -> torch.Tensor:
        """As one tensor, so that the device is waited for once."""
        logits, values = self._answer(inputs, self.is_half)
        answers = torch.cat([logits.flatten()[legal], values.flatten()])
        return torch.empty(len(answers), pin_memory=self._is_pinned).copy_(answers)

    def _half_agrees(self, inputs: Mapping[str, torch.Tensor], legal: torch.Tensor) -> bool:
        some = {name: each[:_ROWS_IN_A_CHECK] for name, each in inputs.items()}

        def played(in_half: bool) -> torch.Tensor:
            logits, values = self._answer(some, in_half)
            masked = torch.full_like(logits, -1e9).flatten()
            kept = legal[legal < logits.numel()]
            masked[kept] = logits.flatten()[kept]
            return torch.cat([masked.view(logits.shape).softmax(1), values], 1)

        exact = played(in_half=False)
        try:
            return bool((played(in_half=True) - exact).abs().max() <= ALLOWED_GAP)
        except RuntimeError:
            return False  # one of its operators has no half-precision kernel
