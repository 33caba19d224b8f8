import pathlib
import pickle
import runpy
import sys
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import outback


def random_actions(mask, rng):
    return (rng.random(mask.shape) * mask).argmax(1)


def test_a_vector_env_steps_as_states_do(game):
    rng = np.random.default_rng(1)
    envs = outback.VectorEnv(game, 3, seed=1)
    step = envs.reset()
    for _ in range(120):
        states = [envs.state(index) for index in range(3)]
        assert np.array_equal(step.observation, [state.observation() for state in states])
        assert np.array_equal(step.action_mask, [state.action_mask() for state in states])
        assert step.seat.tolist() == [state.turn for state in states]
        actions = random_actions(step.action_mask, rng)
        step = envs.step(actions)
        for index, state in enumerate(states):
            state.play(actions[index])
            assert step.done[index] == state.over
            scores = np.array(state.scores or [0.5] * game.seats)
            assert np.array_equal(step.rewards[index], 2 * scores - 1)
            if not state.over and not game.hidden:
                assert str(envs.state(index)) == str(state)


def test_threads_change_nothing_and_no_step_is_written_over():
    def steps(threads):
        rng = np.random.default_rng(1)
        envs = outback.VectorEnv("jackaroo:max-turns=8", 300, seed=2, threads=threads)
        kept = [envs.reset()]
        first = kept[0].observation.copy()
        for _ in range(40):
            kept.append(envs.step(random_actions(kept[-1].action_mask, rng)))
        assert np.array_equal(kept[0].observation, first)
        assert kept[32].done.all()
        return kept

    for one, three in zip(steps(1), steps(3), strict=True):
        assert all(map(np.array_equal, one, three))


@pytest.mark.parametrize(
    ("actions", "error", "cause"),
    [
        ([1, 0], outback.InputError, r"actions\[1\] is 0, which is not legal"),
        ([-1, 1], outback.InputError, r"actions\[0\] is -1"),
        ([1, 7], outback.InputError, r"actions\[1\] is 7"),
        ([1], outback.InputError, r"the shape \(2,\)"),
        ([1.0, 1.0], TypeError, "integers"),
    ],
)
def test_bad_actions_move_no_game(actions, error, cause):
    envs = outback.VectorEnv("connect4", 2)
    with pytest.raises(outback.InputError, match="reset"):
        envs.step([0, 0])
    envs.reset()
    for _ in range(6):
        envs.step([0, 0])
    with pytest.raises(error, match=cause):
        envs.step(actions)
    assert [str(envs.state(index)) for index in range(2)] == ["111111"] * 2


def test_gymnasium_accepts_it(game):
    name = f"outback.envs:outback/{game.name.capitalize()}-v0"
    check_env(gymnasium.make(name, game=game, opponent="greedy", on_illegal="lose").unwrapped)


@pytest.mark.parametrize("spec", ["billabong:max-turns=3", "jackaroo:max-turns=3"])
def test_the_cap_on_moves_truncates(spec):
    envs = outback.VectorEnv(spec, 2, seed=1, random_openings=True)
    step = envs.reset()
    while not step.done.any():
        assert not step.truncated.any()
        state = pickle.loads(pickle.dumps(envs.state(1)))
        actions = step.action_mask.argmax(1)
        step = envs.step(actions)
        state.play(actions[1])
        assert state.over == state.truncated == step.done[1]
    assert step.truncated.all() and step.final_seat[1] == state.turn
    assert np.array_equal(step.final_observation[1], state.observation())

    env = outback.gym_env(spec, "greedy")
    observation, info = env.reset(seed=1)
    terminated = truncated = False
    while not (terminated or truncated):
        action = env.action_space.sample(info["action_mask"])
        observation, _, terminated, truncated, info = env.step(action)
    assert truncated and not terminated and observation["action_mask"].all()


def test_a_full_board_is_not_truncated():
    state = outback.game("connect4").parse("11111122222233333354444445555566666677777")
    state.play("7")
    assert state.scores == [0.5, 0.5] and not state.truncated


def test_a_gymnasium_game_takes_a_position_and_a_partner():
    env = outback.gym_env("connect4", seat=0, render_mode="rgb_array")
    env.reset(options={"position": "121212"})
    before = env.render()
    assert env.step(0)[1:3] == (1, True)
    assert env.render().shape == before.shape and (env.render() != before).any()

    seats = []
    env = outback.gym_env(
        "jackaroo", seat=1, partner=lambda view: seats.append(view.turn) or view.legal_moves()[0]
    )
    env.step(env.reset(seed=1)[0]["action_mask"].argmax())
    assert set(seats) == {3}


def test_a_gymnasium_game_rewards_its_own_seat():
    env = outback.gym_env("connect4", lambda view: 0, seat=1)
    check_env(env, skip_render_check=True)
    env.reset(seed=1)
    assert [env.step(action)[1:3] for action in (1, 2, 1)] == [(0, False), (0, False), (-1, True)]
    with pytest.raises(outback.InputError, match="call reset"):
        env.step(3)
    env.reset()
    env.game_state = env.game.parse("1111112")
    with pytest.raises(outback.InputError, match="action 0 is not legal"):
        env.step(0)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoo_accepts_it(game):
    checks = pytest.importorskip("pettingzoo.test")
    checks.api_test(outback.aec_env(game), num_cycles=1500)
    checks.seed_test(lambda: outback.aec_env(game))
    checks.render_test(lambda render_mode: outback.aec_env(game, render_mode))


class TurnBookkeeping:
    """The two helpers that the environment needs of PettingZoo's base class."""

    def _accumulate_rewards(self):
        for agent, reward in self.rewards.items():
            self._cumulative_rewards[agent] += reward

    def _was_dead_step(self, action):
        assert action is None
        self.agents.remove(self.agent_selection)
        self.agent_selection = self.agents[0] if self.agents else None


def test_the_turn_based_contract_holds_without_pettingzoo(game, monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", SimpleNamespace(AECEnv=TurnBookkeeping))
    module = runpy.run_path(pathlib.Path(outback.__file__).with_name("_pettingzoo.py"))

    def play(seed):
        env, random, seen = module["AecEnv"](game, None), np.random.default_rng(0), []
        env.reset(seed)
        while env.agents:
            agent = env.agent_selection
            observation = env.observe(agent)
            assert env.observation_space(agent).contains(observation)
            if env.terminations[agent] or env.truncations[agent]:
                seen.append(env._cumulative_rewards[agent])
                env.step(None)
                continue
            assert agent == env.possible_agents[env.game_state.turn]
            assert not any(env.rewards.values())
            seen.append(int(random.choice(np.flatnonzero(observation["action_mask"]))))
            env.step(seen[-1])
        assert sorted(seen[-game.seats :]) == sorted(env.rewards.values())
        with pytest.raises(outback.InputError, match="reset"):
            env.step(0)
        return seen

    assert play(3) == play(3)
