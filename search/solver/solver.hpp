#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "outback/search/bot.hpp"
#include "outback/search/solver/stand_off.hpp"

namespace outback {

inline constexpr std::size_t default_solver_bytes = std::size_t{256} << 20;

// Proves results exactly, in a game of two seats with nothing hidden: the quickest win against the
// longest defence. For one ply more each time, it asks whether any move wins, and whether its best
// move loses. A budget's `sims` counts the positions whose moves it lists.
template <Game G>
class SolverBot final : public Bot<G> {
 public:
  using State = typename G::State;
  using Move = typename G::Move;

  explicit SolverBot(G game, std::size_t memory_bytes = default_solver_bytes)
      : game_(std::move(game)), memory_bytes_(memory_bytes) {}

  Decision<Move> decide(const View<G>& view, const Budget& budget, Rng& rng) override {
    MoveList<G> moves;
    game_.legal_moves(view.now(), moves);
    rng.shuffle(moves);
    detail::sort_greedily(game_, view.now(), moves);
    std::ranges::stable_partition(moves, [&](Move move) { return !view.repeats(game_, move); });
    return decide_in_order(view, budget, moves);
  }

  // `moves` is every legal move. With no proof, the first one that is not refuted is chosen.
  Decision<Move> decide_in_order(const View<G>& view, const Budget& budget,
                                 const MoveList<G>& moves) {
    open(view, moves);
    if (options_.size() == 1 && !budget.analyse) return {options_[0].move};
    Search search(game_, budget, memory_bytes_);
    try {
      solve(search);
      if (budget.analyse) make_losses_exact(search);
    } catch (const typename Search::Spent&) {
      throw_if_interrupted();
    }
    std::ranges::stable_sort(options_, std::greater(),
                             [](const Option& option) { return preference(option.proven); });
    const Option& best = options_[0];
    if (!best.proven) return {best.move, {}, search.nodes()};
    return {best.move, values_of(game_, result_of(*best.proven, seat_)), search.nodes(),
            best.proven};
  }

  std::vector<Candidate<Move>> candidates() const override {
    std::vector<Candidate<Move>> list;
    for (const Option& option : options_) {
      list.push_back({.move = option.move,
                      .visits = option.nodes,
                      .prior = 1.0F / static_cast<float>(options_.size()),
                      .policy = list.empty() ? 1.0F : 0.0F,
                      .line = option.line,
                      .proven = option.proven});
      if (option.proven)
        list.back().value = values_of(game_, result_of(*option.proven, seat_))[seat_];
    }
    return list;
  }

 private:
  using Search = detail::WinSearch<G>;
  using enum Proven::Outcome;

  // A move at the root.
  struct Option {
    Move move;
    State next;
    std::vector<Move> line{move};
    std::array<int, 2> soonest_win{1, 1};  // for each seat, the fewest plies not yet ruled out
    std::optional<Proven> proven{};
    std::int64_t nodes = 0;
  };

  void open(const View<G>& view, const MoveList<G>& moves) {
    seat_ = view.seat();
    State root = view.now();
    // A key leaves out the cap, so the search ignores it, and is asked nothing that lies beyond it.
    if constexpr (CappedGame<G>) {
      plies_to_cap_ = std::exchange(root.plies_left, 2 * most_turns);
      if constexpr (requires { game_.is_setting_up(root); })
        cap_is_running_ = !game_.is_setting_up(root);
    }
    options_.clear();
    for (const Move move : moves) game_.play(options_.emplace_back(Option{move, root}).next, move);
  }

