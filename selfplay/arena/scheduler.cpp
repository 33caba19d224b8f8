#include "outback/selfplay/arena/scheduler.hpp"

#include <algorithm>

#include "outback/engine/base/files.hpp"
#include "outback/engine/base/text.hpp"
#include "outback/selfplay/cluster/jobs.hpp"
#include "outback/selfplay/cluster/portable_bots.hpp"
#include "outback/selfplay/cluster/serialization.hpp"

namespace outback {
namespace {

using NextGame = std::function<std::optional<ScheduledGame>()>;

// A forfeit is a win for the other entrant, shared among its teams.
void award_forfeit(const Pairing& pairing, GameRecord& record) {
  const int loser = pairing.side_at(record.number, record.forfeiter);
  const double share = loser == 0 ? 1.0 / (pairing.teams - 1) : 1;
  for (Seat seat = 0; seat < pairing.seats; ++seat) {
    record.result[seat] = pairing.side_at(record.number, seat) == loser ? 0 : share;
  }
}

// Safe in any file system, and the hash keeps alike labels apart.
std::string file_stem(const Pairing& pairing, std::int64_t number) {
  const auto plain = [](std::string label) {
    std::ranges::replace_if(label, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    return label.substr(0, 24);
  };
  const std::string& a = pairing.a->label;
  const std::string& b = pairing.b->label;
  return formatted("{}-{}-{:08x}-game{}", plain(a), plain(b),
                   hash_of(hash_text(a), hash_text(b)) >> 32, number);
}

struct MatchSetup {
  std::string game;
  PlayOptions options;
  cluster::PortableBots bots;

  template <class Archive>
  void serialize(Archive& archive) {
    std::string log = options.log.string();
    archive(game, options.openings, options.seed, options.with_moves, options.scoring,
            options.in_flight.games, log, bots);
    options.log = log;
  }
};

struct MatchTask {
  std::vector<int> bots;  // by seat, as places in the setup
  std::int64_t group = 0;
  std::int64_t number = 0;
  std::string transcript;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(bots, group, number, transcript);
  }
};

class MatchService final : public cluster::Service {
 public:
  MatchService(std::span<const GameEntry> games, const MatchSetup& setup, const Deadline& deadline)
      : game_(make_game(games, setup.game)),
        options_(setup.options),
        bots_(cluster::make_bots(*game_, setup.bots)),
        runners_(GameRunner::spares(*game_, options_)) {
    options_.deadline = deadline;
    if (!options_.log.empty()) make_folder(options_.log);
  }

  Work begin(std::string bytes) override {
    const auto task = cluster::from_bytes<MatchTask>(std::move(bytes));
    GameRunner::Request request{{}, task.group, task.number, task.transcript};
    for (const int index : task.bots) request.by_seat.push_back(&bots_.at(index));
    return [game = GameRunner::game(runners_, request)](
               Questions& questions) -> std::optional<cluster::Reply> {
      const auto record = game(questions);
      if (!record) return std::nullopt;
      return cluster::Reply{.games = 1, .bytes = cluster::to_bytes(*record)};
    };
  }

 private:
  std::shared_ptr<const AnyGame> game_;
  PlayOptions options_;
  std::vector<BotConfig> bots_;
  Spares<GameRunner> runners_;
};

void set_up_ranks(cluster::Coordinator& coordinator, const AnyGame& game,
                  const PlayOptions& options, std::span<const BotConfig* const> bots) {
  MatchSetup setup{game.facts().spec, options, {}};
  int threads_for_each_game = 1;
  for (const BotConfig* bot : bots) {
    setup.bots.emplace_back(bot->label, bot->recipe);
    threads_for_each_game = std::max(threads_for_each_game, bot->search.threads);
  }
  coordinator.set_up({std::string(match_service.name), cluster::to_bytes(setup)},
                     threads_for_each_game, options.in_flight);
}

std::string pack_request(const GameRunner::Request& request,
                         std::span<const BotConfig* const> bots) {
  MatchTask task{{}, request.group, request.number, request.transcript};
  for (const BotConfig* bot : request.by_seat)
    task.bots.push_back(static_cast<int>(std::ranges::find(bots, bot) - bots.begin()));
  return cluster::to_bytes(task);
}

}  // namespace

const cluster::ServiceEntry match_service{
    "match",
    [](auto games, std::string setup,
       const Deadline& deadline) -> std::unique_ptr<cluster::Service> {
      return std::make_unique<MatchService>(
          games, cluster::from_bytes<MatchSetup>(std::move(setup)), deadline);
    }};

ScheduledGame schedule_game(Fixture fixture, const PlayOptions& options,
                            const std::function<void(const GameRecord&)>& report) {
  const auto [pairing, number] = fixture;
  GameRunner::Request request{pairing->bots_in(number), number / pairing->group_size(), number};
  if (!options.log.empty()) request.transcript = options.log / file_stem(*pairing, number);
  return {std::move(request), [pairing, &report](GameRecord& played) {
            played.sides = {pairing->a->label, pairing->b->label};
            if (played.forfeiter >= 0) award_forfeit(*pairing, played);
            report(played);
          }};
}

void play_scheduled_games(const AnyGame& game, const PlayOptions& options, const NextGame& next,
                          cluster::Coordinator* coordinator,
                          std::span<const BotConfig* const> bots) {
  const auto runners = GameRunner::spares(game, options);
  if (coordinator != nullptr) set_up_ranks(*coordinator, game, options, bots);
  cluster::run_jobs(
      {options.threads, options.in_flight, options.deadline, coordinator},
      [&]() -> std::optional<cluster::Job> {
        auto scheduled = next();
        if (!scheduled) return std::nullopt;
        const auto deliver =
            [report = std::move(scheduled->report)](GameRecord played) -> cluster::Delivery {
          return [report, record = std::move(played)]() mutable { report(record); };
        };
        return cluster::Job{
            [deliver, play = GameRunner::game(runners, scheduled->request)](Questions& questions) {
              auto record = play(questions);
              return record ? std::optional(deliver(std::move(*record))) : std::nullopt;
            },
            [bots, request = scheduled->request] { return pack_request(request, bots); },
            [deliver](std::string reply) {
              return deliver(cluster::from_bytes<GameRecord>(std::move(reply)));
            }};
      });
}

}  // namespace outback
