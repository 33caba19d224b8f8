"""A network that likes batches is given them, whoever plays with it."""

import json
import multiprocessing
import re
import threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from networks import Net, same_weights, train

import outback


class Evaluator:
    """Its answers depend on each position alone."""

    def __init__(self, game):
        self.game = outback.game(game)
        self.sizes, self.threads = [], set()

    def __call__(self, batch):
        self.sizes.append(len(batch))
        self.threads.add(threading.get_ident())
        cells = (8 * batch.observation).astype(np.int64).reshape(len(batch), -1)
        mixed = (cells * np.arange(cells.shape[1])).sum(1, keepdims=True)
        logits = (mixed + 3 * np.arange(self.game.action_count)) % 7 / 7
        return logits, (mixed % 5 - 2) / 10 * (-1) ** np.arange(self.game.seats)


@pytest.mark.parametrize("game", ["connect4", "billabong:max-turns=12", "jackaroo:max-turns=12"])
def test_a_match_fills_batches_on_the_callers_thread_and_any_threads_play_alike(game, tmp_path):
    def play(threads):
        evaluate = Evaluator(game)
        bot = outback.SearchBot(evaluate, sims=8)
        bot.identity = "fixed"
        outback.match(game, bot, "greedy", games=400, threads=threads, out=tmp_path / str(threads))
        assert evaluate.threads == {threading.get_ident()}
        assert np.mean(evaluate.sizes) > 50
        lines = (tmp_path / str(threads) / "games.jsonl").read_text().splitlines()
        return [json.loads(line)["moves"] for line in lines]

    assert play(1) == play(3)


def test_a_large_search_finds_what_a_small_one_does():
    game = outback.game("connect4")
    states = [game.opening(seed) for seed in range(1500)]
    evaluate = Evaluator(game)
    many = outback.search(states, evaluate, sims=16)
    assert evaluate.threads == {threading.get_ident()}
    few = outback.search(states[:100], evaluate, sims=16)
    assert [(each.move, each.value) for each in many[:100]] == [
        (each.move, each.value) for each in few
    ]


def test_a_bot_on_the_clock_does_not_share_its_thread():
    evaluate = Evaluator("connect4")
    bot = outback.SearchBot(evaluate, ms=1, batch=4)
    outback.match("connect4", bot, "random", games=20, threads=1)
    assert max(evaluate.sizes) <= 4


def test_a_stop_drops_no_game_in_flight(tmp_path):
    for games in range(40, 241, 40):
        train(tmp_path, Net(), games, settings={"play.games_in_flight": 4})
    samples = outback.ShardDataset("connect4", tmp_path)
    numbers = []
    for shard in sorted((tmp_path / "data").iterdir()):
        raw = shard.read_bytes()
        numbers += [int(each.split(b",")[0]) for each in raw.split(b'"number":')[1:]]
    assert len(samples) > 0
    assert len(set(numbers)) == len(numbers) == 240
    # Only those that are still in flight, or waiting, are missing.
    assert set(range(220)) <= set(numbers)


def test_short_calls_repeat_exactly(tmp_path):
    nets = Net(), Net()
    for name, net in zip("ab", nets, strict=True):
        for games in (50, 100, 150):
            train(tmp_path / name, net, games)
    assert same_weights(*nets)


def peak_megabytes_after(folder, calls):
    for games in calls:
        train(folder, Net(width=2048), games, settings={"replay.first_samples": 10**6})
    # Not ru_maxrss, which starts at the parent process's size.
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def test_many_calls_hold_no_more_memory_than_a_few(tmp_path, monkeypatch):
    # Left to move this threshold, glibc keeps freed blocks, and the peak wanders by 20 MB.
    monkeypatch.setenv("MALLOC_MMAP_THRESHOLD_", str(128 << 10))
    # In a process of its own, since other tests leave a peak, and gaps in the heap.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        few = process.submit(peak_megabytes_after, tmp_path, range(1, 6)).result()
        assert process.submit(peak_megabytes_after, tmp_path, range(6, 26)).result() < few + 4


def test_a_bad_argument_is_named_as_python_has_it(tmp_path):
    for call, words in [
        (lambda: outback.match("connect4", "random", "random", games=0), "^games must be"),
        (lambda: outback.match("connect4", "random", "random", sprt=(5, 0)), "^sprt must be"),
        (
            lambda: outback.match("connect4", "random", "random", correct_luck=True),
            "`correct_luck`",
        ),
        (
            lambda: outback.tournament("connect4", ["random", "greedy"], anchor="--x"),
            "^`anchor` names '--x'",
        ),
        (
            lambda: outback.train("connect4", tmp_path, games=1, settings={"a": 1}),
            "^`settings` 'a=1'",
        ),
        (lambda: outback.train("connect4", tmp_path, time="soon"), "^time must be"),
        (lambda: outback.study("connect4", tmp_path), "`games` or `time`, as in games=10000"),
    ]:
        with pytest.raises(outback.InputError, match=words):
            call()
