"""Pickling, forking, signals and threads."""

import copy
import json
import multiprocessing
import os
import pickle
import resource
import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from networks import Net, train

import outback


@pytest.fixture(params=[copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def clone(request):
    return request.param


def test_results_are_plain_mappings(clone):
    result = outback.tournament("connect4", ["greedy", "random"], games=4)
    assert "ratings" in result and "score" not in result
    assert json.loads(json.dumps(result)) == result == vars(result) == clone(result)
    assert clone(result).ratings[0].name == result["ratings"][0]["name"]


def test_analyses_networks_and_bots_are_copied(clone, tmp_path):
    train(tmp_path, None, 1)
    state = outback.game("connect4").parse("414243")
    network = outback.network("connect4", tmp_path)
    bot = outback.Bot("connect4", f"net:path={tmp_path},sims=0,noise=50")
    bot(state)
    (tmp_path / "model.safetensors").unlink()
    (analysis,) = outback.search([state], clone(network), sims=50)
    assert (clone(analysis).move, clone(analysis).proven, clone(analysis).plies) == ("4", "win", 1)
    assert repr(clone(analysis).candidates) == repr(analysis.candidates)
    twin, start = clone(bot), state.game.start()
    assert [twin(start) for _ in range(20)] == [bot(start) for _ in range(20)]


def test_environments_are_copied_in_mid_game(clone, game):
    envs = outback.VectorEnv(game, 3, seed=1, random_openings=True)
    assert np.array_equal(clone(envs).reset().observation, (step := envs.reset()).observation)
    twin = clone(envs)
    for _ in range(150):
        actions = step.action_mask.argmax(1)
        step, other = envs.step(actions), twin.step(actions)
        assert all(map(np.array_equal, step, other))
    assert np.array_equal(clone(step).truncated, step.truncated)

    env = outback.gym_env(game, "random")
    observation, _ = env.reset(seed=1)
    twin, action = clone(env), observation["action_mask"].argmax()
    assert np.array_equal(twin.step(action)[0]["observation"], env.step(action)[0]["observation"])


def test_a_dataset_keeps_the_samples_that_it_had(clone, tmp_path):
    train(tmp_path, None, 5)
    dataset = outback.ShardDataset("connect4", tmp_path)
    train(tmp_path, None, 10)
    twin, everything = clone(dataset), range(len(dataset))
    assert len(twin) == len(dataset) < len(outback.ShardDataset("connect4", tmp_path))
    np.testing.assert_equal(twin.rows(everything), dataset.rows(everything))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_steps_its_environments_and_holds_no_lock(tmp_path):
    envs, fork = outback.VectorEnv("connect4", 512, threads=2), multiprocessing.get_context("fork")
    step, may_end = envs.reset(), fork.Event()

    def in_child():
        nonlocal envs
        envs.step(step.action_mask.argmax(1))
        del envs
        may_end.wait(60)

    child = fork.Process(target=in_child, daemon=True)
    train(tmp_path, None, 5, on_metrics=lambda line: child.pid or child.start())
    assert train(tmp_path, None, 6).games == 6
    may_end.set()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_saves_the_run_and_then_ends_the_process(number, tmp_path):
    script = """if True:
        import sys, outback
        settings = {"storage.metrics_seconds": 0.05}
        def tell(line):
            print(line["games"], flush=True)
        outback.train("connect4", sys.argv[1], time="1h", settings=settings, on_metrics=tell)"""
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], stdout=subprocess.PIPE) as run:
        games = int(run.stdout.readline())
        run.send_signal(number)
        run.communicate(timeout=60)
    assert run.returncode == -number
    assert outback.train("connect4", tmp_path, games=0).games >= games > 0


@pytest.mark.parametrize("network", [None, Net()])
def test_training_leaves_pytorchs_threads_as_they_were_set(network, tmp_path):
    def on_a_new_thread():
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(torch.get_num_threads).result()

    before, seen = torch.get_num_threads(), set()
    torch.set_num_threads(2)
    try:
        train(tmp_path, network, 60, on_metrics=lambda line: seen.add(on_a_new_thread()))
        assert seen | {on_a_new_thread(), torch.get_num_threads()} == {2}
    finally:
        torch.set_num_threads(before)


def test_an_outside_engine_leaves_the_limit_on_open_files():
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    script = Path(__file__).parents[2] / "examples/random_bot.py"
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (before[1], before[1]))
        outback.match(
            "connect4", "ugi:cmd=" + shlex.join([sys.executable, str(script)]), "random", 2
        )
        assert resource.getrlimit(resource.RLIMIT_NOFILE) == (before[1], before[1])
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)


def test_searches_by_the_clock_take_memory_as_they_use_it():
    script = """if True:
        import resource, outback
        game = outback.game("connect4")
        network, states = outback.network(game), [game.opening(seed) for seed in range(200)]
        resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
        outback.search(states, network, ms=5)"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_text_that_is_not_unicode_is_named():
    state = outback.game("connect4").start()
    for call in state.play, state.spell, state.game.parse, outback.game:
        with pytest.raises(outback.InputError, match="valid Unicode"):
            call("\udcff")
    with pytest.raises(outback.InputError, match="valid Unicode"):
        outback.match("connect4", lambda view: "\udcff", "random")


def test_a_package_with_no_module_for_this_python_says_so(tmp_path):
    (tmp_path / "outback").mkdir()
    (tmp_path / "outback/__init__.py").write_text(Path(outback.__file__).read_text())
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", "import outback"], env=environment, capture_output=True
    )
    assert b"was not built for Python" in done.stderr
