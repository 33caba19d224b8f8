#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "outback/engine/game.hpp"
#include "outback/search/proof.hpp"
#include "outback/search/settings.hpp"

namespace outback {

// What a search knows of the moves at its root, which are indices here. docs/method.md has the
// equations.
class RootMoves {
 public:
  struct Position {
    Seat seat;
    Team team;
    int moves;
    std::span<const float> logits{};  // none for a uniform prior
    std::optional<Values> values{};   // the evaluator's, before any search
    int repeats = 0;                  // the last so many moves make a board for a second time
    Values draw{};                    // the most that such a move is worth
  };

  // What some simulations of one move found.
  struct Findings {
    int visits = 0;
    int weight = 0;  // what those visits count for in the total
    Values total{};
    detail::Proof proof{};
    Values proven_values{};
  };

  // The settings must outlive the search.
  void start(const SearchSettings& settings, const Position& position, Rng& rng);
  void add(int move, const Findings& findings);

  const SearchSettings& settings() const { return *settings_; }
  int size() const { return static_cast<int>(moves_.size()); }
  Team team() const { return team_; }
  std::optional<Values> evaluation() const { return evaluation_; }
  std::int64_t sims() const { return sims_; }
  // Whether some move is proven to win.
  bool is_won() const { return won_; }

  // The moves before this one make new boards.
  int first_repeat() const { return first_repeat_; }

  float logit(int move) const { return moves_[move].logit; }
  std::int64_t visits(int move) const { return moves_[move].visits; }
  std::int64_t weight(int move) const { return moves_[move].weight; }
  detail::Proof proof(int move) const { return moves_[move].proof; }
  // Its plies count from the root.
  std::optional<Proven> proven(int move) const {
    return proof(move).one_ply_earlier().certain_for(team_);
  }
  bool loses(int move) const { return proof(move).loses(team_); }
  // Every seat's, after this move, if it was tried.
  std::optional<Values> values(int move) const;
  // Those of its first simulation alone.
  const Values& first_values(int move) const { return moves_[move].first; }
  // The mover's. An untried move has the position's own.
  float value(int move) const;
  // Noise and the weighted logit: a move's standing before any simulation.
  float prior_score(int move) const { return moves_[move].prior_score; }
  // That, with the weighted value. The product is exact in a double, so the sum is the same whether
  // or not a compiler fuses it. A sort that saw two sums for one move would run off its range.
  float score(int move) const {
    return static_cast<float>(prior_score(move) + static_cast<double>(value_scale()) * value(move));
  }

  // `order` holds every move, and its first `count` are in the running. This replaces those that
  // are proven to lose with the next by prior score, sorts them by score, and returns how many
  // there now are.
  int rank(std::span<int> order, int count) const;

  std::vector<float> priors() const;
  // softmax(base + the completed values), where `logits` holds the base on the way in.
  void improve(std::span<float> logits) const;

 private:
  float mixed_value() const;

  struct Entry {
    float logit = 0;
    float prior_score = 0;
    std::int64_t visits = 0;
    std::int64_t weight = 0;
    std::array<double, max_seats> total{};
    Values first{};
    detail::Proof proof{};
  };

  float own_value() const { return evaluation_ ? (*evaluation_)[seat_] : 0; }
  float value_scale() const;

  const SearchSettings* settings_ = nullptr;
  Seat seat_ = 0;
  Team team_ = 0;
  std::optional<Values> evaluation_;
  std::vector<Entry> moves_;
  int first_repeat_ = 0;
  Values draw_{};
  std::int64_t sims_ = 0;
  std::int64_t most_visits_ = 0;
  bool won_ = false;
};

}  // namespace outback
