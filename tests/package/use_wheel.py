"""Uses an installed wheel, with what else its Python has. Usage: use_wheel.py FOLDER CHECKOUT"""

import importlib.util
import pathlib
import sys
import warnings

import outback

folder, checkout = pathlib.Path(sys.argv[1]), sys.argv[2]


def message_of(work):
    try:
        work()
    except (outback.InputError, ImportError) as error:
        return str(error)
    raise AssertionError("it was not refused")


def train_and_play_a_module():
    import torch
    from torch import nn

    class Net(nn.Linear):
        def forward(self, observation):
            outputs = super().forward(observation.flatten(1))
            return outputs[:, :7], outputs[:, 7:].tanh()

    torch.manual_seed(1)
    net, settings = Net(84, 9), {"search.sims": 8, "replay.first_samples": 500, "ladder.share": 0}
    before = net.weight.clone()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for games in (1500, 3000):
            outback.train(
                "connect4", folder / "module", games=games, network=net, settings=settings
            )
    assert not torch.equal(before, net.weight)
    assert outback.match("connect4", outback.SearchBot(net, 16), "random", 100).score > 0.8
    if importlib.util.find_spec("onnx"):
        assert (
            outback.match("connect4", f"net:path={folder}/module,sims=16", "random", 100).score
            > 0.8
        )
    else:
        assert any("pip install onnx" in str(each.message) for each in caught)


assert outback.__file__.startswith(sys.prefix), outback.__file__
outback.train("connect4", folder / "built-in", games=3000)
assert outback.match("connect4", f"net:path={folder}/built-in,sims=30", "greedy").score > 0.7
assert "torch" not in sys.modules
assert "pip install gymnasium" in message_of(lambda: outback.gym_env("connect4"))
deep = {"network.architecture": "residual"}
assert "LibTorch" in message_of(
    lambda: outback.train("connect4", folder / "deep", games=9, settings=deep)
)
# An engine that ends at once is seen to, though another C++ runtime reports it.
assert "status" in message_of(lambda: outback.match("connect4", "ugi:cmd=/bin/false", "random"))
if importlib.util.find_spec("torch"):
    train_and_play_a_module()
else:
    assert "pip install torch" in message_of(lambda: outback.network("connect4").module())

loaded = {line.split()[-1] for line in pathlib.Path("/proc/self/maps").read_text().splitlines()}
assert not [path for path in loaded if path.startswith((checkout + "/build", checkout + "/.env/"))]
assert sum(path.endswith("libtorch_cpu.so") for path in loaded) == ("torch" in sys.modules)