  void solve(Search& search) {
    for (int plies = 1; plies <= std::min(plies_to_cap_, Search::most_plies); ++plies) {
      for (Option& option : options_) {
        if (!option.proven && prove(search, option, seat_, plies))
          return extend_line(search, option);
      }
      const auto held = std::ranges::find_if(options_, [&](Option& option) {
        return !option.proven && !prove(search, option, 1 - seat_, plies);
      });
      if (held == options_.end()) return settle_loss(search);
      const bool cannot_win = std::ranges::all_of(options_, [&](const Option& option) {
        return option.proven || option.soonest_win[seat_] == never_wins;
      });
      if ((cannot_win && held->soonest_win[1 - seat_] == never_wins) ||
          (plies == plies_to_cap_ && cap_is_running_))
        return settle_draw(search, *held);
      if (Option* holding = find_stand_off(search, plies)) return settle_draw(search, *holding);
    }
  }

  // Whether `winner` can force a win within so many plies, after this move. The length that is
  // noted is exact only if all shorter ones have been ruled out, which costs as much as the proof.
  bool prove(Search& search, Option& option, Seat winner, int plies) {
    constexpr int always_ruled_out = 4;  // so that no blunder is played for want of time
    for (int& soonest = option.soonest_win[winner]; soonest <= plies;) {
      const int asked = soonest <= always_ruled_out ? soonest : plies;
      const std::int64_t nodes_before = search.nodes();
      const auto verdict = search.ask(option.next, winner, asked - 1).one_ply_earlier();
      option.nodes += search.nodes() - nodes_before;
      if (verdict.wins) {
        option.proven = {winner == seat_ ? win : loss, verdict.plies};
        return true;
      }
      soonest = verdict.plies;
    }
    return false;
  }

  void make_losses_exact(Search& search) {
    for (Option& option : options_) {
      const int& soonest = option.soonest_win[1 - seat_];
      while (option.proven && option.proven->outcome == loss && soonest < option.proven->plies)
        prove(search, option, 1 - seat_, soonest);
    }
  }

  // A move after which neither seat can ever force a win. Most positions are no stand-off, so this
  // takes a small share of the nodes.
  Option* find_stand_off(Search& search, int plies) {
    if (!RepeatingGame<G> || plies < 8 || plies % 2 != 0) return nullptr;
    const auto against = [&](Seat attacker) {
      return detail::StandOff<G>(game_, search, attacker, plies / 2, 2000 + search.nodes() / 16);
    };
    auto own_attack = against(seat_);
    for (const Option& option : options_) {
      if (!option.proven && !own_attack.holds(option.next)) return nullptr;
    }
    // Each has its own nodes, which a move that loses slowly would otherwise use up.
    for (Option& option : options_) {
      if (!option.proven && against(1 - seat_).holds(option.next)) return &option;
    }
    return nullptr;
  }

  // The longest defence is the move that held out until the last question.
  void settle_loss(Search& search) {
    const auto longest = std::ranges::max_element(
        options_, {}, [&](const Option& option) { return option.soonest_win[1 - seat_]; });
    std::rotate(options_.begin(), longest, longest + 1);
    extend_line(search, options_[0]);
  }

  // Where boards can recur, a draw lasts until the cap.
  void settle_draw(Search& search, Option& option) {
    if constexpr (CappedGame<G>) {
      option.proven = {draw, plies_to_cap_};
    } else {
      for (State state = option.next;
           !is_over(game_, state) && std::ssize(option.line) < Search::most_plies;) {
        option.line.push_back(search.best_move(state, 1 - game_.turn(state), Search::most_plies));
        game_.play(state, option.line.back());
      }
      option.proven = {draw, static_cast<int>(option.line.size())};
    }
  }

  // The winner keeps to its length, and the loser avoids any shorter one.
  void extend_line(Search& search, Option& option) {
    const Result winner = result_of(*option.proven, seat_);
    State state = option.next;
    for (int left = option.proven->plies - 1; left > 0; --left) {
      option.line.push_back(
          search.best_move(state, winner, game_.turn(state) == winner ? left : left - 1));
      game_.play(state, option.line.back());
    }
  }

  G game_;
  std::size_t memory_bytes_;
  Seat seat_ = 0;
  int plies_to_cap_ = std::numeric_limits<int>::max();
  bool cap_is_running_ = true;
  std::vector<Option> options_;
};

}  // namespace outback
