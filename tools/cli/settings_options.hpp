#pragma once

// How `train`, `study` and `selfplay` are given settings.

#include "outback/selfplay/training/train.hpp"
#include "outback/tools/cli/bot_options.hpp"

namespace outback::cli {

inline constexpr Option config_option{
    "--config", "Settings in TOML, in the form that 'train --dry-run' prints", "FILE"};
inline constexpr Option set_option{"--set", "Override one setting", "KEY=VALUE", Need::repeatable};
inline constexpr Option from_option{"--from", "Start a new run from this model file or run folder",
                                    "MODEL"};
inline constexpr Option data_option{
    "--data", "Learn from a folder of shards or of recorded games, with no self-play", "DIR"};
inline constexpr Option against_option{"--against", "Learn a best response to this bot", "BOT"};
inline constexpr Option partner_option{"--partner", "Learn to play beside this bot", "BOT"};

// Each --set, then the options that stand for a setting.
inline std::vector<std::string> read_assignments(const Arguments& arguments) {
  std::vector<std::string> assignments = arguments.all("--set");
  if (arguments.has("--seed")) assignments.push_back(formatted("seed={}", arguments.seed()));
  if (const auto bot = arguments.find("--against")) assignments.push_back("seats.against=" + *bot);
  if (const auto bot = arguments.find("--partner")) assignments.push_back("seats.partner=" + *bot);
  return assignments;
}

inline TrainRequest read_train_request(const Arguments& arguments) {
  return {.folder = arguments.find("--out").value_or(""),
          .seconds = arguments.duration("--time"),
          .games = arguments.integer("--games", 0, most_games),
          .config = arguments.find("--config"),
          .assignments = read_assignments(arguments),
          .from = arguments.find("--from"),
          .data = arguments.find("--data"),
          .device = arguments.device(),
          .threads = arguments.threads(),
          .coordinator = arguments.coordinator(),
          .dry_run = arguments.has("--dry-run")};
}

}  // namespace outback::cli
