#include "outback/nn/files.hpp"
#include "outback/selfplay/booking.hpp"
#include "outback/selfplay/training/run_folder.hpp"
#include "outback/selfplay/training/settings.hpp"
#include "outback/selfplay/training/shard.hpp"
#include "outback/tools/commands/commands.hpp"
#include "outback/tools/entrants.hpp"
#include "outback/tools/output.hpp"
#include "outback/tools/progress.hpp"

namespace outback::cli {
namespace {

// The shards in a folder, to which games are added in order.
class Dataset {
 public:
  // Goes on from any shards that are there, which must have the same source.
  Dataset(const AnyGame& game, const RunFolder& folder, std::string source)
      : signature_(game.facts().signature), folder_(folder.data()), source_(std::move(source)) {
    for (const auto& [first, path] : list_shards(folder_)) {
      const ShardInfo shard = ShardInfo::read(path);
      if (shard.source != source_ || shard.signature.rules != signature_.rules) {
        refuse("{} holds games of {} from {}, not of {} from {}: name another folder",
               quote(folder_.string()), quote(shard.signature.rules), quote(shard.source),
               quote(signature_.rules), quote(source_));
      }
      games = shard.first_game + shard.games;
      samples += shard.samples;
      files.push_back(path.string());
    }
  }

  void add(GameData& game) {
    if (game.record.forfeiter >= 0) {
      throw std::runtime_error(formatted("the bot forfeited game {}: {}", game.record.number,
                                         printable(game.record.reason)));
    }
    if (game.record.number != games) return;  // an earlier game was interrupted
    game.record.turns.clear();  // without the times, the same games make the same files
    ++games;
    samples += game.samples.size();
    shard_.add(game);
    if (shard_.is_full() || seconds_since(flushed_) >= flush_seconds) flush();
  }

  void flush() {
    if (shard_.games() > 0) files.push_back(shard_.write(folder_, signature_, source_).string());
    flushed_ = Clock::now();
  }

  std::int64_t games = 0;
  std::int64_t samples = 0;
  std::vector<std::string> files;

 private:
  static constexpr double flush_seconds = 60;  // the most that a kill can lose

  Signature signature_;
  std::filesystem::path folder_;
  std::string source_;
  ShardWriter shard_;
  Clock::time_point flushed_ = Clock::now();
};

int selfplay_main(const Arguments& arguments) {
  const auto game = arguments.game();
  const std::int64_t total = arguments.integer("--games", 1, most_games).value_or(0);
  Roster roster(*game, arguments);
  const BotConfig bot = roster.bot(arguments.text("--bot"));
  const std::vector<const BotConfig*> by_seat(game->facts().seats, &bot);
  PlayOptions options = roster.play_options();
  options.with_moves = true;
  options.targets = TrainSettings(game->facts().training_defaults).targets;
  options.targets->policy_share = 1;

  const RunFolder folder{arguments.text("--out")};
  const FolderLock lock(folder.root);
  if (std::filesystem::exists(folder.state())) {
    refuse("{} holds a training run: name another folder", quote(folder.root.string()));
  }
  Dataset dataset(*game, folder,
                  formatted("{}, seed {}, openings {}", bot.identity, options.seed,
                            options.openings.identity()));

  Progress progress;
  const std::int64_t before = dataset.games;
  const auto report = [&](GameData& data) {
    dataset.add(data);
    progress.update(static_cast<double>(dataset.games) / static_cast<double>(total),
                    [&] { return progress.count_text(dataset.games, total, before); });
  };
  std::int64_t next = before;
  const auto book_next = [&]() -> std::optional<Booking> {
    if (next >= total) return std::nullopt;
    const std::int64_t number = next++;
    return Booking{{by_seat, number, number}, report};
  };
  try {
    play_bookings(*game, options, book_next, arguments.crew(), std::span(by_seat).first(1));
  } catch (const std::runtime_error&) {
    dataset.flush();
    throw;
  }
  dataset.flush();

  if (arguments.json()) {
    print({{"games", dataset.games},
           {"samples", dataset.samples},
           {"seconds", figure(progress.seconds())},
           {"files", dataset.files}});
  } else {
    print_text(formatted("{} games and {} samples are in {}", with_commas(dataset.games),
                         with_commas(dataset.samples), printable(folder.data().string())));
  }
  return exit_done;
}

}  // namespace

Command selfplay_command() {
  return {"selfplay",
          "Write training data from a bot's games against itself; the same command resumes",
          "outback selfplay connect4 --bot mcts:sims=200 --games 1000 --out runs/data",
          {game_option,
           {"--bot", "Who plays every seat", "BOT", Need::required},
           {"--games", "How many the folder should hold", "N", Need::required},
           {"--out", "The shards go in its data folder", "DIR", Need::required},
           opening_option,
           define_option,
           device_option},
          selfplay_main,
          Ranks::share_the_work};
}

}  // namespace outback::cli
