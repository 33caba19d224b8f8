"""What a network may see: history, every seat's view, the encoder's features, and worlds."""

import pickle
import random

import numpy as np
import pytest
import torch
from torch import nn

import outback
from outback import _core
from outback._bots import Entrants
from outback._modules import accelerated

JACKAROO = outback.game("jackaroo")


def played(game, plies, seed=1):
    """The state after so many random moves, and each one before it."""
    rng, states = random.Random(seed), [game.start(seed)]
    for _ in range(plies):
        states.append(states[-1].copy())
        states[-1].play(rng.choice(states[-1].legal_moves()))
    return states


def history_of(states, plies):
    seen = [each.observation(states[-1].turn) for each in states[-plies - 1 : -1]]
    return np.array([np.zeros_like(states[0].observation())] * (plies - len(seen)) + seen)


def zeros(batch, game=JACKAROO):
    return np.zeros(batch.action_mask.shape), np.zeros((len(batch), game.seats))


@pytest.mark.parametrize("name", ["connect4", "billabong", "jackaroo"])
def test_an_environment_shows_the_last_plies_and_every_seat(name):
    envs = outback.VectorEnv(name, 1, seed=1, history=3, global_state=True)
    step, states, rng = envs.reset(), [envs.state(0)], random.Random(1)
    for ply in range(60):
        assert np.array_equal(step.history[0], history_of(states, 3))
        seats = (step.seat[0] + np.arange(envs.game.seats)) % envs.game.seats
        assert np.array_equal(
            step.global_state[0], [states[-1].observation(seat) for seat in seats]
        )
        if ply == 20:
            envs = pickle.loads(pickle.dumps(envs))
        step = envs.step([rng.choice(np.flatnonzero(step.action_mask[0]))])
        states = [*([] if step.done[0] else states), envs.state(0)]


def test_an_environment_starts_from_given_states():
    games = [played(JACKAROO, plies, plies) for plies in (0, 18)]
    envs = outback.VectorEnv(JACKAROO, 2, history=4)
    step = envs.reset([states[-1] for states in games])
    assert [str(envs.state(i)) for i in range(2)] == [str(states[-1]) for states in games]
    assert np.array_equal(step.history, [history_of(states, 4) for states in games])
    assert step.global_state is None
    with pytest.raises(outback.InputError, match="hides a hand"):
        envs.reset([states[-1].view() for states in games])


def test_a_view_remembers_through_a_deal():
    states = played(JACKAROO, 18)
    view = states[-1].view()
    for state in (states[-1], view, pickle.loads(pickle.dumps(view))):
        assert np.array_equal(outback.batch([state], history=6).history[0], history_of(states, 6))


def test_each_leaf_has_the_plies_that_led_to_it():
    game, leaves = outback.game("connect4"), []

    def evaluate(batch):
        leaves.append(batch)
        return zeros(batch, game)

    outback.search([played(game, 2)[-1]], evaluate, sims=60, history=3)
    assert max(leaf.observation.sum() for leaf in leaves) > 4
    for leaf in leaves:
        frames = np.concatenate([leaf.history[0], leaf.observation])
        stones = int(leaf.observation.sum())
        assert frames.sum((1, 2, 3)).tolist() == [max(stones - back, 0) for back in (3, 2, 1, 0)]
        assert (np.diff(frames, axis=0) >= 0).all()


@pytest.mark.parametrize("rollout_moves", [1, 3])
def test_other_seats_remember_the_hands_that_were_sampled_for_them(rollout_moves):
    state, leaves = played(JACKAROO, 18)[-1], []

    def evaluate(batch):
        leaves.append(batch)
        return zeros(batch)

    outback.search([state], evaluate, sims=40, history=6, rollout_moves=rollout_moves)
    assert len({leaf.seat[0] for leaf in leaves}) == 4
    for leaf in leaves:
        cards = np.concatenate([leaf.history[0], leaf.observation])[:, 16]
        assert np.allclose(4 * cards[:, :13].sum(1), 5 * cards[:, 26])  # each hand is whole
        in_hands = np.rint(5 * cards[:, 26:30].sum(1))
        assert ((np.diff(in_hands) == -1) | (in_hands[:-1] == 1)).all()


