#include "outback/search/root/moves.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "outback/search/softmax.hpp"

namespace outback {

void RootMoves::start(const SearchSettings& settings, const Position& position, Rng& rng) {
  settings_ = &settings;
  seat_ = position.seat;
  team_ = position.team;
  evaluation_ = position.values;
  first_repeat_ = position.moves - position.repeats;
  draw_ = position.draw;
  sims_ = most_visits_ = 0;
  won_ = false;
  moves_.assign(position.moves, {});
  for (int move = 0; move < size(); ++move) {
    Entry& entry = moves_[move];
    entry.logit = position.logits.empty() ? 0 : position.logits[move];
    // Even without noise, exact ties fall at random.
    const float noise = settings.noise > 0 ? settings.noise * rng.gumbel() : 1e-5F * rng.uniform();
    entry.prior_score = noise + settings.prior_weight * entry.logit;
  }
}

void RootMoves::add(int move, const Findings& findings) {
  Entry& entry = moves_[move];
  const auto weight_before = static_cast<double>(entry.weight);
  for (Seat seat = 0; entry.visits == 0 && seat < max_seats; ++seat)
    entry.first[seat] = findings.total[seat] / static_cast<float>(findings.weight);
  entry.visits += findings.visits;
  entry.weight += findings.weight;
  for (Seat seat = 0; seat < max_seats; ++seat) {
    double& total = entry.total[seat];
    // Once a move is proven, every visit counts as the proven result.
    if (findings.proof.known()) {
      total = findings.proven_values[seat] * static_cast<double>(entry.weight);
    } else {
      total += entry.proof.known() ? total / weight_before * findings.weight : findings.total[seat];
    }
  }
  // A win that needs a repeat might go round for ever, since a tree's wins are not the quickest.
  if (findings.proof.known() && (move < first_repeat_ || !findings.proof.wins(team_)))
    entry.proof = findings.proof;
  won_ |= entry.proof.wins(team_);
  sims_ += findings.visits;
  most_visits_ = std::max(most_visits_, entry.visits);
}

std::optional<Values> RootMoves::values(int move) const {
  const Entry& entry = moves_[move];
  if (entry.visits == 0) return std::nullopt;
  Values values{};
  for (Seat seat = 0; seat < max_seats; ++seat) {
    values[seat] = static_cast<float>(entry.total[seat] / static_cast<double>(entry.weight));
  }
  return move >= first_repeat_ && values[seat_] > draw_[seat_] ? draw_ : values;
}

float RootMoves::value(int move) const {
  const Entry& entry = moves_[move];
  const float found =
      entry.visits == 0
          ? own_value()
          : static_cast<float>(entry.total[seat_] / static_cast<double>(entry.weight));
  return move < first_repeat_ ? found : std::min(found, draw_[seat_]);
}

// The scale of sigma(q) in Danihelka et al. (2022), equation 8.
float RootMoves::value_scale() const {
  return settings_->value_weight * (1 + static_cast<float>(most_visits_) / settings_->value_visits);
}

int RootMoves::rank(std::span<int> order, int count) const {
  const auto is_lost = [&](int move) { return loses(move); };
  if (std::ranges::any_of(order.first(count), is_lost)) {
    std::ranges::sort(order.subspan(count), std::greater(),
                      [&](int move) { return prior_score(move); });
    const auto lost = std::ranges::stable_partition(order, std::not_fn(is_lost));
    count = std::clamp(static_cast<int>(lost.begin() - order.begin()), 1, count);
  }
  std::ranges::sort(order.first(count), std::greater(), [&](int move) { return score(move); });
  return count;
}

std::vector<float> RootMoves::priors() const {
  std::vector<float> priors(moves_.size());
  std::ranges::transform(moves_, priors.begin(), &Entry::logit);
  softmax(priors, priors);
  return priors;
}

// v_mix in Danihelka et al. (2022), appendix D: the root's own evaluation, mixed with the tried
// moves' values as weighted by their priors.
float RootMoves::mixed_value() const {
  const float highest = std::ranges::max(moves_, {}, &Entry::logit).logit;
  float tried_total = 0;
  float tried_weight = 1e-30F;
  for (int move = 0; move < size(); ++move) {
    if (visits(move) == 0) continue;
    const float prior = std::exp(std::max(logit(move) - highest, -40.0F));
    tried_total += prior * value(move);
    tried_weight += prior;
  }
  const auto all_visits = static_cast<float>(sims_);
  return (own_value() + all_visits * tried_total / tried_weight) / (1 + all_visits);
}

// The improved policy of their equation 11, in which a move that was not tried has the mixed value.
void RootMoves::improve(std::span<float> logits) const {
  const float untried = mixed_value();
  const float scale = value_scale();
  for (int move = 0; move < size(); ++move) {
    logits[move] += scale * (visits(move) > 0 ? value(move) : untried);
  }
  softmax(logits, logits);
}

}  // namespace outback
