#include "outback/selfplay/training/ladder.hpp"

#include "outback/engine/error.hpp"

namespace outback {

Ladder::Ladder(const AnyGame& game, const TrainSettings& settings, std::string device, int threads)
    : game_(game), settings_(settings), device_(std::move(device)), threads_(threads) {
  for (const std::string& text : settings.ladder.opponents) {
    BotConfig bot = in_context("ladder.opponents", [&] { return parse_bot(game, text, device_); });
    bot.search.threads = 1;  // the games themselves fill the threads
    fixed_.push_back({bot.label, {bot}});
  }
}

Entrant Ladder::entrant(std::string label, const Model& model) const {
  const BotConfig bot{.kind = BotKind::net,
                      .label = label,
                      .budget = {.sims = settings_.ladder.sims},
                      .search = network_search(game_.facts().hidden),
                      .network = make_network(model, device_)};
  return {std::move(label), {bot}};
}

std::optional<Ladder::Rung> Ladder::play_rung(const Entrant& latest, const Entrant& opponent,
                                              std::uint64_t seed, double seconds) const {
  const Pairing pairing(game_, latest, opponent);
  Tally tally(pairing);
  std::int64_t next = 0;
  const int size = pairing.group_size();
  play_fixtures(
      game_,
      {.seed = seed, .threads = threads_, .deadline = Deadline(Budget{.ms = 1000 * seconds})},
      [&]() -> std::optional<Fixture> {
        if (next % size == 0 && next >= settings_.ladder.games) return std::nullopt;
        return Fixture{&pairing, next++};
      },
      [&](const GameRecord& record) { tally.add(record); });
  const Estimate result = estimate(tally.outcomes());
  if (!result.score || !result.score_error) return std::nullopt;
  return Rung{opponent.label, tally.outcomes().games(), *result.score, *result.score_error};
}

// The latest network becomes the best if it is at least even with it head to head, and has not
// fallen clearly below the record against any fixed opponent.
Ladder::Round Ladder::play(const RunFolder& folder, const Model& latest, double seconds,
                           Records& records) const {
  const auto started = Clock::now();
  const Signature& signature = game_.facts().signature;
  std::vector<Entrant> opponents = fixed_;
  const auto checkpoints = folder.checkpoints();
  if (const auto after = checkpoints.upper_bound(latest.games / 2); after != checkpoints.begin()) {
    const auto& [games, path] = *std::prev(after);
    opponents.push_back(entrant(formatted("checkpoint {}", games), Model::load(path, signature)));
  }
  const bool has_best = std::filesystem::exists(folder.best());
  if (has_best) opponents.push_back(entrant("best", Model::load(folder.best(), signature)));

  const Entrant challenger = entrant("latest", latest);
  const double even = 1.0 / game_.facts().teams;
  Round round{.rungs = {}, .promoted = !has_best, .warning = {}};
  for (std::size_t i = 0; i < opponents.size(); ++i) {
    const double slice =
        (seconds - seconds_since(started)) / static_cast<double>(opponents.size() - i);
    const auto seed = hash_of(settings_.seed, Stream::ladder, latest.games, i);
    const auto rung = play_rung(challenger, opponents[i], seed, slice);
    if (!rung) continue;
    round.rungs.push_back(*rung);

    double expected = even;
    if (i < fixed_.size()) {
      const auto key = formatted("{} at sims={}", opponents[i].identity(), settings_.ladder.sims);
      expected = records[key] = std::max(records[key], rung->score - rung->score_error);
    } else if (has_best && i + 1 == opponents.size()) {
      round.promoted = rung->score >= even;
    }
    // A normal interval cannot be trusted on a handful of games.
    constexpr int fewest_games = 20;
    if (rung->games >= fewest_games && rung->score + rung->score_error < expected) {
      round.warning = formatted(
          "the latest network is significantly weaker than an earlier one: {:.0f}% ± {:.0f} "
          "against "
          "{}, where at least {:.0f}% was expected",
          100 * rung->score, 100 * rung->score_error, rung->opponent, 100 * expected);
    }
  }
  throw_if_interrupted();
  round.promoted &= round.warning.empty() && !round.rungs.empty();
  if (round.promoted) latest.save(folder.best());
  return round;
}

}  // namespace outback
