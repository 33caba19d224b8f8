#include <set>

#include <gmock/gmock.h>

#include "outback/search/tree/tree_bot.hpp"
#include "outback/search/yardsticks/alphabeta.hpp"
#include "outback/search/yardsticks/simple_bots.hpp"
#include "support/games.hpp"

namespace outback::test {
namespace {

// Knows nothing, so that whatever the search finds has come up through the tree.
struct Clueless {
  template <Game G>
  Evaluation evaluate(const Leaf<G>& /*leaf*/, Rng& /*rng*/) const {
    return {};
  }
};

constexpr SearchSettings all_moves{.candidates = 1024, .exploration = 3};

template <Game G>
std::vector<std::unique_ptr<Bot<G>>> searchers(const G& game) {
  std::vector<std::unique_ptr<Bot<G>>> bots;
  bots.push_back(std::make_unique<TreeBot<G, Clueless>>(game, all_moves, Clueless()));
  bots.push_back(
      std::make_unique<TreeBot<G, RolloutEvaluator<G>>>(game, all_moves, RolloutEvaluator(game)));
  if constexpr (FormulaGame<G>) bots.push_back(std::make_unique<AlphaBetaBot<G>>(game));
  return bots;
}

// `kangaroos` lists each seat's from the mover on.
Billabong::State race(const Billabong& game, Seat mover,
                      const std::vector<std::string>& kangaroos) {
  std::string text = formatted("{} race {}", std::string("rgby", game.seats()), "rgby"[mover]);
  for (int i = 0; i < game.seats(); ++i) {
    std::string mob = " " + kangaroos[i];
    std::ranges::replace(mob, 'K', "RGBY"[(mover + i) % game.seats()]);
    text += mob;
  }
  return game.parse_position(text);
}

template <class Check>
void from_every_billabong_seat(Check check) {
  for (int players = 2; players <= 4; ++players) {
    const auto game = game_with<Billabong>(formatted("players={}", players));
    for (Seat seat = 0; seat < players; ++seat) {
      for (const auto& bot : searchers(game)) {
        SCOPED_TRACE(formatted("seat {} of {}", seat, players));
        check(game, seat, *bot);
      }
    }
  }
}

// Gives seat 0 a value just after its first move, and 0 later.
struct FadingValue {
  Evaluation evaluate(const Leaf<Connect4>& leaf, Rng& /*rng*/) const {
    const float value = std::popcount(leaf.state.occupied) == 1 ? first : 0;
    return {.values = {value, -value}};
  }

