import itertools
import pickle

import numpy as np
import pytest
from torch import nn

import outback


class Race:
    """Take one to three of 13 stones, and win by taking the last."""

    name, seats, action_count, observation_shape = "race", 2, 3, (14,)

    def start(self):
        return bytes([13, 0])

    def turn(self, state):
        return state[1]

    def legal_actions(self, state):
        return range(min(state[0], 3))

    def play(self, state, action):
        return bytes([state[0] - action - 1, (state[1] + 1) % self.seats])

    def scores(self, state):
        return None if state[0] else np.eye(self.seats)[state[1] - 1]

    def observe(self, state, seat):
        return np.eye(14)[state[0]]


class Table(nn.Linear):
    def __init__(self):
        super().__init__(14, 5)

    def forward(self, observation):
        outputs = super().forward(observation)
        return outputs[:, :3], outputs[:, 3:].tanh()


def changed(**parts):
    return type("Changed", (Race,), parts)()


def uniform(batch):
    return np.zeros((len(batch), 3)), np.zeros((len(batch), 2))


def test_states_play_and_pickle():
    game = outback.game(Race())
    outback.check_game(game)
    state = game.start()
    state.play(2)
    state.play("0")
    copy = pickle.loads(pickle.dumps(state))
    assert str(copy) == str(game.parse("x0900")) == "x0900" and copy.game == game
    assert copy.history == ["2", "0"] and copy.observation().argmax() == 9
    with pytest.raises(outback.InputError, match="not among the legal"):
        game.parse("x0100").play("1")


@pytest.mark.parametrize("seats", [2, 3])
def test_an_environment_rewards_the_winner(seats):
    envs = outback.VectorEnv(changed(seats=seats), 200, threads=2)
    envs.reset()
    steps = [envs.step(np.zeros(200, int)) for _ in range(13)]
    assert [step.done.all() for step in steps] == [False] * 12 + [True]
    assert steps[-1].rewards[7].tolist() == [1] + [-1] * (seats - 1)


def test_a_search_proves_the_known_wins():
    game = outback.game(Race())
    found = outback.search(
        [game.parse(f"x{stones:02x}00") for stones in range(1, 8)], uniform, sims=400
    )
    assert [each.proven for each in found] == ["win"] * 3 + ["loss"] + ["win"] * 3
    assert [each.move for each in found if each.proven == "win"] == ["0", "1", "2"] * 2


def test_bots_are_rated_and_edited_rules_are_not_mixed_in(tmp_path):
    bots = ["alphabeta:depth=13", outback.SearchBot(uniform, 2), "mcts:sims=5", "random"]
    result = outback.tournament(Race(), bots, 20, out=tmp_path, threads=2)
    assert result.ratings[0].name == "alphabeta:depth=13"
    assert outback.tournament(Race(), bots, 20, out=tmp_path).ratings == result.ratings
    with pytest.raises(outback.InputError, match="race:code="):
        outback.tournament(changed(start=lambda self: bytes([12, 0])), bots, 20, out=tmp_path)


def test_a_game_that_has_grown_a_memo_is_still_known(tmp_path, monkeypatch):
    rules = Race()
    rules.memo = {}
    game = outback.game(rules)
    outback.match(game, "random", "mcts:sims=2", 4, out=tmp_path)
    rules.memo[1] = 2
    assert pickle.loads(pickle.dumps(game)) == game
    code = str(game).partition("=")[2]
    with pytest.raises(outback.InputError, match=f"identity = '{code}'"):
        outback.match(rules, "random", "mcts:sims=2", 4, out=tmp_path)
    rules.identity = code
    assert outback.match(rules, "random", "mcts:sims=2", 4, out=tmp_path).games == 4
    before = outback.game(Race())
    monkeypatch.setattr(np, "__version__", "99")
    assert outback.game(Race()) == before


def test_it_trains_resumes_and_is_studied(tmp_path):
    settings = {"search.sims": 4, "replay.first_samples": 100, "ladder.games": 10, "ladder.sims": 2}
    for games in (50, 100):
        assert (
            outback.train(
                Race(), tmp_path / "run", games=games, network=Table(), settings=settings
            ).games
            == games
        )
    assert outback.match(Race(), f"net:path={tmp_path / 'run'},sims=400", "random", 40).score > 0.7
    study = outback.study(
        Race(),
        tmp_path / "study",
        networks={"table": Table},
        seeds=2,
        games=16,
        settings=settings,
        rating_games=8,
    )
    assert study.arms[0].seeds == 2
    with pytest.raises(outback.InputError, match="no built-in network"):
        outback.train(Race(), tmp_path / "none", games=10)


class Fault(Exception):
    pass


def play_until_low(self, state, action):
    if state[0] < 5:
        raise Fault("low")
    return Race.play(self, state, action)


@pytest.mark.parametrize(
    "work",
    [
        lambda game, _: outback.match(game, "mcts:sims=9", "random", 8, threads=2),
        lambda game, _: outback.search([game.parse("x0600")], uniform, sims=50),
        lambda game, _: [
            (envs := outback.VectorEnv(game, 200, threads=2)).reset(),
            *(envs.step([0] * 200) for _ in range(13)),
        ],
        lambda game, folder: outback.selfplay(game, uniform, 4, out=folder),
    ],
)
def test_an_exception_in_the_rules_comes_back_as_itself(work, tmp_path):
    with pytest.raises(Fault, match="low"):
        work(outback.game(changed(play=play_until_low)), tmp_path)


@pytest.mark.parametrize("threads", [1, 2])
def test_an_exception_in_the_rules_ends_a_run(tmp_path, threads):
    is_armed = []

    def observe(self, state, seat):
        if is_armed:
            raise Fault("armed")
        return np.eye(14)[state[0]]

    settings = {"search.sims": 2, "storage.metrics_seconds": 0.1}
    with pytest.raises(Fault, match="armed"):
        outback.train(
            outback.game(changed(observe=observe, name=f"race{threads}")),
            tmp_path,
            time=100,
            network=Table(),
            settings=settings,
            on_metrics=is_armed.append,
            threads=threads,
        )


COUNTER = itertools.count()


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"name": "connect4"}, "built-in"),
        ({"seats": 5}, "seats must be"),
        ({"start": lambda self: [13, 0]}, "start must be bytes"),
        ({"play": lambda self, state, action: bytes(257)}, "256 at most"),
        ({"turn": lambda self, state: 2}, "turn must be a seat"),
        ({"legal_actions": lambda self, state: []}, "must have 1 to"),
        ({"legal_actions": lambda self, state: [0, 0]}, "distinct"),
        ({"legal_actions": lambda self, state: [True, False, True]}, "whole numbers"),
        ({"scores": lambda self, state: None if state[0] else [1, -1]}, "1 for the winner"),
        ({"observe": lambda self, state, seat: np.zeros(3)}, "must have the shape"),
        ({"observe": lambda self, state, seat: np.full(14, np.nan)}, "finite"),
        (
            {"observe": lambda self, state, seat: np.full(14, next(COUNTER))},
            "same answer each time",
        ),
        ({"play": lambda self, state, action: state}, "within 10,000"),
    ],
)
def test_a_broken_promise_is_named(parts, words):
    with pytest.raises(outback.InputError, match=words):
        outback.check_game(changed(**parts))
