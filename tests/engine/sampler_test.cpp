#include <algorithm>
#include <map>

#include <gmock/gmock.h>

#include "support/games.hpp"

namespace outback::test {
namespace {

using namespace jackaroo;
using Frequencies = std::map<std::string, double>;

// Eight cards are unseen. Seats 1 to 3 each spend one, and then seat 0 is to move.
constexpr std::string_view small_case =
    R"(H,H,H,5/H,H,H,H/H,H,H,50/H,H,S3,74 3/??/???/?? AA222333444555566667777888899TTTTJJJQQQQKKK 3 1)";

Episode<Jackaroo> play(const Jackaroo& game, const State& start,
                       std::span<const std::string> moves) {
  Episode episode(game, start);
  for (const auto& move : moves) episode.play(game.parse_move(episode.state(), move));
  return episode;
}

// Deals the unseen cards in every order, and keeps those under which the moves were legal.
// Cards of one rank are still different cards, so a hand with two has two ways to play one.
Frequencies enumerate(const Jackaroo& game, const State& view, std::span<const std::string> moves) {
  std::vector<Rank> cards;
  view.unseen().for_each_card([&](Rank rank) { cards.push_back(rank); });
  Frequencies exact;
  double total = 0;
  do {
    State state = view;
    auto card = cards.begin();
    for (Seat seat = 0; seat < seats; ++seat) {
      while (state.hidden_cards(seat) > 0) state.hands[seat] += Cards::one(*card++);
    }
    refusal([&] {
      const auto episode = play(game, state, moves);
      double ways = 1;
      episode.replay([&](std::size_t, const State& before, Move move) {
        ways *= before.hands[before.turn].count(move.rank);
      });
      exact[Jackaroo::position_text(episode.state())] += ways;
      total += ways;
    });
  } while (std::ranges::next_permutation(cards).found);
  for (auto& [position, share] : exact) share /= total;
  return exact;
}

void expect_exact(const Jackaroo& game, const std::vector<std::string>& moves, std::size_t worlds) {
  const State start = game.parse_position(small_case);
  const Frequencies exact = enumerate(game, start, moves);
  ASSERT_GE(exact.size(), worlds);

  const auto episode = play(game, start, moves);
  Sampler sampler;
  sampler.observe(game, episode.view().origin(), episode.view().history());
  constexpr int draws = 40'000;
  Frequencies counts;
  Rng rng(1);
  for (int i = 0; i < draws; ++i) counts[Jackaroo::position_text(sampler.sample(rng))] += 1;
  EXPECT_EQ(counts.size(), exact.size());
  for (const auto& [position, share] : exact) {
    EXPECT_NEAR(counts[position], draws * share, 4.5 * std::sqrt(draws * share)) << position;
  }

  EXPECT_EQ(sampler.holdings().size(), 3 * ranks);
  for (const auto& [seat, card, chance] : sampler.holdings()) {
    double held = 0;
    for (const auto& [position, share] : exact) {
      const std::string hand = game.scene(game.parse_position(position)).hands[seat];
      if (hand.find(card) != std::string::npos) held += share;
    }
    EXPECT_NEAR(chance, held, 1e-9) << seat << card;
  }
}

TEST(Sampler, MatchesEnumerationAfterADiscard) {
  expect_exact(game_with<Jackaroo>(), {"9 discard", "9 50-59", "A H-57"}, 10);
}

TEST(Sampler, MatchesEnumerationWithoutOne) {
  expect_exact(game_with<Jackaroo>(), {"K H-19", "9 50-59", "A H-57"}, 30);
}

TEST(Sampler, ADiscardForcedByABurnProvesNothing) {
  const auto game = game_with<Jackaroo>("ten=burn");
  const State start = game.parse_position(R"(H,H,H,5/H,H,H,H/H,H,H,H/H,H,H,H 3T/??/-/- - 3 0)");
  const auto episode = play(game, start, std::vector<std::string>{"T burn", "9 discard"});
  Sampler sampler;
  sampler.observe(game, episode.view().origin(), episode.view().history());
  Rng rng(1);
  int aces = 0;
  for (int i = 0; i < 4900; ++i) aces += sampler.sample(rng).hands[1].count(ace);
  EXPECT_NEAR(aces, 400, 80);
}

}  // namespace
}  // namespace outback::test
