#include "outback/selfplay/training/ladder.hpp"

#include "outback/engine/base/error.hpp"
#include "outback/engine/base/text.hpp"

namespace outback {

Ladder::Ladder(const AnyGame& game, const TrainPlan& plan, std::string device,
               const OwnNetwork* own_network)
    : game_(game),
      plan_(plan.self_play),
      settings_(plan_.settings),
      device_(std::move(device)),
      own_network_(own_network) {
  std::vector<std::string> rivals(plan_.against.size());
  std::ranges::transform(plan_.against, rivals.begin(), &BotConfig::label);
  if (!rivals.empty()) fixed_.push_back({{join(rivals, "+"), plan_.against}, Rung::Kind::fixed});
  for (const BotConfig& bot : plan.ladder_opponents)
    fixed_.push_back({{bot.label, {bot}}, Rung::Kind::fixed});
}

Entrant Ladder::entrant(std::string label, const Model& model) const {
  BotConfig bot{.kind = BotKind::net,
                .label = label,
                .budget = {.sims = settings_.ladder.sims},
                .search = default_search(game_, model),
                .network = playing_network(own_network_, model, device_)};
  bot.search.batch = default_leaf_batch(bot.network->traits);
  Entrant entrant{std::move(label), {bot}};
  std::ranges::copy(plan_.fixed_partner, std::back_inserter(entrant.partners));
  return entrant;
}

std::vector<Ladder::Opponent> Ladder::opponents(const RunFolder& folder, std::int64_t games,
                                                const Warn& warn) {
  std::vector<Opponent> all = fixed_;
  // A best response may grow weaker against anyone else, and is none the worse for it.
  if (!plan_.against.empty()) return all;
  const auto add = [&](std::string label, const std::filesystem::path& path, Rung::Kind kind) {
    if (!std::filesystem::exists(path)) return false;
    try {
      all.push_back({entrant(std::move(label), Model::load(path, game_.facts().signature)), kind});
      return true;
    } catch (const InputError& error) {
      // A checkpoint may have been thinned away meanwhile.
      if (std::filesystem::exists(path) && unreadable_.insert(path).second)
        warn(formatted("{}. The ladder goes on without it", error.what()));
      return false;
    }
  };
  const auto checkpoints = folder.checkpoints();
  if (const auto after = checkpoints.upper_bound(games / 2); after != checkpoints.begin()) {
    const auto& [played, path] = *std::prev(after);
    add(formatted("checkpoint {}", played), path, Rung::Kind::earlier);
  }
  const bool has_best = add("best", folder.best(), Rung::Kind::incumbent);
  add("parent", folder.parent(), has_best ? Rung::Kind::earlier : Rung::Kind::incumbent);
  return all;
}

Rung Ladder::play_rung(const Entrant& latest, const Opponent& opponent, std::uint64_t seed,
                       const Limits& limits) const {
  const Pairing pairing(game_, latest, opponent.entrant);
  const Scoring scoring = settings_.ladder.correct_luck ? Scoring::luck_corrected : Scoring::raw;
  Tally tally(pairing, Scope::any_opening, scoring);
  const int size = pairing.group_size();
  const std::int64_t wanted = (settings_.ladder.games + size - 1) / size * size;
  const auto began = Clock::now();
  PlayOptions options{.seed = seed,
                      .threads = limits.threads,
                      .deadline = Deadline({.ms = 1000 * limits.seconds, .stop = limits.stop}),
                      .scoring = scoring};
  // Games that fly together end together, or else the deadline leaves only the shortest. So they go
  // in waves, each as large as the last one's pace allows.
  const auto bots = pairing.bots_in(0);
  const bool in_waves = in_flight_for(game_, bots, limits.threads).games > 1;
  std::int64_t wave = in_waves ? std::int64_t{size} * limits.threads : wanted;
  for (std::int64_t next = 0; wave > 0 && !options.deadline.passed();) {
    const auto wave_began = Clock::now();
    const std::int64_t end = std::min(next + wave, wanted);
    options.in_flight = in_flight_for(game_, bots, limits.threads, end - next);
    Tally with_wave = tally;
    play_fixtures(
        game_, options,
        [&] { return next < end ? std::optional(Fixture{&pairing, next++}) : std::nullopt; },
        [&](const GameRecord& record) { with_wave.add(record); });
    if (!in_waves || with_wave.games() == end) tally = with_wave;
    const double growth =
        std::min(8.0, (limits.seconds - seconds_since(began)) / seconds_since(wave_began));
    wave =
        std::min(wanted - end,
                 static_cast<std::int64_t>(0.8 * growth * static_cast<double>(wave)) / size * size);
  }
  const Estimate result = estimate(tally.outcomes());
  std::string identity = opponent.entrant.identity().text;
  bool has_content = false;
  for (const BotConfig& bot : opponent.entrant.partners) {
    has_content |=
        bot.kind == BotKind::net || bot.kind == BotKind::ugi || !bot.identity.parts.empty();
    for (const auto& [name, digest] : bot.identity.parts) identity += " " + digest;
  }
  return {opponent.entrant.label,
          opponent.kind,
          formatted("{} at sims={}", identity, settings_.ladder.sims),
          result.score_error ? tally.outcomes().games() : 0,
          result.score.value_or(0),
          result.score_error.value_or(0),
          has_content && opponent.kind == Rung::Kind::fixed
              ? formatted("{:016x}", hash_text(identity))
              : ""};
}

LadderRound Ladder::play(const RunFolder& folder, const Model& latest, const Limits& limits,
                         LadderHistory& history, const Warn& warn) {
  const auto started = Clock::now();
  const std::vector<Opponent> all = opponents(folder, latest.games, warn);
  const Entrant challenger = entrant("latest", latest);
  std::vector<Rung> rungs;
  for (std::size_t i = 0; i < all.size(); ++i) {
    Limits slice = limits;
    slice.seconds = (limits.seconds - seconds_since(started)) / static_cast<double>(all.size() - i);
    rungs.push_back(play_rung(challenger, all[i],
                              hash_of(settings_.seed, Stream::ladder, latest.games, i), slice));
  }
  if (Deadline({.stop = limits.stop}).passed()) throw Interrupted();
  LadderRound round = judge_round(std::move(rungs), 1.0 / game_.facts().teams, history);
  if (round.promoted) {
    latest.save(folder.best());
  } else if (!round.warning.empty() && !all.empty() && all.back().entrant.label == "parent" &&
             all.back().kind == Rung::Kind::incumbent) {
    // With no best, the folder would give its latest network.
    Model::load(folder.parent(), game_.facts().signature).save(folder.best());
  }
  return round;
}

}  // namespace outback