def test_a_hidden_card_changes_nothing_that_a_bot_is_given():
    def all_that_is_given(state):
        given = []

        def evaluate(batch):
            given.append(pickle.dumps(batch))
            return zeros(batch)

        def policy(batch):
            given.append(pickle.dumps(batch))
            return batch.action_mask.argmax(1)

        def worlds(view, count):
            given.append(str(view))
            return [view.sample(seed) for seed in range(count)]

        outback.BatchBot(policy, history=4, features=True)(state)
        for beliefs in (None, worlds):
            outback.search([state], evaluate, sims=30, history=4, features=True, worlds=beliefs)
        return given

    true = JACKAROO.start(5)
    seat, moves = (true.turn + 2) % 4, []
    start = true.copy()
    for _ in range(2):
        moves.append(true.legal_moves()[0])
        true.play(moves[-1])

    def others():
        for seed in range(2000):
            other = start.view(seat).sample(seed)
            try:
                for move in moves:
                    other.play(move)
            except outback.InputError:
                continue
            yield other

    other = next(others())
    assert true.turn == seat and str(other) != str(true) and str(other.view()) == str(true.view())
    assert all_that_is_given(other) == all_that_is_given(true)


def test_samples_have_the_history_and_the_hands_of_their_games():
    samples = outback.selfplay(JACKAROO, "greedy", 1, history=2, global_state=True, seed=1)
    assert np.array_equal(samples["global_state"][:, 0], samples["observation"])
    hands = samples["global_state"][:, :, 16, :13]
    assert np.allclose(4 * hands.sum(2), 5 * samples["observation"][:, 16, 26:30])
    # A position to move in is followed by the one just after that move.
    before = np.flatnonzero(samples["has_policy"])
    assert len(before) > 10
    assert np.array_equal(samples["history"][before + 1, -1], samples["observation"][before])


class Remembers(nn.Module):
    def __init__(self):
        super().__init__()
        game = outback.game("connect4")
        self.planes = nn.Linear(3 * 84, 9)
        self.rows = nn.Embedding(game.feature_count + 1, 9)
        self.moves = nn.Embedding(game.move_feature_count + 1, 1, padding_idx=0)

    def forward(self, observation, history, features, move_actions, move_features):
        frames = torch.cat([history.flatten(1), observation.flatten(1)], 1)
        rows = self.rows(features + 1) * (features >= 0)[:, :, None]
        outputs = self.planes(frames) + rows.sum(1) / 20
        by_move = self.moves(move_features + 1).sum((2, 3))
        return outputs[:, :7].scatter_add(1, move_actions.clamp(min=0), by_move), outputs[
            :, 7:
        ].tanh()


def test_a_module_with_history_and_features_trains_and_its_file_plays_alike(tmp_path):
    net, settings = Remembers(), {"search.sims": 4, "replay.first_samples": 100, "ladder.games": 4}
    with pytest.raises(outback.InputError, match="say how much"):
        outback.train("connect4", tmp_path, games=60, network=net, settings=settings)
    outback.train("connect4", tmp_path, games=60, network=net, settings=settings, history=2)
    states = played(outback.game("connect4"), 6)
    given = outback.batch(states, history=2)
    names = ("observation", "history", "features", "move_actions", "move_features")
    wanted = net(*(torch.from_numpy(getattr(given, name)) for name in names))
    found = outback.network("connect4", tmp_path, latest=True)(states)
    assert np.allclose(
        found[0][given.action_mask], wanted[0].detach()[given.action_mask], atol=1e-4
    )
    assert np.allclose(found[1], wanted[1].detach(), atol=1e-4)
    assert (
        outback.match("connect4", f"net:path={tmp_path},sims=4", outback.SearchBot(net, 4), 4).games
        == 4
    )
    outback.load_weights(Remembers(), "connect4", tmp_path, history=2)


