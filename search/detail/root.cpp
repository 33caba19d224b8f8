#include "outback/search/detail/root.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>

#include "outback/search/budget.hpp"
#include "outback/search/detail/softmax.hpp"

namespace outback::detail {
namespace {

constexpr int longest_run = 32;

int phases_for(int moves) {
  return std::max<int>(1, std::bit_width(static_cast<unsigned>(moves - 1)));
}

}  // namespace

void Root::start(const SearchSettings& settings, const Plan& plan, std::span<const float> logits,
                 std::optional<Values> values, Rng& rng) {
  settings_ = settings;
  plan_ = plan;
  evaluation_ = values;
  options_.assign(plan.moves, {});
  for (int move = 0; move < plan.moves; ++move) {
    Option& option = options_[move];
    option.logit = logits.empty() ? 0 : logits[move];
    // Even without noise, exact ties fall at random.
    const float noise = settings.noise > 0 ? settings.noise * rng.gumbel() : 1e-5F * rng.uniform();
    option.lead = noise + settings.prior_weight * option.logit;
  }
  order_.resize(plan.moves);
  won_ = false;
  started_ = trusted_ = 0;
  if (plan.paired) settings_.candidates = plan.moves;
  begin_pass(
      plan.sims.value_or(plan.paired ? most_sims : 2 * std::min(settings.candidates, plan.moves)));
}

void Root::begin_pass(std::int64_t sims) {
  pass_end_ = started_ + sims;
  target_ = 0;
  const auto afforded = std::max<std::int64_t>(2, sims / settings_.sims_per_candidate);
  alive_ =
      static_cast<int>(std::min<std::int64_t>({settings_.candidates, plan_.moves, sims, afforded}));
  if (alive_ == 0) return;
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::partial_sort(order_, order_.begin() + alive_, std::greater(), [&](int move) {
    return std::pair(options_[move].proof.rank(plan_.team), options_[move].lead);
  });
  begin_phase();
}

void Root::begin_phase() {
  const std::int64_t share = std::int64_t{phases_for(alive_)} * alive_;
  target_ +=
      std::max<std::int64_t>(1, plan_.paired ? target_ / 16 : (pass_end_ - started_) / share);
}

void Root::narrow_field() {
  if (!plan_.paired) {
    rank(std::exchange(alive_, std::min(alive_, std::max(2, (alive_ + 1) / 2))));
    return;
  }
  rank(alive_);
  const Option& leader = options_[order_[0]];
  // By the lesser count, since another thread may not have reported a move's simulations yet.
  const auto trails = [&](const Option& option) {
    const auto weight = static_cast<float>(std::min(leader.weight, option.weight));
    return (mean(leader) - mean(option)) * std::sqrt(weight) > settings_.race_margin;
  };
  while (alive_ > 2 && trails(options_[order_[alive_ - 1]])) --alive_;
}

// Sorts the first `count` moves, after replacing any that are proven to lose with the next in line.
void Root::rank(int count) {
  const auto loses = [&](int move) { return options_[move].proof.loses(plan_.team); };
  if (std::any_of(order_.begin(), order_.begin() + count, loses)) {
    std::sort(order_.begin() + count, order_.end(),
              [&](int a, int b) { return options_[a].lead > options_[b].lead; });
    const auto lost = std::ranges::stable_partition(order_, std::not_fn(loses));
    count = std::clamp(static_cast<int>(lost.begin() - order_.begin()), 1, count);
    alive_ = std::min(alive_, count);
  }
  const float scale = value_scale();
  std::ranges::sort(order_.begin(), order_.begin() + count, std::greater(),
                    [&](int move) { return options_[move].lead + scale * mean(options_[move]); });
}

std::optional<Root::Run> Root::claim(int previous_move) {
  while (!won_) {
    int move = -1;
    for (const int each : std::span(order_).first(alive_)) {
      if (options_[each].started >= target_) continue;
      if (move < 0 || each == previous_move ||
          (move != previous_move && options_[each].started < options_[move].started)) {
        move = each;
      }
    }
    if (move < 0) trusted_ = std::max(trusted_, target_);

    if (started_ >= pass_end_) {
      if (plan_.sims || plan_.paired) break;
      begin_pass(started_);
    } else if (move < 0) {
      narrow_field();
      begin_phase();
    } else {
      Option& option = options_[move];
      const auto count =
          std::min({target_ - option.started, pass_end_ - started_, std::int64_t{longest_run}});
      started_ += count;
      option.started += count;
      return Run{move, option.started - count, static_cast<int>(count)};
    }
  }
  return std::nullopt;
}

void Root::report(int move, const Tally& tally) {
  Option& option = options_[move];
  const auto before = static_cast<double>(option.weight);
  option.visits += tally.visits;
  option.weight += tally.weight;
  for (Seat seat = 0; seat < max_seats; ++seat) {
    // Once a move is proven, every visit counts as the proven result.
    if (tally.proof.known()) {
      option.total[seat] = tally.proven_values[seat] * static_cast<double>(option.weight);
    } else {
      option.total[seat] +=
          option.proof.known() ? option.total[seat] / before * tally.weight : tally.total[seat];
    }
  }
  if (tally.proof.known()) option.proof = tally.proof;
  won_ |= option.proof.wins(plan_.team);
}

float Root::mean(const Option& option) const {
  if (option.visits == 0) return evaluation_ ? (*evaluation_)[plan_.seat] : 0;
  return static_cast<float>(option.total[plan_.seat] / static_cast<double>(option.weight));
}

float Root::value_scale() const {
  const auto most = std::ranges::max(options_, {}, &Option::visits).visits;
  return settings_.value_weight * (1 + static_cast<float>(most) / 50);
}

// Proofs come first. Then only moves that were searched as far as the last finalists can win,
// since the others' values are less sure.
int Root::best() const {
  std::int64_t enough = 0;
  for (const Option& option : options_) {
    if (!option.proof.loses(plan_.team)) enough = std::max(enough, option.visits);
  }
  enough = std::min(enough, std::max<std::int64_t>(trusted_, 1));
  const float scale = value_scale();
  const auto best = std::ranges::max_element(options_, {}, [&](const Option& option) {
    return std::tuple(option.proof.rank(plan_.team), option.visits >= enough,
                      option.lead + scale * mean(option));
  });
  return static_cast<int>(best - options_.begin());
}

std::int64_t Root::sims() const {
  std::int64_t sum = 0;
  for (const Option& option : options_) sum += option.visits;
  return sum;
}

std::optional<Values> Root::values(int move) const {
  const Option& option = options_[move];
  if (option.visits == 0) return std::nullopt;
  Values values{};
  for (Seat seat = 0; seat < max_seats; ++seat) {
    values[seat] = static_cast<float>(option.total[seat] / static_cast<double>(option.weight));
  }
  return values;
}

std::optional<Values> Root::expected_values(std::span<const float> policy) const {
  if (won_) return values(best());
  Values sum{};
  float weight = 0;
  for (int move = 0; move < plan_.moves; ++move) {
    const auto after = values(move);
    if (!after) continue;
    for (Seat seat = 0; seat < max_seats; ++seat) sum[seat] += policy[move] * (*after)[seat];
    weight += policy[move];
  }
  if (weight == 0) return evaluation_;
  for (float& value : sum) value /= weight;
  return sum;
}

void Root::priors(std::vector<float>& out) const {
  out.clear();
  for (const Option& option : options_) out.push_back(option.logit);
  softmax(out, out);
}

// A move that was not tried is completed with a mix of the root's own evaluation and the tried
// moves' values, weighted by their priors.
void Root::improve(std::span<float> logits) const {
  const float highest = std::ranges::max(options_, {}, &Option::logit).logit;
  float tried_total = 0;
  float tried_weight = 1e-30F;
  for (const Option& option : options_) {
    if (option.visits == 0) continue;
    const float weight = std::exp(std::max(option.logit - highest, -40.0F));
    tried_total += weight * mean(option);
    tried_weight += weight;
  }
  const auto visits = static_cast<float>(sims());
  const float untried = (mean({}) + visits * tried_total / tried_weight) / (1 + visits);
  const float scale = value_scale();
  for (int move = 0; move < plan_.moves; ++move) {
    logits[move] += scale * (options_[move].visits > 0 ? mean(options_[move]) : untried);
  }
  softmax(logits, logits);
}

}  // namespace outback::detail
