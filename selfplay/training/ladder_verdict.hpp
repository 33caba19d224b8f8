#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace outback {

// The latest network's games against one opponent.
struct Rung {
  enum class Kind : std::uint8_t {
    fixed,      // a bot that never changes
    earlier,    // one of the run's own networks, or its parent
    incumbent,  // the best of those so far
  };

  std::string opponent;
  Kind kind = Kind::fixed;
  std::string identity{};  // of a fixed opponent, and how it was played
  std::int64_t games = 0;
  double score = 0;
  double score_error = 0;
  std::string content{};  // a digest of a fixed opponent's weights or files, if it has any
};

struct LadderRound {
  std::vector<Rung> rungs;
  bool promoted = false;  // the latest network is now the best
  std::string warning{};  // if it is significantly weaker than an earlier one
};

// What a run remembers of its rounds.
struct LadderHistory {
  std::int64_t rounds = 0;
  // For each fixed opponent, the highest score that any round has shown the run to have reached.
  std::map<std::string, double> lower_bounds;
};

// A network cannot become the best on fewer games than this, against the best so far.
inline constexpr int games_for_promotion = 40;

// `even` is the score between equals. However many rounds there are, a network that does not change
// is warned of in at most one run in twenty.
LadderRound judge_round(std::vector<Rung> rungs, double even, LadderHistory& history);

// A rung as a run's metrics keep it.
struct PastRung {
  double trained_games = 0;
  double score = 0;
  std::optional<double> error{};  // half the 95% interval
  double opponent_games = 0;      // of training, where that is one of the run's checkpoints
  double games = 1;               // that were played, which is its weight among others
};

// The difference between two scores from independent games.
struct ScoreLead {
  double lead = 0;
  std::optional<double> error{};

  bool is_clear() const { return error && std::max(lead, -lead) > *error; }
};

// Both must be against the same opponent, on the same terms.
ScoreLead lead_over(const PastRung& rung, const PastRung& other);

// What a run of so many games has gained lately: its rounds in the last quarter of those, against
// itself with a quarter to a half of the training. Each gives nothing if there are no such rounds.
std::optional<ScoreLead> gain_over_checkpoints(std::span<const PastRung> rungs, double games,
                                               double even);
std::optional<ScoreLead> gain_against_fixed(std::span<const PastRung> rungs, double games);

}  // namespace outback
