#include "outback/engine/billabong/game.hpp"

#include "outback/engine/billabong/detail/checker.hpp"

namespace outback {

using namespace billabong;

Billabong::Billabong(const Spec& spec)
    : players_(static_cast<int>(spec.integer("players", 2, max_seats).value_or(2))),
      max_turns_(
          static_cast<int>(spec.integer("max-turns", 1, most_turns).value_or(default_max_turns))) {}

std::string Billabong::spec() const {
  Spec spec(name);
  if (players_ != 2) spec.set("players", std::to_string(players_));
  if (max_turns_ != default_max_turns) spec.set("max-turns", std::to_string(max_turns_));
  return spec.text();
}

State Billabong::empty_board() const {
  State state{.mobs = {},
              .plies_left = players_ * max_turns_,
              .to_place = static_cast<std::uint8_t>(players_ * kangaroos_each),
              .turn = 0,
              .result = unfinished};
  for (Mob& mob : state.mobs) mob.fill(unplaced);
  return state;
}

// Every kangaroo at random on land in the quarter of the board behind the line.
State Billabong::opening(Rng& rng) const {
  FixedVector<Spot, squares> free;
  for (int y = 7; y < rows; ++y) {
    for (int x = 8; x < columns; ++x) {
      if (is_land({x, y})) free.push_back(square_at({x, y}));
    }
  }
  rng.shuffle(free);
  State state = empty_board();
  for (int i = 0; state.to_place > 0; ++i) play(state, Move::of(i / players_, free[i]));
  return state;
}

Move Billabong::pass(const State& state) {
  const Mob& mob = state.mobs[state.turn];
  const auto* stays = std::ranges::find_if(mob, [](Spot spot) { return spot < finished; });
  return Move::of(static_cast<int>(stays - mob.begin()), *stays);
}

std::vector<Move> Billabong::reference_moves(const State& state) {
  return Checker(state).legal_moves();
}

}  // namespace outback
