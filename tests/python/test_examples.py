import re
import subprocess
import sys
from pathlib import Path

import safetensors.numpy

import outback

ROOT = Path(__file__).parents[2]


def output_of(example, *arguments):
    command = [sys.executable, ROOT / "examples" / example, *arguments]
    return subprocess.check_output(command, text=True)


def score_of(example, *arguments):
    return float(re.search(r"([\d.]+)% \(", output_of(example, *arguments))[1])


def test_ppo_beats_random():
    assert score_of("ppo.py", "60") > 90


def test_a_convolutional_network_trains_and_plays(tmp_path):
    # It scores 13% untrained. A slow machine resumes the run, until it has had time to learn.
    assert any(score_of("alphazero.py", tmp_path, time) > 15 for time in ("5s", "20s", "80s"))
    assert "graph" in safetensors.numpy.load_file(tmp_path / "model.safetensors")


def test_an_attention_network_is_taught_and_plays_from_its_file(tmp_path):
    assert "Against the built-in network" in output_of("attention.py", tmp_path, "60", "4s", "2")
    student = f"net:path={tmp_path / 'run'},sims=8"
    assert outback.match("billabong", student, "greedy", 20).score > 0.3


def test_nim_is_learned_perfectly(tmp_path):
    assert "in 102 of the 102" in output_of("own_game.py", tmp_path)


def test_a_study_of_losses_rates_each_arm(tmp_path):
    lines = output_of("own_loss.py", tmp_path, "240", "1").splitlines()
    assert [line.split(":")[0] for line in lines] == ["plain", "left", "mirror", "both"]
    assert '"left":' in (tmp_path / "runs/both-seed1/metrics.jsonl").read_text()


def test_history_tells_more_than_the_counts(tmp_path):
    last = output_of("hidden_hands.py", tmp_path, "200", "200").splitlines()[-1]
    by_counts, by_network = map(float, re.findall(r"\d\.\d+", last))
    assert by_network < by_counts - 0.01


def test_the_manuals_code_runs(tmp_path):
    code = "".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S))
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert "Analysis(move=" in printed