def test_a_search_takes_the_worlds_that_it_is_given():
    state, hands = JACKAROO.start(5), {}
    assert len(state.legal_moves()) > 1

    def evaluate(batch):
        cards = batch.observation[0, 16]
        if cards[26] == np.float32(0.8):  # it has all its four
            hands.setdefault(int(batch.seat[0]), set()).add(cards[:13].tobytes())
        return zeros(batch)

    world = state.view().sample(9)
    outback.search([state], evaluate, sims=40, worlds=lambda view, count: [world])
    assert hands and all(
        found == {world.observation(seat)[16, :13].tobytes()} for seat, found in hands.items()
    )


def test_an_engine_searches_its_own_worlds():
    asked, said = [], []

    def worlds(view, count):
        asked.append(str(view))
        return [view.sample(1)]

    entrants = Entrants(JACKAROO, are_stored=False)
    name = entrants.add(outback.SearchBot(outback.network(JACKAROO), 20, worlds=worlds))
    engine, view = (
        _core.UgiEngine(JACKAROO._rules, name, entrants.hosted, said.append),
        JACKAROO.start(5).view(),
    )
    for line in (f"position fen {view}", "go nodes 20"):
        engine.add(line)
    engine.finish()
    assert asked == [str(view)] and "bestmove" in said[-1]


@pytest.mark.parametrize(
    ("worlds", "words"),
    [
        (lambda view, count: [view], "leaves a hand hidden"),
        (lambda view, count: [JACKAROO.start(99)], "another position"),
        (lambda view, count: [], "at least one"),
    ],
)
def test_a_world_that_does_not_fit_is_refused(worlds, words):
    with pytest.raises(outback.InputError, match=words):
        outback.match(JACKAROO, outback.SearchBot(zeros, 20, worlds=worlds), "greedy", 2)


def test_a_world_may_not_hold_what_a_discard_has_ruled_out():
    state = next(
        states[-1]
        for seed in range(99)
        if len((states := played(JACKAROO, 3, seed))[-1].legal_moves()) > 1
        and any("discard" in move for move in states[-1].history)
    )

    def forgetful(view, count):
        return [JACKAROO.parse(str(view)).sample(seed) for seed in range(count)]

    with pytest.raises(outback.InputError, match="ruled out"):
        outback.search([state], zeros, sims=200, worlds=forgetful)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_batch_bot_plays_the_games_of_its_function_in_large_batches(threads):
    sizes = []

    def last_action(batch):
        sizes.append(len(batch))
        return batch.action_mask.shape[1] - 1 - batch.action_mask[:, ::-1].argmax(1)

    batched = outback.match(JACKAROO, outback.BatchBot(last_action), "random", 64, threads=threads)
    single = outback.match(JACKAROO, lambda view: max(view.actions().values()), "random", 64)
    assert 0 < batched.score == single.score and np.mean(sizes) > 8


def test_a_batch_bots_illegal_action_is_named():
    with pytest.raises(outback.InputError, match="answered 7 in row 0"):
        outback.match(
            "connect4", outback.BatchBot(lambda batch: np.full(len(batch), 7)), "random", 2
        )


@pytest.mark.parametrize(("scale", "is_half"), [(1, True), (1e6, False)])
def test_an_accelerators_player_uses_half_precision_only_where_it_will_do(scale, is_half):
    class Scaled(nn.Linear):
        def forward(self, observation):
            outputs = super().forward(scale * observation.flatten(1)) / scale
            return outputs[:, :301], outputs[:, 301:].tanh()

    torch.manual_seed(1)
    net, states = outback.HeadStart(Scaled(17 * 86, 305)), played(JACKAROO, 12)
    player = accelerated(JACKAROO, net)
    found, wanted = (outback.search(states, each, sims=0) for each in (player, net))
    assert player.evaluate.is_half == is_half
    for a, b in zip(found, wanted, strict=True):
        priors = [
            [each.prior for each in sorted(one.candidates, key=lambda c: c.move)] for one in (a, b)
        ]
        assert np.allclose(*priors, atol=0.01) and abs(a.value - b.value) < 0.02
