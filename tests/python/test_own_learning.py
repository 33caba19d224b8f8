import json

import numpy as np
import pytest
import torch
from torch import nn

import outback

QUICK = {"search.sims": 4, "replay.first_samples": 200, "ladder.share": 0, "optimiser.batch": 64}


class ThreeHeads(nn.Module):
    def __init__(self, width=16):
        super().__init__()
        self.layers = nn.Sequential(
            nn.Flatten(), nn.Linear(84, width), nn.ReLU(), nn.Linear(width, 10)
        )

    def forward(self, observation):
        logits, values, left = self.layers(observation).split([7, 2, 1], 1)
        return logits, values.tanh(), left[:, 0]


def with_moves_left(network, samples):
    logits, values, left = network(samples["observation"])
    return outback.standard_losses(logits, values, samples) | {
        "left": (left - samples["moves_left"]).square().mean()
    }


def sgd(parameters, rate=0.02):
    optimiser = torch.optim.SGD(parameters, rate, momentum=0.9)
    return optimiser, torch.optim.lr_scheduler.StepLR(optimiser, 5, 0.9)


def train(folder, games, settings=QUICK, **arguments):
    torch.manual_seed(1)
    net, lines = ThreeHeads(), []
    outback.train(
        "connect4",
        folder,
        games=games,
        network=net,
        settings=settings,
        threads=1,
        on_metrics=lines.append,
        **arguments,
    )
    return net, lines


def test_an_extra_head_learns_and_its_loss_is_in_the_metrics(tmp_path):
    net, lines = train(tmp_path / "run", 1000, loss=with_moves_left, tensorboard=tmp_path / "board")
    # A loss of over 50 would end a run with the standard one.
    assert lines[0]["losses"].keys() == {"value", "policy", "left"}
    assert lines[0]["losses"]["left"] > 20
    assert lines[-1]["value_loss"] is None and lines[-1]["fresh_value_loss"] > 0
    assert b"losses/left" in next((tmp_path / "board").iterdir()).read_bytes()
    start = torch.from_numpy(outback.batch([outback.game("connect4").start()]).observation)
    assert net(start)[2] > 1 > ThreeHeads()(start)[2]


def test_an_optimiser_and_its_schedule_resume_exactly(tmp_path):
    settings = QUICK | {"play.games_in_flight": 1}
    whole, _ = train(tmp_path / "whole", 80, settings, loss=with_moves_left, optimizer=sgd)
    train(tmp_path / "halves", 40, settings, loss=with_moves_left, optimizer=sgd)
    halves, lines = train(tmp_path / "halves", 80, settings, loss=with_moves_left, optimizer=sgd)
    assert all(map(torch.equal, whole.parameters(), halves.parameters()))
    assert not any("changed" in line for line in lines) and lines[-1]["learning_rate"] < 0.019


def test_another_loss_or_optimiser_is_announced(tmp_path, capfd):
    train(tmp_path, 30)
    _, lines = train(tmp_path, 60, loss=with_moves_left, optimizer=sgd)
    changed = {each["key"]: each for each in lines[0]["changed"]}
    assert changed["loss"]["from"] == "the default" and "with_moves_left" in changed["loss"]["to"]
    assert "loss changes from the default" in capfd.readouterr().err
    _, lines = train(
        tmp_path, 90, loss=with_moves_left, optimizer=lambda each: torch.optim.SGD(each, 0.005)
    )
    assert [each["key"] for each in lines[0]["changed"]] == ["optimizer"]
    assert lines[-1]["learning_rate"] == 0.005


@pytest.mark.parametrize(
    ("loss", "error", "words"),
    [
        (lambda net, samples: net(samples["observation"])[2], outback.InputError, "take its mean"),
        (lambda net, samples: {"a": 1.0}, TypeError, "'a' is a float"),
        (lambda net, samples: samples["result"].mean(), outback.InputError, "does not depend"),
        (lambda net, samples: samples["absent"], KeyError, "absent"),
        (
            lambda net, samples: net(samples["observation"])[2].mean() + torch.nan,
            RuntimeError,
            "exploded",
        ),
    ],
)
def test_a_wrong_loss_is_named(tmp_path, loss, error, words):
    with pytest.raises(error, match=words):
        train(tmp_path, 60, loss=loss)


def test_a_loss_needs_a_module(tmp_path):
    with pytest.raises(outback.InputError, match="PyTorch module"):
        outback.train("connect4", tmp_path, games=10, loss=with_moves_left)


def uniform(batch):
    return np.zeros((len(batch), 7)), np.zeros((len(batch), 2))


