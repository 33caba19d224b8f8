"""Modules as people write them, and their model files."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
import safetensors.torch
import torch
from networks import Net, same_weights, train
from safetensors import safe_open
from torch import nn

import outback

FIXTURES = Path(__file__).parents[1] / "fixtures"


def answers_of(module, states):
    given = outback.batch(states)
    with torch.no_grad():
        wrapped = isinstance(module, outback.HeadStart)
        like = next(module.parameters())
        return module.eval()(given if wrapped else torch.from_numpy(given.observation).to(like))


class Masked(Net):
    def __init__(self):
        super().__init__()
        self.register_buffer("mask", torch.tensor([0, -torch.inf]))

    def forward(self, observation):
        assert not observation.isnan().any()
        outputs = self.body(observation * self.mask.softmax(0)[0])
        return [outputs[:, :7], outputs[:, 7:].tanh(), outputs.sum(1)]


class Sparse(Net):
    def __init__(self):
        super().__init__()
        self.stones = nn.Embedding(43, 2, sparse=True)
        self.register_buffer("large", torch.tensor(2**40 + 1))

    def forward(self, observation):
        logits, values = super().forward(observation)
        return logits, (values + self.stones(observation.sum((1, 2, 3)).long())).tanh()


def with_a_compiled_part():
    net = Net()
    net.body = torch.compile(net.body, backend="eager")
    return net


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:The .grad attribute")
@pytest.mark.parametrize(
    "make",
    [
        Masked,
        Sparse,
        with_a_compiled_part,
        lambda: Net().double(),
        lambda: outback.HeadStart(Net()),
        lambda: torch.compile(Net(), backend="eager"),
        lambda: torch.jit.script(Net()),
    ],
)
def test_unusual_modules_train_resume_and_play_from_their_file(make, tmp_path):
    train(tmp_path, make(), 100)
    train(tmp_path, net := make(), 130)
    assert same_weights(outback.load_weights(make(), "connect4", tmp_path), net)
    assert not same_weights(make(), net)
    states = [outback.game("connect4").opening(1)]
    stored = outback.network("connect4", tmp_path)(states)
    for own, from_file in zip(answers_of(net, states)[:2], stored, strict=True):
        np.testing.assert_allclose(from_file, own, atol=1e-4)
    raw = (tmp_path / "model.safetensors").read_bytes()
    assert b"_orig_mod" not in raw and b"networks.py" not in raw and b"__torch__" not in raw


def test_every_tensor_keeps_its_type_and_its_value(tmp_path):
    def make():
        net = Sparse()
        net.register_buffer("phase", torch.tensor([1 + 2j]))
        net.register_buffer("floor", torch.tensor([-torch.inf], dtype=torch.bfloat16))
        return net

    train(tmp_path, make(), 60)
    blank = make()
    for buffer in blank.phase, blank.floor, blank.large:
        buffer.zero_()
    train(tmp_path, blank, 70)
    assert (blank.phase, blank.floor, blank.large) == (1 + 2j, -torch.inf, 2**40 + 1)


def test_state_that_is_no_tensor_is_refused_before_any_game(tmp_path):
    class Extra(Net):
        def get_extra_state(self):
            return {"version": 3}

    with pytest.raises(outback.InputError, match="'_extra_state' is a dict"):
        train(tmp_path / "run", Extra(), 10)
    assert not (tmp_path / "run").exists()


def test_dropout_resumes_exactly_and_leaves_the_callers_stream_alone(tmp_path):
    def make():
        return Net(activation=lambda: nn.Dropout(0.3))

    whole, resumed, one = make(), make(), {"play.games_in_flight": 1}
    before = torch.get_rng_state()
    train(tmp_path / "whole", whole, 90, settings=one)
    assert torch.equal(before, torch.get_rng_state())
    train(tmp_path / "halves", make(), 60, settings=one)
    torch.manual_seed(99)
    train(tmp_path / "halves", resumed, 90, settings=one)
    assert same_weights(whole, resumed)


class RareBranch(Net):
    def forward(self, observation):
        logits, values = super().forward(observation)
        return logits, -values if observation.sum((1, 2, 3)).max() > 41 else values


class ThroughNumpy(Net):
    def forward(self, observation):
        return super().forward(torch.from_numpy(observation.numpy()))


class FixedBatch(Net):
    def forward(self, observation):
        logits, values = super().forward(observation)
        return logits, values * (len(observation) % 2)


@pytest.mark.parametrize("make", [RareBranch, ThroughNumpy, FixedBatch])
def test_a_graph_that_would_differ_is_not_stored(make, tmp_path):
    with pytest.warns(UserWarning, match="only Python can play"):
        train(tmp_path, make(), 20)
    with pytest.raises(outback.InputError, match="load_weights"):
        outback.Bot("connect4", f"net:path={tmp_path}")


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (Net(activation=nn.Tanh), "gives other answers"),
        (outback.HeadStart(Net()), "without HeadStart"),
    ],
)
def test_another_module_is_refused_and_keeps_its_weights(other, cause, tmp_path):
    train(tmp_path / "run", Net(), 60)
    before = [each.clone() for each in other.parameters()]
    with pytest.raises(outback.InputError, match=cause):
        train(tmp_path / "run", other, 70)
    with pytest.raises(outback.InputError, match=cause):
        train(tmp_path / "child", other, 70, parent=tmp_path / "run")
    with pytest.raises(outback.InputError, match=cause):
        outback.load_weights(other, "connect4", tmp_path / "run")
    assert all(map(torch.equal, before, other.parameters()))


class Zeros(nn.Module):
    def __init__(self, game):
        super().__init__()
        self.game, self.scale = game, nn.Parameter(torch.zeros(()))

    def forward(self, observation):
        zeros = self.scale * observation.flatten(1)[:, :1]
        return zeros.expand(-1, self.game.action_count), zeros.expand(-1, self.game.seats)


def test_a_module_plays_as_a_function_that_calls_it():
    module = Zeros(outback.game("connect4"))
    bots = (
        outback.SearchBot(module, sims=8),
        outback.SearchBot(lambda batch: module(torch.from_numpy(batch.observation)), sims=8),
    )
    keys = outback.match("connect4", *bots, games=2).search
    assert len(keys) == 2 and keys["Zeros:sims=8"] == keys["<lambda>:sims=8"]
    games = [outback.match("connect4", bot, "greedy", games=60) for bot in bots]
    assert len({(each.score, each.game_length) for each in games}) == 1


def test_zeros_with_a_head_start_answer_as_the_formula(game, played):
    states = [played(game, 30)]
    given = outback.batch(states)
    logits, values = answers_of(outback.HeadStart(Zeros(game)), states)
    np.testing.assert_allclose(logits, given.head_start)
    scores = torch.from_numpy(given.team_head_start).softmax(1)
    np.testing.assert_allclose(values[:, : game.teams], 2 * scores - 1, atol=1e-3)
    assert not answers_of(outback.HeadStart(Zeros(game), values=False), states)[1].any()


def test_a_run_in_which_no_game_ends_stops(tmp_path):
    game = outback.game("billabong:max-turns=2")
    with pytest.raises(outback.InputError, match="hit the cap on moves.*HeadStart"):
        train(tmp_path, Zeros(game), 10**6, game)


def constant(name, shape):
    zeros = onnx.numpy_helper.from_array(np.zeros(shape, np.float32))
    return onnx.helper.make_node("Constant", [], [name], value=zeros)


def from_a_file(model):
    tensor = onnx.TensorProto(name="secret", data_type=1, dims=[1], data_location=1)
    tensor.external_data.add(key="location", value="config.toml")
    model.graph.node.append(onnx.helper.make_node("Constant", [], ["secret"], value=tensor))


def too_few_logits(model):
    del model.graph.node[:]
    del model.graph.output[:]
    for name, shape in ("logits", (2, 3)), ("values", (2, 2)):
        model.graph.node.append(constant(name, shape))
        model.graph.output.append(onnx.helper.make_tensor_value_info(name, 1, None))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (from_a_file, "external data"),
        (lambda model: setattr(model.graph.node[0], "domain", "mine"), "custom operator"),
        (lambda model: setattr(model.graph.node[0], "op_type", "Loop"), "a loop"),
        (too_few_logits, r"logits must be floats of the shape \(2, 7\)"),
    ],
)
def test_a_graph_may_only_compute_its_answers(change, cause, tmp_path):
    train(tmp_path, Net(), 0)
    path = tmp_path / "model.safetensors"
    tensors = safetensors.torch.load(path.read_bytes())
    model = onnx.load_from_string(tensors["graph"].numpy().tobytes())
    change(model)
    tensors["graph"] = torch.frombuffer(bytearray(model.SerializeToString()), dtype=torch.uint8)
    safetensors.torch.save_file(tensors, tmp_path / "changed", safe_open(path, "pt").metadata())
    with pytest.raises(outback.InputError, match=cause):
        outback.network("connect4", tmp_path / "changed")


class Conv(nn.Module):
    """The one in module-run-1."""

    def __init__(self, activation=nn.ReLU):
        super().__init__()
        convolution = nn.Conv2d(2, 4, 3, padding=1), nn.BatchNorm2d(4), activation()
        self.body = nn.Sequential(*convolution, nn.Flatten(), nn.Linear(168, 9))

    def forward(self, observation):
        outputs = self.body(observation)
        return outputs[:, :7], outputs[:, 7:].tanh()


@pytest.mark.parametrize("name", ["module-run-1", "attention-module-1.safetensors"])
def test_version_1_answers_as_it_did_once_upgraded(name, tmp_path):
    path = tmp_path / name
    (shutil.copytree if (FIXTURES / name).is_dir() else shutil.copy)(FIXTURES / name, path)
    command = [sys.executable, "-m", "outback", "analyze", "connect4", "--bot", f"net:path={path}"]
    assert "outback.upgrade" in subprocess.run(command, capture_output=True, text=True).stderr
    assert outback.upgrade(path) and not outback.upgrade(path)
    assert subprocess.run(command, capture_output=True).returncode == 0

    known = json.loads((FIXTURES / "module-answers.json").read_text())
    game = outback.game("connect4")
    logits, values = outback.network(game, path)([game.parse(each) for each in known["positions"]])
    np.testing.assert_allclose(logits.clip(-99), known[name]["logits"], atol=1e-4)
    np.testing.assert_allclose(values, known[name]["values"], atol=1e-4)


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_a_version_1_run_resumes_with_its_head_start(is_upgraded, tmp_path):
    run = shutil.copytree(FIXTURES / "module-run-1", tmp_path / "run")
    if is_upgraded:
        outback.upgrade(run)

    def resume(module):
        return outback.train("connect4", run, games=40, network=module, threads=1)

    with pytest.raises(outback.InputError, match=r"outback.HeadStart\(Conv\(...\), values=False\)"):
        resume(Conv())
    with pytest.raises(outback.InputError, match="the stored one"):
        resume(outback.HeadStart(Conv(nn.Tanh), values=False))
    assert resume(outback.HeadStart(Conv(), values=False)).games == 40
    outback.network("connect4", run)