  float first = 1;
};

TEST(Search, ANodesOwnValueCountsForSeveralVisits) {
  const auto game = game_with<Connect4>();
  TreeBot bot(game, {.first_value_weight = 5}, FadingValue());
  Rng rng(1);
  decide(bot, game, game.start(rng), {.sims = 100});
  for (const auto& candidate : bot.candidates())
    EXPECT_NEAR(candidate.value.value_or(0), 5.0F / static_cast<float>(4 + candidate.visits), 1e-5);
}

TEST(Search, AMoveThatTrailsCountsForLessAbove) {
  using Node = detail::Node<int>;
  alignas(Node) std::array<std::byte, Node::bytes_for(2)> memory;
  Node& node = *new (memory.data()) Node(1, std::array{0, 1}, {}, 1);
  node.record_own({-0.5F, -0.5F, -0.5F, -0.5F}, 1);
  const auto passed_up = [&](int edge, const Values& values) {
    node.record(edge, values[node.mover()], false);
    return node.update_estimate(edge, values, 1, 6);
  };
  // It trails by 0.5, so it counts a quarter, for every seat.
  EXPECT_EQ(passed_up(0, {0, -1, -0.5F, -0.5F}), (Values{-0.375F, -0.625F, -0.5F, -0.5F}));
  const Values good{-1, 0, -0.25F, -0.75F};
  EXPECT_THAT(passed_up(1, good), testing::Pointwise(testing::FloatNear(1e-6F), good));
}

TEST(Search, ASharpBackupExpectsMoreOfTheRival) {
  const auto game = game_with<Connect4>();
  const auto value_with = [&](float sharpness) {
    // The rival's position looks won, until it tries its moves.
    TreeBot bot(game, {.backup_sharpness = sharpness}, FadingValue{-1});
    Rng rng(1);
    return decide(bot, game, game.start(rng), {.sims = 100}).values.value()[0];
  };
  EXPECT_LT(value_with(6), value_with(0) - 0.1);
}

TEST(Search, FindsAForcedWinFromEveryBillabongSeat) {
  from_every_billabong_seat([](const Billabong& game, Seat seat, Bot<Billabong>& bot) {
    // Two walks from home, with the next seat two walks away too.
    const auto state = race(game, seat, {"K10,14", "K10,9", "K1,1", "K16,1"});
    const auto decision = decide(bot, game, state, {.sims = 40'000, .depth = 3});
    EXPECT_EQ(billabong::point_of(decision.move.to()).x, 8);
    if (decision.values) {
      EXPECT_GT((*decision.values)[seat], 0.5);
    }
  });
}

TEST(Search, BlocksAForcedLossFromEveryBillabongSeat) {
  from_every_billabong_seat([](const Billabong& game, Seat seat, Bot<Billabong>& bot) {
    // The next seat threatens to hop from 14,14 over 10,14 and finish, until that pivot moves or
    // the path is blocked. Jumping 15,2 over 15,5 would gain the most.
    const auto state = race(game, seat, {"K10,14 K15,2 K15,5", "K14,14", "K1,1", "K3,1"});
    const auto next = after(game, state, decide(bot, game, state, {.sims = 4000, .depth = 2}).move);
    MoveList<Billabong> replies;
    game.legal_moves(next, replies);
    for (const auto reply : replies) EXPECT_FALSE(is_over(game, after(game, next, reply)));
  });
}

TEST(Search, WinsAndBlocksFromBothConnect4Seats) {
  const auto game = game_with<Connect4>();
  for (const auto& bot : searchers(game)) {
    const auto column = [&](const char* position) {
      return decide(*bot, game, Connect4::parse_position(position), {.sims = 20'000, .depth = 4})
                 .move +
             1;
    };
    EXPECT_TRUE(std::set({2, 5}).contains(column("3344")));   // an open three
    EXPECT_TRUE(std::set({3, 6}).contains(column("14155")));  // and for the second seat
    EXPECT_EQ(column("17171"), 1);
    EXPECT_EQ(column("172717"), 7);
  }
}

// The same position with the seats turned so that `mover` has the first pieces and hand.
Jackaroo::State turned(const Jackaroo& game, std::string_view position, Seat mover) {
  using namespace jackaroo;
  const State plain = game.parse_position(position);
  State state = plain;
  for (Seat from = 0; from < 4; ++from) {
    const Seat to = (from + mover) % 4;
    state.board[to] = 0;
    for_each_place(plain.board[from], [&](Place place) {
      state.board[to] |= place_bit[on_track(place) ? around(place, base_of(mover)) : place];
    });
    state.hands[to] = plain.hands[from];
    state.hand_sizes[to] = plain.hand_sizes[from];
  }
  state.turn = mover;
  state.dealer = (mover + 3) % 4;
  return state;
}

TEST(Search, WinsAndBlocksFromEveryJackarooSeat) {
  const auto game = game_with<Jackaroo>();
  for (Seat seat = 0; seat < 4; ++seat) {
    for (const auto& bot : searchers(game)) {
      // The 3 wins, and the 2 would leave it unplayable.
      const auto win = turned(game, "72,S2,S3,S4/H,H,H,H/S1,S2,S3,S4/H,H,H,H 23/-/-/- - 3 0", seat);
      EXPECT_EQ(after(game, win, decide(*bot, game, win, {.sims = 200}).move).result, seat % 2);

      // Every unseen card is a 3, which wins for the next seat unless its piece is killed.
      const auto loss = turned(game,
                               "10,50,S3,S4/15,S2,S3,S4/S1,S2,S3,S4/S1,S2,S3,S4 56/3/-/- "
                               "AAAA22224444555666777788889999TTTTJJJJQQQQKKKK 3 0",
                               seat);
      const auto next = after(game, loss, decide(*bot, game, loss, {.sims = 200}).move);
      EXPECT_EQ(jackaroo::count(next.board[(seat + 1) % 4]), 3);
    }
  }
}

TEST(Search, SpendsExactlyItsBudget) {
  const auto game = game_with<Billabong>();
  Rng rng(1);
  const auto state = game.opening(rng);
  TreeBot bot(game, {}, Clueless());
  for (const int sims : {0, 1, 2, 7, 24, 401}) {
    EXPECT_EQ(decide(bot, game, state, {.sims = sims}).sims, sims);
    std::int64_t visits = 0;
    for (const auto& candidate : bot.candidates()) visits += candidate.visits;
    EXPECT_EQ(visits, sims);
  }
}

TEST(Search, ProvesWinsLossesAndDrawsWithTheirLengths) {
  using enum Proven::Outcome;
  const auto game = game_with<Connect4>();
  TreeBot bot(game, all_moves, RolloutEvaluator(game));
  const auto proven = [&](const char* position) {
    return decide(bot, game, Connect4::parse_position(position), {.sims = 20'000}).proven;
  };
  EXPECT_EQ(proven("121212"), (Proven{win, 1}));
  EXPECT_EQ(proven("3344"), (Proven{win, 3}));
  EXPECT_EQ(proven("33445"), (Proven{loss, 2}));
  for (const auto& candidate : bot.candidates()) EXPECT_EQ(candidate.proven, (Proven{loss, 2}));
  EXPECT_EQ(proven("44"), std::nullopt);

  const auto capped = game_with<Billabong>("max-turns=1");
  TreeBot racer(capped, all_moves, Clueless());
  const auto decision = decide(racer, capped, race(capped, 0, {"K1,1", "K16,1"}), {.sims = 2000});
  ASSERT_TRUE(decision.proven);
  EXPECT_EQ(decision.proven->outcome, draw);
}

TEST(Search, ASeatThatOnlyPicksTheWinnerProvesNothing) {
  using Node = detail::Node<int>;
  const auto proof_after = [](Result first, Result second) {
    alignas(Node) std::array<std::byte, Node::bytes_for(2)> memory;
    Node& node = *new (memory.data()) Node(1, std::array{0, 1}, {}, 1);
    node.prove(0, {first, 1}, 1);
    return node.prove(1, {second, 3}, 1).certain_for(0);
  };
  EXPECT_EQ(proof_after(0, 0), (Proven{Proven::Outcome::win, 4}));
  EXPECT_EQ(proof_after(2, 0), std::nullopt);
}

// Asks for the last move alone.
struct LastMoveOnly final : RootPolicy {
  void start(const RootMoves& root, std::optional<std::int64_t> /*sims*/) override {
    last = root.size() - 1;
  }
  Phase next_phase(const RootMoves& root) override { return {{&last, 1}, root.sims() + 1}; }

  int last = 0;
};

TEST(Search, TakesARootPolicyFromOutside) {
  const auto game = game_with<Connect4>();
  TreeBot bot(game, {}, Clueless(), std::make_unique<LastMoveOnly>());
  EXPECT_EQ(decide(bot, game, {}, {.sims = 50}).move, 6);
  EXPECT_EQ(bot.candidates()[0].visits, 50);
}

TEST(Search, GoesOnWhenItsTreeIsFull) {
  const auto game = game_with<Connect4>();
  SearchSettings small = all_moves;
  small.memory_bytes = 1 << 16;
  TreeBot bot(game, small, RolloutEvaluator(game));
  const auto decision = decide(bot, game, {}, {.sims = 100'000});
  EXPECT_EQ(decision.sims, 100'000);
  EXPECT_EQ(decision.move, 3);
  EXPECT_EQ(bot.tree().bytes_used(), small.memory_bytes);
}

TEST(Search, HasALegalMoveEvenIfStoppedAtOnce) {
  const auto game = game_with<Connect4>();
  const std::atomic<bool> stop = true;
  for (const auto& bot : searchers(game)) {
    EXPECT_GT(decide(*bot, game, Connect4::parse_position("111111"), {.stop = &stop}).move, 0);
  }
}

int minimax(const Billabong& game, const Billabong::State& state, Seat seat, int depth) {
  if (depth == 0) return game.formula(state, seat);
  const bool ours = state.turn == seat;
  std::vector<int> scores;
  for (Seat mover = 0; mover < game.seats(); ++mover) {
    if ((mover == seat) != ours) continue;
    auto turned_state = state;
    turned_state.turn = mover;
    for (const auto move : Billabong::reference_moves(turned_state)) {
      auto next = after(game, turned_state, move);
      if (!ours) next.turn = seat;
      scores.push_back(minimax(game, next, seat, depth - 1));
    }
  }
  return ours ? std::ranges::max(scores) : std::ranges::min(scores);
}

TEST(Yardsticks, AlphaBetaPlaysAsPlainBestReplySearchWould) {
  for (int trial = 0; trial < 6; ++trial) {
    const auto game = game_with<Billabong>(trial % 2 == 0 ? "" : "players=3");
    Rng rng(trial);
    const auto state = game.opening(rng);
    AlphaBetaBot bot(game);
    const auto move = decide(bot, game, state, {.depth = 3}).move;
    EXPECT_EQ(minimax(game, after(game, state, move), 0, 2), minimax(game, state, 0, 3));
  }
}

TEST(Yardsticks, TiesFallAtRandom) {
  const auto game = game_with<Connect4>();
  AlphaBetaBot alphabeta(game);
  GreedyBot greedy(game);
  for (Bot<Connect4>* bot : std::array<Bot<Connect4>*, 2>{&alphabeta, &greedy}) {
    std::array<int, 7> counts{};
    for (int seed = 0; seed < 700; ++seed)
      ++counts[decide(*bot, game, {}, {.depth = 3}, seed).move];
    for (const int count : counts) EXPECT_NEAR(count, 100, 35);
  }
}

TEST(Yardsticks, NoBoardIsProducedTwice) {
  const auto game = game_with<Billabong>();
  Episode episode(game, game.parse_position("rg race r R1,1 G16,1"));
  for (const char* move : {"W 1,1 2,2", "W 16,1 16,2", "W 2,2 1,1", "W 16,2 16,1"}) {
    episode.play(Billabong::parse_move(episode.state(), move));
  }
  MoveList<Billabong> moves;
  episode.view().fresh_moves(game, moves);
  EXPECT_EQ(moves.size(), 2);
  EXPECT_EQ(std::ranges::count(moves, Billabong::parse_move(episode.state(), "W 1,1 2,2")), 0);
}

}  // namespace
}  // namespace outback::test