def test_selfplay_gives_each_sample_its_result_and_its_moves_left(tmp_path):
    settings = {"search.sims": 8, "play.random_moves": 0}
    samples = outback.selfplay(
        "connect4", uniform, 20, settings=settings, opening="none", out=tmp_path
    )
    stones = samples["observation"].sum((1, 2, 3))
    firsts = np.flatnonzero(stones == 0)
    assert len(firsts) == 20
    for first, end in zip(firsts, [*firsts[1:], len(stones)], strict=True):
        assert samples["moves_left"][first:end].tolist() == list(range(end - first, 0, -1))
        # Whoever moves last wins, unless the board is full.
        last = samples["result"][end - 1].tolist()
        assert last == [1, -1] or (last == [0, 0] and end - first == 42)
        assert samples["result"][end - 2].tolist() == last[::-1]
    stored = outback.ShardDataset("connect4", tmp_path)
    assert len(stored) == len(stones) and stored[3].keys() == samples.keys()


def test_selfplay_repeats_only_with_a_seed():
    def seeded():
        return outback.selfplay("connect4", uniform, 4, seed=3, threads=1)["observation"]

    assert np.array_equal(seeded(), seeded())
    network = outback.network("connect4")
    first, second = (outback.selfplay("connect4", network, 4)["observation"] for _ in range(2))
    assert not np.array_equal(first, second)


def test_a_study_of_modules_combines_with_vary_and_reuses_only_the_same_runs(tmp_path):
    def study(narrow):
        networks = {"narrow": narrow, "left": {"network": ThreeHeads, "loss": with_moves_left}}
        settings = {"search.sims": 2, "replay.first_samples": 100, "ladder.sims": 0}
        return outback.study(
            "connect4",
            tmp_path,
            {"targets.lambda": [1]},
            networks=networks,
            seeds=2,
            games=32,
            settings=settings,
            rating_games=8,
        )

    def folders(result):
        return [[run.folder for run in arm.runs] for arm in result.arms]

    first = study(lambda: ThreeHeads(4))
    assert [arm.settings for arm in first.arms] == [
        {"network": name, "targets.lambda": 1} for name in ("narrow", "left")
    ]
    for arm, has_own_loss in zip(folders(first), (False, True), strict=True):
        with open(arm[0] + "/metrics.jsonl") as lines:
            assert any("losses" in json.loads(line) for line in lines) == has_own_loss
    second = study(lambda: ThreeHeads(5))
    assert folders(second)[1] == folders(first)[1] and not set(folders(second)[0]) & set(
        folders(first)[0]
    )
    with pytest.raises(TypeError, match="must make a module"):
        study(ThreeHeads())


def scheduled(schedule):
    def make(parameters):
        optimiser = torch.optim.SGD(parameters, 0.02)
        return optimiser, schedule(optimiser)

    return make


SCHEDULES = torch.optim.lr_scheduler


@pytest.mark.parametrize(
    "make",
    [
        lambda n: scheduled(lambda each: SCHEDULES.LambdaLR(each, lambda step: 1 / (1 + n * step))),
        lambda n: scheduled(
            lambda each: SCHEDULES.SequentialLR(
                each, [SCHEDULES.ConstantLR(each), SCHEDULES.StepLR(each, n)], [3]
            )
        ),
        lambda n: lambda parameters: torch.optim.SGD(parameters[n : n + 2], 0.02),
    ],
)
def test_an_optimiser_is_known_by_its_schedule_and_its_parameters(tmp_path, make):
    train(tmp_path, 30, optimizer=make(1))
    assert "changed" not in train(tmp_path, 60, optimizer=make(1))[1][0]
    changed = train(tmp_path, 90, optimizer=make(2))[1][0]["changed"]
    assert [each["key"] for each in changed] == ["optimizer"]


def test_what_would_have_no_effect_is_refused(tmp_path):
    with pytest.raises(outback.InputError, match="policy_weight has no effect"):
        train(tmp_path, 30, {"optimiser.policy_weight": 2}, loss=with_moves_left)
    with pytest.raises(outback.InputError, match="learning_rate has no effect"):
        vary, networks = {"optimiser.learning_rate": [0.1, 0.01]}, {"a": ThreeHeads}
        outback.study("connect4", tmp_path, vary, networks=networks, optimizer=sgd, games=10)
    with pytest.raises(outback.InputError, match="ReduceLROnPlateau"):
        train(tmp_path, 30, optimizer=scheduled(SCHEDULES.ReduceLROnPlateau))


def test_a_studys_seeds_cannot_share_a_module(tmp_path):
    net = ThreeHeads()
    with pytest.raises(outback.InputError, match="the same weights each time"):
        outback.study("connect4", tmp_path, networks={"a": lambda: net}, games=10)


def test_a_stand_off_has_the_result_of_a_draw(tmp_path):
    opening = tmp_path / "stand-off.txt"
    opening.write_text("rg race r R10,9 R9,10 G13,6\n")
    samples = outback.selfplay("billabong", "net:sims=200", 2, opening=opening, seed=1)
    assert len(samples["result"]) > 0 and not samples["result"].any()


def test_a_loader_stacks_samples_with_features(tmp_path):
    outback.selfplay("billabong", "greedy", 1, out=tmp_path)
    samples = outback.ShardDataset("billabong", tmp_path, features=True)
    stacked = next(iter(torch.utils.data.DataLoader(samples, 32)))
    assert np.array_equal(stacked["move_actions"], samples.rows(range(32))["move_actions"])
