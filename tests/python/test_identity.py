"""Stored games are reused only for a bot that can be told to be the same."""

import random
import socket
import subprocess
import sys

import numpy as np
import pytest
from networks import Net, train
from torch import nn

import outback

COLUMN = 0


def nth(index):
    return lambda view: view.legal_moves()[index]


def by_global(view):
    return view.legal_moves()[COLUMN]


class Table:
    def __init__(self, order):
        self.order, self.rng = np.array(order), random.Random()

    def __call__(self, view):
        return max(view.actions().values(), key=self.order.__getitem__)


def play(bot, folder):
    return outback.match("connect4", bot, "random", games=4, out=folder).game_length


@pytest.mark.parametrize(
    ("make", "other"),
    [
        (lambda: lambda view: view.legal_moves()[0], lambda view: view.legal_moves()[-1]),
        (lambda: nth(0), nth(-1)),
        (lambda: Table(range(7)), Table(range(7, 0, -1))),
        (
            lambda: outback.SearchBot(Net(), sims=1),
            outback.SearchBot(Net(activation=nn.Tanh), sims=1),
        ),
    ],
)
def test_another_bot_under_the_same_name_is_refused(make, other, tmp_path):
    assert play(make(), tmp_path) == play(make(), tmp_path)
    with pytest.raises(outback.InputError, match="has changed since its games.*new name"):
        play(other, tmp_path)


def test_globals_and_files_count(tmp_path, monkeypatch):
    play(by_global, tmp_path / "global")
    monkeypatch.setitem(globals(), "COLUMN", -1)
    with pytest.raises(outback.InputError, match="has changed"):
        play(by_global, tmp_path / "global")

    path = tmp_path / "column.txt"

    def by_file(view):
        return view.legal_moves()[int(path.read_text())]

    path.write_text("0")
    play(by_file, tmp_path / "file")
    path.write_text("-1")
    with pytest.raises(outback.InputError, match="column.txt was"):
        play(by_file, tmp_path / "file")


def test_a_bot_that_cannot_be_read_resumes_only_if_it_is_vouched_for(tmp_path):
    with socket.socket() as connection:

        def remote(view):
            return connection and view.legal_moves()[0]

        play(remote, tmp_path / "unknown")
        with pytest.raises(outback.InputError, match="it holds a socket.*`identity`"):
            play(remote, tmp_path / "unknown")
        remote.identity = "version 1"
        assert play(remote, tmp_path / "vouched") == play(remote, tmp_path / "vouched")


def test_the_same_script_resumes_in_another_process(tmp_path):
    script = """if True:
        import dataclasses, functools, random, sys, numpy as np, outback
        LIKED, rng = {"3", "4", "5"}, np.random.default_rng()
        @functools.cache
        def worth(move):
            return move in LIKED
        @dataclasses.dataclass
        class Bot:
            helper: object
            def __call__(self, view):
                return max(view.legal_moves(), key=lambda move: worth(move) + rng.random())
        bot = Bot(outback.Bot("connect4", "net"))
        print(outback.match("connect4", bot, "random", int(sys.argv[2]), out=sys.argv[1]).games)"""
    for games in "2", "4":
        done = subprocess.run(
            [sys.executable, "-c", script, tmp_path, games], capture_output=True, text=True
        )
        assert done.stdout.strip() == games, done.stderr
    assert "2 of the games are already played" in done.stderr


def test_a_run_against_another_function_is_refused(tmp_path):
    train(tmp_path, None, 4, against=nth(0))
    assert train(tmp_path, None, 8, against=nth(0)).games == 8
    with pytest.raises(outback.InputError, match="trained with another seats.against"):
        train(tmp_path, None, 12, against=nth(-1))


def test_each_seat_has_a_copy_of_its_own_in_each_game():
    games = []

    class Remembers:
        def __init__(self):
            self.seats, self.rng = [], random.Random(1)

        def new_game(self, seed):
            assert not self.seats
            games.append((self.seats, self.rng.random()))

        def __call__(self, view):
            self.seats.append(view.turn)
            return view.legal_moves()[0]

    outback.match("jackaroo", Remembers(), "random", games=4)
    env = outback.gym_env("jackaroo", Remembers(), seat=0)
    observation, _ = env.reset(seed=1)
    env.step(observation["action_mask"].argmax())
    assert [len(set(seats)) for seats, _ in games] == [1] * (4 * 2 + 3)
    assert len({draw for _, draw in games[:8]}) == 8
