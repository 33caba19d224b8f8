#pragma once

#include <algorithm>

#include "outback/engine/base/error.hpp"
#include "outback/engine/billabong/detail/movegen.hpp"

namespace outback::billabong {

// The mover's race while the others stand still. PlannableGame has the contract.
class Solitaire {
 public:
  using Position = Mob;

  Solitaire(const State& state, int players) : start_(state), players_(players) {
    if (state.to_place > 0)
      refuse("a plan starts in the race, and kangaroos are still to be placed");
  }

  Mob start() const { return start_.mobs[start_.turn]; }

  void list_moves(const Mob& mob, Moves& moves) const {
    moves.clear();
    add_race_moves(among_rivals(mob), players_, start_.turn, moves);
  }

  static Mob after(Mob mob, Move move) {
    mob[move.kangaroo()] = move.to();
    return mob;
  }

  static std::uint64_t key(const Mob& mob) {
    std::uint64_t sum = 0;
    for (const Spot spot : mob) sum += mix(spot + 1);
    return sum;
  }

  static int fewest_moves(const Mob& mob) { return count_unfinished(mob); }

  // Each kangaroo counts where it stands, and again where its best move would land. So a position
  // gains from the ladders that it leaves, before any kangaroo has climbed them.
  float cost(const Mob& mob) const {
    BestLandings best;
    find_best_landings(among_rivals(mob), players_, start_.turn, {&best, 1});
    int sum = 0;
    for (int i = 0; i < kangaroos_each; ++i)
      sum += distance[mob[i]] + std::min<int>(distance[mob[i]], best[i].distance());
    return static_cast<float>(sum);
  }

  static float rough_change(const Mob& mob, Move move) {
    return static_cast<float>(distance[move.to()] - distance[mob[move.kangaroo()]]);
  }

  State state(const Mob& mob) const {
    State whole = among_rivals(mob);
    if (count_unfinished(mob) > 0) return whole;
    whole.result = static_cast<Result>(whole.turn);
    whole.turn = seat_after(whole.turn, 1, players_);
    return whole;
  }

 private:
  State among_rivals(const Mob& mob) const {
    State whole = start_;
    whole.mobs[whole.turn] = mob;
    return whole;
  }

  State start_;
  int players_;
};

}  // namespace outback::billabong
