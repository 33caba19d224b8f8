#include "outback/selfplay/training/self_play/dataset.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <unordered_set>

#include "outback/engine/base/display.hpp"
#include "outback/engine/base/error.hpp"
#include "outback/engine/base/files.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/cluster/jobs.hpp"
#include "outback/selfplay/games/openings.hpp"
#include "outback/selfplay/storage/run_folder.hpp"
#include "outback/selfplay/storage/shard.hpp"
#include "outback/selfplay/training/plan.hpp"
#include "outback/selfplay/training/self_play/player.hpp"
#include "outback/selfplay/training/self_play/service.hpp"

namespace outback {
namespace {

bool shapes_games(std::string_view key) {
  return key.starts_with("search.") || key.starts_with("long_search.") ||
         key.starts_with("play.") || key.starts_with("targets.");
}

// The game's settings for training, under what --opening says.
TrainSettings default_settings(const AnyGame& game, const std::string& opening, BotKind kind) {
  TrainSettings settings(game.facts().training_defaults, game.facts().hidden);
  settings.long_search.sims = 0;  // a fixed bot does not grow older
  if (kind == BotKind::mcts) {
    // The game's search is tuned for a network. Only its noise suits rollouts too.
    const float noise = settings.search.noise;
    settings.search = {rollout_search(), default_rollouts};
    settings.search.noise = noise;
  }
  if (lowercase(opening) == "none") {
    settings.play.from_start = 1;
  } else if (lowercase(opening) != "random") {
    settings.play = {.openings = opening};
  }
  return settings;
}

// Who plays and how, as a shard's metadata has it.
struct Source {
  Identity players;      // the bots, the seed and the openings
  std::string settings;  // those that differ from the defaults

  Identity whole() const { return {players.text + ", as in training" + settings, players.parts}; }
};

std::pair<SelfPlayPlan, Source> make_plan(const AnyGame& game, const DatasetRequest& request) {
  for (const std::string& assignment : request.assignments) {
    const std::string key = lowercase(trim(assignment.substr(0, assignment.find('='))));
    TrainSettings settings;
    override_settings(game, {}, {&assignment, 1}, settings);
    if (key != "seed" && !shapes_games(key))
      refuse("--set {}: selfplay uses only the search, long_search, play and targets tables",
             quote(assignment));
  }
  SelfPlayPlan plan{TrainSettings()};
  std::set<std::string> changed;
  for (const BotConfig& bot : request.partners) {
    const TrainSettings defaults = plan.settings =
        default_settings(game, request.opening, bot.kind);
    override_settings(game, request.config, request.assignments, plan.settings);
    plan.settings.check();
    const auto& search = plan.settings.search;
    plan.recorded.push_back(
        searches_a_tree(bot.kind) ? with_search_defaults(bot, search, search.sims) : bot);
    for (const auto& [key, before, after] : plan.settings.changes_since(defaults)) {
      if (shapes_games(key) && key != "play.openings")
        changed.insert(formatted(", {}={}", key, after));
    }
  }
  games_in_turn(game, plan.settings);  // refuses unknown rules
  const std::string& file = plan.settings.play.openings;
  if (!file.empty()) plan.openings = read_openings(game, file);
  const Openings openings(game, file.empty() ? request.opening : file);
  Source source{identity_of(plan.recorded), join(changed, "")};
  source.players.text +=
      formatted(", seed {}, openings {}", plan.settings.seed, openings.identity());
  return {std::move(plan), std::move(source)};
}

// The shards in a folder, to which games are added in order.
class DatasetWriter {
 public:
  struct Range {
    std::int64_t first;
    std::int64_t end;
  };

  DatasetWriter(const AnyGame& game, std::filesystem::path folder, const Source& source)
      : signature_(game.facts().signature),
        folder_(std::move(folder)),
        source_(source.whole().stored()) {
    for (const auto& [first, path] : list_shards(folder_)) {
      const ShardInfo shard = read_shard(path);
      if (shard.signature.rules != signature_.rules) {
        refuse("{} holds games of {}, not of {}: name another folder", quote(folder_.string()),
               quote(shard.signature.rules), quote(signature_.rules));
      }
      const Identity stored = Identity::from_stored(shard.source);
      // Older shards name the players alone.
      if (const auto change = source.whole().change_since(stored);
          change && source.players.change_since(stored)) {
        refuse("{} holds games from another source: {}. Name another folder",
               quote(folder_.string()), *change);
      }
      stored_.push_back({shard.first_game, shard.first_game + shard.games});
      held_.games += shard.games;
      held_.samples += shard.samples;
      held_.files.push_back(path.string());
    }
  }

  std::int64_t games() const { return held_.games; }

