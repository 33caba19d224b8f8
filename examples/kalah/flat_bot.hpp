#pragma once

#include <algorithm>

#include "outback/engine/playout.hpp"
#include "outback/search/bot.hpp"

// Plays out random games after each move in turn, and takes the move that scored most. It suits
// any game with nothing hidden.
template <outback::Game G>
class FlatBot final : public outback::Bot<G> {
 public:
  static constexpr std::string_view name = "flat";
  static constexpr std::string_view summary = "random playouts after each move, with no tree";
  static constexpr std::array keys{outback::Key{"sims", "200", "playouts for each decision"},
                                   outback::Key{"ms", "", "milliseconds for each decision"}};

  FlatBot(const G& game, const outback::Spec& /*spec*/) : game_(game) {}

  outback::Decision<typename G::Move> decide(const outback::View<G>& view,
                                             const outback::Budget& budget,
                                             outback::Rng& rng) override {
    const outback::Deadline deadline(budget);
    const std::int64_t most = budget.sims.value_or(budget.ms ? outback::most_sims : 200);
    outback::MoveList<G> moves;
    game_.legal_moves(view.now(), moves);
    std::vector<double> totals(moves.size());
    std::int64_t sims = 0;
    for (; sims < most && !deadline.passed(); sims += moves.size()) {
      for (int i = 0; i < std::ssize(totals); ++i) {
        auto state = view.now();
        game_.play(state, moves[i]);
        totals[i] +=
            outback::values_of(game_, outback::play_out(game_, state, rng).result)[view.seat()];
      }
    }
    return {moves[std::ranges::max_element(totals) - totals.begin()], {}, sims};
  }

 private:
  G game_;
};
