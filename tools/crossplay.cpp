#include "outback/tools/crossplay.hpp"

#include "outback/tools/contests.hpp"
#include "outback/tools/entrants.hpp"

namespace outback::cli {

Crossplay::Crossplay(const AnyGame& game, std::vector<Entrant> bots) : bots_(std::move(bots)) {
  if (game.facts().seats != 2 * game.facts().teams) {
    refuse("--crossplay needs a game with partners, and {} has none", game.facts().name);
  }
  for (const Entrant& bot : bots_) {
    if (bot.partners.size() > 1) {
      refuse("--crossplay makes the partnerships, so enter single bots, not {}", quote(bot.label));
    }
  }
}

// A bot with itself is listed as two partners too, so that all play the same number of deals.
std::vector<Entrant> Crossplay::entrants(const Entrant& team) const {
  std::vector<Entrant> all{team};
  for (std::size_t second = 0; second < bots_.size(); ++second) {
    for (const Entrant& first : std::span(bots_).first(second + 1)) {
      all.push_back({first.label + "+" + bots_[second].label,
                     {first.partners[0], bots_[second].partners[0]}});
    }
  }
  number_equal_labels(all);
  return all;
}

Outcomes Crossplay::outcomes(const Results& results, int bot, int partner) {
  const auto [first, second] = std::minmax(bot, partner);
  const Series* series = results.find(1 + second * (second + 1) / 2 + first, 0);
  return series == nullptr ? Outcomes() : series->tally().outcomes();
}

Json Crossplay::json(const Results& results) const {
  Json cells = Json::array();
  for (int bot = 0; bot < std::ssize(bots_); ++bot) {
    for (int partner = 0; partner < std::ssize(bots_); ++partner) {
      const Outcomes played = outcomes(results, bot, partner);
      const Estimate result = estimate(played);
      cells.push_back({{"bot", bots_[bot].label},
                       {"partner", bots_[partner].label},
                       {"games", played.games()},
                       {"score", figure(result.score)},
                       {"score_error", figure(result.score_error)}});
    }
  }
  return cells;
}

std::string Crossplay::table(const Results& results) const {
  std::vector<std::vector<std::string>> rows{{""}};
  for (int bot = 0; bot < std::ssize(bots_); ++bot) {
    rows[0].push_back(bots_[bot].label);
    rows.push_back({bots_[bot].label});
    for (int partner = 0; partner < std::ssize(bots_); ++partner) {
      rows.back().push_back(score_text(estimate(outcomes(results, bot, partner))));
    }
  }
  return formatted("Each row's score with the column as its partner, against {}\n{}",
                   printable(results.entrants()[0].label), table_text(rows, "lr"));
}

}  // namespace outback::cli