  // The numbers below `total` that it had no games for when it was opened.
  std::deque<Range> gaps(std::int64_t total) const {
    std::deque<Range> missing;
    std::int64_t next = 0;
    for (const auto [first, end] : stored_) {
      if (next < std::min(first, total)) missing.push_back({next, std::min(first, total)});
      next = std::max(next, end);
    }
    if (next < total) missing.push_back({next, total});
    return missing;
  }

  void add(GameData game) {
    constexpr double flush_seconds = 60;  // the most that a kill can lose
    if (game.record.number != next_number_) flush();
    next_number_ = game.record.number + 1;
    ++held_.games;
    held_.samples += game.samples.size();
    shard_.add(std::make_shared<GameData>(std::move(game)));
    if (shard_.is_full() || seconds_since(flushed_) >= flush_seconds) flush();
  }

  const Dataset& flush() {
    if (shard_.games() > 0)
      held_.files.push_back(shard_.write(folder_, signature_, source_).string());
    std::ranges::sort(held_.files);
    flushed_ = Clock::now();
    return held_;
  }

 private:
  static ShardInfo read_shard(const std::filesystem::path& path) {
    try {
      return ShardInfo::read(path);
    } catch (const InputError& error) {
      refuse("{}. Move it away, and its games will be played again", error.what());
    }
  }

  Signature signature_;
  std::filesystem::path folder_;
  std::string source_;
  std::vector<Range> stored_;
  Dataset held_;
  ShardWriter shard_;
  std::int64_t next_number_ = 0;
  Clock::time_point flushed_ = Clock::now();
};

// Watches the first games for a bot that only repeats itself.
class Variety {
 public:
  void add(const GameRecord& record) {
    if (games_ == most_watched) return;
    ++games_;
    distinct_.insert(record.digest().game);
  }

  std::optional<std::string> complaint() const {
    if (2 * distinct_.size() >= games_) return std::nullopt;
    return formatted(
        "only {} of {} games were distinct: use random openings, or raise search.noise or "
        "play.random_moves",
        distinct_.size(), games_);
  }

 private:
  static constexpr std::size_t most_watched = 100'000;

  std::size_t games_ = 0;
  std::unordered_set<std::uint64_t> distinct_;
};

}  // namespace

Dataset write_dataset(const AnyGame& game, const DatasetRequest& request, Observer& observer) {
  const auto [plan, source] = make_plan(game, request);
  const RunFolder folder{request.folder};
  const FolderLock lock(folder.root);
  if (std::filesystem::exists(folder.state()))
    refuse("{} holds a training run: name another folder", quote(folder.root.string()));
  DatasetWriter writer(game, folder.data(), source);
  InFlight in_flight = plan.in_flight(game, nullptr, request.threads);
  in_flight.games = static_cast<int>(std::clamp<std::int64_t>(
      (request.games - writer.games()) / request.threads, 1, in_flight.games));
  if (request.coordinator != nullptr)
    set_up_self_play(*request.coordinator, game, plan, "cpu", in_flight);

  Variety variety;
  const auto began = Clock::now();
  const auto keep = [&, before = writer.games()](GameData data) -> cluster::Delivery {
    return [&, before, played = std::move(data)]() mutable {
      variety.add(played.record);
      writer.add(std::move(played));
      observer.progress(
          static_cast<double>(writer.games()) / static_cast<double>(request.games),
          [&] { return count_text(writer.games(), request.games, before, seconds_since(began)); });
    };
  };
  const Deadline deadline({.stop = request.stop});
  const auto players = spare_players(game, plan, deadline);
  auto gaps = writer.gaps(request.games);
  const auto next_job = [&]() -> std::optional<cluster::Job> {
    if (gaps.empty()) return std::nullopt;
    const std::int64_t number = gaps.front().first++;
    if (gaps.front().first == gaps.front().end) gaps.pop_front();
    return cluster::Job{[&, play = self_play_game(players, number)](Questions& questions) {
                          auto data = play(questions);
                          return data ? std::optional(keep(std::move(*data))) : std::nullopt;
                        },
                        [number] { return pack_self_play_task(number, 1); },
                        [&](std::string reply) { return keep(unpack_game(std::move(reply))); }};
  };
  try {
    cluster::run_jobs({request.threads, in_flight, deadline, request.coordinator}, next_job);
  } catch (const Forfeit& forfeit) {
    writer.flush();
    throw std::runtime_error("the bot forfeited a game: " + printable(forfeit.what()));
  } catch (const std::exception&) {
    writer.flush();
    throw;
  }
  if (const auto complaint = variety.complaint()) observer.warning(*complaint);
  return writer.flush();
}

}  // namespace outback
