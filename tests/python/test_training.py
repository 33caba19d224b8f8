import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from networks import SMALL, Net, same_weights, train
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch import nn

import outback


def test_a_module_learns_and_the_command_line_plays_it(tmp_path):
    def score(bot):
        return outback.match("connect4", bot, "greedy", games=1000, threads=1).score

    net = Net()
    before = score(outback.SearchBot(net, sims=0))
    settings = {"play.games_in_flight": 128, "search": {"sims": 24}, "optimiser.batch": 256}
    assert train(tmp_path, net, 4000, settings=settings).games == 4000
    after = score(outback.SearchBot(net, sims=0))
    # Each score is good to about 3 points.
    assert after > before + 0.08
    assert net.training
    assert same_weights(outback.load_weights(Net(), "connect4", tmp_path), net)
    command = ["match", "connect4", f"net:sims=0,path={tmp_path}", "greedy", "--games", "1000"]
    printed = subprocess.check_output([sys.executable, "-m", "outback", *command, "--json"])
    assert json.loads(printed)["score"] == pytest.approx(after, abs=0.005)


def test_a_module_trains_on_each_game_with_several_threads(game, tmp_path):
    lines = []
    settings = {"play.games_in_flight": 2, "search": {"sims": 2}}
    games = 100 if game.name == "connect4" else 8
    train(
        tmp_path, outback.HeadStart(Net(game, 8)), games, game, 3, settings, on_metrics=lines.append
    )
    assert lines[-1]["steps"] > 0
    assert lines == [
        json.loads(line) for line in (tmp_path / "metrics.jsonl").read_text().splitlines()
    ]


def test_stopping_halfway_changes_nothing(tmp_path):
    whole, resumed, one = Net(), Net(), {"play.games_in_flight": 1}
    train(tmp_path / "whole", whole, 120, settings=one)
    train(tmp_path / "halves", halfway := Net(), 70, settings=one)
    train(tmp_path / "halves", resumed, 120, settings=one)
    assert same_weights(whole, resumed)
    assert not same_weights(whole, halfway)


def test_a_module_has_a_ladder_a_parent_and_tensorboard(tmp_path):
    train(tmp_path / "parent", Net(), 100)
    ladder = {"ladder.share": 0.1, "ladder.sims": 0, "ladder.opponents": ["random"]}
    wanted = {"value_loss", "ladder/random", "ladder/parent"}
    # The ladder has a share of the run's time, so a slow machine needs a longer run.
    for seconds in (4, 16, 64):
        outback.train(
            "connect4",
            tmp_path / "run",
            time=seconds,
            network=Net(),
            parent=tmp_path / "parent",
            settings=SMALL | ladder,
            tensorboard=tmp_path / "board",
        )
        tags = set(EventAccumulator(str(tmp_path / "board")).Reload().Tags()["tensors"])
        if wanted <= tags:
            break
    assert wanted <= tags


@pytest.mark.parametrize("where", ["on_metrics", "play", "step"])
def test_an_exception_comes_back_with_the_run_saved(where, tmp_path):
    raised, lines = LookupError("mine"), []

    def fail_at(place):
        if place == where and lines and lines[-1]["steps"] > 10:
            raise raised

    def on_metrics(line):
        lines.append(line)
        fail_at("on_metrics")

    net = Net()
    net.register_forward_hook(lambda module, *_: fail_at("step" if module.training else "play"))
    often = {"storage.metrics_seconds": 0.05}
    with pytest.raises(LookupError) as caught:
        train(tmp_path, net, 10**6, threads=2, settings=often, on_metrics=on_metrics)
    assert caught.value is raised
    assert train(tmp_path, Net(), 0, settings=often).games >= lines[-1]["games"]


def test_the_wrong_network_for_a_folder_is_named(tmp_path):
    train(tmp_path / "module", Net(), 1)
    train(tmp_path / "sparse", None, 1)
    for folder, network, cause in [
        ("module", None, "train it from Python"),
        ("module", Net(width=8), "'body.1.bias' has the shape"),
        ("sparse", Net(), "a module was given"),
        ("new", nn.Flatten(), r"must return \(logits, values\)"),
    ]:
        with pytest.raises((outback.InputError, TypeError), match=cause):
            train(tmp_path / folder, network, 2)
    assert not (tmp_path / "new").exists()


def test_a_built_in_network_trains_and_leaves_pytorch_alone(tmp_path):
    before = torch.get_rng_state(), torch.get_num_threads()
    residual = {"network": {"architecture": "residual", "width": 32, "depth": 2}}
    train(tmp_path, None, 100, settings=residual)
    assert torch.equal(before[0], torch.get_rng_state())
    assert before[1] == torch.get_num_threads()
    network, states = outback.network("connect4", tmp_path), [outback.game("connect4").parse("44")]
    for own, in_torch in zip(network(states), network.module()(outback.batch(states)), strict=True):
        np.testing.assert_allclose(in_torch.detach(), own, atol=1e-4)


def test_shards_read_as_a_dataset_and_teach_a_module(tmp_path):
    command = [
        "selfplay",
        "connect4",
        "--bot",
        "mcts:sims=30",
        "--games",
        "60",
        "--opening",
        "none",
    ]
    command += [
        "--set",
        "play.random_moves=0",
        "--set",
        "targets.lambda=1",
        "--out",
        tmp_path / "data",
    ]
    subprocess.check_output([sys.executable, "-m", "outback", *command])
    dataset = outback.ShardDataset("connect4", tmp_path / "data")
    (batch,) = torch.utils.data.DataLoader(dataset, batch_size=len(dataset))
    assert torch.allclose(batch["policy"].sum(1), batch["has_policy"].float())
    assert not batch["policy"][~batch["action_mask"]].any()
    stones = batch["observation"].sum((1, 2, 3))
    assert stones[:3].tolist() == [0, 1, 2]
    assert torch.equal(batch["seat"], stones.int() % 2)
    # Whoever made a game's last move has not lost it.
    assert (batch["values"][:-1][stones[1:] == 0][:, 0] >= 0).all()
    with pytest.raises(IndexError):
        dataset[len(dataset)]

    student = Net()
    assert train(tmp_path / "run", student, None, data=tmp_path / "data").games == 60
    assert not same_weights(student, Net())


def test_short_calls_do_not_keep_only_the_shortest_games(tmp_path):
    settings = {"play.games_in_flight": 128}
    for call in range(1, 6):
        in_parts = train(tmp_path / "parts", Net(), 60 * call, settings=settings)
    whole = train(tmp_path / "whole", Net(), 300, settings={"play.games_in_flight": 1})
    assert in_parts.samples > 0.8 * whole.samples


def test_a_frozen_layer_stays_so(tmp_path):
    net = Net()
    norm = net.body[2].eval()
    train(tmp_path, net, 200)
    assert net.training and not norm.training and not norm.running_mean.any()
