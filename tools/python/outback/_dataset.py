"""Stored samples."""

import os
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

from numpy.typing import NDArray

from outback import _core, _games
from outback._arguments import Path, path_text, whole_number
from outback._batches import HEAD_START, SEEN, Inputs
from outback._games import Game


class ShardDataset:
    """The samples in a run's folder, or in `outback selfplay`'s, for PyTorch's DataLoader.

    Each is a dict of arrays:

        observation, action_mask, seat: As in a `Batch`.
        head_start, team_head_start: [actions] and [teams], logits from the game's formula.
        policy, has_policy: [actions], the search's target, and whether there is one.
        values, has_values: [seats], from -1 to 1 with the viewer's first, and likewise.
        result: [seats], how the game ended, in the same form.
        moves_left: The plies from here to its end.

    These are there when they are asked for:

        history: As in a `Batch`.
        global_state: [seats, ...], every seat's observation, the viewer's first.
        features, move_actions, move_features: As in a `Batch`.

    It holds the shards in memory, and makes each observation when it is asked for.
    """

    def __init__(
        self,
        game: str | Game,
        folder: Path,
        *,
        history: int = 0,
        features: bool = False,
        global_state: bool = False,
    ) -> None:
        self._inputs = Inputs((*SEEN, *HEAD_START)).plus(features, history, global_state)
        self.game = _games.game(game)
        self.folder = os.path.abspath(path_text(folder))
        try:
            self._samples = _core.StoredSamples(self.game._rules, self.folder)
        except _core.InputError as error:
            raise _core.InputError(self.game._explained(str(error))) from None
        for warning in self._samples.warnings:
            warnings.warn(self.game._explained(warning), stacklevel=2)

    def __len__(self) -> int:
        return self._samples.size()

    def __getitem__(self, index: int) -> dict[str, NDArray[Any]]:
        return self.__getitems__([index])[0]

    def __getitems__(self, indices: Sequence[int]) -> list[dict[str, NDArray[Any]]]:
        """For a DataLoader, which can stack them only if they are padded alike."""
        columns = self.rows(indices).items()
        return [{name: column[row] for name, column in columns} for row in range(len(indices))]

    def rows(self, indices: Iterable[int]) -> dict[str, NDArray[Any]]:
        """Many samples as one batch, which is much quicker than one at a time."""
        positions = range(len(self))
        return self._samples.rows(
            [positions[whole_number("an index", index, -(2**62), 2**62)] for index in indices],
            self._inputs,
        )

    def __getstate__(self) -> tuple[object, ...]:
        """The samples themselves, since a run's folder changes."""
        return self.game, self.folder, self._samples.shards(), self._inputs

    def __setstate__(self, stored: tuple[Any, ...]) -> None:
        self.game, self.folder, shards, self._inputs = stored
        self._samples = _core.StoredSamples(self.game._rules, shards)
